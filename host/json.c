/*
** lua-cjson, and one pass over the text that makes up for what it lacks. The
** pass finds where the value ends, applies the limits, repairs lone surrogates,
** and writes [] as ["\xFF"], since cjson gives [] and {} the same table. It also
** lifts out very long strings, which cjson would copy twice and byte by byte, and
** leaves "\xFF1", "\xFF2"... stdlib/base/json.lua takes these marks out again.
*/
#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "host.h"

int luaopen_cjson(lua_State *L); /* lua-cjson has no header */

#define BOM "\xEF\xBB\xBF"
#define REPLACEMENT "\xEF\xBF\xBD"
#define MARK "\xFF" /* never UTF-8, and no escape yields it */

enum { MAX_DEPTH = 200, MAX_SIZE = 64 * 1024 * 1024 };

/* The fuzzer sets this low. */
#ifndef LONG_STRING
#define LONG_STRING (64 * 1024)
#endif

/* What each one-letter escape stands for. */
static const char escapes[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                  ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};

/* The bytes that need a look inside a string. musl's strcspn would build this at each call. */
static const bool ends_plain[256] = {
    ['\0'] = true, ['"'] = true, ['\\'] = true, ['\n'] = true, [0xFF] = true};

typedef struct {
  luaL_Buffer out;
  size_t size; /* of the input so far */
  int depth;
  char last; /* the last byte outside a string that was no blank */
  bool in_string, escaped, surrogates;
  int lifted;           /* the stack index of the list of long strings, or 0 to leave them in */
  size_t opened;        /* where in the output this string began, if it can be lifted; else 0 */
  bool stops, complete; /* whether to stop at the end of the first value; whether it has */
  const char *problem;
} Scan;

/* Skips the plain bytes of a string, and its one-letter escapes. This loop is most of the pass. */
static const char *skip_plain(const char *p, const char *end) {
  for (;; p += 2) {
    while (!ends_plain[(unsigned char)*p]) p++;
    if (end - p < 2 || *p != '\\' || !escapes[(unsigned char)p[1]]) return p;
  }
}

/* Moves the string that ends the output to the list, without its escapes. */
static void lift(Scan *s) {
  char *start = luaL_buffaddr(&s->out) + s->opened, *to = start;
  const char *end = luaL_buffaddr(&s->out) + luaL_bufflen(&s->out);
  for (const char *from = start; from < end; from++, to++) {
    char c = *from;
    if (c == '\\') c = escapes[(unsigned char)*++from];
    *to = c;
  }
  lua_State *L = s->out.L;
  lua_Integer number = luaL_len(L, s->lifted) + 1;
  lua_pushlstring(L, start, (size_t)(to - start));
  lua_rawseti(L, s->lifted, number);
  luaL_buffsub(&s->out, (size_t)(end - start));
  lua_pushfstring(L, MARK "%I", number);
  luaL_addvalue(&s->out);
}

/* Notes one byte outside a string. */
static void structure(Scan *s, char c) {
  if (c == '"') {
    s->in_string = true;
  } else if (c == '{' || c == '[') {
    if (++s->depth > MAX_DEPTH) s->problem = "it is nested deeper than the limit of 200 levels";
  } else if (c == '}' || c == ']') {
    s->complete = --s->depth <= 0 && s->stops;
  }
  if (!isspace((unsigned char)c)) s->last = c;
}

/* Copies from 'p' to the output. There is a NUL at 'end'. */
static void scan(Scan *s, const char *p, const char *end) {
  const char *start = p, *pending = p;
  for (; p < end && !s->complete && s->problem == NULL; p++) {
    if (s->in_string && !s->escaped && (p = skip_plain(p, end)) == end) break;
    if (*p == '\0') {
      s->problem = "it contains a NUL byte (is it UTF-16? JSON must be UTF-8)";
    } else if (s->escaped) {
      s->escaped = false;
      s->surrogates |= *p == 'u';
      if (!escapes[(unsigned char)*p]) s->opened = 0;
    } else if (*p == '\xFF' || (*p == ']' && s->last == '[' && !s->in_string)) {
      luaL_addlstring(&s->out, pending, (size_t)(p - pending));
      luaL_addstring(&s->out, *p == ']' ? "\"" MARK "\"]" : REPLACEMENT);
      pending = p + 1;
      if (!s->in_string) structure(s, *p);
    } else if (s->in_string) {
      s->complete = *p == '\n'; /* cjson would take it, and blame a later line for the lost quote */
      s->escaped = *p == '\\';
      s->in_string = *p != '"';
      if (*p == '"' && s->opened > 0 &&
          luaL_bufflen(&s->out) + (size_t)(p - pending) >= s->opened + LONG_STRING) {
        luaL_addlstring(&s->out, pending, (size_t)(p - pending));
        pending = p;
        lift(s);
      }
    } else {
      bool liftable = s->lifted && *p == '"' && s->last == ':';
      s->opened = liftable ? luaL_bufflen(&s->out) + (size_t)(p + 1 - pending) : 0;
      structure(s, *p);
    }
  }
  luaL_addlstring(&s->out, pending, (size_t)(p - pending));
  s->size += (size_t)(p - start);
  if (s->size > MAX_SIZE) s->problem = "it is larger than the limit of 64 MiB";
}

/* Whether 'p' is at an escape \uDxxx whose second digit is among 'digits'. */
static bool at_surrogate(const char *p, const char *end, const char *digits) {
  return end - p >= 6 && p[0] == '\\' && p[1] == 'u' && (p[2] == 'd' || p[2] == 'D') &&
         strchr(digits, tolower((unsigned char)p[3])) != NULL && isxdigit((unsigned char)p[4]) &&
         isxdigit((unsigned char)p[5]);
}

static void repair_surrogates(char *p, const char *end) {
  while (p < end && (p = memchr(p, '\\', (size_t)(end - p))) != NULL && end - p >= 6) {
    if (at_surrogate(p, end, "89ab") && at_surrogate(p + 6, end, "cdef"))
      p += 6;
    else if (at_surrogate(p, end, "89abcdef"))
      for (int i = 0; i < 4; i++) p[2 + i] = "fffd"[i];
    p += 2;
  }
}

/* Returns the text for cjson, or nil and what is wrong. */
static int finish(lua_State *L, Scan *s) {
  char *text = luaL_buffaddr(&s->out);
  size_t size = luaL_bufflen(&s->out);
  if (s->problem != NULL) {
    luaL_pushfail(L);
    lua_pushstring(L, s->problem);
    return 2;
  }
  if (size >= strlen(BOM) && memcmp(text, BOM, strlen(BOM)) == 0) memset(text, ' ', strlen(BOM));
  if (s->surrogates) repair_surrogates(text, text + size);
  luaL_pushresult(&s->out);
  return 1;
}

/* scan(text, [lifted]) */
static int l_scan(lua_State *L) {
  size_t size;
  const char *text = luaL_checklstring(L, 1, &size);
  Scan s = {.lifted = lua_istable(L, 2) ? 2 : 0};
  luaL_buffinit(L, &s.out);
  scan(&s, text, text + size);
  return finish(L, &s);
}

/* read([lifted]): as scan, from stdin. Once the value is whole, it does not wait for more. */
static int l_read(lua_State *L) {
  static char chunk[64 * 1024 + 1];
  Scan s = {.stops = true, .lifted = lua_istable(L, 1) ? 1 : 0};
  luaL_buffinit(L, &s.out);
  while (!s.complete && s.problem == NULL) {
    ssize_t size = read(STDIN_FILENO, chunk, sizeof chunk - 1);
    if (size == 0) break;
    if (size > 0) {
      chunk[size] = '\0';
      scan(&s, chunk, chunk + size);
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1);
    } else {
      s.problem = strerror(errno);
    }
  }
  return finish(L, &s);
}

int open_json(lua_State *L) {
  static const luaL_Reg functions[] = {{"scan", l_scan}, {"read", l_read}, {NULL, NULL}};
  luaL_newlib(L, functions);
  lua_pushcfunction(L, luaopen_cjson);
  lua_call(L, 0, 1);
  lua_setfield(L, -2, "cjson");
  return 1;
}
