/*
** A build tool, not part of luahook: writes the C file that holds the stdlib
** and the ready-made scripts. It links the same Lua as the host, so the
** bytecode always matches.
**
**   embed [-m FILE...] [-s FILE...] [-t FILE...] > embedded.c
**
** -m  a module: bytecode without debug information. stdlib/a/b.lua is "a.b".
** -s  a script: the same, under its path.
** -t  text, under its path.
*/
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

static unsigned offset;

static _Noreturn void die(const char *message) {
  fprintf(stderr, "embed: %s\n", message);
  exit(EXIT_FAILURE);
}

/* A lua_Writer that prints the next bytes of the array. */
static int emit(lua_State *L, const void *bytes, size_t size, void *unused) {
  (void)L, (void)unused;
  for (size_t i = 0; i < size; i++)
    printf("%d,%s", ((const unsigned char *)bytes)[i], ++offset % 24 == 0 ? "\n" : "");
  return 0;
}

static void emit_name(lua_State *L, char kind, const char *path) {
  const char *name = path;
  if (kind == 'm') {
    const char *first = strchr(path, '/') + 1;
    name = luaL_gsub(L, lua_pushlstring(L, first, strlen(first) - strlen(".lua")), "/", ".");
  }
  emit(L, name, strlen(name) + 1, NULL);
}

static void emit_file(lua_State *L, char kind, const char *path) {
  static char text[1 << 20];
  FILE *file = fopen(path, "rb");
  if (file == NULL) die(lua_pushfstring(L, "cannot open %s", path));
  size_t size = fread(text, 1, sizeof text, file);
  if (!feof(file)) die(lua_pushfstring(L, "cannot read all of %s", path));
  fclose(file);
  if (kind == 't')
    emit(L, text, size, NULL);
  else if (luaL_loadbufferx(L, text, size, lua_pushfstring(L, "@%s", path), "t") == LUA_OK)
    lua_dump(L, emit, NULL, true);
  else
    die(lua_tostring(L, -1));
}

int main(int argc, char **argv) {
  static Embedded files[1024];
  size_t count = 0;
  lua_State *L = luaL_newstate();
  if (L == NULL || (size_t)argc > COUNT(files)) die("too many files");
  puts("#include \"host.h\"\nconst unsigned char embedded_bytes[] = {");
  /* The names first and together, so that a look-up touches one page. */
  for (int pass = 0; pass < 2; pass++) {
    char kind = 'm';
    count = 0;
    for (int i = 1; i < argc; i++, lua_settop(L, 0)) {
      if (argv[i][0] == '-') {
        kind = argv[i][1];
      } else if (pass == 0) {
        files[count++].name = offset;
        emit_name(L, kind, argv[i]);
      } else {
        Embedded *file = &files[count++];
        file->start = offset;
        emit_file(L, kind, argv[i]);
        file->size = offset - file->start;
      }
    }
  }
  puts("};\nconst Embedded embedded_files[] = {");
  for (size_t i = 0; i < count; i++)
    printf("{%u, %u, %u},\n", files[i].name, files[i].start, files[i].size);
  printf("};\nconst size_t embedded_count = %zu;\n", count);
  lua_close(L);
  return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
