-- What is not worth a copy: the temp folders, and what a tool makes again.

local fs = require("fs")
local git = require("git")
local path = require("path")
local scratch = require("scratch")
local set = require("set")

local M = {}

-- stylua: ignore
local REMADE = set({
  "node_modules", "bower_components", ".venv", ".tox", ".nox", "__pycache__", ".pytest_cache", ".mypy_cache",
  ".ruff_cache", ".cache", ".parcel-cache", ".turbo", ".next", ".nuxt", ".svelte-kit", ".dart_tool",
  ".zig-cache", ".terragrunt-cache", ".sass-cache", ".eslintcache",
})

---People give these names to folders of their own too, so a file has to confirm them.
local CONFIRMED_BY = {
  target = { "/CACHEDIR.TAG", "/../Cargo.toml", "/../pom.xml", "/../build.sbt", "/../project.clj" },
  venv = { "/pyvenv.cfg" },
  env = { "/pyvenv.cfg" },
  [".gradle"] = { "/../gradlew", "/../build.gradle", "/../build.gradle.kts" },
}

---@param p string
---@return boolean
local function has_tools_name(p)
  local name = p:match("[^/]*$")
  for _, sign in ipairs(CONFIRMED_BY[name] or {}) do
    if fs.stat(path.normalise(p .. sign)) then return true end
  end
  return REMADE[name] or name == "target" and git.ignores(p) and not git.ignores(path.dirname(p))
end

---Whether a tool makes this again. None does with what Git tracks.
---@param p string
---@return boolean
function M.is_remade(p) return has_tools_name(p) and not git.tracks(p) end

---Whether a place lies in any of that. The folders above the project do not count.
---@param p string absolute
---@return boolean
function M.holds(p)
  if scratch.holds(p) or p:find("^/proc/") or p:find("^/sys/") then return true end
  local root, folder = path.roots()[1] .. "/", ""
  for name in p:gmatch("/[^/]+") do
    folder = folder .. name
    if root:sub(1, #folder + 1) ~= folder .. "/" and M.is_remade(folder) then return true end
  end
  return false
end

return M
