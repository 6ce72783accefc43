-- Turns a script into a function that sees only its own globals.

local diagnose = require("runtime.diagnose")
local embedded = require("host.embedded")
local filesystem = require("base.filesystem")

local M = {}

---Compiles a file as editors save it. Bytecode is unverified, so it is refused.
---@param name string
---@param env table
---@param text string? default: the file's
---@return function? chunk
---@return string? problem
function M.file(name, env, text)
  local problem
  if not text then
    text, problem = filesystem.read(name)
    if not text then return nil, "cannot read " .. problem end
  end
  if text:sub(1, 3) == "\u{FEFF}" then text = text:sub(4) end
  if text:sub(1, 1) == "#" then text = text:gsub("^[^\r\n]*", "") end
  local chunk
  chunk, problem = load(text, "@" .. name, "t", env)
  if chunk then return chunk end
  return nil, diagnose.syntax(name, text, problem --[[@as string]])
end

---The same for a file that is compiled in.
---@param name string
---@param env table
---@return function? chunk
---@return string? problem
function M.bundled(name, env)
  local chunk = embedded.load(name, env)
  return chunk, not chunk and "cannot read " .. name or nil
end

---A script, or one of its modules.
---@param script runtime.Script
---@param name string
---@return function? chunk
---@return string? problem
function M.for_script(script, name)
  if script.builtin then return M.bundled(name, script.env) end
  return M.file(name, script.env)
end

return M ---@lazy
