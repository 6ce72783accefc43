-- Whether all of a shell text is read-only. Whatever is not known to be harmless ends the proof.

local AllowedPaths = require("shell.read_only.allowed_paths")
local check_program = require("shell.read_only.command")
local printed = require("shell.read_only.printed")
local read = require("shell.read")
local secret_name = require("secrets.heuristics").secret_name
local tables = require("base.tables")
local values = require("shell.eval.values")

local need = AllowedPaths.need

---@class shell.Proof
---@field text string
---@field shell "bash"|"zsh"
---@field allowed shell.AllowedPaths
---@field trusted string[][] the team's own commands; a last word `*` is any operands
---@field count integer how many stand-ins a list has
---@field guessed boolean? whether any list was needed
---@field stand_ins table<string, string> those for files, each with the folder that it is named from
---@field wrappers table<shell.Command, true> those whose inner command is listed

-- stylua: ignore start
---What a text may expand without setting it. Any other variable may hold a secret.
local OPEN = tables.set({
  "HOME", "PWD", "OLDPWD", "PATH", "USER", "LOGNAME", "SHELL", "TERM", "LANG", "TMPDIR", "HOSTNAME",
  "OSTYPE", "RANDOM", "LINENO", "SECONDS", "PIPESTATUS", "UID", "VIRTUAL_ENV", "GOPATH", "NODE_ENV",
  "CLAUDE_PROJECT_DIR",
})
---What a command's environment may be given, and the values.
local SETTINGS = {
  LANG = "^[%w_.-]*$", LC_ALL = "^[%w_.-]*$", LC_COLLATE = "^[%w_.-]*$", LC_CTYPE = "^[%w_.-]*$",
  TZ = "^%a[%w_/+-]*$", NO_COLOR = "^%w*$", COLUMNS = "^%d+$", CI = "^%w*$",
  PAGER = "^cat$", GIT_PAGER = "^cat$", GH_PAGER = "^cat$",
}
---The agent's shell may export more than the hook sees, so names like these are never set.
local HEEDED = {
  "^GIT", "^GH_", "^GO%u", "^LD_", "^DYLD_", "^LC_", "^NODE", "^NPM", "^PIP", "^PYTHON", "^DOCKER", "^KUBE",
  "^XDG", "^LESS", "^AWK", "^GREP", "^RIPGREP", "^SSH", "^POSIX", "^%u*PATH$", "HOME$", "PAGER$", "PROXY$",
  "^EDITOR$", "^BROWSER$", "^ENV$", "^PS%d$", "^PROMPT", "^CARGO", "^RUST", "^TMPDIR$",
  "^HIST", -- Bash cuts HISTFILE down to HISTFILESIZE lines at once
  "^REPORTTIME$", "^REPORTMEMORY$", "^DIRSTACKSIZE$", -- zsh takes these for arithmetic
}
-- stylua: ignore end

local SINKS = tables.set({ "/dev/null", "/dev/stdout", "/dev/stderr" })

---@param script shell.Script
local function check_variables(script)
  for name in pairs(script.inherited) do
    need(OPEN[name] or not name:find("^[%a_]"), "it uses $%s, which may hold a secret", name)
  end
  for name in pairs(script.assigned) do
    local secret = secret_name(name) -- where the assignment is skipped, the inherited value shows
    local exported = os.getenv(name) or secret == "surely" or secret and name:find("^%u+_")
    need(not exported, "it sets %s", name)
    for _, pattern in ipairs(HEEDED) do
      need(not name:upper():find(pattern), "it sets %s", name)
    end
  end
end

---A file is opened as stdin alone, or `1<file >/dev/stdout` would write to it.
---@param redirect shell.Redirect
---@param place string
---@param proof shell.Proof
local function check_redirect(redirect, place, proof)
  local copies = redirect.duplicates -- with its stdin gone, a filter may search the folder instead
  need(not copies or redirect.fd ~= 0 and copies:find("^[12-]$"), "it uses another descriptor")
  local file = redirect.file
  if not file then return end
  if redirect.writes then
    return need(file.known and SINKS[file.text], "it writes %s", file.text)
  end
  need(redirect.fd == 0, "it uses another descriptor")
  if proof.stand_ins[file.text] == place or file.process and file.shape == "/dev/fd/\0" then
    return
  end
  need(
    file.known and not file.glob and not printed.stands_in(file.text),
    "%s is not known",
    file.text
  )
  proof.allowed:path(file.text, place)
end

---@param command shell.Command
---@param proof shell.Proof
local function check_surroundings(command, proof)
  need(command.cwd and not printed.stands_in(command.cwd), "its folder is not known")
  proof.allowed:path(".", command.place)
  for name, value in pairs(command.env) do
    local splits = name == "IFS" and command.name == "read"
    need(splits or value and SETTINGS[name] and value:find(SETTINGS[name]), "it sets %s", name)
  end
  for _, redirect in ipairs(command.redirects) do
    check_redirect(redirect, command.place, proof)
  end
end

---Whether a command is this one of the team's.
---@param command shell.Command
---@param argv string[]
---@param proof shell.Proof
---@return boolean
local function is_trusted(command, argv, proof)
  local fixed = argv[#argv] == "*" and #argv - 1 or #argv
  for i, word in ipairs(command.words) do
    local free = i > fixed and fixed < #argv and word.text:find("^[%w_./][%w_./:-]*$")
    if not word.known or word.glob or not free and (i > fixed or word.text ~= argv[i]) then
      return false
    end
  end
  if #command.words < fixed then return false end
  for i = fixed + 1, #command.argv do
    proof.allowed:path(command.argv[i], command.place)
  end
  proof.allowed:repository(command.place)
  return true
end

---@param proof shell.Proof
---@param cwd string
---@return shell.Script
local function followed(proof, cwd)
  local oracle, failure = {}, nil
  function oracle.printed(commands) return printed.output(commands, proof) end
  function oracle.matched(word, place)
    local names = {}
    local _, why = AllowedPaths.try(function()
      need(not place:find("\0", 1, true), "its folder is not known")
      names = proof.allowed:matches(word, place)
    end)
    failure = failure or why
    return tables.map(names[1] and names or { word.text }, values.word)
  end
  local script, message = read(proof.text, { cwd = cwd, shell = proof.shell, oracle = oracle })
  need(not failure, "%s", failure)
  need(script, "it cannot be followed: %s", message)
  return script --[[@as shell.Script]]
end

---@param proof shell.Proof
---@param cwd string
local function prove(proof, cwd)
  local script = followed(proof, cwd)
  need(not script.unseen, "%s", script.unseen)
  need(script.commands[1], "it runs no command")
  check_variables(script)
  for _, command in ipairs(script.commands) do
    if command.wrapper then proof.wrappers[command.wrapper] = true end
  end
  local vouched = {} -- the team's commands, and all that they run
  for _, command in ipairs(script.commands) do
    vouched[command] = vouched[command.wrapper]
    if not vouched[command] then
      need(command.name and not command.remote, "%s is not known", command.argv[1])
      check_surroundings(command, proof)
      for _, argv in ipairs(proof.trusted) do
        vouched[command] = vouched[command] or is_trusted(command, argv, proof)
      end
      need(command.name ~= "", "it has a redirection with no command") -- zsh runs a pager for it
      if not vouched[command] then check_program(command, proof) end
    end
  end
end

---Raises as shell.AllowedPaths does.
---@param text string
---@param cwd string
---@param allowed shell.AllowedPaths
---@param trusted string[][]
---@param named string the shell that the agent is to use
return function(text, cwd, allowed, trusted, named)
  need(not text:find("[\0-\8\11-\31]"), "it holds a control character")
  -- An agent may use Bash whatever the user's shell is, and zsh in the place of one that it lacks.
  local only_bash = named:find("bash$")
  for _, shell in ipairs(only_bash and { "bash" } or { "bash", "zsh" }) do
    for count = 2, 0, -1 do
      local proof = {
        text = text,
        shell = shell,
        allowed = allowed,
        trusted = trusted,
        count = count,
        stand_ins = {},
        wrappers = {},
      }
      prove(proof, cwd)
      if not proof.guessed then break end
    end
  end
end
