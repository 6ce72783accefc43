-- The programs that only a Mac has. Those that it has in its own version have a field `macos`.

local FIRST, SECOND = { at = 1 }, { at = 2 }
local PASSWORD = { "-w", "-g" }

---@type table<string, shell.Program>
return {
  arch = { options = "-arch= -arm64 -arm64e -x86_64 -e= -d=", runs = FIRST },
  caffeinate = { options = "-t= -w=", runs = FIRST },
  dtruss = { options = "-b= -n= -p= -t= -W=", runs = FIRST },
  leaks = { options = "-atExit|--atExit", runs = { dashes = true } },
  lockf = { options = "-t=", runs = SECOND },
  login = { options = "-h=", runs = { at = 2, elsewhere = true } },
  ["reattach-to-user-namespace"] = { runs = FIRST },
  ["sandbox-exec"] = { options = "-f= -n= -p= -D=", runs = FIRST },
  taskpolicy = { options = "-d= -g= -c= -t= -l= -S= -m= -j= -P= -p=", runs = FIRST },
  xcrun = { options = "-sdk|--sdk= --toolchain= -f|--find", runs = { at = 1, unless = { "-f" } } },
  apply = { options = "-a= -d", runs = { at = 1, joins = true, unless = { "-d" } } },
  launchctl = {
    subcommands = {
      asuser = { names = { "bsexec" }, runs = SECOND },
      submit = { options = "-l= -p= -o= -e=", runs = { at = 1, elsewhere = true } },
    },
  },
  osascript = {
    options = "-e= -l= -s=",
    ordered = true,
    runs = { reader = "interpreter", language = "applescript", code = { "-e" } },
    operands = { "load", "none" },
    instead = { "-e" },
    partial = true,
  },

  ditto = {
    options = "--arch= --bom= --zlibCompressionLevel= -c -x",
    operands = { "copy" },
    files = "ditto",
  },
  chflags = { options = "-R", operands = { "none", "mode" }, recursive = "-R" },
  plutil = {
    options = "-o= -e= -convert= -create= -remove= -type= -expect= -extract== -insert|-replace== -lint -p",
    operands = { "read" },
    with = {
      ["-lint"] = "test",
      ["-convert"] = "edit",
      ["-insert"] = "edit",
      ["-remove"] = "edit",
      ["-create"] = "write",
      ["-o"] = "read",
    },
    values = { ["-o"] = "write" },
    partial = true,
  },
  security = {
    options = "-a= -s= -l= -c= -C= -D= -G= -j= -p= -P= -t= -k= -o= -f=",
    traits = {
      ["prints-secrets"] = {
        { "find-generic-password", with = PASSWORD },
        { "find-internet-password", with = PASSWORD },
        { "dump-keychain", with = { "-d", "-r" } },
        "export",
      },
    },
  },
}
