-- The programs that keep secrets: they run a command with those in its environment, or write them out.

local PLAIN, AFTER_DASHES = { runs = { at = 1 } }, { runs = { dashes = true } }

---A subcommand that writes to the file after its first option.
---@param options string
---@return shell.Program
local function exports(options)
  local values = { [options:match("^[%w-]+")] = "write" }
  return { options = options, operands = { "none" }, values = values, partial = true }
end

local OP, SOPS = exports("-o|--out-file= -i|--in-file="), exports("--output= -i|--in-place")

---A subcommand that works on the dotenv files which its options name, or else on `.env`.
---@param action shell.Action
---@param runs shell.Wrapper?
---@return shell.Program
local function on_dotenv(action, runs)
  return { runs = runs, operands = { action }, files = "dotenv", partial = true }
end

---@param forms shell.Form[]
---@return table
local function prints(forms) return { ["prints-secrets"] = forms } end

local PASS = {
  traits = prints({
    { unless = { "-c", "--clip" }, except = { "ls", "list", "find", "git", "help" } },
  }),
}

local DOTENV = {
  list = on_dotenv("read"),
  get = on_dotenv("read"),
  set = on_dotenv("edit"),
  unset = on_dotenv("edit"),
  run = on_dotenv("load", { at = 1 }),
  ["*"] = on_dotenv("load", { at = 0 }),
}

---@type table<string, shell.Program>
return {
  dotenv = {
    names = { "dotenv-cli" },
    packaged = true,
    options = "-f|-e|--file= -c=? -v= -p= -o|--override",
    operands = { "load" },
    with = { ["-p"] = "read" },
    files = "dotenv",
    partial = true,
    subcommands = DOTENV,
  },
  dotenvx = {
    packaged = true,
    options = "-f|--env-file= --env|-e=",
    global = true,
    subcommands = {
      run = on_dotenv("load", { at = 1, dashes = true }),
      get = DOTENV.get,
      set = DOTENV.set,
    },
  },
  ["dotenv-vault"] = {
    packaged = true,
    subcommands = { pull = { files = "env_pull", default_file = ".env", partial = true } },
  },
  gpg = exports("-o|--output= -r|--recipient= -u|--local-user="),
  age = exports("-o|--output= -r|--recipient= -i|--identity="),
  doppler = {
    options = "-p|--project= -c|--config= -t|--token= --scope= --fallback=",
    traits = prints({ { "secrets", unless = { "--only-names" } }, "configure get" }),
    global = true,
    subcommands = {
      run = { options = "--command=", runs = { at = 1, code = { "--command" } } },
      secrets = {
        subcommands = {
          download = {
            options = "--format= --no-file",
            operands = { "write" },
            with = { ["--no-file"] = "none" },
            partial = true,
          },
        },
      },
    },
  },
  infisical = {
    options = "-e|--env= --path= --projectId= --token= --domain=",
    traits = prints({ "secrets", "export" }),
    global = true,
    subcommands = {
      run = { options = "-c|--command=", runs = { at = 1, code = { "-c" } } },
      export = exports("-o|--output-file= -f|--format="),
    },
  },
  op = {
    options = "--account= --env-file= --no-masking",
    traits = prints({ "read", "item get", "document get", "inject" }),
    global = true,
    subcommands = { run = PLAIN, inject = OP, read = OP },
  },
  ["aws-vault"] = { subcommands = { exec = AFTER_DASHES }, traits = prints({ "export" }) },
  chamber = { subcommands = { exec = AFTER_DASHES }, traits = prints({ "read", "export", "env" }) },
  vault = {
    names = { "bao" },
    options = "-field= -format= -address= -namespace= -mount= -version=",
    syntax = "go",
    traits = prints({ "read", "kv get", "unwrap", "print token", "token create", "login" }),
  },
  pass = PASS,
  gopass = PASS,
  bw = { traits = prints({ "get", "list items", "unlock" }) },
  bws = { traits = prints({ "secret get", "secret list" }) },
  rbw = { traits = prints({ "get" }) },
  lpass = { traits = prints({ "show" }) },
  ["keepassxc-cli"] = { traits = prints({ "show" }) },
  keyring = { traits = prints({ "get" }) },
  ["secret-tool"] = { traits = prints({ "lookup", "search" }) },
  ["ansible-vault"] = { traits = prints({ "view" }) },
  sops = {
    options = SOPS.options,
    values = SOPS.values,
    traits = prints({ "decrypt", { with = { "-d", "--decrypt" } } }),
    subcommands = { ["exec-env"] = { runs = { at = 2, joins = true } }, ["*"] = SOPS },
  },
  foreman = { options = "-e|--env= -f|--procfile=", global = true, subcommands = { run = PLAIN } },
}
