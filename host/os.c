/*
** All that differs between Linux and macOS. The rest of the host keeps to what
** glibc, musl and Apple's libSystem share.
*/
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "host.h"

enum { PRIVATE = 0600 };

#if defined(__APPLE__)

#include <copyfile.h>
#include <mach-o/dyld.h>

#define NAME "macos"
#define MODIFIED st_mtimespec

static bool find_executable(char path[PATH_MAX]) {
  char started_as[PATH_MAX];
  uint32_t size = sizeof started_as;
  return _NSGetExecutablePath(started_as, &size) == 0 && realpath(started_as, path) != NULL;
}

/* A clone keeps the original's flags, and one of them would forbid its removal. */
static bool copy_file(const char *from, const char *to) {
  if (copyfile(from, to, NULL, COPYFILE_CLONE) != 0) return false;
  chflags(to, 0);
  return chmod(to, PRIVATE) == 0;
}

void os_touch_pages(void *start, size_t size) {
  (void)start, (void)size;
}

void os_start(void) {
}

#elif defined(__linux__)

#include <link.h>
#include <sys/auxv.h>
#include <sys/sendfile.h>

#define NAME "linux"
#define MODIFIED st_mtim

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* musl's headers lack it; a kernel before 5.14 declines it */
#endif

static bool find_executable(char path[PATH_MAX]) {
  return realpath("/proc/self/exe", path) != NULL;
}

/* copy_file_range shares blocks where it can, but may refuse to cross file systems. */
static bool copy_bytes(int in, int out) {
  enum { STEP = 1 << 24 };
  while (copy_file_range(in, NULL, out, NULL, STEP, 0) > 0) continue;
  ssize_t count;
  while ((count = sendfile(out, in, NULL, STEP)) > 0) continue;
  return count == 0;
}

static bool copy_file(const char *from, const char *to) {
  int in = open(from, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (in < 0) return false;
  int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE);
  bool copied = out >= 0 && copy_bytes(in, out);
  int cause = errno;
  close(in);
  if (out >= 0 && close(out) != 0) return false;
  errno = cause;
  return copied;
}

/* One system call is cheaper than a fault for each page. */
void os_touch_pages(void *start, size_t size) {
  size_t into_page = (uintptr_t)start & (getauxval(AT_PAGESZ) - 1);
  madvise((char *)start - into_page, into_page + size, MADV_POPULATE_WRITE);
}

static int protect_relocations(struct dl_phdr_info *program, size_t size, void *unused) {
  (void)size, (void)unused;
  uintptr_t page = ~(getauxval(AT_PAGESZ) - 1);
  for (int i = 0; i < program->dlpi_phnum; i++) {
    if (program->dlpi_phdr[i].p_type != PT_GNU_RELRO) continue;
    uintptr_t start = program->dlpi_addr + program->dlpi_phdr[i].p_vaddr;
    uintptr_t end = start + program->dlpi_phdr[i].p_memsz;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the system gives the address as a number */
    mprotect((void *)(start & page), (end & page) - (start & page), PROT_READ);
  }
  return 1;
}

/* In a static program, musl leaves writable what the linker marked as read-only (RELRO). */
void os_start(void) {
  dl_iterate_phdr(protect_relocations, NULL);
}

#else
#error "luahook runs on Linux and macOS"
#endif

double os_modified(const struct stat *status) {
  return (double)status->MODIFIED.tv_sec + (double)status->MODIFIED.tv_nsec / 1e9;
}

/* executable() returns the real path of this program, or nothing. */
static int l_executable(lua_State *L) {
  char path[PATH_MAX];
  if (!find_executable(path)) return 0;
  lua_pushstring(L, path);
  return 1;
}

/* random() returns 64 bits from the system. Lua's seed is only the time and an address, which
 * two processes can share. */
static int l_random(lua_State *L) {
  lua_Integer bits;
  if (getentropy(&bits, sizeof bits) != 0)
    return luaL_error(L, "cannot get random bytes from the system");
  lua_pushinteger(L, bits);
  return 1;
}

/* microseconds() returns the time of day. */
static int l_microseconds(lua_State *L) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  lua_pushinteger(L, (lua_Integer)now.tv_sec * 1000000 + now.tv_nsec / 1000);
  return 1;
}

/* copy(from, to) makes a new, private file, in the cheapest way that the file system has. */
static int l_copy(lua_State *L) {
  const char *to = check_cstring(L, 2);
  return luaL_fileresult(L, copy_file(check_cstring(L, 1), to), NULL);
}

int open_os(lua_State *L) {
  static const luaL_Reg functions[] = {{"executable", l_executable},
                                       {"random", l_random},
                                       {"microseconds", l_microseconds},
                                       {"copy", l_copy},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  lua_pushliteral(L, NAME);
  lua_setfield(L, -2, "name");
  return 1;
}
