-- The commands that may run a project's tests, by the files at its root.

local choice = require("toolchain.choice")
local fs = require("fs")
local git = require("git")
local json = require("json")
local path = require("path")
local proc = require("proc")
local re = require("re")

local commands = {}

---@class test_gate.Candidate
---@field command string[]
---@field is_guess boolean? if it cannot start, the user is told and nothing is blocked
---@field fallback string[]? what to run if it cannot start

---@class test_gate.Record
---@field [integer] string the command
---@field files string[] any of these at the root; `*.EXTENSION` has any stem
---@field only_if (string|fun(text: string, root: string): boolean)? a regex for that file's text, or a test of it
---@field own string? the project's own copy of the program, which comes first
---@field manager (fun(root: string, command: string[]): string[]?)? the same command through the project's package manager
---@field names_file boolean? whether the command needs that file's name
---@field required boolean? whether it is a failure if it cannot start, when no other file came first

-- stylua: ignore
local NODE_LOCKS = {
  { "pnpm-lock.yaml", "pnpm" }, { "yarn.lock", "yarn" }, { "bun.lock", "bun" }, { "bun.lockb", "bun" },
  { "package-lock.json", "npm" }, { "pnpm-workspace.yaml", "pnpm" },
}
-- stylua: ignore
local PYTHON_LOCKS = { { "uv.lock", "uv" }, { "poetry.lock", "poetry" }, { "pdm.lock", "pdm" }, { "Pipfile.lock", "pipenv" } }

---`bun test` is Bun's own runner, and not the script.
local NODE_COMMANDS =
  { pnpm = { "pnpm", "test" }, yarn = { "yarn", "test" }, bun = { "bun", "run", "test" } }

---A workspace's lock file may be above the project, in the same repository.
---@param locks string[][]
---@param root string
---@return string? manager
local function by_lock(locks, root)
  for _, lock in ipairs(locks) do
    if fs.stat(path.join(root, lock[1])) then return lock[2] end
  end
  local top = git.root(root)
  return top and #top < #root and by_lock(locks, path.dirname(root)) or nil
end

---@param root string
---@return string[]?
local function node_manager(root)
  local field = [["packageManager"\s*:\s*(?:\{[^}]*?"name"\s*:\s*)?"(\w+)]]
  local named = re.match(choice.text(root .. "/package.json"), field)
  return NODE_COMMANDS[named and named[1] or by_lock(NODE_LOCKS, root)]
end

---uv installs the `dev` group by default, but no other group and no extra.
---@param root string
---@return string? # the option that makes it install pytest
local function uv_option(root)
  local file = root .. "/pyproject.toml"
  local function has_pytest(list) return re.test(json.encode(list or {}), [["pytest(?![\w.])]]) end
  if has_pytest(choice.toml(file, "dependency-groups", "dev")) then return nil end
  for _, kind in ipairs({
    { "--group=", "dependency-groups" },
    { "--extra=", "project", "optional-dependencies" },
  }) do
    local lists, found = choice.toml(file, table.unpack(kind, 2)), nil
    for name, list in pairs(type(lists) == "table" and lists or {}) do
      if has_pytest(list) and (not found or name < found) then found = name end
    end
    if found then return kind[1] .. found end
  end
end

---@param root string
---@return string[]?
local function python_manager(root)
  local manager = by_lock(PYTHON_LOCKS, root)
  local option = manager == "uv" and uv_option(root)
  return option and { manager, "run", option, "pytest" } or manager and { manager, "run", "pytest" }
end

---@param root string
---@param command string[]
---@return string[]?
local function bundler(root, command)
  return choice.names_in(root).Gemfile and { "bundle", "exec", table.unpack(command) }
end

---The project's own pytest. A worktree seldom has an environment, and uses the main one's.
---@param root string
---@return string?
function commands.own_pytest(root)
  return choice.own_copy("pytest", root) or choice.own_copy("pytest", path.roots()[1])
end

---@param root string
---@return boolean
local function has_own_pytest(_, root) return commands.own_pytest(root) ~= nil end

---@param text string
---@param root string
---@return boolean
local function has_pytest(text, root)
  return (text:find("pytest") or commands.own_pytest(root) or proc.which("pytest")) ~= nil
end

---@param text string
---@return boolean
local function has_test_script(text)
  local package = json.decode(text)
  if type(package) ~= "table" then return true end -- npm says what is wrong with it
  local script = type(package.scripts) == "table" and package.scripts.test
  return type(script) == "string" and not script:find("no test specified", 1, true)
end

---@param key string
---@return string # a regex for JSON, with or without comments, whose object of that name has a `test`
local function has_member(key)
  return '"' .. key .. [["\s*:\s*\{(?:"(?:\\.|[^"\\])*"|\{[^{}]*\}|[^"{}])*?"test"\s*:]]
end

local PHPUNIT = { "phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml" }

-- stylua: ignore
---@type test_gate.Record[]
local USUAL = {
  { "npm", "test", files = { "package.json" }, only_if = has_test_script, manager = node_manager, required = true },
  { "cargo", "test", files = { "Cargo.toml" }, required = true },
  { "go", "test", "./...", files = { "go.mod" }, required = true },
  { "pytest", files = { "pyproject.toml" }, only_if = has_pytest, manager = python_manager, required = true },
  { "make", "test", files = { "Makefile" }, required = true },
  { "make", "test", files = { "makefile", "GNUmakefile" } },
  { "pytest", files = { "pytest.ini" }, manager = python_manager },
  { "pytest", files = { "setup.py", "requirements.txt" }, only_if = has_pytest, manager = python_manager },
  { "pytest", files = { "tests" }, only_if = has_own_pytest, manager = python_manager },
  { "pytest", files = { "uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock" }, only_if = '"pytest"', manager = python_manager },
  { "just", "test", files = { "justfile", "Justfile", ".justfile" }, only_if = [[(?m)^(?:@?test(?![\w-])(?!\s*:=).*:|alias\s+test\s)]] },
  { "deno", "task", "test", files = { "deno.json", "deno.jsonc" }, only_if = has_member("tasks") },
  { "deno", "test", files = { "deno.json", "deno.jsonc" } },
  { "bun", "test", files = { "bun.lock", "bun.lockb", "bunfig.toml" } },
  { "mvn", "test", files = { "pom.xml" }, own = "mvnw" },
  { "gradle", "test", files = { "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts" }, own = "gradlew" },
  { "dotnet", "test", files = { "*.sln", "*.slnx", "*.csproj", "*.fsproj", "*.vbproj" }, names_file = true },
  { "rspec", files = { ".rspec" }, manager = bundler },
  { "rspec", files = { "Gemfile", "Gemfile.lock" }, only_if = [[(?m)^[^#\n]*\brspec\b]], manager = bundler },
  { "rails", "test", files = { "Gemfile" }, only_if = [=[(?m)^\s*gem\s*["']rails["']]=], manager = bundler },
  { "rake", "test", files = { "Rakefile" }, manager = bundler },
  { "composer", "test", files = { "composer.json" }, only_if = has_member("scripts") },
  { "pest", files = { "composer.json" }, only_if = '"pestphp/pest"', own = "vendor/bin/pest" },
  { "phpunit", files = PHPUNIT, own = "vendor/bin/phpunit" },
  { "mix", "test", files = { "mix.exs" } },
  { "swift", "test", files = { "Package.swift" } },
}

---@param record test_gate.Record
---@param root string
---@return string? name the file that calls for the command
---@return boolean is_present whether the project has any of its files
local function file_for(record, root)
  local names, only_if, is_present = choice.names_in(root), record.only_if, false
  for _, wanted in ipairs(record.files) do
    local name = names[wanted]
    if name then
      local text = only_if and choice.text(path.join(root, name)) or ""
      if type(only_if) == "function" and only_if(text, root) then return name, true end
      if type(only_if) ~= "function" and re.test(text, only_if or "") then return name, true end
      is_present = true
    end
  end
  return nil, is_present
end

---@param root string
---@return test_gate.Candidate[]
function commands.usual(root)
  local list, listed, is_later = {}, {}, false
  for _, record in ipairs(USUAL) do
    local name, is_present = file_for(record, root)
    if name and not listed[record[1]] then
      local command = { table.unpack(record) }
      command[1] = record.own and proc.which(path.join(root, record.own))
        or command[1] == "pytest" and commands.own_pytest(root)
        or command[1]
      command[#command + 1] = record.names_file and "./" .. name or nil
      local managed = record.manager and record.manager(root, command)
      list[#list + 1] = managed and { command = managed, is_guess = true, fallback = command }
        or { command = command, is_guess = is_later or not record.required }
      listed[record[1]] = true
    end
    is_later = is_later or is_present
  end
  return list
end

---Whether the command is `make test`, and the Makefile plainly has no such rule.
---@param command string[]
---@param root string
---@return boolean
function commands.lacks_rule(command, root)
  if table.concat(command, " ") ~= "make test" then return false end
  local rule = [[(?m)^(?!\.PHONY)(?:[^#:=\t\n]* )?(?:test|%|\$\S+)(?: [^:=\n]*)?:|^-?include\b]]
  return not choice.has_sign({ Makefile = rule, makefile = rule, GNUmakefile = rule }, root)
end

return commands
