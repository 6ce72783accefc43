# shellcheck shell=sh
# Defines `luahook` as the npm package's binary for this machine. A hook entry reads this file into
# the shell that the agent has started already, with $p set to the folder that holds node_modules.
# So npm costs a call no process, where Node would take thirty times as long as the hook.

package=${package_folder:-${p-}/node_modules/luahook}

# Bash, which is sh on a Mac, knows the machine. Linux 6.1 and later have it in a file.
if [ -r /proc/sys/kernel/arch ]; then
  read -r machine </proc/sys/kernel/arch
  machine="Linux $machine"
else
  # shellcheck disable=SC3028
  case ${OSTYPE-}/${HOSTTYPE-} in
  darwin*/?*) machine="Darwin $HOSTTYPE" ;;
  *) machine=$(command -p uname -sm) ;;
  esac
fi

case $machine in
"Linux x86_64") binary=$package/linux-x86_64/luahook ;;
"Linux aarch64") binary=$package/linux-aarch64/luahook ;;
"Darwin arm64" | "Darwin aarch64") binary=$package/macos-arm64/luahook ;;
"Darwin x86_64") binary=$package/macos-x86_64/luahook ;;
*) binary= ;;
esac

# Status 2 refuses the action, as in luahook itself. The shell's own 126 would let it through.
refuse() {
  echo "luahook: the npm package has no binary for $machine that can run. Install it again." >&2
  return 2
}

luahook() {
  [ -s "$binary" ] || refuse || return
  "$binary" "$@"
  result=$?
  [ $result -lt 126 ] || refuse || return
  return $result
}
