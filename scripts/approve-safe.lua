-- Spares the user a dialog for a call that is provably read-only, inside the project. It says
-- nothing about any other, and it answers only where the agent was about to ask.
--
--   use("approve-safe", {
--     commands = { "make test", "go test *" },
--     folders = { "../docs" },
--     except = { "kubectl" },
--   })

local catalog = require("catalog")
local final = require("final")
local tool = require("tool")

local options = catalog.declare({
  about = "Approves calls that are provably read-only, so that you are not asked.",
  options = { commands = "list", folders = "list", except = "list" },
  on_failure = "warn",
}, ...)

---@return boolean
local function is_excepted()
  for _, command in ipairs(options.except and tool.commands() or {}) do
    for _, program in ipairs(options.except) do
      if command.program == program or command.name == program then return true end
    end
  end
  return false
end

final.on("PermissionRequest", function()
  local is_read_only = tool.read_only({ commands = options.commands, folders = options.folders })
  if not is_read_only or is_excepted() or tool.asked() then return end
  if event.tool_input.dangerouslyDisableSandbox then return end -- the dialog is about the sandbox
  local listed = options.commands and not tool.read_only({ folders = options.folders })
  allow(
    listed and "approve-safe: it is on the list of approved calls."
      or "approve-safe: it is read-only."
  )
end)
