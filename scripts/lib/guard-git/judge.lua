-- What guard-git says about each Git command of a call.

local catalog = require("catalog")
local checkouts = require("guard-git.checkouts")
local fs = require("fs")
local git = require("git")
local git_effect = require("git_effects")
local is_protected = require("guard-git.is_protected")
local path = require("path")
local pushed = require("guard-git.pushes")
local re = require("re")
local shell = require("shell")
local tool = require("tool")

---One Git command, and what it meets.
---@class guard.GitCall: shell.Arguments
---@field command shell.Command
---@field effect tool.GitEffect?
---@field own table<string, string[]> the subcommand's options by their first names, with their values as shapes
---@field checkout guard.Checkout
---@field options table
---@field protects fun(branch: string): boolean
---@field path fun(word: shell.Word|string): string
---@field setting fun(key: string): string[]

local UNKNOWN = "\0"
local HOSTS = { gh = true, glab = true }

---@param call guard.GitCall
---@return string? # the script file that its command is in
local function script_of(call) return call.command.via and call.command.via.script end

---A command in a script may be on a branch that is not taken, so that is only asked about.
---@param call guard.GitCall
---@param id string
---@param option string
---@param reason string what follows "refused"
local function refuse(call, id, option, reason)
  local script = script_of(call)
  local function why(level)
    if level == "deny" then return "guard-git refused " .. reason end
    local verb = level == "ask" and "asks about" or "noticed"
    return ("guard-git %s %s, and would have refused %s"):format(
      verb,
      script or "this command",
      reason
    )
  end
  local hint = ("guard-git stopped a command. To change this rule, set its `%s` option."):format(
    option
  )
  catalog
    .stops()
    .report(id, { why = why, paths = { call.place }, unsure = script ~= nil, hint = hint })
end

---@param call guard.GitCall
---@param id string
---@param reason string
local function cannot_tell(call, id, reason)
  if script_of(call) then return end
  catalog
    .stops()
    .report(id, { why = "guard-git cannot tell " .. reason, paths = { call.place }, unsure = true })
end

---@param call guard.GitCall
---@param deed string
---@param branch string? a shape
local function keep_off(call, deed, branch)
  if not branch or not call.protects(branch) then return end
  local id = deed == "push to" and "branch.protected-push" or "branch.protected-commit"
  if not shell.is_known(branch) then
    return cannot_tell(call, id, ("which branch this command would %s."):format(deed))
  end
  refuse(
    call,
    id,
    "protected",
    ("to %s %s: that branch is protected. Switch to another branch (git switch -c NAME), and open \z
      a pull request."):format(deed, branch)
  )
end

---@param call guard.GitCall
---@param option "branches"|"messages"
---@param what string
---@param text string a shape
local function hold_to(call, option, what, text)
  local pattern, first = call.options[option], text:match("^[^\n]*")
  if not pattern or re.test((text:gsub(UNKNOWN, "0")), pattern) then return end
  local id = option == "branches" and "branch.name" or "branch.message"
  if not shell.is_known(text) then
    return cannot_tell(call, id, ("whether the %s matches the pattern %s"):format(what, pattern))
  end
  local whole = first == text and "" or ", with its other lines and trailers,"
  refuse(
    call,
    id,
    option,
    ("the %s '%s': it%s must match the pattern %s"):format(what, first, whole, pattern)
  )
end

---@param call guard.GitCall
---@param name string as it follows -F
---@return string # a shape
local function text_of_file(call, name)
  local file, body = call.path(name), (call.command.stdin or {}).body
  if name == "-" or name == "/dev/stdin" then
    return body and (body.shape or body.text) or UNKNOWN
  end
  local readable = shell.is_known(file) and path.inside(file)
  for _, edit in ipairs((tool.edits())) do
    if edit.path == file and edit.kind ~= "delete" then
      return readable and edit.after()
        or edit.added[1] and table.concat(edit.added, "\n")
        or UNKNOWN
    end
  end
  return readable and fs.read(file) or UNKNOWN
end

---@type table<string, fun(call: guard.GitCall)>
local CHECKS = {}

---The lines that a commit's options add to its message.
---@param call guard.GitCall
---@return string # a shape, with the empty line before them; or ""
local function trailers_of(call)
  local lines = {}
  if call.own["-s"] then
    local name, email =
      table.remove(call.setting("user.name")), table.remove(call.setting("user.email"))
    lines[1] = ("Signed-off-by: %s <%s>"):format(name or "Name", email or "name@example.com")
  end
  for _, trailer in ipairs(call.own["--trailer"] or {}) do
    lines[#lines + 1] = trailer:gsub("^%s*([%w-]+)%s*[=:]%s*", "%1: ")
  end
  return lines[1] and "\n\n" .. table.concat(lines, "\n") or ""
end

---A commit that gives no message takes an earlier one's.
function CHECKS.commit(call)
  local own = call.own
  keep_off(call, "commit on", call.checkout.branch)
  if not call.options.messages or own["--fixup"] or own["--squash"] then return end
  local file = (own["-F"] or {})[1]
  local text = file and text_of_file(call, file) or own["-m"] and table.concat(own["-m"], "\n\n")
  local trailers = trailers_of(call)
  -- The earlier message is not known, so only trailers that spoil a message which passes are refused.
  if not text and trailers ~= "" and re.test("0", call.options.messages) then text = "…" end
  if not text then return end
  text = text:gsub("^\u{FEFF}", ""):gsub("\r\n", "\n")
  text = text:match("%S.*%S") or text:match("%S") or ""
  hold_to(call, "messages", "commit message", text .. trailers)
end

---@param call guard.GitCall
local function makes_commits(call) keep_off(call, "commit on", call.checkout.branch) end
CHECKS.am, CHECKS.revert, CHECKS["cherry-pick"] = makes_commits, makes_commits, makes_commits

---Catching up with its own remote branch, as `git pull` does, is no work on a branch.
function CHECKS.merge(call)
  local from = call.operands[1] or not call.own["--continue"] and "@{u}" or ""
  local own = from:find("^@{u") or from:match("^[^/]+/(.*)") == call.checkout.branch
  if not own or call.operands[2] then makes_commits(call) end
end

function CHECKS.pull(call)
  local from = call.operands[2]
  if from and from ~= call.checkout.branch and call.words[2].known then makes_commits(call) end
end

function CHECKS.push(call)
  for _, branch in ipairs(pushed(call)) do
    keep_off(call, "push to", branch)
  end
end

---Sorts a command's options into Git's and the subcommand's.
---@param call guard.GitCall
---@return table<string, string> # the settings given with -c
local function read_options(call)
  local argv, settings, at = call.command.argv, {}, 2
  local env = call.command.env
  for i = 0, math.min(tonumber(env.GIT_CONFIG_COUNT or "") or 0, 100) - 1 do
    settings[(env["GIT_CONFIG_KEY_" .. i] or ""):lower()] = env["GIT_CONFIG_VALUE_" .. i] or UNKNOWN
  end
  call.own = {}
  for _, given in ipairs(call.given) do
    if argv[at]:find("^%-") and given.at <= at + 1 then
      local key, value = (given.name == "-c" and given.value or ""):match("^([^=]*)=(.*)")
      settings[(key or ""):lower()], at = value, given.at + 1
    else
      local word, values = call.command.words[given.at], call.own[given.name] or {}
      values[#values + 1] = given.value
        and (word.shape or word.text):sub(#word.text - #given.value + 1)
      call.own[given.name] = values
    end
  end
  return settings
end

---@param command shell.Command
---@param trees guard.Checkouts
---@param options table
---@return guard.GitCall?
local function read(command, trees, options)
  local call = shell.arguments(command) --[[@as guard.GitCall]]
  if not call.subcommand[1] or call.flags["--help"] or call.flags["-h"] then return nil end
  call.command, call.options = command, options
  local settings, here =
    read_options(call), setmetatable({ place = call.place }, { __index = command })
  function call.path(word) return shell.path(here, word) end
  function call.protects(branch) return is_protected(options, call.checkout.root, branch) end
  function call.setting(key)
    local root = shell.is_known(call.checkout.root) and call.checkout.root or nil
    local given = settings[key:lower()]
    return given and { given } or call.checkout.settings[key:lower()] or git.config(key, root) or {}
  end

  local named = call.flags["--git-dir"] or command.env.GIT_DIR
  local holder = type(named) == "string" and (named .. "/"):match("^([^$`]*)%.git/+$")
  local place = named == nil and call.place or holder and call.path(holder .. ".") or UNKNOWN
  call.checkout = checkouts.find(trees, place)
  checkouts.prepare(call.checkout, command)
  return call
end

---@param call guard.GitCall
---@param trees guard.Checkouts
local function judge_call(call, trees)
  local check, guarded = CHECKS[call.subcommand[1]], not call.checkout.exempt
  if guarded and check and call.effect then check(call) end
  local made = checkouts.follow(trees, call)
  if guarded and made and (not shell.is_known(made) or not call.protects(made)) then
    hold_to(call, "branches", "branch name", made)
  end
end

---@param effects tool.Effects
---@param options table
return function(effects, options)
  local trees = {}
  for i, command in ipairs(effects.commands) do
    if i % 200 == 0 and tool.late() then
      return catalog
        .stops()
        .report("branch.unknown", { why = "guard-git cannot check this many commands in time." })
    end
    local call = command.program == "git" and not command.remote and read(command, trees, options)
    if call then
      call.effect = git_effect(effects, command)
      judge_call(call, trees)
    elseif HOSTS[command.program] and shell.arguments(command).subcommand[2] == "checkout" then
      checkouts.find(trees, command.place).branch = nil -- a pull request's
    end
  end
end
