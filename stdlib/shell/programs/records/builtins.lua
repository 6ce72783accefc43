-- The shell's builtins, and the programs that tell about the machine or about names of files.

local NONE = { "none" }
local NO_FILES = { operands = NONE }
local HARMLESS = { operands = NONE, read_only = "", operand_check = "anything" }
local LINES = { options = "-d= -n= -O= -s= -u= -C= -c=", operands = NONE }
local LISTS_VARIABLES = {
  operands = NONE,
  traits = { ["prints-environment"] = { { alone = true, unless = { "-f", "-F" } } } },
}
local TESTS = { operands = NONE, read_only = "", operand_check = "test" }

---@type table<string, shell.Program>
return {
  [":"] = HARMLESS,
  ["["] = TESTS,
  alias = NO_FILES,
  basename = HARMLESS,
  ["break"] = NO_FILES,
  cd = { operands = NONE, read_only = "", operand_check = "cd" },
  continue = NO_FILES,
  date = {
    options = "-d|--date= -I=?",
    operands = NONE,
    read_only = "-d -u -R -I --utc --iso-8601",
    operand_check = "date",
  },
  declare = LISTS_VARIABLES,
  df = { operands = NONE, read_only = "-h -H -k -i -P -T" },
  dirname = HARMLESS,
  dirs = NO_FILES,
  du = {
    options = "-d|--max-depth=",
    operands = NONE,
    read_only = "-a -c -d -h -k -m -s -x --summarize --human-readable --apparent-size",
  },
  echo = HARMLESS,
  emulate = { options = "-c= -o=" },
  eval = NO_FILES,
  exit = { operands = NONE, read_only = "", operand_check = "number" },
  export = LISTS_VARIABLES,
  expr = HARMLESS,
  ["false"] = HARMLESS,
  getopts = NO_FILES,
  hash = NO_FILES,
  hostname = { operands = NONE, read_only = "-s -f", operand_check = "nothing" },
  id = HARMLESS,
  jobs = NO_FILES,
  kill = NO_FILES,
  let = NO_FILES,
  ["local"] = NO_FILES,
  ls = {
    operands = NONE,
    read_only = "-1 -A -a -C -c -d -F -f -G -g -h -i -k -l -m -n -o -p -R -r -S -s -t -U -u -v -X \z
      -x --all --almost-all --color --classify --directory --full-time \z
      --group-directories-first --human-readable --recursive --reverse --sort \z
      --time-style",
  },
  mapfile = LINES,
  mktemp = { options = "-p= --tmpdir=? --suffix= -t", operands = NONE },
  nproc = HARMLESS,
  popd = NO_FILES,
  print = { options = "-v= -u= -f= -C= -x= -X=", operands = NONE },
  printenv = LISTS_VARIABLES,
  printf = { options = "-v=", operands = NONE, read_only = "", operand_check = "printf" },
  ps = {
    options = "-o= -p= -u= --sort=",
    operands = NONE,
    read_only = "-A -a -e -f -o -p -u -w -x --sort",
    operand_check = "ps",
    traits = {
      ["prints-environment"] = { "e", "eww", "auxe", "auxeww", "axeww", { with = { "-E" } } },
    },
  },
  pushd = NO_FILES,
  pwd = HARMLESS,
  read = { options = "-a= -d= -i= -n= -N= -p= -t= -u=", operands = NONE },
  readarray = LINES,
  readlink = { operands = NONE, read_only = "-e -f -m -n" },
  readonly = NO_FILES,
  realpath = { operands = NONE, read_only = "-e -m -q -s" },
  ["return"] = NO_FILES,
  seq = HARMLESS,
  set = {
    options = "-o= -A=",
    operands = NONE,
    read_only = "-e -o -u",
    operand_check = "set",
    traits = {
      ["prints-environment"] = {
        { alone = true, unless = { "-a", "-e", "-f", "-o", "-u", "-v", "-x" } },
      },
    },
  },
  shift = NO_FILES,
  shopt = NO_FILES,
  sleep = HARMLESS,
  source = {
    names = { "." },
    ordered = true,
    operands = { "load", "none" },
    files = "script",
    runs_script = true,
  },
  stat = { options = "-c|--format|--printf=", operands = NONE, read_only = "-c -f -L -t -x" },
  test = TESTS,
  tr = HARMLESS,
  trap = NO_FILES,
  tree = {
    options = "-o= -L= -P= -I= -H= -T=",
    operands = NONE,
    values = { ["-o"] = "write" },
    read_only = "-a -C -D -d -F -f -h -I -i -L -n -P -p -s --dirsfirst --gitignore --noreport \z
      --prune",
    operand_check = "tree",
  },
  ["true"] = HARMLESS,
  tty = NO_FILES,
  type = { operands = NONE, read_only = "-a -P -p -t", operand_check = "text" },
  typeset = LISTS_VARIABLES,
  ulimit = NO_FILES,
  umask = NO_FILES,
  unalias = NO_FILES,
  uname = HARMLESS,
  unset = NO_FILES,
  uptime = { operands = NONE, read_only = "", operand_check = "nothing" },
  wait = { options = "-p=", operands = NONE },
  whereis = NO_FILES,
  which = { operands = NONE, read_only = "-a", operand_check = "text" },
  whoami = HARMLESS,
  yes = NO_FILES,
}
