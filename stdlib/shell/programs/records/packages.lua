-- The package managers, and the programs that run a command in a project's environment.

local FIRST = { at = 1 }
local PLAIN, SECOND = { runs = FIRST }, { runs = { at = 2 } }

local NPX =
  "-p|--package= -c|--call= -w|--workspace= --prefix= --registry= --cache= -y|--yes --no \z
  --no-install --bun -q|--quiet --silent"
local FETCHES = { at = 1, code = { "-c" }, fetches = true }
local BY_NAME = { runs = { reader = "by_name", at = 0 } }
local SCRIPT_OR_PROGRAM = { runs = { reader = "by_name", at = 1 } }

local CREATES = { runs = { reader = "initializer", at = 1 } }

local TELLS = { read_only = "", operand_check = "npm_nothing" }
local ASKS_REGISTRY =
  { read_only = "--json --long", operand_check = "npm_published", obeys = { ".npmrc" } }

local TOOLCHAIN = { "rust-toolchain", "rust-toolchain.toml" }

local UV =
  "-w|--with= --with-editable= --with-requirements= --from= -p|--python= --package= --extra= \z
  --no-extra= --group= --only-group= --no-group= --env-file= --project= --directory= --index= \z
  --default-index= -i|--index-url= --extra-index-url= -f|--find-links= --config-file= --cache-dir= \z
  --color= --resolution= --prerelease= --exclude-newer= --link-mode= --index-strategy= \z
  -P|--upgrade-package= --reinstall-package= --refresh-package= -C|--config-setting= \z
  --python-platform= --frozen --locked --no-sync --isolated --offline --no-project --all-extras \z
  --all-groups --all-packages --dev --no-dev --active --no-cache --quiet --script --module"

---A program that runs a command with `NAME run`.
---@param options string?
---@param run shell.Program?
---@return shell.Program
local function runner(options, run)
  return { options = options, global = options and true, subcommands = { run = run or PLAIN } }
end

---A program that fills the folder which it is given with a new project.
---@param options string
---@param empties string[]
---@return shell.Program
local function scaffolder(options, empties)
  return { packaged = true, options = options, empties = empties, files = "scaffold" }
end

local EXEC = { subcommands = { exec = PLAIN } }
local CONDA = runner(nil, {
  options = "-n|--name= -p|--prefix= --cwd= --no-capture-output --live-stream",
  chdir = "--cwd",
  runs = FIRST,
})

---@type table<string, shell.Program>
return {
  npx = { names = { "pnpx", "bunx" }, options = NPX, runs = FETCHES },
  npm = {
    options = "--prefix|-C= -w|--workspace= --registry= --cache= --loglevel= --userconfig= --tag= --otp=",
    global = true,
    subcommands = {
      exec = { names = { "x" }, options = NPX, runs = FETCHES },
      create = { names = { "init" }, options = "-y|--yes", runs = CREATES.runs },
      ls = {
        names = { "list" },
        options = "--depth= --omit=",
        read_only = "-a -w --all --depth --json --long --omit --parseable --workspaces",
        operand_check = "npm_installed",
      },
      explain = { names = { "why" }, read_only = "--json", operand_check = "npm_installed" },
      outdated = ASKS_REGISTRY,
      view = ASKS_REGISTRY,
      info = ASKS_REGISTRY,
      prefix = TELLS,
      root = TELLS,
      run = TELLS, -- with no name, it lists the scripts
      pkg = {
        read_only = "",
        subcommands = { get = { read_only = "--json", operand_check = "npm_installed" } },
      },
    },
    read_only = "-v --version",
    operand_check = "version",
  },
  pnpm = {
    options = "-C|--dir= -F|--filter= --filter-prod= --reporter= --loglevel= --workspace-concurrency= \z
      -r|--recursive -w|--workspace-root -s|--silent --parallel",
    chdir = "-C",
    subcommands = {
      dlx = { options = "--package= --allow-build=", runs = FETCHES },
      create = CREATES,
      exec = PLAIN,
      ["*"] = BY_NAME,
    },
  },
  yarn = {
    names = { "yarnpkg" },
    options = "--cwd= -s|--silent",
    chdir = "--cwd",
    subcommands = {
      dlx = { options = NPX, runs = FETCHES },
      create = CREATES,
      exec = PLAIN,
      run = SCRIPT_OR_PROGRAM,
      workspace = { runs = { reader = "by_name", at = 2, elsewhere = true } },
      ["*"] = BY_NAME,
    },
  },
  bun = {
    options = "-e|--eval|-p|--print= --cwd= --filter= --env-file= -c|--config= -b|--bun",
    chdir = "--cwd",
    runs = { reader = "interpreter", language = "javascript", code = { "-e" } },
    subcommands = {
      x = { options = NPX, runs = FETCHES },
      create = CREATES,
      exec = { runs = { at = 1, joins = true } },
      run = SCRIPT_OR_PROGRAM,
      ["*"] = BY_NAME,
    },
  },
  ["create-vite"] = scaffolder("-t|--template= --overwrite", { "--overwrite" }),
  ["create-vue"] = scaffolder("--force", { "--force" }),
  ["create-rsbuild"] = scaffolder("-t|--template= --tools= --override", { "--override" }),
  ["create-tauri-app"] = scaffolder(
    "-t|--template= -m|--manager= --identifier= -f|--force",
    { "-f" }
  ),
  vue = {
    packaged = true,
    subcommands = { create = scaffolder("-p|--preset= -m= -f|--force", { "-f" }) },
  },
  giget = {
    packaged = true,
    options = "--force-clean",
    empties = { "--force-clean" },
    files = "template",
  },
  corepack = PLAIN,
  shx = { packaged = true, runs = FIRST },
  ["cross-env"] = { packaged = true, runs = { at = 1, assigns = true } },
  ["env-cmd"] = { packaged = true, options = "-f|--file= -e|--environments= -r=", runs = FIRST },

  uvx = { options = UV, runs = { at = 1, fetches = true } },
  uv = {
    options = UV,
    global = true,
    chdir = "--directory",
    read_only = "-V --version",
    operand_check = "version",
    subcommands = {
      run = { chdir = "--directory", runs = FIRST, values = { ["--env-file"] = "load" } },
      tool = { subcommands = { run = { runs = { at = 1, fetches = true } } } },
    },
  },
  pipx = runner(nil, {
    options = "--spec= --python= --index-url= --pip-args=",
    runs = { at = 1, fetches = true },
  }),
  pip = {
    suffix = "%d[%d.]*",
    packaged = true,
    same = "pip3",
    read_only = "-V --version",
    operand_check = "version",
    subcommands = {
      check = { read_only = "", operand_check = "nothing" },
      freeze = { read_only = "", operand_check = "nothing" },
      list = {
        options = "--format=",
        read_only = "-e --editable --format --not-required",
        operand_check = "nothing",
      },
      show = { read_only = "-f --files", operand_check = "packages" },
    },
  },
  poetry = runner("-C|--directory= -P|--project="),
  pipenv = runner(),
  pdm = runner("-p|--project= --venv="),
  hatch = runner("-e|--env="),
  rye = runner(),
  pixi = runner("-e|--environment= --manifest-path="),
  conda = CONDA,
  mamba = CONDA,
  micromamba = CONDA,
  bundle = EXEC,
  composer = EXEC,
  rbenv = EXEC,
  pyenv = EXEC,
  asdf = EXEC,
  fnm = { subcommands = { exec = { options = "--using=", runs = FIRST } } },
  volta = runner("--node= --npm= --yarn= --pnpm= --env="),
  cargo = {
    read_only = "-V --version",
    operand_check = "version",
    obeys = { ".cargo/config", ".cargo/config.toml", table.unpack(TOOLCHAIN) },
    subcommands = {
      tree = {
        options = "-p|--package= -i|--invert= -e|--edges= --depth=",
        read_only = "-d -e -i -p --all-features --depth --duplicates --frozen --locked --offline \z
          --workspace",
        operand_check = "locked",
      },
      metadata = {
        options = "--format-version=",
        read_only = "--format-version --frozen --locked --no-deps --offline",
        operand_check = "locked",
      },
    },
  },
  rustc = { read_only = "-V --version", operand_check = "version", obeys = TOOLCHAIN },
  rustup = runner(nil, SECOND),
  devbox = runner("-c|--config= -e|--env="),
  direnv = { subcommands = { exec = SECOND } },
  mise = {
    options = "-C|--cd= -E|--env= -j|--jobs=",
    global = true,
    subcommands = {
      exec = {
        names = { "x" },
        options = "-c|--command=",
        runs = { code = { "-c" }, dashes = true },
      },
    },
  },
  ["nix-shell"] = { options = "--run|--command=", runs = { code = { "--run" } } },
  nix = {
    subcommands = {
      develop = {
        names = { "shell" },
        options = "-c|--command",
        runs = { reader = "after_option" },
      },
    },
  },
}
