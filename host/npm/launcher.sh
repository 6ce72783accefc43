#!/bin/sh
# The npm package's `luahook` command: becomes the binary for this machine.

self=$0
case $self in
*/node_modules/.bin/luahook | node_modules/.bin/luahook) # this saves starting readlink
  [ ! -f "${self%/*}/../luahook/hook.sh" ] || self=${self%/*}/../luahook/luahook ;;
esac
while [ -L "$self" ]; do
  link=$(command -p readlink "$self") || exit 2
  case $link in
  /*) self=$link ;;
  *) self=${self%/*}/$link ;;
  esac
done

package_folder=${self%/*}
# shellcheck source=host/npm/hook.sh
. "$package_folder/hook.sh" || exit 2

# If exec fails, Bash goes on when it is told to, and other shells run the trap.
trap 'refuse; exit 2' EXIT
# shellcheck disable=SC3044
[ -z "${BASH_VERSION-}" ] || shopt -s execfail
[ -s "$binary" ] && exec "$binary" "$@"
