-- How an entry starts the luahook in a project's own npm package.

local child = require("base.child")
local common = require("agents.settings")
local filesystem = require("base.filesystem")
local host_file = require("host.file")
local host_os = require("host.os")
local pathname = require("base.pathname")
local shell = require("shell")

local M = {}

M.LAUNCHER = "node_modules/.bin/luahook"

---Shell text that defines `luahook`. It looks for the package in the agent's folder, then above it,
---and then in the main checkout, since a new worktree has no node_modules. Short of that last step
---it starts no process.
local START = "p=${CLAUDE_PROJECT_DIR:-$PWD}"
local SEARCH =
  '; until [ -d "$p/node_modules/luahook" ] || [ "$p" = "${p%/*}" ]; do p=${p%/*}; done; \z
  p=${p:-$(git -C "${CLAUDE_PROJECT_DIR:-.}" rev-parse --path-format=absolute --git-common-dir)/..}; \z
  . "$p/node_modules/luahook/hook.sh"; '

---@param way string to the project, from the agent's folder
---@return string
function M.prelude(way) return START .. (way == "." and "" or "/" .. shell.quote(way)) .. SEARCH end

---@param command string
---@return string? prelude if the command begins with one
function M.prelude_of(command)
  local _, stop = command:find(SEARCH, 1, true)
  return command:sub(1, #START) == START and stop and command:sub(1, stop) or nil
end

---The launcher of the package that a prelude finds.
---@param project string
---@return string?
function M.find(project)
  local folders = common.upward(project)
  folders[#folders + 1] = common.in_main_checkout(common.repository(project))
  for _, folder in ipairs(folders) do
    local launcher = pathname.join(folder, "node_modules/luahook/luahook")
    if child.is_program(launcher) then return launcher end
  end
end

---`npm install -g` links the command to the package's launcher, which costs each hook a second
---shell. This points such a link at the binary, as an install script would.
---@param link string the luahook on PATH
---@return boolean # whether it did
function M.skip_launcher(link)
  local binary = host_os.executable()
  local package = binary and binary:match("^(.*/node_modules/luahook)/[^/]+/luahook$")
  if not package or not host_file.readlink(link) then return false end
  if pathname.resolve(link) ~= package .. "/luahook" then return false end
  local folder = pathname.resolve(pathname.dirname(link)) --[[@as string]]
  local temporary = filesystem.temporary(folder .. "/")
  if
    not host_file.symlink(pathname.relative(binary --[[@as string]], folder), temporary)
  then
    return false
  end
  if host_file.rename(temporary, link) then return true end
  filesystem.remove(temporary)
  return false
end

return M ---@lazy
