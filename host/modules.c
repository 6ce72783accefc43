/*
** The private Lua state: its libraries, and a 'require' that knows only the
** bindings and the files that are compiled in. Scripts see none of it but what
** stdlib/runtime/sandbox/ hands them.
*/
#include <stdlib.h>
#include <string.h>

#include <lualib.h>

#include "host.h"

static const luaL_Reg libraries[] = {
    {LUA_GNAME, luaopen_base},   {LUA_STRLIBNAME, luaopen_string}, {LUA_TABLIBNAME, luaopen_table},
    {LUA_OSLIBNAME, luaopen_os}, {LUA_MATHLIBNAME, luaopen_math},  {LUA_UTF8LIBNAME, luaopen_utf8}};

const char *check_cstring(lua_State *L, int arg) {
  size_t size;
  const char *text = luaL_checklstring(L, arg, &size);
  if (strlen(text) != size) luaL_error(L, "a path or an argument contains a NUL byte");
  return text;
}

static int compare_name(const void *name, const void *file) {
  return strcmp(name, (const char *)embedded_bytes + ((const Embedded *)file)->name);
}

/* The file that is compiled in under the name in argument 1, or NULL. */
static const Embedded *find_embedded(lua_State *L) {
  return bsearch(check_cstring(L, 1), embedded_files, embedded_count, sizeof(Embedded),
                 compare_name);
}

static void load_file(lua_State *L, const Embedded *file) {
  const char *code = (const char *)embedded_bytes + file->start;
  if (luaL_loadbufferx(L, code, file->size, "=?", "b") != LUA_OK) lua_error(L);
}

static int l_read(lua_State *L) {
  const Embedded *file = find_embedded(L);
  if (file == NULL) return 0;
  lua_pushlstring(L, (const char *)embedded_bytes + file->start, file->size);
  return 1;
}

/* load(name, globals) returns the function of a compiled-in file, without copying its bytes first.
 */
static int l_load(lua_State *L) {
  const Embedded *file = find_embedded(L);
  if (file == NULL) return 0;
  load_file(L, file);
  lua_pushvalue(L, 2);
  lua_setupvalue(L, -2, 1);
  return 1;
}

static int l_has(lua_State *L) {
  lua_pushboolean(L, find_embedded(L) != NULL);
  return 1;
}

static int l_names(lua_State *L) {
  lua_newtable(L);
  for (size_t i = 0; i < embedded_count; i++) {
    lua_pushstring(L, (const char *)embedded_bytes + embedded_files[i].name);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int open_embedded(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"read", l_read}, {"load", l_load}, {"has", l_has}, {"names", l_names}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}

static const luaL_Reg bindings[] = {{"host.answer", open_answer}, {"host.embedded", open_embedded},
                                    {"host.file", open_file},     {"host.json", open_json},
                                    {"host.os", open_os},         {"host.process", open_process},
                                    {"host.regex", open_regex}};

/*
** Loading bytecode is most of a run's own time, and a run uses few of the modules that its
** imports reach. So 'require' gives an empty stand-in for a lazy module. The first use of that
** runs the module, and from then on the stand-in forwards to it.
*/

/* Pushes the module for the stand-in in argument 1. The first upvalue is its file. */
static void wake(lua_State *L) {
  load_file(L, lua_touserdata(L, lua_upvalueindex(1)));
  lua_call(L, 0, 1);
  lua_getmetatable(L, 1);
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, "__index");
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, "__newindex");
  lua_pop(L, 1);
}

/* The stand-in's __index and __newindex, until then. */
static int l_first_use(lua_State *L) {
  bool sets = lua_gettop(L) == 3;
  wake(L);
  lua_replace(L, 1);
  if (sets) {
    lua_settable(L, 1);
    return 0;
  }
  lua_gettable(L, 1);
  return 1;
}

static int l_pairs(lua_State *L) {
  lua_getfield(L, 1, ""); /* any use will do */
  lua_getglobal(L, "next");
  luaL_getmetafield(L, 1, "__index");
  return 2;
}

static void push_stand_in(lua_State *L, const Embedded *file) {
  lua_newtable(L);
  lua_createtable(L, 0, 3);
  lua_pushlightuserdata(L, (void *)file);
  lua_pushcclosure(L, l_first_use, 1);
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "__index");
  lua_setfield(L, -2, "__newindex");
  lua_pushcfunction(L, l_pairs);
  lua_setfield(L, -2, "__pairs");
  lua_setmetatable(L, -2);
}

static void push_binding(lua_State *L, const char *name) {
  for (size_t i = 0; i < COUNT(bindings); i++) {
    if (strcmp(bindings[i].name, name) != 0) continue;
    lua_pushcfunction(L, bindings[i].func);
    lua_call(L, 0, 1);
    return;
  }
  luaL_error(L, "no module %s", name);
}

/* Its upvalue holds the modules that it has given. */
static int l_require(lua_State *L) {
  lua_settop(L, 1);
  lua_pushvalue(L, 1);
  if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return 1;
  const Embedded *file = find_embedded(L);
  if (file == NULL) {
    push_binding(L, lua_tostring(L, 1));
  } else if (file->lazy) {
    push_stand_in(L, file);
  } else {
    load_file(L, file);
    lua_call(L, 0, 1);
  }
  lua_pushvalue(L, 1);
  lua_pushvalue(L, -2);
  lua_rawset(L, lua_upvalueindex(1));
  return 1;
}

void modules_open(lua_State *L) {
  for (size_t i = 0; i < COUNT(libraries); i++) {
    luaL_requiref(L, libraries[i].name, libraries[i].func, true);
    lua_pop(L, 1);
  }
  lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_pushcclosure(L, l_require, 1);
  lua_setglobal(L, "require");
}
