/*
** The allocator of Lua and PCRE2. It enforces the memory cap, and serves small
** blocks from an arena. Lua tells each block's size, so they need no header, and
** a freed one waits in a list for the next request of that size. Large blocks are
** malloc's. So that a usual run can do without it, its first medium ones go in
** the arena too, and are never reused.
*/
#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "host.h"

/* The sanitizers and the fault tests must see every block, so they set this to 0. */
#ifndef ARENA_SIZE
#define ARENA_SIZE (256 * 1024 * 1024)
#endif

enum {
  GRAIN = alignof(Aligned),
  SMALL = 512,            /* the largest block that is reused */
  ARENA_STEP = 32 * 1024, /* the largest medium block, and how much is made ready at a time */
  USUAL_RUN = 1024 * 1024
};

typedef struct Spare {
  struct Spare *next;
} Spare;

static const size_t arena_size = ARENA_SIZE;
static char *arena;
static size_t arena_used, arena_ready;
static bool arena_left;
static Spare *spares[SMALL / GRAIN + 1]; /* by their size in grains */

static size_t used, cap = SIZE_MAX;
static size_t refused;    /* the size of a request that was refused and not yet made good */
static bool over_the_cap; /* whether we refused it, rather than the system */

void memory_start(void) {
  void *map = mmap(NULL, arena_size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (map != MAP_FAILED) arena = map;
}

/* Most runs end before a collection would pay: give this one the arena, and put that off. */
void memory_begin_run(lua_State *L) {
  arena_left = false;
  lua_gc(L, LUA_GCSTEP, -1024);
}

/* A parent leaves the rest to its children, to whom fresh pages are cheaper than copies. */
void memory_leave_arena(void) {
  arena_left = true;
}

void memory_set_cap(size_t bytes) {
  cap = bytes;
}

/* Ends the run if there has been a refusal. No pcall can catch this. */
void memory_check(void) {
  if (refused != 0)
    answer_fail(over_the_cap ? "out of memory (over --max-memory)" : "out of memory");
}

static size_t grains(size_t size) {
  return (size + GRAIN - 1) / GRAIN;
}

static bool in_arena(const void *block) {
  return arena != NULL && (uintptr_t)block - (uintptr_t)arena < arena_size;
}

/* Takes the next bytes of the arena, if it has them and the block should go there. */
static void *carve(size_t size) {
  size_t end = arena_used + size;
  bool belongs = size <= SMALL || (size <= ARENA_STEP && end <= USUAL_RUN);
  if (arena == NULL || arena_left || !belongs || end > arena_size || end > cap) return NULL;
  if (end > arena_ready) {
    os_touch_pages(arena + arena_ready, ARENA_STEP);
    arena_ready += ARENA_STEP;
  }
  arena_used = end;
  return arena + end - size;
}

static void *take(size_t size) {
  size_t class = grains(size);
  Spare *block = size <= SMALL ? spares[class] : NULL;
  if (block != NULL) {
    spares[class] = block->next;
    return block;
  }
  block = carve(class * GRAIN);
  if (block != NULL) return block;
  block = malloc(size);
  if (block != NULL && size > USUAL_RUN) os_touch_pages(block, size); /* Lua fills it at once */
  return block;
}

static void give_back(void *block, size_t size) {
  if (!in_arena(block)) {
    free(block);
  } else if (size <= SMALL) {
    *(Spare *)block = (Spare){spares[grains(size)]};
    spares[grains(size)] = block;
  }
}

static void *move(void *block, size_t old_size, size_t new_size) {
  if (block == NULL) return take(new_size);
  if (!in_arena(block)) return realloc(block, new_size);
  if (new_size <= old_size) return block;
  void *moved = take(new_size);
  if (moved == NULL) return NULL;
  memcpy(moved, block, old_size);
  give_back(block, old_size);
  return moved;
}

/*
** A lua_Alloc. After a refusal Lua collects its garbage and repeats the
** request, so the first one is not final. A second refusal is, and so is any
** other request, which means that the first became an error.
*/
void *memory_resize(void *unused, void *block, size_t old_size, size_t new_size) {
  (void)unused;
  if (block == NULL) old_size = 0; /* Lua passes a type code there */
  if (new_size == 0) {
    if (block != NULL) give_back(block, old_size);
    used -= old_size;
    return NULL;
  }
  if (new_size != refused) memory_check();
  bool fits = new_size <= old_size || (used <= cap && new_size - old_size <= cap - used);
  void *moved = fits ? move(block, old_size, new_size) : NULL;
  if (moved == NULL) {
    over_the_cap = !fits;
    memory_check();
    refused = new_size;
    return NULL;
  }
  refused = 0;
  used += new_size - old_size;
  return moved;
}
