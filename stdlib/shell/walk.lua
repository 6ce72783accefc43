-- Follows a parsed text in the order Bash would, without running anything, and lists
-- the commands. What it needs beyond plain words is loaded on demand: values.lua
-- (expansion), scope.lua (variables), control.lua (compound commands), builtins.lua,
-- directories.lua, and unwrap.lua (commands inside commands).
--
-- A value is a *shape*: its text, with a NUL for each stretch that cannot be known.
-- No shell word can hold a NUL, so a shape can be parsed again as code.

local syntax = require("shell.syntax")

local M = {}

---Where the walk stands. Going into a subshell, a wrapper or a redirection derives another.
---@class shell.Walk
---@field job shell.Job
---@field depth integer
---@field variables table<string, any> see scope.lua
---@field trail any[] see scope.lua
---@field sink shell.Command[] the commands whose output goes where this walk's does
---@field redirects shell.Redirect[]
---@field stdin shell.Stdin|false|nil
---@field offset integer|false where its text starts in the whole, if it stands there verbatim
---@field wrapper shell.Command?
---@field remote boolean?
---@field external boolean? a wrapper runs its command, so that is no function
---@field rounds integer? how many times the loops around it are unrolled
---@field calling table<string, true>? the functions that are being followed

---@class shell.Job
---@field text string
---@field commands shell.Command[]
---@field budget number
---@field later fun()[] walks put off to the end: traps, and functions that nothing called
---@field functions table<string, true>? every name that was defined as one
---@field opaque boolean? an assignment may no longer mean what it says

---The keys of builtins.lua, and of wrappers.lua (NAME or NAME:SUBCOMMAND). A test keeps these
---lists equal to theirs; they spare all other commands loading those files.
local BUILTINS = " . declare eval export getopts let local mapfile printf read readarray readonly \z
  set shift source trap typeset unset wait "
local WRAPPERS = " \z
  asdf:exec ash aws-vault:exec bash builtin bun:x bundle:exec bunx busybox caffeinate chronic \z
  chroot chrt command conda:run cross-env csh dash direnv:exec doas docker-compose:exec \z
  docker-compose:run docker:compose docker:exec docker:run dotenv entr env exec fakeroot fd fdfind \z
  find firejail fish flock git:bisect git:rebase git:submodule gosu gtimeout hatch:run ionice ksh \z
  kubectl:exec ltrace mamba:run micromamba:run mise:exec mise:x mksh nice nix-shell noglob nohup \z
  npm:exec npm:x npx nsenter oc:exec parallel pdm:run pipenv:run pipx:run pixi:run pkexec pnpm:dlx \z
  pnpm:exec pnpx podman:exec podman:run poetry:run proxychains proxychains4 pyenv:exec rbash \z
  rbenv:exec run0 runuser rustup:run rye:run script setsid sg sh ssh sshpass stdbuf strace su sudo \z
  systemd-run taskset tcsh time timeout toybox unbuffer unshare uv:run uvx valgrind watch xargs \z
  xvfb-run yarn:dlx yarn:exec zsh at screen tmux:new tmux:new-session tmux:new-window \z
  tmux:split-window "

---Counts work against a budget, which keeps the walk linear in the text.
---@param w shell.Walk
---@param units number
function M.spend(w, units)
  local job = w.job
  job.budget = job.budget - units
  if job.budget >= 0 then return end
  error({ message = "expands past the limit of 250,000 words", limit = true })
end

---@param w shell.Walk
---@param changes table
---@return shell.Walk
function M.derive(w, changes)
  for key, value in pairs(w) do
    if changes[key] == nil then changes[key] = value end
  end
  return changes
end

---Appends the words that a token expands to.
---@param w shell.Walk
---@param token shell.Token
---@param words shell.Word[]
function M.expand(w, token, words)
  local bare, offset = token.bare, w.offset or nil
  local expands = bare and bare:find("[*?[{~]") and (bare:find("[*?[{=]") or bare:find("^~"))
  local text = not expands and (bare or token.plain)
  if not text or text:find("\0", 1, true) then
    return require("shell.values").fields(w, token, words)
  end
  words[#words + 1] = {
    text = text,
    known = true,
    from = offset and token.from + offset,
    to = offset and token.to + offset,
  }
end

---Whether a command may run another.
---@param name string
---@param argv string[]
---@return boolean
local function may_wrap(name, argv)
  if name == "find" then return table.concat(argv, " "):find(" %-[eo][xk]") ~= nil end -- -exec, -ok
  local tail = argv[2] and ":" .. (argv[2]:sub(1, 1) == "-" and "" or argv[2] .. " ")
  return (
    WRAPPERS:find(" " .. name .. " ", 1, true)
    or tail and WRAPPERS:find(" " .. name .. tail, 1, true)
  ) ~= nil
end

---Lists one command, and whatever it runs in turn.
---@param w shell.Walk
---@param words shell.Word[]
---@param env table<string, string>? the shapes of the assignments before it
function M.run(w, words, env)
  M.spend(w, 1 + #words + #w.redirects)
  local argv, program, place = {}, words[1], w.variables["."] or "\0"
  for i, word in ipairs(words) do
    argv[i] = word.text
  end
  local whole = program and (program.shape or program.text) or ""
  local name = whole:match("^.*/(.*)") or whole
  if name:find("\0", 1, true) or program and program.glob and name:find("[*?[(]") then
    name = nil
  end
  local command = {
    name = name,
    argv = argv,
    words = words,
    cwd = not place:find("\0", 1, true) and place or nil,
    place = place,
    env = (env or w.variables[":env"]) and require("shell.scope").environment(w, env) or {},
    redirects = w.redirects,
    stdin = w.stdin or nil,
    wrapper = w.wrapper,
    remote = w.remote,
  }
  table.insert(w.job.commands, command)
  table.insert(w.sink, command)
  if not name then
    require("shell.scope").forget(w)
  elseif
    w.job.functions
    and w.job.functions[argv[1]]
    and require("shell.control").call(w, command)
  then
    return
  elseif name:find(" ", 1, true) then
    return
  elseif name == "cd" or name == "pushd" or name == "popd" then
    require("shell.directories")[name](w, command)
  elseif BUILTINS:find(" " .. name .. " ", 1, true) then
    require("shell.builtins")[name](w, command, env)
  elseif may_wrap(name, argv) then
    require("shell.unwrap")(w, command, env)
  end
end

---@param w shell.Walk
---@param node shell.Node
function M.command(w, node)
  if node.kind ~= "simple" then return require("shell.control").command(w, node) end
  local words = {}
  for _, token in ipairs(node) do
    M.expand(w, token, words)
  end
  local env = node.assignments and require("shell.assign").all(w, node.assignments, words[1] ~= nil)
  if node.redirects then w = require("shell.redirects").apply(w, node.redirects) end
  if words[1] or node.redirects then M.run(w, words, env) end
end

---Undoes what a subshell set.
---@param w shell.Walk
---@param mark integer the length of the trail before it
function M.leave(w, mark)
  if #w.trail > mark then require("shell.scope").undo(w, mark) end
end

---@param w shell.Walk
---@param node shell.Node
function M.pipeline(w, node)
  if node.timed then M.command(w, node.timed) end
  if #node == 1 then return M.command(w, node[1]) end
  local mark, stdin = #w.trail, w.stdin
  for i, command in ipairs(node) do
    local stage = M.derive(w, { stdin = stdin, sink = node[i + 1] and {} })
    M.command(stage, command)
    M.leave(w, mark)
    stdin = { kind = "pipe", commands = stage.sink }
    for _, source in ipairs(node[i + 1] and stage.sink or {}) do
      if (" echo printf cat tee yes "):find(" " .. tostring(source.name) .. " ", 1, true) then
        stdin = require("shell.output").pipe(w, stage.sink)
        break
      end
    end
  end
end

---@param w shell.Walk
---@param list shell.Node
function M.list(w, list)
  syntax.descend(w)
  M.spend(w, #list)
  for _, chain in ipairs(list) do
    local before = #w.trail
    local start = before
    M.pipeline(w, chain[1])
    local sure = #w.trail -- what is set beyond here may not have been
    for i = 2, #chain do
      if
        #w.trail > start
        and (chain[i].after == "||" or chain[i - 1].after == "||" or chain[i - 1].negated)
      then
        start, sure = require("shell.control").otherwise(w, chain[i], start, sure)
      else
        M.pipeline(w, chain[i])
      end
    end
    if #w.trail > sure then require("shell.scope").blur(w, sure) end
    if chain.background then M.leave(w, before) end
  end
  w.depth = w.depth - 1
end

---Raises a shell.Problem if the text is invalid or passes a limit.
---@param text string
---@param variables table<string, string>
---@return shell.Command[]
function M.commands(text, variables)
  local job = { text = text, commands = {}, budget = 250000 + 4 * #text, later = {} }
  local w = {
    job = job,
    depth = 0,
    variables = variables,
    trail = {},
    sink = {},
    redirects = {},
    offset = 0,
  }
  M.list(w, syntax.parse(text, 0))
  for _, walk in ipairs(job.later) do
    walk()
  end
  return job.commands
end

return M
