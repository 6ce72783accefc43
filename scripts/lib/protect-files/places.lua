-- The places that a path may stand for, and which of them hold secrets. Every use of a file comes
-- this way, so it loads little.

local path = require("path")
local secrets = require("secrets")
local shell = require("shell")

local M = {}

---One tool call, as it is being judged.
---@class protect.Call
---@field options table
---@field marked string[] all that the options secrets, read_only and ask add
---@field uses shell.Use[]
---@field commands shell.Command[]
---@field script string? the script file whose use is being judged
---@field made table<string, true> the fixtures and copies of examples that it has written so far
---@field created table<string, true> the secrets that it has written where there was none
---@field asked table<string, true?> the rules that it has been asked about under

---A place that a use may be of.
---@class protect.Place
---@field path string
---@field kind secrets.FileKind|"listed"|nil of the secret that it holds
---@field stored boolean it lies among the user's credentials
---@field marked boolean it may be among the team's globs

---@param call protect.Call
---@param option "secrets"|"read_only"|"ask"|"exempt"
---@param p string
---@return boolean
function M.listed(call, option, p)
  return call.options[option] ~= nil and path.matches(p, call.options[option])
end

---@param call protect.Call
---@param p string
---@return protect.Place
local function place_at(call, p)
  local kind, stored = secrets.file(p)
  local marked = call.marked[1] ~= nil and path.matches(p, call.marked)
  local listed = marked and M.listed(call, "secrets", p)
  return { path = p, kind = listed and "listed" or kind, stored = stored, marked = marked }
end

---A path as it was named, and as its symlinks resolve. One that is only partly known is listed with
---nothing, and with some name, in each gap; and as /$NAME/… if it begins with a variable.
---@param call protect.Call
---@param use { path: string, resolved: string?, word: shell.Word? }
---@return protect.Place[]
function M.of(call, use)
  local p, resolved = use.path, use.resolved
  if shell.is_known(p) then
    return { place_at(call, p), resolved and resolved ~= p and place_at(call, resolved) or nil }
  end
  local rooted = p:gsub("^\0", "/…")
  local relative = event.cwd_unknown and p:match("^\0(/[^\0]+)$")
  if relative and require("fs").stat(path.project() .. "/.claude" .. relative) then -- it may be there
    return { place_at(call, path.project() .. "/.claude" .. relative) }
  end
  local hidden = p:match("^\0/?~?(/%.[^/\0]+/[^\0]+)$") -- the unknown folder may be a home
  local variable = use.word and p:find("^\0") and (use.word.variables or {})[1]
  local third = hidden and "/home/…" .. hidden
    or variable and "/$" .. variable .. p:sub(2):gsub("\0", "…")
  return {
    place_at(call, path.normalise((rooted:gsub("\0", "")))),
    place_at(call, (rooted:gsub("\0", "…"))),
    third and place_at(call, third) or nil,
  }
end

return M
