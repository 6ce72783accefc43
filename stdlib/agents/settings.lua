-- What the subcommands know of an agent's settings, and what the agents' settings.lua share.

local pathname = require("base.pathname")
local repositories = require("base.repository")

local M = {}

---@alias agents.Scope "user"|"project"|"local"|"managed"|"plugin"

---A file that hooks appear in.
---@class agents.Source
---@field scope agents.Scope
---@field file string
---@field plugin string? the plugin's folder

---How a line must end, or what field its handler needs, for a failure outside luahook.
---@class agents.FailureSetting
---@field field string?
---@field value any
---@field ending string?
---@field pattern string? fits the endings that do as well

---@class agents.Settings
---@field file fun(scope: agents.Scope, project: string): string? where `init` writes
---@field sources fun(folder: string): agents.Source[] what the client reads when it starts there
---@field root fun(folder: string): string what it then takes for the project
---@field root_word string that, as a line can name it
---@field command string the handler's field for the command
---@field second integer what its field for the timeout counts to in a second
---@field timeout string that field
---@field timeout_limits fun(event: string): number, number? the seconds that it waits by default, and at most
---@field closed agents.FailureSetting? makes a hook that cannot run refuse
---@field open agents.FailureSetting? keeps it from refusing, or from sending the agent back for ever
---@field any_shell boolean? it runs a command in the user's own shell, which may not be like sh
---@field flat boolean? an event lists its handlers, not groups of them
---@field comments boolean? its JSON may have them
---@field top table<string, any>? what the file needs besides its hooks
---@field ours boolean? the file holds nothing but luahook's lines
---@field intolerant boolean? it drops all of Claude Code's hooks over one that is no command
---@field also table<string, string>? by event: a second key that needs the same entry
---@field aliases table<string, string>? its other keys for events, and the dialect's names for them
---@field pasted string[]? variables that the client writes into a line, with quotes of its own
---@field trust string? what each person must do before the hooks run
---@field distrust (fun(source: agents.Source, handlers: tools.Handler[], folder: string): string?, boolean?)? why they do not run for this one, and whether that is sure
---@field ask_rules (fun(folder: string): string[])? the user's rules that cause a dialog, as Claude Code writes them; raises if it cannot tell
---@field faults (fun(value: table, complain: tools.Complaint))? those that void a whole file

---An agent's own folder.
---@param variable string names another place for it
---@param name string its usual place, in the home folder
---@return string
function M.home(variable, name)
  return pathname.in_variable(variable)
    or pathname.absolute(name, pathname.in_variable("HOME") or "/")
end

---@param folder string
---@return string # the root of the repository around it, or else itself
function M.repository(folder)
  local repository = repositories.find(folder)
  return repository and repository.root or folder
end

---The same folder in the main checkout, if it is in another worktree.
---@param folder string
---@return string
function M.in_main_checkout(folder)
  local repository = repositories.find(folder)
  local main = repository and repository.common_dir:match("^(.*)/%.git$")
  if not repository or not main or repository.git_dir == repository.common_dir then
    return folder
  end
  return pathname.join(main, pathname.relative(pathname.resolve(folder) or folder, repository.root))
end

---@param folder string
---@return string[] # the folder, and each above it
function M.upward(folder)
  local list = { pathname.resolve(folder) or folder }
  while list[#list] ~= "/" do
    list[#list + 1] = pathname.dirname(list[#list])
  end
  return list
end

return M ---@lazy
