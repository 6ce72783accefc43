/* The floor: the least that any hook does. Dynamically linked, like most programs. */
#include <unistd.h>

int main(void) {
  static char buffer[65536];
  while (read(STDIN_FILENO, buffer, sizeof buffer) > 0) continue;
  return 0;
}
