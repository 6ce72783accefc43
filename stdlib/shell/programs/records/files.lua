-- The programs that make, change, move and remove files.

local REMOVE, WRITE, CREATE, EDIT = { "remove" }, { "write" }, { "create" }, { "edit" }
local RECURSIVE = "-r|-R|--recursive -f|--force"
local TARGET = "-t|--target-directory= -T|--no-target-directory -S|--suffix= "

local CLOBBERING = { "-n", "-f", "-i" }
local CLOBBERS = "-n|--no-clobber -f|--force -i|--interactive "

local ERASES = { options = RECURSIVE, operands = REMOVE, recursive = "-r" }
local EDITOR = { options = "-c= -u= -S= --cmd=", operands = EDIT, partial = true }
local MAKES = { options = "-m|--mode=", syntax = "gnu", operands = CREATE }

---@param name string GNU's, on a Mac
---@return shell.Program
local function owner(name)
  return {
    names = { name },
    options = "-R|--recursive --reference= --from=",
    syntax = "gnu",
    operands = { "none", "mode" },
    instead = { "--reference" },
    recursive = "-R",
  }
end

---@type table<string, shell.Program>
return {
  rm = {
    names = { "grm", "zf_rm" },
    options = RECURSIVE,
    syntax = "gnu",
    operands = REMOVE,
    recursive = "-r",
  },
  srm = ERASES,
  wipe = ERASES,
  unlink = { names = { "gunlink" }, operands = REMOVE },
  rimraf = {
    names = { "del-cli", "premove" },
    packaged = true,
    operands = REMOVE,
    recursive = true,
  },
  rmdir = { operands = REMOVE, recoverable = true },
  trash = { names = { "trash-put" }, operands = REMOVE, recursive = true, recoverable = true },
  shred = {
    names = { "gshred" },
    options = "-n|--iterations= -s|--size= --random-source=",
    syntax = "gnu",
    operands = WRITE,
  },

  cp = {
    names = { "gcp" },
    options = TARGET .. CLOBBERS .. "--no-preserve= --sparse=",
    syntax = "gnu",
    overrides = { "-n", "-i" },
    operands = { "copy" },
    files = "transfer",
    macos = { options = CLOBBERS, ordered = true, overrides = CLOBBERING, files = "bsd_copy" },
  },
  mv = {
    names = { "gmv", "zf_mv" },
    options = TARGET .. CLOBBERS,
    syntax = "gnu",
    overrides = CLOBBERING,
    macos = { options = CLOBBERS, ordered = true },
    operands = { "move" },
    files = "transfer",
  },
  ln = {
    names = { "gln", "zf_ln" },
    options = TARGET .. "-n|--no-dereference",
    syntax = "gnu",
    operands = { "copy" },
    files = "link",
    macos = { options = "", ordered = true },
  },
  install = {
    names = { "ginstall" },
    options = TARGET
      .. "-m|--mode= -o|--owner= -g|--group= -d|--directory -s|--strip --strip-program=",
    syntax = "gnu",
    operands = { "copy" },
    with = { ["-d"] = "create" },
    macos = { options = "-B= -D= -f= -g= -h= -l= -M= -m= -o= -T= -d", ordered = true },
    files = "transfer",
  },
  dd = {
    names = { "gdd", "dcfldd" },
    syntax = "dd",
    operands = { "none" },
    values = { ["if"] = "read", of = "write" },
  },
  pv = {
    options = "-o|--output= -s|--size= -L|--rate-limit= -N|--name= -B|--buffer-size= -i|--interval=",
    operands = { "read" },
    values = { ["-o"] = "write" },
  },

  tee = {
    names = { "gtee" },
    options = "-a|--append",
    syntax = "gnu",
    operands = WRITE,
    with = { ["-a"] = "append" },
  },
  sponge = { options = "-a", operands = WRITE, with = { ["-a"] = "append" } },
  truncate = {
    names = { "gtruncate" },
    options = "-s|--size= -r|--reference=",
    syntax = "gnu",
    operands = WRITE,
  },
  touch = {
    options = "-d|--date= -t= -r|--reference= -A= --time=",
    syntax = "gnu",
    operands = CREATE,
  },
  mkdir = MAKES,
  mkfifo = MAKES,

  chmod = {
    names = { "gchmod", "zf_chmod" },
    options = "-R|--recursive --reference= -r|-w|-x|-X|-s|-t",
    syntax = "gnu",
    operands = { "none", "mode" },
    instead = { "--reference", "-r" }, -- a mode such as -x
    recursive = "-R",
  },
  chown = owner("gchown"),
  chgrp = owner("gchgrp"),
  chattr = {
    options = "-R -v= -p= -i|-a",
    operands = { "none", "mode" },
    instead = { "-i" },
    recursive = "-R",
  },
  setfacl = {
    options = "-R|--recursive -m|--modify= -x|--remove= -M|--modify-file= -X|--remove-file= --set=",
    syntax = "gnu",
    operands = { "mode" },
    recursive = "-R",
  },

  patch = {
    options = "-i|--input= -o|--output= -p|--strip= -d|--directory= -r|--reject-file= -F|--fuzz= \z
      -B|--prefix= -D|--ifdef= -z|--suffix= -V|--version-control= -R|--reverse --dry-run",
    syntax = "gnu",
    chdir = "-d",
    operands = { "edit", "read" },
    values = { ["-i"] = "read", ["-o"] = "write" },
    partial = true,
  },
  apply_patch = { names = { "applypatch" }, operands = { "none" } }, -- tool.lua reads the patch
  vi = EDITOR,
  vim = EDITOR,
  nvim = EDITOR,
  nano = EDITOR,
  emacs = EDITOR,
  ed = EDITOR,
  ex = EDITOR,
  sudoedit = EDITOR,
  dos2unix = EDITOR,
  unix2dos = EDITOR,
}
