-- The programs that manage processes, services, machines and disks.

local FIRST, ELSEWHERE = { at = 1 }, { at = 1, remote = true }
local CLONE = "--output|-o|-O|--overwrite= -s|--source="

---@type shell.Program
local PICKS = {
  options = "-f|--full -x|--exact -n|--newest -o|--oldest -u|--euid= -U|--uid= -P|--parent= \z
      -g|--pgroup= -G|--group= -s|--session= -t|--terminal= -F|--pidfile= --signal= \z
      -KILL -TERM -HUP -INT -QUIT -STOP -CONT -USR1 -USR2 -SIGKILL -SIGTERM -SIGHUP -SIGINT",
  operands = { "none" },
}

---@type table<string, shell.Program>
return {
  pkill = PICKS,
  pgrep = PICKS,
  killall = {
    options = "-s|--signal= -u|--user= -o|--older-than= -y|--younger-than= -l|--list \z
      -KILL -TERM -HUP -INT -QUIT -STOP -CONT -USR1 -USR2 -SIGKILL -SIGTERM -SIGHUP -SIGINT",
    operands = { "none" },
  },
  prlimit = { options = "-p|--pid= -o|--output=", runs = FIRST },
  numactl = {
    options = "-N|--cpunodebind= -m|--membind= -C|--physcpubind= -i|--interleave=",
    runs = FIRST,
  },
  setpriv = { options = "--reuid= --regid= --groups= --clear-groups --init-groups", runs = FIRST },
  torsocks = { runs = FIRST },
  perf = {
    subcommands = { stat = { names = { "record" }, options = "-e= -o= -r= -F= -p=", runs = FIRST } },
  },
  hyperfine = {
    options = "-w|--warmup= -r|--runs= -m|--min-runs= -M|--max-runs= -n|--command-name= -S|--shell= \z
      -p|--prepare= -s|--setup= -c|--cleanup= -L|--parameter-list== --export-json= --export-markdown=",
    runs = { reader = "each" },
  },
  concurrently = {
    packaged = true,
    options = "-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success= -m|--max-processes=",
    runs = { reader = "each" },
  },
  nodemon = {
    packaged = true,
    options = "-x|--exec= -w|--watch= -e|--ext=",
    runs = { code = { "-x" } },
  },
  nx = {
    names = { "lerna" },
    packaged = true,
    subcommands = { exec = { runs = { dashes = true } } },
  },

  wsl = { options = "-d|--distribution= -u|--user= --cd= -e|--exec", runs = ELSEWHERE },
  vagrant = {
    subcommands = { ssh = { options = "-c|--command=", runs = { code = { "-c" }, remote = true } } },
  },
  distrobox = { subcommands = { enter = { runs = { dashes = true } } } },
  devcontainer = {
    subcommands = { exec = { options = "--workspace-folder= --config=", runs = ELSEWHERE } },
  },

  systemctl = {
    options = "-H|--host= -M|--machine= -t|--type= -p|--property= -n|--lines= -o|--output= --state= \z
      --user --system --no-pager",
    global = true,
    subcommands = {},
  },
  luahook = {
    packaged = true,
    options = "-e= --agent= --config= --project= --ref= --name= --for= --check --dry-run --fix --list -h|--help --version",
    traits = {
      ["changes-hooks"] = {
        { "doctor", with = { "--fix" } },
        "pack add",
        "pack remove",
        { "pack update", unless = { "--check", "--dry-run" } },
        { -- that takes in a run as a hook, which writes the session's state
          except = { "check", "doctor", "help", "log", "pack", "replay", "rules", "test", "try" },
          unless = { "--dry-run", "--list", "--version" },
        },
      },
    },
  },
  claude = {
    traits = {
      ["changes-hooks"] = {
        "config set",
        "config add",
        "config remove",
        "mcp add",
        "mcp add-json",
        "mcp remove",
        "plugin install",
        "plugin uninstall",
        "plugin enable",
        "plugin disable",
      },
    },
  },
  codex = { traits = { ["changes-hooks"] = { "features disable", "mcp add", "mcp remove" } } },
  gemini = {
    traits = {
      ["changes-hooks"] = { "mcp add", "mcp remove", "extensions install", "extensions disable" },
    },
  },
  crontab = { options = "-u=" },
  lvresize = { options = "-L|--size|-l|--extents=", syntax = "gnu" },
  ntfsclone = { options = CLONE, syntax = "gnu" },
  partclone = { suffix = "%.%w+", options = CLONE, syntax = "gnu" },
  wipefs = {
    options = "-a|--all -o|--offset= -t|--types= -n|--no-act -O|--output=",
    syntax = "gnu",
  },
}
