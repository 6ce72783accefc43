/*
** libFuzzer's way into tests/fuzz/targets.lua. Most of what is fuzzed is Lua, which the compiler
** cannot instrument, so a line hook counts its edges.
*/
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "host.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t edges[1 << 16];
static size_t previous;

static void count_edge(lua_State *L, lua_Debug *call) {
  lua_getinfo(L, "S", call);
  size_t here = (size_t)call->currentline * 40503;
  for (size_t i = 0; i < call->srclen; i++) here = here * 31 + (unsigned char)call->source[i];
  edges[(here ^ previous >> 1) % COUNT(edges)]++;
  previous = here;
}

static void check(lua_State *L, int status) {
  if (status == LUA_OK) return;
  fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
  abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static lua_State *L;
  if (L == NULL) {
    L = lua_newstate(memory_resize, NULL);
    modules_open(L);
    check(L, luaL_dofile(L, "tests/fuzz/targets.lua"));
    lua_sethook(L, count_edge, LUA_MASKLINE, 0);
  }
  previous = 0;
  lua_pushvalue(L, -1);
  lua_pushlstring(L, (const char *)data, size);
  check(L, lua_pcall(L, 1, 0, 0));
  return 0;
}
