/*
** All that differs between Linux and macOS. The rest of the host keeps to what
** glibc, musl and Apple's libSystem share.
*/
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host.h"

#if defined(__APPLE__)

#include <mach-o/dyld.h>

#define NAME "macos"
#define MODIFIED st_mtimespec

static bool find_executable(char path[PATH_MAX]) {
  char started_as[PATH_MAX];
  uint32_t size = sizeof started_as;
  return _NSGetExecutablePath(started_as, &size) == 0 && realpath(started_as, path) != NULL;
}

void os_touch_pages(void *start, size_t size) {
  (void)start, (void)size;
}

void os_start(void) {
}

#elif defined(__linux__)

#include <link.h>
#include <sys/auxv.h>

#define NAME "linux"
#define MODIFIED st_mtim

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* musl's headers lack it; a kernel before 5.14 declines it */
#endif

static bool find_executable(char path[PATH_MAX]) {
  return realpath("/proc/self/exe", path) != NULL;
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
  if (getentropy(&bits, sizeof bits) != 0) return luaL_error(L, "the system gave no random bytes");
  lua_pushinteger(L, bits);
  return 1;
}

int open_os(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"executable", l_executable}, {"random", l_random}, {NULL, NULL}};
  luaL_newlib(L, functions);
  lua_pushliteral(L, NAME);
  lua_setfield(L, -2, "name");
  return 1;
}
