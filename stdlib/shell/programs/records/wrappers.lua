-- The shells, and the programs whose job is to run another.

local NONE = { "none" }
local FIRST, SECOND = { at = 1 }, { at = 2 }
local PLAIN = { runs = FIRST }
local USER =
  "-c|--command|--session-command= -s|--shell= -g|--group= -G|--supp-group= -w= -l|--login"
local WINDOW = {
  options = "-s= -n= -t= -c= -e= -F= -x= -y= -l=",
  chdir = "-c",
  runs = { at = 1, joins = true },
}

---@param names string[]?
---@param is_foreign boolean? its grammar is not Bash's
---@return shell.Program
local function shell(names, is_foreign)
  return {
    names = names,
    runs_script = not is_foreign,
    options = "-c|--command -o= -O= --rcfile|--init-file=",
    syntax = "sh",
    runs = { reader = "shell" },
    operands = { "load", "none" },
    values = { ["--rcfile"] = "load" },
    files = "script",
  }
end

---@type table<string, shell.Program>
return {
  sh = shell({ "dash", "ash" }),
  bash = shell({ "rbash" }),
  zsh = shell(),
  ksh = shell({ "mksh" }),
  fish = shell(nil, true),
  csh = shell({ "tcsh" }, true),
  busybox = { names = { "toybox" }, runs = FIRST, operands = NONE },

  -- Builtins
  builtin = { runs = { at = 1, same_shell = true }, operands = NONE },
  command = {
    runs = { at = 1, unless = { "-v", "-V" }, same_shell = true },
    operands = NONE,
    read_only = "-V -v",
    operand_check = "command",
  },
  exec = { options = "-a=", runs = FIRST, operands = NONE },
  noglob = { names = { "nocorrect", "-" }, runs = { at = 1, same_shell = true }, operands = NONE },
  time = {
    names = { "gtime" },
    options = "-f|--format= -o|--output= -v|--verbose -a|--append -p|--portability",
    syntax = "gnu",
    runs = { at = 1, assigns = true, same_shell = true },
    operands = NONE,
    values = { ["-o"] = "write" },
    read_only = "-p",
    operand_check = "command",
  },

  -- As another user
  sudo = {
    options = "-u|--user= -g|--group= -C|--close-from= -D|--chdir= -h|--host= -p|--prompt= -R|--chroot= \z
      -r|--role= -T|--command-timeout= -t|--type= -U|--other-user= -e|--edit -l|--list -s|--shell \z
      -i|--login -E|--preserve-env -n|--non-interactive -H|--set-home -S|--stdin -b|--background",
    syntax = "gnu",
    chdir = "-D",
    runs = {
      at = 1,
      unless = { "-e", "-l" },
      assigns = true,
      shell = { "-s", "-i" },
      elsewhere = { "-i" },
    },
    operands = NONE,
    with = { ["-e"] = "edit" },
  },
  doas = {
    options = "-u= -C= -a=",
    runs = { at = 1, unless = { "-C" }, shell = { "-s" } },
    operands = NONE,
  },
  pkexec = { options = "--user=", runs = { at = 1, shell = true, elsewhere = true } },
  run0 = {
    options = "-u|--user= -g|--group= -D|--chdir= --setenv=",
    chdir = "-D",
    runs = { at = 1, shell = true },
  },
  su = {
    options = USER,
    syntax = "gnu",
    runs = { code = { "-c" }, shell = true, elsewhere = { "-l", "-" } },
  },
  runuser = {
    options = USER .. " -u|--user=",
    syntax = "gnu",
    runs = { code = { "-c" }, dashes = true, elsewhere = { "-l", "-" } },
  },
  sg = { options = "-c=", runs = { at = 2, code = { "-c" }, joins = true } },
  gosu = { names = { "su-exec" }, runs = SECOND },
  fakeroot = { options = "-l|--lib= -i= -s=", runs = { at = 1, shell = true } },

  -- In other surroundings
  env = {
    names = { "genv" },
    options = "-u|--unset= -C|--chdir= -S|--split-string= -a|--argv0= -P= -i|--ignore-environment",
    syntax = "gnu",
    chdir = "-C",
    runs = { at = 1, assigns = true, reader = "env" },
    traits = { ["prints-environment"] = { { alone = true, unless = { "-i", "-S" } } } },
    operands = NONE,
    read_only = "",
    operand_check = "command",
  },
  chroot = { options = "--userspec= --groups=", runs = { at = 2, shell = true, elsewhere = true } },
  unshare = {
    options = "-R|--root= -w|--wd= -S|--setuid= -G|--setgid= --map-user= --map-group= --propagation=",
    chdir = "-w",
    runs = { at = 1, shell = true },
  },
  nsenter = {
    options = "-t|--target= -S|--setuid= -G|--setgid=",
    runs = { at = 1, shell = true, elsewhere = true },
  },
  ["systemd-run"] = {
    options = "-u|--unit= -p|--property= -E|--setenv= --uid= --gid= --slice= --description= --user --scope",
    runs = { at = 1, elsewhere = true },
  },
  ["xvfb-run"] = {
    options = "-n|--server-num= -s|--server-args= -e|--error-file= -f|--auth-file= -a|--auto-servernum",
    runs = FIRST,
  },
  script = {
    options = "-c|--command= -t=? -T= -O= -I= -B=",
    runs = { code = { "-c" } },
    macos = { options = "-t= -T= -p", runs = { at = 2, shell = true, unless = { "-p" } } },
  },
  screen = {
    options = "-S= -c= -p= -t= -T= -ls|-list|-X|-r|-x|-wipe",
    runs = { at = 1, unless = { "-ls" } },
  },
  tmux = {
    options = "-L= -S= -f=",
    subcommands = {
      new = WINDOW,
      ["new-session"] = WINDOW,
      ["new-window"] = WINDOW,
      ["split-window"] = WINDOW,
    },
  },
  at = { options = "-f= -q= -t=", runs = { shell = true } },
  firejail = PLAIN,
  proxychains = { names = { "proxychains4" }, options = "-f=", runs = FIRST },
  sshpass = { options = "-p= -f= -d= -P=", runs = FIRST },
  lvm = PLAIN,
  rtk = {
    subcommands = { proxy = PLAIN, err = PLAIN, test = PLAIN, ["*"] = { runs = { at = 0 } } },
  },

  -- With limits, or watched
  timeout = {
    names = { "gtimeout" },
    options = "-s|--signal= -k|--kill-after= --foreground --preserve-status -v|--verbose",
    syntax = "gnu",
    runs = SECOND,
    operands = NONE,
    read_only = "-k -s --foreground --preserve-status",
    same = "gtimeout",
    operand_check = "command",
  },
  nice = {
    names = { "gnice" },
    options = "-n|--adjustment=",
    syntax = "gnu",
    runs = FIRST,
    operands = NONE,
  },
  ionice = {
    options = "-c|--class= -n|--classdata= -p|--pid -P|--pgid -u|--uid",
    runs = { at = 1, unless = { "-p", "-P", "-u" } },
  },
  chrt = { options = "-p|--pid -T= -P= -D=", runs = { at = 2, unless = { "-p" } } },
  taskset = { options = "-p|--pid", runs = { at = 2, unless = { "-p" } } },
  flock = {
    options = "-w|--timeout|--wait= -E|--conflict-exit-code= -c|--command=",
    runs = { at = 2, code = { "-c" } },
  },
  stdbuf = {
    names = { "gstdbuf" },
    options = "-i|--input= -o|--output= -e|--error=",
    syntax = "gnu",
    runs = FIRST,
    operands = NONE,
  },
  strace = { options = "-e= -o= -p= -s= -u= -E= -a= -b= -I= -O= -P= -S= -X=", runs = FIRST },
  ltrace = { options = "-e= -o= -p= -s= -u= -n= -l=", runs = FIRST },
  watch = {
    options = "-n|--interval= -d|--differences=? -q|--equexit= -x|--exec",
    syntax = "gnu",
    runs = { at = 1, joins = true, exec = { "-x" } },
    operands = NONE,
  },
  watchexec = {
    options = "-w|--watch= -e|--exts= -i|--ignore= -f|--filter= -d|--debounce= -r|--restart",
    runs = { at = 1, joins = true },
  },
  nohup = { names = { "gnohup" }, runs = FIRST, operands = NONE },
  setsid = PLAIN,
  unbuffer = PLAIN,
  chronic = PLAIN,
  valgrind = PLAIN,
  entr = PLAIN,

  -- Once for each item
  xargs = {
    names = { "gxargs" },
    options = "-a|--arg-file= -d|--delimiter= -E= -e|--eof=? -I= -J= -i|--replace=? -L= \z
      -l|--max-lines=? -n|--max-args= -P|--max-procs= -s|--max-chars= -R= -S= --process-slot-var= \z
      -0|--null",
    syntax = "gnu",
    runs = { at = 1, reader = "xargs" },
    operands = NONE,
    values = { ["-a"] = "read" },
  },
  parallel = {
    options = "-j|--jobs|-P|--max-procs= -a|--arg-file= -I= -n|--max-args= -N= -L= -S|--sshlogin= \z
      -C|--colsep= -d|--delimiter= --delay= --timeout= --joblog= --results= --halt= --retries= \z
      --workdir|--wd= --tmpdir= --env= --block= --tagstring=",
    runs = { at = 1, reader = "parallel" },
  },
}
