-- Walks the part of a project where files with secrets are kept: near the top, and not among its
-- dependencies or build output.

local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local tables = require("base.tables")

local MAX_DEPTH, MAX_FOLDERS = 4, 250
local MAX_PACKAGES = 2000 -- the limit for those in WORKSPACES, which other folders must not crowd out

-- stylua: ignore
local NOT_THE_PROJECTS = tables.set({
  ".git", "node_modules", "vendor", ".venv", "venv", "__pycache__", "target", "dist", "build", ".next",
  ".cache", "fixtures", "testdata", "luahook-types",
})
---Where a monorepo has its packages.
local WORKSPACES = tables.set({ "apps", "packages", "services", "sites" })

---It takes the folders from each root down to `cwd`, and then the others, the nearest first.
---@param roots string[]
---@param cwd string
---@param visit fun(folder: string, name: string) gets each file
return function(roots, cwd, visit)
  local queue, depths = {}, {}
  local function add(folder, depth)
    if depths[folder] then return end
    queue[#queue + 1], depths[folder] = folder, depth
  end
  for _, root in ipairs(roots) do
    local folder = root
    add(root, 0)
    for name in (pathname.below(cwd, root) or ""):gmatch("[^/]+") do
      folder = folder .. "/" .. name
      add(folder, 1)
    end
  end
  for _, folder in ipairs(queue) do
    local files, folders = filesystem.entries(folder)
    for _, name in ipairs(files) do
      visit(folder, name)
    end
    local most = WORKSPACES[pathname.basename(folder)] and MAX_PACKAGES or MAX_FOLDERS
    for _, name in ipairs(depths[folder] < MAX_DEPTH and folders or {}) do
      if #queue < most and not NOT_THE_PROJECTS[name] then
        add(folder .. "/" .. name, depths[folder] + 1)
      end
    end
  end
end
