-- Paths. Only `resolve`, `inside` and the project's roots look at the disk.
-- A relative path is taken from the project, as in the module fs.

local disk = require("runtime.disk")
local file = require("host.file")
local run = require("runtime.run")

local path = {}

local MAX_LINKS = 40

---@param value any
---@return string
local function checked(value) return run.expect(value, "string", "a path") end

---Drops `.`, doubled and trailing slashes, and folds `..`, by the text alone.
---@param p string
---@return string
function path.normalise(p)
  local rooted, parts = checked(p):sub(1, 1) == "/", {}
  for part in p:gmatch("[^/]+") do
    if part == ".." and parts[1] and parts[#parts] ~= ".." then
      parts[#parts] = nil
    elseif part ~= "." and not (part == ".." and rooted) then
      parts[#parts + 1] = part
    end
  end
  return rooted and "/" .. table.concat(parts, "/") or parts[1] and table.concat(parts, "/") or "."
end

---Joins and normalises. An absolute part starts afresh.
---@param ... string
---@return string
function path.join(...)
  local joined = "."
  for i = 1, select("#", ...) do
    local part = checked((select(i, ...)))
    joined = part:sub(1, 1) == "/" and part or joined .. "/" .. part
  end
  return path.normalise(joined)
end

---@param p string
---@return string # the last part
function path.basename(p) return checked(p):reverse():match("^/*([^/]*)"):reverse() end

---@param p string
---@return string # all but the last part
function path.dirname(p) return path.normalise(checked(p) .. "/./..") end

---@param p string
---@return string? # without its dot; a leading dot starts no extension
function path.extension(p) return path.basename(p):match("^.+%.([^.]+)$") end

---The absolute path with every symlink followed. Its last parts need not exist.
---@param p string
---@param base string? default: the project
---@return string? resolved nil if the links go round in a loop
---@return string? message
function path.resolve(p, base)
  local rest, at = disk.absolute(checked(p), base and disk.absolute(base)), 1
  local parts, links = {}, 0
  while true do
    local part, after = rest:match("^/*([^/]+)()", at)
    if not part then return "/" .. table.concat(parts, "/") end
    at = after
    if part == ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
      local target = #parts < 2048 and file.readlink("/" .. table.concat(parts, "/"))
      if target then
        links, parts[#parts] = links + 1, nil
        if links > MAX_LINKS then return nil, p .. ": Too many levels of symbolic links" end
        if target:sub(1, 1) == "/" then parts = {} end
        rest, at = target .. rest:sub(at), 1
      end
    end
  end
end

---The way from `base` to `p`, by the text alone.
---@param p string
---@param base string? default: the project
---@return string
function path.relative(p, base)
  p = path.normalise(disk.absolute(checked(p))) .. "/"
  base = path.normalise(disk.absolute(base or ".")):gsub("/?$", "/", 1)
  local up = ""
  while p:sub(1, #base) ~= base do
    base, up = base:match("^(.*/)[^/]+/$"), up .. "../"
  end
  return path.normalise("./" .. up .. p:sub(#base + 1))
end

---Whether `p` is `folder` or lies below it, once symlinks are resolved.
---@param p string
---@param folder string? default: any root of the project
---@return boolean
function path.inside(p, folder)
  local resolved = path.resolve(p)
  for _, root in ipairs(folder and { (path.resolve(folder)) } or path.roots()) do
    if resolved and (root == "/" or (resolved .. "/"):sub(1, #root + 1) == root .. "/") then
      return true
    end
  end
  return false
end

---Whether a path matches gitignore-style globs, of which the last that fits decides.
---`!glob` exempts, `~/glob` starts at home, `//glob` at the root, and any other with a
---slash before its end at the project. A folder that matches takes all below it along.
---@param p string
---@param globs string|string[]
---@return boolean
function path.matches(p, globs)
  if not checked(p):find("^/") or (p .. "/"):find("/%.*/") then
    p = path.normalise(disk.absolute(p))
  end
  local matched = false
  if type(globs) ~= "table" then globs = { run.expect(globs, "string", "a glob") } end
  for _, glob in ipairs(globs) do
    if type(glob) ~= "string" then run.expect(glob, "string", "a glob") end
    local exempts = glob:byte() == 33 -- "!"
    -- Nearly always the first plain stretch of a glob is missing from the path.
    local plain = exempts == matched and glob ~= "" and glob:match("^[!~/*?.]*([^*?/[\\]*)")
    if
      plain
      and p:find(plain, 1, true)
      and require("runtime.glob").fits(p, glob:match("^!?(.*)"))
    then
      matched = not exempts
    end
  end
  return matched
end

---`$CLAUDE_PROJECT_DIR`, else the working directory.
---@return string
function path.project() return disk.project() end

---The project's folders, resolved: the project, and its counterpart in the worktree of the
---same repository that holds the event's `cwd`.
---@return string[]
function path.roots()
  if not run.memo.roots then
    local project, cwd = disk.project(), run.event.cwd
    local root = path.resolve(project) or project
    local elsewhere = type(cwd) == "string" and cwd ~= project and cwd ~= root
    run.memo.roots =
      { root, elsewhere and require("runtime.repository").counterpart(root, cwd) or nil }
  end
  return { table.unpack(run.memo.roots) }
end

---The files and folders that the hook's command line runs, and the scripts now in `use`.
---@return string[]
function path.policies()
  local list, script = {}, run.script
  for _, argument in ipairs(run.options.scripts) do
    list[#list + 1] = argument.path and path.resolve(argument.path)
  end
  while script do
    if script.folder and not script.builtin then list[#list + 1] = path.resolve(script.name) end
    script = script.caller
  end
  return list
end

return path
