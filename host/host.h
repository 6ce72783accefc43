/*
** What the files of the host share. The host holds only what Lua cannot do;
** stdlib/meta/host/ describes it as Lua sees it.
*/
#ifndef LUAHOOK_HOST_H
#define LUAHOOK_HOST_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>
#include <sys/types.h>

#include <lauxlib.h>
#include <lua.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* answer.c: the deadline, the signals, and the only way out of the process. */
enum { REPORT_FD = 3 }; /* where a forked run describes itself to its parent */
enum { MAX_FD = 1024 }; /* a run uses no higher descriptor */
void answer_start(void);
void answer_restart(void);
void answer_watch(lua_State *L);
void answer_watch_group(pid_t group);
_Noreturn void answer_fail(const char *cause);

/* memory.c: the allocator, with its cap. */
typedef union {
  LUAI_MAXALIGN;
  size_t size;
} Aligned; /* a block's alignment, which is enough for PCRE2 too */
void memory_start(void);
void *memory_resize(void *unused, void *block, size_t old_size, size_t new_size);
void memory_begin_run(lua_State *L);
void memory_leave_arena(void);
void memory_set_cap(size_t bytes);
void memory_check(void);

/* os.c: all that differs between platforms. */
void os_start(void);
double os_modified(const struct stat *status);
void os_touch_pages(void *start, size_t size); /* a hint that they are about to be written */

/* process.c */
sigset_t process_hold_signals(void); /* before a fork; returns the mask to restore */

/* modules.c: the Lua state and the code that is compiled in. */
typedef struct {
  unsigned name, start, size; /* offsets in 'embedded_bytes': pointers would need relocating */
  bool lazy;
} Embedded;
extern const unsigned char embedded_bytes[];
extern const Embedded embedded_files[]; /* sorted by name */
extern const size_t embedded_count;
void modules_open(lua_State *L);

/* Argument 'arg' as a C string. Raises if a NUL would cut it short. */
const char *check_cstring(lua_State *L, int arg);

static inline int check_int(lua_State *L, int arg) {
  return (int)luaL_checkinteger(L, arg);
}

/* The bindings, which Lua requires as "host.answer" and so on. */
int open_answer(lua_State *L);
int open_file(lua_State *L);
int open_json(lua_State *L);
int open_os(lua_State *L);
int open_process(lua_State *L);
int open_regex(lua_State *L);

#endif
