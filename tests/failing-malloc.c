/*
** Linked in with --wrap, this fails allocation number FAIL_AT, and with FAIL_STAYS every later
** one too. It says so on stderr, so that a sweep knows when it has passed the last allocation.
*/
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

void *__real_malloc(size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_realloc(void *block, size_t size);

static const char *at;

/* What glibc allocates before this point is not luahook's to answer for. */
__attribute__((constructor)) static void arm(void) {
  at = getenv("FAIL_AT");
}

static bool fails(void) {
  static const char mark[] = "[allocation failed]\n";
  static long count;
  long past = at == NULL ? -1 : ++count - strtol(at, NULL, 10);
  if (past < 0 || (past > 0 && getenv("FAIL_STAYS") == NULL)) return false;
  if (past == 0 && write(STDERR_FILENO, mark, sizeof mark - 1) < 0) abort();
  errno = ENOMEM;
  return true;
}

void *__wrap_malloc(size_t size) {
  return fails() ? NULL : __real_malloc(size);
}

void *__wrap_realloc(void *block, size_t size) {
  return fails() ? NULL : __real_realloc(block, size);
}
