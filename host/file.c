/*
** Files and descriptors, one system call each. A failure returns nil, a message
** and errno, as Lua's io library does. Grants are checked above, in Lua.
*/
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host.h"

static int number_result(lua_State *L, lua_Integer number, const char *path) {
  if (number < 0) return luaL_fileresult(L, false, path);
  lua_pushinteger(L, number);
  return 1;
}

static int text_result(lua_State *L, const char *text, ssize_t size, const char *path) {
  if (size < 0) return luaL_fileresult(L, false, path);
  lua_pushlstring(L, text, (size_t)size);
  return 1;
}

static int l_open(lua_State *L) {
  static const char *const modes[] = {"read", "create", "append", NULL};
  static const int flags[] = {O_RDONLY, O_WRONLY | O_CREAT | O_EXCL, O_RDWR | O_CREAT | O_APPEND};
  const char *path = check_cstring(L, 1);
  int how = flags[luaL_checkoption(L, 2, NULL, modes)] | O_CLOEXEC | O_NOCTTY;
  return number_result(L, open(path, how, (mode_t)luaL_optinteger(L, 3, 0666)), path);
}

static int l_close(lua_State *L) {
  return luaL_fileresult(L, close(check_int(L, 1)) == 0, NULL);
}

/* read(fd, [offset, size]) returns up to 64 KiB, and "" at the end. */
static int l_read(lua_State *L) {
  static char chunk[64 * 1024];
  int fd = check_int(L, 1);
  if (lua_isnoneornil(L, 2)) return text_result(L, chunk, read(fd, chunk, sizeof chunk), NULL);
  size_t size = (size_t)luaL_checkinteger(L, 3);
  luaL_argcheck(L, size <= sizeof chunk, 3, "too large");
  return text_result(L, chunk, pread(fd, chunk, size, luaL_checkinteger(L, 2)), NULL);
}

/* write(fd, text, [skip]) returns how many bytes went out. */
static int l_write(lua_State *L) {
  size_t size, skip = (size_t)luaL_optinteger(L, 3, 0);
  const char *text = luaL_checklstring(L, 2, &size);
  luaL_argcheck(L, skip <= size, 3, "past the end");
  return number_result(L, write(check_int(L, 1), text + skip, size - skip), NULL);
}

static int l_sync(lua_State *L) {
  return luaL_fileresult(L, fsync(check_int(L, 1)) == 0, NULL);
}

static int l_chmod(lua_State *L) {
  return luaL_fileresult(L, fchmod(check_int(L, 1), (mode_t)check_int(L, 2)) == 0, NULL);
}

static int l_chown(lua_State *L) {
  uid_t owner = (uid_t)luaL_checkinteger(L, 2);
  gid_t group = (gid_t)luaL_checkinteger(L, 3);
  return luaL_fileresult(L, fchown(check_int(L, 1), owner, group) == 0, NULL);
}

/* lock(fd, wait, shared). Closing the descriptor, or dying, unlocks. */
static int l_lock(lua_State *L) {
  int how = (lua_toboolean(L, 3) ? LOCK_SH : LOCK_EX) | (lua_toboolean(L, 2) ? 0 : LOCK_NB);
  return luaL_fileresult(L, flock(check_int(L, 1), how) == 0, NULL);
}

static int l_isatty(lua_State *L) {
  lua_pushboolean(L, isatty(check_int(L, 1)));
  return 1;
}

static void set_integer(lua_State *L, const char *key, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, key);
}

static const char *type_of(mode_t mode) {
  return S_ISREG(mode) ? "file" : S_ISDIR(mode) ? "directory" : S_ISLNK(mode) ? "link" : "other";
}

/* stat(path or fd, [itself]) follows a link, unless asked about the link itself. */
static int l_stat(lua_State *L) {
  struct stat s;
  const char *path = lua_isinteger(L, 1) ? NULL : check_cstring(L, 1);
  int how = lua_toboolean(L, 2) ? AT_SYMLINK_NOFOLLOW : 0;
  if ((path != NULL ? fstatat(AT_FDCWD, path, &s, how) : fstat(check_int(L, 1), &s)) != 0)
    return luaL_fileresult(L, false, path);
  lua_createtable(L, 0, 7);
  lua_pushstring(L, type_of(s.st_mode));
  lua_setfield(L, -2, "type");
  lua_pushnumber(L, os_modified(&s));
  lua_setfield(L, -2, "mtime");
  set_integer(L, "size", s.st_size);
  set_integer(L, "mode", s.st_mode & 07777);
  set_integer(L, "owner", s.st_uid);
  set_integer(L, "group", s.st_gid);
  set_integer(L, "inode", (lua_Integer)s.st_ino);
  return 1;
}

static int l_readlink(lua_State *L) {
  char target[PATH_MAX];
  ssize_t size = readlink(check_cstring(L, 1), target, sizeof target);
  return size < 0 ? 0 : text_result(L, target, size, NULL); /* most paths are no links */
}

static int l_symlink(lua_State *L) {
  const char *path = check_cstring(L, 2);
  return luaL_fileresult(L, symlink(check_cstring(L, 1), path) == 0, path);
}

static int l_cwd(lua_State *L) {
  char path[PATH_MAX];
  if (getcwd(path, sizeof path) == NULL) return luaL_fileresult(L, false, "the working directory");
  lua_pushstring(L, path);
  return 1;
}

/* Some file systems do not say what an entry is. */
static bool is_folder(DIR *folder, const struct dirent *entry) {
  struct stat status;
  if (entry->d_type != DT_UNKNOWN) return entry->d_type == DT_DIR;
  return fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
         S_ISDIR(status.st_mode);
}

/* list(path, [marked]) returns the names in a folder, "." and ".." among them, in no order.
 * If marked, those of folders end in a slash. */
static int l_list(lua_State *L) {
  const char *path = check_cstring(L, 1);
  bool marked = lua_toboolean(L, 2);
  lua_newtable(L); /* from here only a lack of memory can raise, and that ends the run */
  DIR *folder = opendir(path);
  if (folder == NULL) return luaL_fileresult(L, false, path);
  const struct dirent *entry;
  for (lua_Integer i = 1; errno = 0, (entry = readdir(folder)) != NULL; i++) {
    lua_pushfstring(L, marked && is_folder(folder, entry) ? "%s/" : "%s", entry->d_name);
    lua_rawseti(L, -2, i);
  }
  int results = errno == 0 ? 1 : luaL_fileresult(L, false, path);
  closedir(folder);
  return results;
}

static int l_mkdir(lua_State *L) {
  const char *path = check_cstring(L, 1);
  return luaL_fileresult(L, mkdir(path, (mode_t)check_int(L, 2)) == 0, path);
}

static int l_remove(lua_State *L) {
  const char *path = check_cstring(L, 1);
  return luaL_fileresult(L, remove(path) == 0, path);
}

static int l_rename(lua_State *L) {
  const char *to = check_cstring(L, 2);
  return luaL_fileresult(L, rename(check_cstring(L, 1), to) == 0, to);
}

int open_file(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"open", l_open},       {"close", l_close}, {"read", l_read},         {"write", l_write},
      {"sync", l_sync},       {"chmod", l_chmod}, {"chown", l_chown},       {"lock", l_lock},
      {"isatty", l_isatty},   {"stat", l_stat},   {"readlink", l_readlink}, {"cwd", l_cwd},
      {"list", l_list},       {"mkdir", l_mkdir}, {"remove", l_remove},     {"rename", l_rename},
      {"symlink", l_symlink}, {NULL, NULL}};
  luaL_newlib(L, functions);
  set_integer(L, "ENOENT", ENOENT);
  set_integer(L, "ENOTDIR", ENOTDIR);
  set_integer(L, "EAGAIN", EAGAIN);
  return 1;
}
