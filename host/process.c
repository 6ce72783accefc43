/*
** Processes and pipes. stdlib/base/child.lua runs programs with these, and
** stdlib/tools/fork/collect.lua forks runs of the hook.
*/
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): not on macOS */

/* Holds signals back while a child comes to be: a handler must know of it, or not run. */
sigset_t process_hold_signals(void) {
  sigset_t all, before;
  signal(SIGCHLD, SIG_DFL); /* if it came ignored, there would be no status to wait for */
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  return before;
}

/* pipe(ours) returns the reading and the writing end. Ours, 0 or 1, never blocks. */
static int l_pipe(lua_State *L) {
  int ends[2], ours = check_int(L, 1) != 0;
  if (pipe(ends) != 0) return luaL_fileresult(L, false, "pipe");
  fcntl(ends[ours], F_SETFL, O_NONBLOCK);
  lua_pushinteger(L, ends[0]);
  lua_pushinteger(L, ends[1]);
  return 2;
}

/* The list of strings at 'arg' as a vector. The list and the stack keep it alive. */
static char **check_vector(lua_State *L, int arg) {
  size_t count = lua_rawlen(L, arg);
  const char **vector = lua_newuserdatauv(L, (count + 1) * sizeof *vector, 0);
  for (size_t i = 0; i < count; i++) {
    luaL_argcheck(L, lua_rawgeti(L, arg, (lua_Integer)i + 1) == LUA_TSTRING, arg, "not strings");
    vector[i] = check_cstring(L, -1);
    lua_pop(L, 1);
  }
  vector[count] = NULL;
  return (char **)vector;
}

/*
** Has every descriptor past the standard three close on exec, the inherited ones
** too. The C libraries share no call for this. Trying each number is slow, so it
** is left for where /dev/fd cannot be read.
*/
static void hide_descriptors(void) {
  DIR *open_ones = opendir("/dev/fd");
  if (open_ones == NULL) {
    for (long fd = sysconf(_SC_OPEN_MAX); --fd > STDERR_FILENO;)
      fcntl((int)fd, F_SETFD, FD_CLOEXEC);
    return;
  }
  for (const struct dirent *entry; (entry = readdir(open_ones)) != NULL;) {
    long fd = strtol(entry->d_name, NULL, 10);
    if (fd > STDERR_FILENO) fcntl((int)fd, F_SETFD, FD_CLOEXEC);
  }
  closedir(open_ones);
}

/*
** spawn(path, argv, environment, cwd, stdin, stdout, stderr, ...) starts a program in a
** process group of its own, with those descriptors alone and with default signals.
** Until release(), any end of the run kills that group.
*/
static int l_spawn(lua_State *L) {
  const char *path = check_cstring(L, 1), *cwd = check_cstring(L, 4);
  int descriptors = lua_gettop(L) - 4;
  char **argv = check_vector(L, 2), **environment = check_vector(L, 3);
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  sigset_t set;
  pid_t pid;

  int failed = posix_spawn_file_actions_init(&actions) | posix_spawnattr_init(&attributes);
  for (int fd = 0; fd < descriptors; fd++)
    failed |= posix_spawn_file_actions_adddup2(&actions, (int)lua_tointeger(L, 5 + fd), fd);
  failed |= posix_spawn_file_actions_addchdir_np(&actions, cwd);
  if (failed) answer_fail("out of memory");
  sigfillset(&set);
  posix_spawnattr_setsigdefault(&attributes, &set);
  sigemptyset(&set);
  posix_spawnattr_setsigmask(&attributes, &set);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

  hide_descriptors();
  set = process_hold_signals();
  int error = posix_spawn(&pid, path, &actions, &attributes, argv, environment);
  if (error == 0) answer_watch_group(pid);
  sigprocmask(SIG_SETMASK, &set, NULL);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  errno = error;
  if (error != 0) return luaL_fileresult(L, false, path);
  lua_pushinteger(L, pid);
  return 1;
}

/* foreground(group) hands the terminal on stdin to a process group, or with 0 takes it back. */
static int l_foreground(lua_State *L) {
  pid_t group = check_int(L, 1);
  sigset_t stop, before;
  sigemptyset(&stop);
  sigaddset(&stop, SIGTTOU);
  sigprocmask(SIG_BLOCK, &stop, &before);
  if (tcsetpgrp(STDIN_FILENO, group != 0 ? group : getpgrp()) == 0 && group != 0)
    kill(-group, SIGCONT); /* it may have been stopped for reading too soon */
  sigprocmask(SIG_SETMASK, &before, NULL);
  return 0;
}

static int l_release(lua_State *L) {
  (void)L;
  answer_watch_group(0);
  return 0;
}

/* fork(stdout, stderr, report) returns 0 in the child, which starts a run with those three. */
static int l_fork(lua_State *L) {
  int from[] = {check_int(L, 1), check_int(L, 2), check_int(L, 3)};
  sigset_t before = process_hold_signals();
  pid_t pid = fork();
  if (pid == 0) {
    for (int i = 0; i < REPORT_FD; i++) dup2(from[i], i + 1);
    answer_restart();
    memory_begin_run(L);
  } else {
    memory_leave_arena();
    sigprocmask(SIG_SETMASK, &before, NULL);
  }
  if (pid < 0) return luaL_fileresult(L, false, "fork");
  lua_pushinteger(L, pid);
  return 1;
}

/*
** detach() returns true in a child that has a session of its own and none of our
** descriptors, and false once it has. So ending this process's group spares it.
*/
static int l_detach(lua_State *L) {
  int ends[2];
  if (pipe(ends) != 0) return luaL_fileresult(L, false, "pipe");
  sigset_t before = process_hold_signals();
  pid_t pid = fork();
  if (pid == 0) {
    setsid();
    close(ends[1]);
    for (int fd = 0; fd < MAX_FD; fd++) close(fd);
    for (int fd = 0; fd <= REPORT_FD; fd++) open("/dev/null", O_RDWR);
    answer_restart();
  } else {
    close(ends[1]);
    while (read(ends[0], &(char){0}, 1) > 0) continue;
    sigprocmask(SIG_SETMASK, &before, NULL);
  }
  if (pid < 0) return luaL_fileresult(L, false, "fork");
  lua_pushboolean(L, pid == 0);
  return 1;
}

/* wait(pid, block) returns the exit code (128 + N after signal N), or nothing while it runs. */
static int l_wait(lua_State *L) {
  int status, flags = lua_toboolean(L, 2) ? 0 : WNOHANG;
  pid_t pid;
  do pid = waitpid(check_int(L, 1), &status, flags);
  while (pid < 0 && errno == EINTR);
  if (pid < 0) return luaL_error(L, "lost track of a child process");
  if (pid == 0) return 0;
  lua_pushinteger(L, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
  return 1;
}

static int l_kill(lua_State *L) {
  return luaL_fileresult(L, kill(check_int(L, 1), check_int(L, 2)) == 0, NULL);
}

/*
** poll({[fd] = "read" or "write"}, seconds) returns the set of those that are ready.
** macOS cannot poll a device, and says so. That counts as ready: the caller's read
** or write then waits, or is tried again.
*/
static int l_poll(lua_State *L) {
  struct pollfd fds[256];
  nfds_t count = 0;
  int milliseconds = lua_isnoneornil(L, 2) ? -1 : (int)(luaL_checknumber(L, 2) * 1000 + 0.999);
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
    luaL_argcheck(L, count < COUNT(fds), 1, "too many descriptors");
    short wanted = *luaL_checkstring(L, -1) == 'w' ? POLLOUT : POLLIN;
    fds[count++] = (struct pollfd){check_int(L, -2), wanted, 0};
  }
  int ready = poll(fds, count, milliseconds);
  lua_newtable(L);
  for (nfds_t i = 0; ready > 0 && i < count; i++) {
    if (fds[i].revents == 0) continue;
    lua_pushboolean(L, true);
    lua_rawseti(L, -2, fds[i].fd);
  }
  return 1;
}

static int l_environ(lua_State *L) {
  lua_newtable(L);
  for (int i = 0; environ[i] != NULL; i++) {
    lua_pushstring(L, environ[i]);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

/* setenv(name, value); no value unsets. */
static int l_setenv(lua_State *L) {
  const char *name = check_cstring(L, 1);
  int failed = lua_toboolean(L, 2) ? setenv(name, check_cstring(L, 2), 1) : unsetenv(name);
  return luaL_fileresult(L, !failed, name);
}

static int l_pid(lua_State *L) {
  lua_pushinteger(L, getpid());
  return 1;
}

int open_process(lua_State *L) {
  static const luaL_Reg functions[] = {{"pipe", l_pipe},
                                       {"spawn", l_spawn},
                                       {"release", l_release},
                                       {"foreground", l_foreground},
                                       {"fork", l_fork},
                                       {"wait", l_wait},
                                       {"kill", l_kill},
                                       {"poll", l_poll},
                                       {"pid", l_pid},
                                       {"environ", l_environ},
                                       {"setenv", l_setenv},
                                       {"detach", l_detach},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
