-- The programs that a project has chosen anywhere in it, installed or not, for `proc.needs`.

local choice = require("toolchain.choice")
local fs = require("fs")
local path = require("path")
local proc = require("proc")

local MAX_NAMES, MAX_IN_FOLDER = 10000, 1000 -- that are tried as folders, the shallowest first

-- stylua: ignore
local NOT_SURVEYED = {
  node_modules = true, venv = true, vendor = true, target = true, dist = true, build = true, __pycache__ = true,
}

---Whether a folder's own names may bear on the choice of a tool.
---@param candidate toolchain.Tool
---@param folder string
---@param extensions table<string, true>
---@return boolean
local function bears_on(candidate, folder, extensions)
  local names = choice.names_in(folder)
  if candidate.signs then
    return (names.node_modules or names[".venv"] or names.venv) ~= nil
      or choice.has_sign(candidate.signs, folder)
      or choice.has_sign(candidate.hints, folder)
  end
  if candidate.team and folder == path.roots()[1] then return true end
  for _, extension in ipairs(candidate.types) do
    if extensions[extension] then return true end
  end
  return names[candidate.manifest] ~= nil
end

---@param chosen toolchain.Tool
---@param folder string
---@param programs table<string, true>
local function add_programs(chosen, folder, programs)
  local name, program = chosen[1], choice.launcher(chosen, folder)[1]
  programs[program] = true
  if program ~= name then return end
  -- The copy that installing the dependencies will bring.
  if choice.depends_on(name, folder) then
    programs[folder .. "/node_modules/.bin/" .. name] = true
  end
  if choice.text(folder .. "/composer.json"):find("/" .. name .. '"', 1, true) then
    programs[folder .. "/vendor/bin/" .. name] = true
  end
end

---@param tools toolchain.Tool[]
---@param folder string
---@return toolchain.Tool[] # those that files in the folder need
local function chosen_in(tools, folder)
  local extensions, list = {}, {}
  for _, name in pairs(choice.names_in(folder)) do
    extensions[name:match("^.*%.(.+)") or ""] = true
  end
  local function is_chosen(candidate)
    for _, extension in ipairs(candidate.types) do
      for _, chosen in ipairs(choice.choose(tools, extension, folder)) do
        if chosen.tool == candidate then return true end
      end
    end
  end
  for _, candidate in ipairs(tools) do
    if candidate[1] and bears_on(candidate, folder, extensions) and is_chosen(candidate) then
      list[#list + 1] = candidate
    end
  end
  return list
end

---@param p string
---@param name string its last part
---@param exclude string[]?
---@return boolean
local function is_surveyed(p, name, exclude)
  if NOT_SURVEYED[name] or name:find("^%.") or (fs.stat(p) or {}).type ~= "directory" then
    return false
  end
  return path.resolve(p) == p and not path.matches(p, exclude or {})
end

---@param script string
---@param tools toolchain.Tool[]
---@param exclude string[]? globs
---@return string[] programs
---@return string[] notes for the user
return function(script, tools, exclude)
  local folders, programs, list, notes = { path.roots()[1] }, {}, {}, {}
  local left, installed = MAX_NAMES, {}
  for _, folder in ipairs(folders) do
    for _, chosen in ipairs(chosen_in(tools, folder)) do
      add_programs(chosen, folder, programs)
      installed[chosen] = installed[chosen] or proc.which(choice.launcher(chosen, folder)[1]) ~= nil
    end
    local names = left > 0 and fs.list(folder) or {}
    for i = 1, math.min(#names, MAX_IN_FOLDER) do
      local below = folder .. "/" .. names[i]
      left, folders[#folders + 1] = left - 1, is_surveyed(below, names[i], exclude) and below or nil
    end
  end
  for program in pairs(programs) do
    list[#list + 1] = program
  end
  for chosen, is_installed in pairs(installed) do
    if not is_installed then notes[#notes + 1] = choice.not_installed(script, chosen) end
  end
  if not list[1] then
    notes[1] = ("%s has nothing to run: it found no settings for a supported tool. Specify a tool \z
      in its options."):format(script)
  end
  return list, notes
end
