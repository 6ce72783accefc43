/*
** lua-cjson, and one pass over the text that makes up for what it lacks. The
** pass finds where the value ends, applies the limits, mends lone surrogates,
** and writes [] as ["\xFF"], since cjson gives [] and {} the same table.
** stdlib/runtime/codec.lua takes that mark out again.
*/
#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "host.h"

#include <lua-cjson.h> /* after lua.h */

#define BOM "\xEF\xBB\xBF"
#define REPLACEMENT "\xEF\xBF\xBD"
#define EMPTY_MARK "\"\xFF\"" /* 0xFF is never UTF-8, and no escape yields it */

enum { MAX_DEPTH = 200, MAX_SIZE = 64 * 1024 * 1024 };

typedef struct {
  luaL_Buffer out;
  size_t size; /* of the input so far */
  int depth;
  char last; /* the last byte outside a string that was no blank */
  bool in_string, escaped, surrogates, complete;
  const char *problem;
} Scan;

/* Skips the plain bytes of a string. This loop is most of the pass. */
static const char *skip_plain(const char *p, const char *end) {
  static const bool special[256] = {['"'] = true, ['\\'] = true, [0xFF] = true, [0] = true};
  while (p < end && !special[(unsigned char)*p]) p++;
  return p;
}

/* Notes one byte outside a string. */
static void structure(Scan *s, char c) {
  if (c == '"') {
    s->in_string = true;
  } else if (c == '{' || c == '[') {
    if (++s->depth > MAX_DEPTH) s->problem = "it is nested deeper than the limit of 200 levels";
  } else if (c == '}' || c == ']') {
    s->complete = --s->depth <= 0;
  }
  if (!isspace((unsigned char)c)) s->last = c;
}

/* Copies from 'p' until the outermost bracket closes. Returns where it stopped. */
static const char *scan(Scan *s, const char *p, const char *end) {
  const char *start = p, *pending = p;
  for (; p < end && !s->complete && s->problem == NULL; p++) {
    if (s->in_string && !s->escaped && (p = skip_plain(p, end)) == end) break;
    if (*p == '\0') {
      s->problem = "it holds a NUL byte (is it UTF-16? JSON is UTF-8)";
    } else if (s->escaped) {
      s->escaped = false;
      s->surrogates |= *p == 'u';
    } else if (*p == '\xFF' || (*p == ']' && s->last == '[' && !s->in_string)) {
      luaL_addlstring(&s->out, pending, (size_t)(p - pending));
      luaL_addstring(&s->out, *p == ']' ? EMPTY_MARK "]" : REPLACEMENT);
      pending = p + 1;
      if (!s->in_string) structure(s, *p);
    } else if (s->in_string) {
      s->escaped = *p == '\\';
      s->in_string = *p != '"';
    } else {
      structure(s, *p);
    }
  }
  luaL_addlstring(&s->out, pending, (size_t)(p - pending));
  s->size += (size_t)(p - start);
  if (s->size > MAX_SIZE) s->problem = "it is larger than the limit of 64 MiB";
  return p;
}

/* Whether 'p' is at an escape \uDxxx whose second digit is among 'digits'. */
static bool at_surrogate(const char *p, const char *end, const char *digits) {
  return end - p >= 6 && p[0] == '\\' && p[1] == 'u' && (p[2] == 'd' || p[2] == 'D') &&
         strchr(digits, tolower((unsigned char)p[3])) != NULL && isxdigit((unsigned char)p[4]) &&
         isxdigit((unsigned char)p[5]);
}

static void mend_surrogates(char *p, const char *end) {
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
  if (s->problem == NULL && (s->depth > 0 || s->in_string)) s->problem = "it is cut short";
  if (s->problem != NULL) {
    luaL_pushfail(L);
    lua_pushstring(L, s->problem);
    return 2;
  }
  if (size >= strlen(BOM) && memcmp(text, BOM, strlen(BOM)) == 0) memset(text, ' ', strlen(BOM));
  if (s->surrogates) mend_surrogates(text, text + size);
  luaL_pushresult(&s->out);
  return 1;
}

/* scan(text) */
static int l_scan(lua_State *L) {
  size_t size;
  const char *text = luaL_checklstring(L, 1, &size);
  Scan s = {0};
  luaL_buffinit(L, &s.out);
  const char *rest = scan(&s, text, text + size);
  if (s.problem == NULL && rest + strspn(rest, " \t\r\n") != text + size)
    s.problem = "more text follows the value";
  return finish(L, &s);
}

/* read(): as scan, from stdin. It does not wait for the end of input once the value is whole. */
static int l_read(lua_State *L) {
  static char chunk[64 * 1024];
  Scan s = {0};
  luaL_buffinit(L, &s.out);
  while (!s.complete && s.problem == NULL) {
    ssize_t size = read(STDIN_FILENO, chunk, sizeof chunk);
    if (size == 0) break;
    if (size > 0)
      scan(&s, chunk, chunk + size);
    else if (errno == EAGAIN)
      poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1);
    else
      s.problem = strerror(errno);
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
