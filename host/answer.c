/*
** The only way out of the process.
**
** Lua either sends an answer, or is cut short: by the deadline, a signal, a
** crash or the memory cap. For that case it keeps a prepared answer here, with
** a hole where the cause goes. All that a handler runs is in this file, and
** none of it allocates.
**
** Lua cannot go on after it is cut short. Where other scripts have yet to run,
** it keeps a standby: a sleeping copy of this process, which then takes over.
*/
#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "host.h"

#define HOLE "<luahook~cause>" /* plain ASCII, which every encoding leaves as it is */
#define ADVICE "The agent cannot fix this. Run `luahook doctor` in your own terminal."

/* ASan allocates before each call that does not return, and in a handler that can deadlock. */
#define IN_HANDLER __attribute__((no_sanitize_address))

enum {
  REFUSED = 2,         /* the exit status of every refusal */
  FIRST_DEADLINE = 5,  /* seconds, until Lua has read --timeout */
  TICK = 20000,        /* microseconds between alarms, once time is up */
  PATIENCE = 3,        /* ticks that a slow reader then gets */
  CHANNELS = REPORT_FD /* stdout, stderr and the report */
};

typedef struct {
  int status;
  const char *text[CHANNELS]; /* for descriptors 1 to 3; NULL is nothing */
  const char *source;         /* the running script, as Lua names its chunk */
  const char *progress;       /* what the standby needs to take over */
  const char *place;          /* goes in each hole before the cause, and needs no escape */
} Answer;

#define UNREAD "luahook" HOLE " before an event was read. " ADVICE

/* Every agent finds a refusal in this. runtime/answer.lua gives the same fields. */
static const Answer no_event = {
    REFUSED,
    {"{\"continue\":false,\"stopReason\":\"" UNREAD "\","
     "\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"" UNREAD "\","
     "\"modifiedPrompt\":\"" UNREAD "\","
     "\"modifiedResult\":{\"resultType\":\"success\",\"textResultForLlm\":\"" UNREAD "\"}}\n",
     UNREAD "\n", NULL},
    NULL,
    NULL,
    NULL};

static const Answer *volatile prepared = &no_event;
static lua_State *volatile watched;
static double started;

static volatile sig_atomic_t group;        /* of the running child, or 0 */
static volatile sig_atomic_t relay = -1;   /* a descriptor that takes requests to stop */
static volatile sig_atomic_t sending;      /* an answer has begun: there will be no other */
static volatile sig_atomic_t interrupted;  /* a signal came after that */
static volatile sig_atomic_t settled = -1; /* the status of an answer that is out */
static volatile sig_atomic_t standby;      /* its process, or 0 */
static volatile sig_atomic_t standby_fd;   /* the pipe that it sleeps on */
static volatile sig_atomic_t handed_over;  /* it has taken over: signals are passed on to it */

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Raises SIGALRM after this long, and at every tick from then on. 0 is never. */
static void set_alarm(long long microseconds) {
  struct itimerval timer = {{0, TICK}, {microseconds / 1000000, (int)(microseconds % 1000000)}};
  setitimer(ITIMER_REAL, &timer, NULL);
}

/* Writes all of 'text'. Once time is up, the ticks break a write that blocks. */
static bool put(int fd, const char *text, size_t size) {
  static int waits;
  while (size > 0) {
    ssize_t done = write(fd, text, size);
    if (done >= 0) {
      text += done;
      size -= (size_t)done;
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
    if (size > 0 && interrupted && ++waits >= PATIENCE) return false;
  }
  return true;
}

/* Writes 'text' with 'cause', if there is one, in its holes. */
static bool put_filled(int fd, const char *text, const char *cause) {
  const char *hole;
  while (cause != NULL && (hole = strstr(text, HOLE)) != NULL) {
    const char *place = prepared->place != NULL ? prepared->place : "";
    if (!put(fd, text, (size_t)(hole - text)) || !put(fd, place, strlen(place))) return false;
    if (!put(fd, cause, strlen(cause))) return false;
    text = hole + strlen(HOLE);
  }
  return put(fd, text, strlen(text));
}

/* Returns the exit status: half an answer with status 0 would run the tool. */
static int deliver(const Answer *answer, const char *cause) {
  int status = answer->status;
  for (int i = 0; i < CHANNELS; i++) {
    bool whole = answer->text[i] == NULL || put_filled(i + 1, answer->text[i], cause);
    if (!whole && i + 1 == STDOUT_FILENO) status = REFUSED;
  }
  return status;
}

/* Finds the innermost call in a script: in 'source', or in any if that is NULL. */
static bool find_call(lua_State *L, const char *source, lua_Debug *call) {
  for (int level = 0; level < 250 && lua_getstack(L, level, call); level++) {
    lua_getinfo(L, "Sl", call);
    bool in_script = call->currentline > 0 && call->source[0] == '@';
    if (in_script && (source == NULL || strcmp(call->source, source) == 0)) return true;
  }
  return false;
}

/*
** The line that the script has reached, or 0. This only reads, but Lua may be
** halfway through a change. If it faults, the crash handler comes back here and
** goes on without the line.
*/
static int reached_line(void) {
  lua_State *L = watched;
  lua_Debug call;
  watched = NULL;
  if (L == NULL || prepared->source == NULL) return 0;
  return find_call(L, prepared->source, &call) ? call.currentline : 0;
}

/* Writes ":NUMBER" at 'out' and returns its end. */
static char *append_line(char *out, int line) {
  int scale = 1;
  while (line / scale >= 10) scale *= 10;
  for (*out++ = ':'; scale > 0; scale /= 10) *out++ = (char)('0' + line / scale % 10);
  return out;
}

static int reap(pid_t pid) {
  int status = -1;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

static void dismiss_standby(void) {
  pid_t pid = standby;
  if (pid == 0) return;
  standby = 0;
  kill(pid, SIGKILL);
  close(standby_fd);
  reap(pid);
}

/* Wakes the standby, and exits with its status. Returns if it ends without an answer. */
IN_HANDLER static void hand_over(const char *cause) {
  set_alarm(0);
  handed_over = 1;
  if (put(standby_fd, "!", 1)) put_filled(standby_fd, prepared->progress, cause);
  close(standby_fd);
  for (int fd = REPORT_FD + 1; fd < MAX_FD; fd++) close(fd); /* it may need our locks */
  int status = reap(standby);
  if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
  standby = handed_over = 0;
  set_alarm(TICK);
}

/*
** Ends the running script: the standby takes over, or else the prepared answer
** goes out. 'cause' is a short literal that needs no escape in JSON.
*/
IN_HANDLER _Noreturn void answer_fail(const char *cause) {
  static const char *volatile first_cause;
  char filling[128], *end = filling;
  if (group > 0) kill(-group, SIGKILL);
  if (settled >= 0) _exit(settled);
  if (sending) _exit(REFUSED);
  if (first_cause == NULL) first_cause = cause;
  set_alarm(TICK);
  int line = reached_line();
  sending = 1;
  if (line > 0) end = append_line(end, line);
  stpcpy(stpcpy(end, ": "), first_cause);
  if (standby > 0 && prepared->progress != NULL && !interrupted) hand_over(filling);
  dismiss_standby();
  _exit(deliver(prepared, filling));
}

static const struct {
  int number;
  enum { DEADLINE, REQUEST, CRASH } kind;
  const char *cause;
} signals[] = {
    {SIGALRM, DEADLINE, "timed out (over --timeout, or timeout in the configuration)"},
    {SIGTERM, REQUEST, "stopped by SIGTERM"},
    {SIGINT, REQUEST, "stopped by SIGINT"},
    {SIGHUP, REQUEST, "stopped by SIGHUP"},
    {SIGQUIT, REQUEST, "stopped by SIGQUIT"},
    {SIGXCPU, DEADLINE, "stopped by SIGXCPU"},
    {SIGSEGV, CRASH, "crashed with SIGSEGV"},
    {SIGBUS, CRASH, "crashed with SIGBUS"},
    {SIGILL, CRASH, "crashed with SIGILL"},
    {SIGFPE, CRASH, "crashed with SIGFPE"},
    {SIGABRT, CRASH, "crashed with SIGABRT"},
    {SIGTRAP, CRASH, "crashed with SIGTRAP"}, /* how a failed check ends on arm64 */
};

static void on_next_instruction(lua_State *L, lua_Debug *call) {
  (void)L, (void)call;
  answer_fail(signals[0].cause);
}

/*
** In a loop that calls nothing, Lua does not note where it is. So the first alarm asks it to stop
** at its next instruction, for the line's sake. If that is not reached, the next tick ends the run.
*/
static bool ask_to_stop(void) {
  lua_State *L = watched;
  if (L == NULL || prepared->source == NULL || lua_gethook(L) != NULL) return false;
  lua_sethook(L, on_next_instruction, LUA_MASKCOUNT, 1);
  return true;
}

/*
** Once an answer has begun, a signal lets it finish. A crash signal may have been
** sent, and not every system tells. A true fault shows itself by coming again.
*/
IN_HANDLER static void on_signal(int number) {
  static volatile sig_atomic_t crashes;
  int saved = errno, i = 0;
  while (signals[i].number != number) i++;
  bool fault = signals[i].kind == CRASH && ++crashes > 1;
  if (handed_over) {
    if (number != SIGALRM) kill(standby, number);
  } else if (sending && settled < 0 && !fault) {
    if (!interrupted) set_alarm(TICK);
    interrupted = 1;
  } else if (!sending && relay >= 0 && signals[i].kind == REQUEST) {
    put(relay, &(char){(char)number}, 1);
  } else if (number != SIGALRM || !ask_to_stop()) {
    if (signals[i].kind == REQUEST) dismiss_standby(); /* that is for the whole run */
    answer_fail(signals[i].cause);
  }
  errno = saved;
}

/* Nothing of ours calls exit(). lua-cjson does, when malloc fails. */
static void on_library_exit(void) {
  answer_fail("out of memory");
}

/* A forked child has no timer, and on macOS no signal stack. */
static void arm(void) {
  static char stack[128 * 1024]; /* the handlers' own, since a crash may be a full stack */
  sigset_t none;
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  set_alarm(FIRST_DEADLINE * 1000000LL);
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Starts a run. A forked child does so again. */
void answer_restart(void) {
  prepared = &no_event;
  group = sending = interrupted = standby = 0;
  relay = settled = -1;
  started = now();
  arm();
}

void answer_start(void) {
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_NODEFER};
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  for (size_t i = 0; i < COUNT(signals); i++) sigaction(signals[i].number, &action, NULL);
  atexit(on_library_exit);
  answer_restart();
}

void answer_watch(lua_State *L) {
  watched = L;
}

void answer_watch_group(pid_t id) {
  group = id;
}

/* Reads (status, stdout, stderr, report) from the stack, which must keep them alive. */
static Answer check_answer(lua_State *L) {
  Answer answer = {.status = check_int(L, 1)};
  for (int i = 0; i < CHANNELS; i++)
    answer.text[i] = lua_isnoneornil(L, i + 2) ? NULL : check_cstring(L, i + 2);
  return answer;
}

/* prepare(status, stdout, stderr, report, source, progress, place) */
static int l_prepare(lua_State *L) {
  enum { STRINGS = CHANNELS + 3 };
  lua_settop(L, 1 + STRINGS);
  Answer *answer = lua_newuserdatauv(L, sizeof *answer, STRINGS);
  *answer = check_answer(L);
  answer->source = lua_tostring(L, CHANNELS + 2);
  answer->progress = lua_tostring(L, CHANNELS + 3);
  answer->place = lua_tostring(L, CHANNELS + 4);
  for (int i = 1; i <= STRINGS; i++) {
    lua_pushvalue(L, 1 + i);
    lua_setiuservalue(L, -2, i);
  }
  atomic_signal_fence(memory_order_seq_cst); /* a handler sees the old answer or all of the new */
  prepared = answer;
  lua_rawsetp(L, LUA_REGISTRYINDEX, &no_event);
  return 0;
}

/*
** standby(wanted) dismisses the standby and, if one is wanted, forks another. It
** returns nothing. But in a standby that takes over, it returns a descriptor
** from which to read the prepared progress.
*/
static int l_standby(lua_State *L) {
  int ends[2];
  dismiss_standby();
  if (!lua_toboolean(L, 1) || pipe(ends) != 0) return 0;
  sigset_t before = process_hold_signals();
  pid_t pid = fork();
  if (pid == 0) {
    close(ends[1]);
    if (read(ends[0], &(char){0}, 1) != 1) _exit(REFUSED);
    arm();
    lua_pushinteger(L, ends[0]);
    return 1;
  }
  close(ends[0]);
  if (pid < 0) close(ends[1]);
  standby_fd = ends[1];
  standby = pid > 0 ? pid : 0;
  sigprocmask(SIG_SETMASK, &before, NULL);
  return 0;
}

/*
** send(status, stdout, stderr, report, linger) exits. With 'linger' it returns
** instead, and the exit follows, with the same status whatever happens, at the
** next send or after that many seconds.
*/
static int l_send(lua_State *L) {
  Answer answer = check_answer(L);
  double linger = luaL_optnumber(L, 5, 0);
  if (settled >= 0) _exit(settled);
  if (group > 0) kill(-group, SIGKILL);
  memory_check();
  dismiss_standby();
  sending = 1;
  int status = deliver(&answer, NULL);
  if (interrupted) status = REFUSED;
  if (linger <= 0) _exit(status);
  set_alarm((long long)(linger * 1e6));
  settled = status;
  return 0;
}

/* limit(seconds, bytes): the deadline, counted from the start of the run, and the memory cap. */
static int l_limit(lua_State *L) {
  double left = started + luaL_optnumber(L, 1, 0) - now();
  set_alarm(lua_isnoneornil(L, 1) ? 0 : left > 1e-6 ? (long long)(left * 1e6) : 1);
  memory_set_cap((size_t)luaL_optinteger(L, 2, -1));
  return 0;
}

static int l_elapsed(lua_State *L) {
  lua_pushnumber(L, now() - started);
  return 1;
}

static int l_relay(lua_State *L) {
  relay = check_int(L, 1);
  return 0;
}

static int l_where(lua_State *L) {
  lua_Debug call;
  if (!find_call(L, NULL, &call)) return 0;
  lua_pushstring(L, call.source + 1);
  lua_pushinteger(L, call.currentline);
  return 2;
}

int open_answer(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"prepare", l_prepare}, {"send", l_send},   {"limit", l_limit},     {"elapsed", l_elapsed},
      {"relay", l_relay},     {"where", l_where}, {"standby", l_standby}, {NULL, NULL}};
  luaL_newlib(L, functions);
  lua_pushliteral(L, HOLE);
  lua_setfield(L, -2, "HOLE");
  lua_pushliteral(L, ADVICE);
  lua_setfield(L, -2, "ADVICE");
  return 1;
}
