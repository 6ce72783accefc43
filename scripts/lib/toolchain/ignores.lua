-- The files that a tool skips when it searches a project itself, but not when it is given them by
-- name. Each function gives the reason for skipping a file, or nil.

local choice = require("toolchain.choice")
local git = require("git")
local json = require("json")
local path = require("path")
local re = require("re")

local ignores = {}

---@alias toolchain.Skip fun(file: string, folder: string): string?

local BLACK_EXCLUDES = [[/(?:\.(?:direnv|eggs|nox|tox|venv)|venv|_?build|buck-out|dist)/]]
-- stylua: ignore
local PINT_EXCLUDES = {
  "*.blade.php", "_ide_helper*.php", "/bootstrap/cache/", "/build/", "/storage/", "vendor/", "node_modules/",
}

---@param value any a setting that holds one string, or a list of them
---@return string[]
local function strings(value)
  local list = {}
  for _, item in ipairs(type(value) == "table" and value or { value }) do
    if type(item) == "string" then list[#list + 1] = item end
  end
  return list
end

---Whether globs in gitignore's form, written for a folder, match a file.
---@param file string
---@param folder string
---@param globs string[]
---@return boolean
local function matches(file, folder, globs)
  -- path.matches takes globs from the project, so the file is put as far below that.
  local moved = path.join(path.roots()[1], path.relative(file, folder))
  local valid, matched = pcall(path.matches, moved, globs)
  return valid and matched
end

---The same for the globs of Python's tools, in which `*` also matches a slash.
---@param file string
---@param folder string
---@param globs string[]
---@return boolean
local function matches_loosely(file, folder, globs)
  local parts =
    { ["**/"] = "(?:.*/)?", ["*"] = ".*", ["?"] = ".", ["{"] = "(?:", [","] = "|", ["}"] = ")" }
  for _, glob in ipairs(globs) do
    local pattern = re.gsub(
      path.normalise(glob),
      [=[\*\*/|\[[^\]]+\]|.]=],
      function(part)
        return parts[part[0]] or #part[0] > 2 and part[0]:gsub("^%[!", "[^") or re.escape(part[0])
      end
    )
    local start = glob:find("/.") and "^" or "(?:^|/)"
    local valid, matched =
      pcall(re.test, path.relative(file, folder), start .. pattern .. "(?:/|$)")
    if valid and matched then return true end
  end
  return false
end

---@param name string
---@param pattern string Python's; black reads one of several lines as verbose
---@return boolean
local function searches(name, pattern)
  local valid, found = pcall(re.test, name, (pattern:find("\n") and "(?x)" or "") .. pattern)
  return valid and found
end

---@param file string
---@param section string
---@param key string
---@return string? # a value in an INI file, with its continuation lines
local function ini(file, section, key)
  local pattern = [=[(?m)^\[%s\].*\n(?:(?!\[).*\n)*?%s[ \t]*[=:](.*(?:\n[ \t].*)*)]=]
  local found = re.match(choice.text(file):gsub("\r", "") .. "\n", pattern:format(section, key))
  return found and found[1]:match("^%s*(.-)%s*$")
end

---@param text string?
---@return string[] # the items of a list in an INI file
local function items(text)
  local list = {}
  for item in (text or ""):gsub("#[^\n]*", ""):gmatch("[^,%s]+") do
    list[#list + 1] = item
  end
  return list
end

---Ignore files of this name, in any folder above the file.
---@param name string
---@return fun(file: string): string?
function ignores.listed_in(name)
  return function(file)
    for _, folder in ipairs(choice.upward(path.dirname(file))) do
      local globs = {}
      for line in choice.text(folder .. "/" .. name):gmatch("[^\r\n]+") do
        globs[#globs + 1] = line:match("^([^#].-) *$")
      end
      if matches(file, folder, globs) then return name .. " lists it" end
    end
  end
end

---@param file string
---@return string?
function ignores.git(file)
  if not git.root(path.dirname(file)) then return ignores.listed_in(".gitignore")(file) end
  return git.ignores(file) and "Git ignores it" or nil
end

---@type toolchain.Skip
function ignores.black(file)
  local is_nearest, has_own = true, false
  for _, folder in ipairs(choice.upward(path.dirname(file))) do
    local settings = choice.toml(folder .. "/pyproject.toml", "tool", "black")
    local name = "/" .. path.relative(file, folder)
    if type(settings) == "table" then
      for _, key in ipairs({ "exclude", "extend-exclude", "extend_exclude", "force-exclude" }) do
        local pattern = strings(settings[key])[1]
        if pattern and pattern ~= "" and searches(name, pattern) then
          return "black's settings exclude it"
        end
      end
      local include = is_nearest and strings(settings.include)[1]
      if include and not searches(name, include) then return "black's include omits it" end
      is_nearest, has_own = false, has_own or settings.exclude ~= nil
    end
  end
  if not has_own and re.test("/" .. path.relative(file, choice.root_of(file)), BLACK_EXCLUDES) then
    return "black excludes its folder by default"
  end
end

---@param folder string
---@return table?
local function ruff_settings(folder)
  local settings = choice.toml(folder .. "/.ruff.toml")
    or choice.toml(folder .. "/ruff.toml")
    or choice.toml(folder .. "/pyproject.toml", "tool", "ruff")
  return type(settings) == "table" and settings or nil
end

---ruff applies the nearest settings' exclusions itself. Those further up can exclude their folder.
---@type toolchain.Skip
function ignores.ruff(file)
  local inner
  for _, folder in ipairs(choice.upward(path.dirname(file))) do
    local settings = ruff_settings(folder)
    if settings then
      local function lists(key, p) return matches_loosely(p, folder, strings(settings[key])) end
      if inner and (lists("exclude", inner) or lists("extend-exclude", inner)) then
        return "ruff's settings exclude its folder"
      end
      if
        not inner
        and settings.include
        and not (lists("include", file) or lists("extend-include", file))
      then
        return "ruff's include omits it"
      end
      inner = folder
    end
  end
end

---@type toolchain.Skip
function ignores.flake8(file, folder)
  for _, name in ipairs({ ".flake8", "setup.cfg", "tox.ini" }) do
    for _, key in ipairs({ "exclude", "extend[-_]exclude" }) do
      if matches_loosely(file, folder, items(ini(folder .. "/" .. name, "flake8", key))) then
        return name .. " excludes it"
      end
    end
  end
end

---@type toolchain.Skip
function ignores.mypy(file, folder)
  local function setting(key)
    return ini(folder .. "/mypy.ini", "mypy", key)
      or ini(folder .. "/.mypy.ini", "mypy", key)
      or choice.toml(folder .. "/pyproject.toml", "tool", "mypy", key)
      or ini(folder .. "/setup.cfg", "mypy", key)
  end
  for _, pattern in ipairs(strings(setting("exclude"))) do
    if pattern ~= "" and searches(path.relative(file, folder), pattern) then
      return "mypy's settings exclude it"
    end
  end
  local files = items(table.concat(strings(setting("files")), ","))
  for i, name in ipairs(files) do
    files[i] = path.normalise(name) == "." and "*" or name
  end
  if files[1] and not matches_loosely(file, folder, files) then return "mypy's files omit it" end
end

---The last `ignore` for the file in the nearest .editorconfig that has one.
---@type toolchain.Skip
function ignores.shfmt(file)
  for _, folder in ipairs(choice.upward(path.dirname(file))) do
    local text, applies, ignore = choice.text(folder .. "/.editorconfig"), false, nil
    for line in text:gmatch("[^\r\n]+") do
      local section = line:match("^%s*%[(.*)%]%s*$")
      if section then applies = matches(file, folder, { section }) end
      ignore = applies and line:match("^%s*ignore%s*=%s*(%a+)") or ignore
    end
    if ignore then return ignore == "true" and ".editorconfig ignores it" or nil end
    if re.test(text, [[(?m)^\s*root\s*=\s*true]]) then return nil end
  end
end

---@type toolchain.Skip
function ignores.pint(file, folder)
  local settings = json.decode(choice.text(folder .. "/pint.json"))
  settings = type(settings) == "table" and settings or {}
  local is_excluded = matches(file, folder, PINT_EXCLUDES)
    or matches(file, folder, strings(settings.exclude))
    or matches(file, folder, strings(settings.notName))
  for _, part in ipairs(strings(settings.notPath)) do
    is_excluded = is_excluded or path.relative(file, folder):find(part, 1, true) ~= nil
  end
  return is_excluded and "pint's settings exclude it" or nil
end

---Only `inputs` that are written out are read, and not those that code works out.
---@type toolchain.Skip
function ignores.mix(file, folder)
  local text, globs = choice.text(folder .. "/.formatter.exs"), {}
  local inputs = re.match(text, [=[(?m)^[^#\n]*\binputs:\s*(\[[^\]]*\]|"[^"]*")\s*[,\]]]=])
  for glob in (inputs and inputs[1] or ""):gmatch('"(.-)"') do
    globs[#globs + 1] = "/" .. path.normalise(glob)
  end
  if globs[1] and not matches(file, folder, globs) then
    return "the inputs in .formatter.exs omit it"
  end
end

return ignores
