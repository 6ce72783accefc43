-- The builtins that change the working directory.

local is_known = require("base.is_known")
local pathname = require("base.pathname")
local place = require("shell.eval.place")
local scope = require("shell.eval.scope")

---@type table<string, fun(w: shell.Walk, command: shell.Command)>
local BUILTINS = {}

---The one folder that a glob stands for. With none, a name such as `[id]` stands for itself.
---@param w shell.Walk
---@param word shell.Word
---@param folder string
---@return string?
local function only_match(w, word, folder)
  local glob = word.known and word.globs and #word.globs == 1 and word.globs[1]
  if not glob or not is_known(folder) then return nil end
  w.job.search = w.job.search or {}
  local found, problem = require("base.glob.expand")(glob, folder, w.job.search)
  if problem or found[2] then return nil end
  return found[1] or not glob:find("[*?]") and word.text or nil
end

---The shape of the folder that cd or pushd goes to.
---@param w shell.Walk
---@param command shell.Command
---@return string?
local function destination(w, command)
  local i = 2
  while (command.argv[i] or ""):find("^%-[-LPeqs@]+$") do
    i = i + 1
  end
  local word = command.words[i]
  local shape = not word and w.variables.HOME or word and (word.shape or word.text) ---@type any
  if shape == "-" then shape = w.variables.OLDPWD end
  if word and word.glob then shape = only_match(w, word, command.place) end
  if type(shape) ~= "string" or w.zsh and command.words[i + 1] then return nil end
  if (w.variables.CDPATH or command.env.CDPATH ~= nil) and not shape:find("^[/.]") then
    return nil
  end
  if not shape:find("^[/\0]") then shape = command.place .. "/" .. shape end
  if not is_known(shape) or i > 2 then return place.of(shape, "\0") end
  if not (shape .. "/"):find("/%.*/") then return shape end
  return pathname.normalise(shape) -- cd goes up by the text, not by the disk
end

---Goes to a folder that the command's last word names.
---@param w shell.Walk
---@param command shell.Command
local function change(w, command)
  local folder, guesses = destination(w, command), {}
  if folder and is_known(folder) then return scope.move(w, folder) end
  for _, glob in ipairs(command.words[#command.words].globs or {}) do
    local absolute = glob:find("^/") and glob or scope.escape(command.place) .. "/" .. glob
    if is_known(absolute) then guesses[#guesses + 1] = absolute end
  end
  scope.move(w, folder, guesses[1] and guesses)
end

BUILTINS.cd = change

function BUILTINS.chdir(w, command)
  if w.zsh then change(w, command) end
end

function BUILTINS.pushd(w, command)
  local plain = command.argv[2] and not command.argv[2]:find("^[-+].")
  scope.set(w, ":dirs", plain and { place = w.variables["."], next = w.variables[":dirs"] } or nil)
  if plain then return change(w, command) end
  scope.move(w, nil)
end

function BUILTINS.popd(w, command)
  local top = not command.argv[2] and w.variables[":dirs"] or {}
  scope.set(w, ":dirs", top.next)
  scope.move(w, top.place)
end

return BUILTINS ---@lazy
