-- Paths. Only `resolve`, `inside` and the project's roots look at the disk.
-- A relative path is taken from the project, as in the module fs.

local check = require("base.check")
local glob = require("base.glob")
local pathname = require("base.pathname")
local project = require("runtime.project")
local tables = require("base.tables")

local path = {}

local FIRST_PLAIN = "^[!~/*?.]*([^*?/[\\{]*)"

---@param value any
---@return string
local function checked(value) return check.expect(value, "string", "a path") end

---Removes `.` and doubled or trailing slashes, and resolves `..`, without looking at the disk.
---@param p string
---@return string
function path.normalise(p) return pathname.normalise(checked(p)) end

---Joins and normalises paths. An absolute part discards the parts before it.
---@param ... string
---@return string
function path.join(...)
  local joined = "."
  for i = 1, select("#", ...) do
    joined = pathname.join(joined, checked((select(i, ...))))
  end
  return joined
end

---@param p string
---@return string # the last part
function path.basename(p) return pathname.basename(checked(p)) end

---@param p string
---@return string # all but the last part
function path.dirname(p) return pathname.dirname(checked(p)) end

---@param p string
---@return string? # without its dot; a leading dot does not start an extension
function path.extension(p) return path.basename(p):match("^.+%.([^.]+)$") end

---The absolute path with every symlink followed. Its last parts need not exist.
---@param p string
---@param base string? default: the project
---@return string? resolved nil if the symlinks form a loop
---@return string? message
function path.resolve(p, base)
  local resolved = pathname.resolve(project.absolute(checked(p), base and project.absolute(base)))
  if resolved then return resolved end
  return nil, p .. ": Too many levels of symbolic links"
end

---The relative path from `base` to `p`, without looking at the disk.
---@param p string
---@param base string? default: the project
---@return string
function path.relative(p, base)
  return pathname.relative(project.absolute(checked(p)), project.absolute(base or "."))
end

---Whether `p` is `folder` or is inside it, once symlinks are resolved.
---@param p string
---@param folder string? default: any root of the project
---@return boolean
function path.inside(p, folder)
  local resolved = path.resolve(p)
  for _, root in ipairs(folder and { (path.resolve(folder)) } or project.roots()) do
    if resolved and pathname.below(resolved, root) then return true end
  end
  return false
end

---Removes the exempted heights from those at which a path matches. An exemption that ends in a
---pattern for names, like `*.example`, does not cover the contents of a folder that it matches.
---@param held table<integer, true>
---@param exempted table<integer, true>
---@param pattern string
local function exempt(held, exempted, pattern)
  local last = pathname.basename(pattern)
  local names_a_place = pattern:sub(-1) == "/" or last:find("^%*+$") or not last:find("[*?[]")
  local all = exempted[0] or next(exempted) and names_a_place
  for height in pairs(held) do
    if all or exempted[height] then held[height] = nil end
  end
end

---Whether a path matches gitignore-style globs. The last glob that matches decides.
---`!glob` exempts, `~/glob` starts at home, `//glob` at the root, and any other with a
---slash before its end at the project. If a folder matches, so does everything in it.
---@param p string
---@param globs string|string[] they may have braces, as in `*.{ts,tsx}`
---@return boolean
function path.matches(p, globs)
  if not checked(p):find("^/") or (p .. "/"):find("/%.*/") then
    p = pathname.normalise(project.absolute(p))
  end
  if type(globs) ~= "table" then globs = { check.expect(globs, "string", "a glob") } end
  local held, folds = {}, pathname.platform() == "macos"
  local spellings = folds and "/system/volumes/data/private" .. pathname.fold(p) or p
  for _, pattern in ipairs(globs) do
    if type(pattern) ~= "string" then check.expect(pattern, "string", "a glob") end
    local exempts = pattern:byte() == 33 -- "!"
    -- Nearly always the first plain stretch of a glob is missing from the path.
    local plain = pattern ~= "" and (not exempts or next(held)) and pattern:match(FIRST_PLAIN)
    if plain and spellings:find(folds and pathname.fold(plain) or plain, 1, true) then
      local roots = tables.extend({ project.folder() }, project.roots())
      for _, alternative in ipairs(glob.alternatives(pattern:match("^!?(.*)"))) do
        local heights = glob.heights(p, alternative, roots)
        if exempts then
          exempt(held, heights, alternative)
        else
          for height in pairs(heights) do
            held[height] = true
          end
        end
      end
    end
  end
  return next(held) ~= nil
end

---Escapes text, so that as a glob it matches only itself.
---@param text string
---@return string
function path.escape(text) return (glob.escape(checked(text)):gsub("^[!~]", "\\%0")) end

---The platform whose file name rules apply: this system, unless LUAHOOK_PLATFORM names another.
---@return "linux"|"macos"
function path.platform() return pathname.platform() end

---A canonical spelling of a path, for comparing it with others. On Linux it is `p` itself. On
---a Mac it is in lower case, decomposed, and has /etc, /tmp and /var without /private.
---@param p string
---@return string
function path.fold(p) return pathname.fold(checked(p)) end

---`$CLAUDE_PROJECT_DIR`, else the working directory.
---@return string
function path.project() return project.folder() end

---The project's folders, resolved: the project, and its counterpart in the worktree of the
---same repository that contains the event's `cwd`.
---@return string[]
function path.roots() return tables.copy(project.roots()) end

---This hook's own files, resolved: its configuration file, its scripts and folders, and everything
---that those could load by a literal `use` or `require`.
---@return string[]
function path.policies() return require("runtime.sandbox.policies")() end

return path ---@lazy
