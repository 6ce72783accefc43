-- zsh's modifiers, as in `$file:h` and `${file:t:r}`.

local is_known = require("base.is_known")
local pathname = require("base.pathname")
local scope = require("shell.eval.scope")

---@type table<string, fun(text: string, w: shell.Walk): string?>
local MODIFY = { l = string.lower, u = string.upper }

function MODIFY.h(text) return text:match("^(.*[^/])/+[^/]") or text:match("^/") or "." end

function MODIFY.t(text) return pathname.basename(text) end

function MODIFY.r(text) return text:match("^(.*)%.[^./]*$") or text end

function MODIFY.e(text) return text:match("%.([^./]*)$") or "" end

function MODIFY.a(text, w)
  local folder = text:find("^/") and "/" or w.variables["."]
  return folder and text ~= "" and pathname.join(folder, text) or nil
end

function MODIFY.A(text, w)
  local path = MODIFY.a(text, w)
  return path and is_known(path) and pathname.resolve(path) or path
end

---@param w shell.Walk
---@param text string
---@param modifiers string
---@return string?
local function apply(w, text, modifiers)
  for modifier in modifiers:gmatch("[^:]+") do
    w:spend(1 + #text / 64)
    local modified = #text <= 4096 and MODIFY[modifier] and MODIFY[modifier](text, w)
    if not modified then return nil end
    text = modified
  end
  return text
end

---@param w shell.Walk
---@param value shell.Value?
---@param modifiers string with colons between them
---@return shell.Value?
return function(w, value, modifiers)
  if modifiers:find("[\0FW]") then w:may_hide("it has a modifier that may do arithmetic") end
  if type(value) == "string" and is_known(value) then return apply(w, value, modifiers) end
  local guess = scope.any({ value })
  if not guess then return nil end
  guess.commands = modifiers:find("^[aAP]$") and guess.commands or nil
  for i, glob in ipairs(guess.globs) do
    guess.globs[i] = apply(w, glob, modifiers) or "\0"
  end
  return guess
end
