-- Chooses the files that a search, or a partly known path, may stand for. It errs on the side of more.

local disposable = require("undo.disposable")
local fs = require("fs")
local path = require("path")

local M = {}

---@param globs string[] only the last part of each counts
---@return fun(text: string): boolean # whether a name in this part of a path may match one
function M.matcher(globs)
  local patterns = {}
  for i, glob in ipairs(globs) do
    local name = glob:lower():gsub("\\", ""):gsub("%[.*%]", "*"):gsub("/+$", ""):match("[^/]*$")
    patterns[i] = "/" .. name:gsub("[^%w*?\0]", "%%%0"):gsub("[*?\0]+", ".*") .. "/"
  end
  return function(text)
    text = text:lower() .. "/"
    for _, pattern in ipairs(patterns) do
      if text:find(pattern) then return true end
    end
    return false
  end
end

---@type table<string, fun(p: string, is_folder: boolean): boolean>
local ONLY = {
  empty = function(p, is_folder) return is_folder or (fs.stat(p) or {}).size == 0 end,
  links = function(p) return path.resolve(p) ~= p end,
}

---@param top string resolved
---@param use shell.Use
---@return snapshot.Chooser
function M.chooser(top, use)
  local selects, start = use.selects, #path.dirname(top)
  local globs = selects and (selects[1] and not selects.loose and selects or { "*" })
    or { use.path }
  local takes_folders = use.tree or selects and table.concat(globs):find("/")
  local matches, is_selected = M.matcher(globs), selects and ONLY[selects.only]
  return function(p, is_folder)
    if is_folder and p ~= top and (disposable.is_remade(p) or p:find("/%.git$")) then return nil end
    local is_named = matches(takes_folders and p:sub(start) or p:match("/[^/]*$"))
    if is_named and (not is_selected or is_selected(p, is_folder)) then return "maybe" end
    return is_folder and "look" or nil
  end
end

---Chooses the files of a folder, which others that arrive there may replace.
---@param top string resolved
---@return snapshot.Chooser
function M.files_in(top)
  return function(p, is_folder) return p == top and "look" or not is_folder and "maybe" or nil end
end

return M
