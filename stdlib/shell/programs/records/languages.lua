-- The interpreters. `code` names the options whose value is a program in the language.

local SCRIPT = { "load", "none" }
local VERSION = "%-?%d[%d.]*%a?"

---@param language string
---@param code string[]
---@return shell.Wrapper
local function interprets(language, code)
  return { reader = "interpreter", language = language, code = code }
end

---@type table<string, shell.Program>
return {
  python = {
    names = { "py", "pypy", "pypy3", "ipython" },
    suffix = VERSION,
    options = "-c= -m -W= -X= --check-hash-based-pycs=",
    ordered = true,
    runs = interprets("python", { "-c" }),
    operands = SCRIPT,
    instead = { "-c" },
    files = "python",
    partial = true,
    read_only = "-V --version",
    same = "python3",
    operand_check = "version",
  },
  node = {
    names = { "nodejs", "tsx", "ts-node" },
    suffix = VERSION,
    packaged = true,
    options = "-e|--eval|-p|--print|-pe= -r|--require= --import= --loader= --input-type= --env-file= \z
      -C|--conditions=",
    ordered = true,
    runs = interprets("javascript", { "-e" }),
    operands = SCRIPT,
    instead = { "-e" },
    values = { ["--env-file"] = "load" },
    partial = true,
    read_only = "-v --version",
    operand_check = "version",
  },
  go = {
    syntax = "go",
    read_only = "",
    repository = true,
    subcommands = {
      doc = { read_only = "-all -c -cmd -short -src -u", operand_check = "packages" },
      env = { read_only = "-json", operand_check = "variables" },
      version = { read_only = "", operand_check = "nothing" },
    },
  },
  gofmt = { options = "-r= -cpuprofile=", syntax = "go", read_only = "-d -e -l -s" },
  deno = {
    subcommands = {
      eval = { runs = { reader = "interpreter", language = "javascript", code = {}, at = 1 } },
      run = {
        ordered = true,
        runs = interprets("javascript", {}),
        operands = SCRIPT,
        partial = true,
      },
    },
  },
  perl = {
    suffix = VERSION,
    options = "-e|-E= -i=? -I= -M=? -m=? -F=? -x=? -n|-p",
    ordered = true,
    runs = interprets("perl", { "-e" }),
    operands = { "load", "read" },
    instead = { "-e" },
    with = { ["-i"] = "edit" },
    partial = true,
  },
  ruby = {
    names = { "jruby" },
    suffix = VERSION,
    options = "-e= -i=? -I= -r= -C= -E= -F=? -x=? -W=? -n|-p",
    ordered = true,
    runs = interprets("ruby", { "-e" }),
    operands = { "load", "read" },
    instead = { "-e" },
    with = { ["-i"] = "edit" },
    partial = true,
    serves = { with = "-e", named = "httpd", folder = 1 },
    read_only = "--version",
    operand_check = "version",
  },
  php = {
    suffix = VERSION,
    options = "-r= -d= -c= -S= -t=",
    ordered = true,
    runs = interprets("php", { "-r" }),
    operands = SCRIPT,
    instead = { "-r" },
    serves = { with = "-S", folder = "-t", address = "-S" },
    partial = true,
  },
  lua = {
    names = { "luajit" },
    suffix = VERSION,
    options = "-e= -l=",
    ordered = true,
    runs = interprets("lua", { "-e" }),
    operands = SCRIPT,
    partial = true,
  },
}
