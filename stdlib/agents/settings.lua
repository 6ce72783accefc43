-- What the subcommands know of an agent's settings, and what the agents' settings.lua share.

local document = require("base.document")
local json = require("base.json")
local pathname = require("base.pathname")
local repositories = require("base.repository")
local tables = require("base.tables")

local M = {}

---@alias agents.Scope "user"|"project"|"local"|"managed"|"plugin"

---A file that hooks appear in.
---@class agents.Source
---@field scope agents.Scope
---@field file string
---@field plugin string? the plugin's folder
---@field replaces string? the file in this worktree that the agent reads it in place of

---Something that keeps an agent from running entries.
---@class agents.Switch
---@field file string where it is set
---@field fault string
---@field fix string? default: to remove it

---What goes around a command, or what field its handler needs, for a failure outside luahook.
---@class agents.FailureSetting
---@field field string?
---@field value any
---@field opening string?
---@field ending string?
---@field pattern string? matches other endings that work with no opening, though not on Windows
---@field powershell string? the command for Windows, in a field of that name

---@class agents.Settings
---@field file fun(scope: agents.Scope, project: string): string? where `init` writes
---@field sources fun(folder: string): agents.Source[] what the agent reads when it starts there
---@field root fun(folder: string): string what it then takes for the project
---@field root_word string that, as a hook entry can name it
---@field command string the handler's field for the command
---@field second integer what its field for the timeout counts to in a second
---@field timeout string that field
---@field timeout_limits fun(event: string): number, number? the seconds that it waits by default, and at most
---@field closed agents.FailureSetting? makes a hook that cannot run refuse
---@field open agents.FailureSetting? keeps it from refusing, or from sending the agent back for ever
---@field needs_status_2 boolean? no other status refuses, so a missing program cannot hold up a stop
---@field any_shell boolean? it runs a command in the user's own shell, which may not be like sh
---@field flat boolean? an event lists its handlers, not groups of them
---@field comments boolean? its JSON may have them
---@field top table<string, any>? what the file needs besides its hooks
---@field ours boolean? the file holds nothing but luahook entries
---@field intolerant boolean? it drops all of Claude Code's hooks over one that is not a command
---@field also table<string, string>? by event: a second key that needs the same entry
---@field aliases table<string, string>? its other keys for events, and the dialect's names for them
---@field unsupported table<string, true>? its events that luahook lacks, and that look like misspellings
---@field options table<string, true>? the keys beside its events that are no events
---@field pasted string[]? variables that the agent writes into a hook entry, with quotes of its own
---@field trust string? what each user must do before the hooks run
---@field distrust (fun(source: agents.Source, handlers: tools.Handler[], folder: string): string?, boolean?, string?)? why they do not run for this one, whether that is sure, and the fix if it is not `trust`
---@field ask_rules (fun(folder: string): string[])? the user's rules that cause a dialog, as Claude Code writes them; raises if it cannot tell
---@field faults (fun(value: table, complain: tools.Complaint))? those that void a whole file
---@field switches (fun(folder: string, entries: tools.Handler[]): agents.Switch[])? those that are set, given the entries that it would run there

---The reason for a refusal on Windows, as a PowerShell string.
M.NO_WINDOWS = "'luahook cannot run on native Windows. Start the agent in WSL.'"

---Takes a command out of what an agent's entries have around it.
---@param settings agents.Settings
---@param text string
---@return string command
---@return table around the `closing` that it has, with its `opening` and `ending` as written
function M.unwrap(settings, text)
  for _, closing in pairs({ settings.closed, settings.open }) do
    local opening, ending = closing.opening or "", closing.ending
    if ending and text:sub(1, #opening) == opening and text:sub(-#ending) == ending then
      local around = { closing = closing, opening = closing.opening, ending = ending }
      return text:sub(#opening + 1, -#ending - 1), around
    end
    local at = closing.pattern and text:find(closing.pattern)
    if at then return text:sub(1, at - 1), { closing = closing, ending = text:sub(at) } end
  end
  return text, {}
end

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

---@param value any
---@param key string?
---@param ... string
---@return any # what is under these keys
function M.within(value, key, ...)
  if not key then return value end
  if type(value) ~= "table" then return nil end
  return M.within(value[key], ...)
end

---@param file string JSON, which may have comments and trailing commas
---@return table # empty if the file is missing or faulty
function M.read(file)
  local text = document.uncommented(document.text(file) or "")
  local value = json.decode(text) or json.decode((text:gsub(",(%s*[]}])", "%1")))
  return json.type(value) == "object" and value or {}
end

---The strongest of some files that turns a setting on or off.
---@param files string[] from the weakest to the strongest
---@param read fun(file: string): table?
---@param ... string the setting's keys
---@return boolean? value
---@return string? file
function M.flag(files, read, ...)
  for i = #files, 1, -1 do
    local value = M.within(read(files[i]), ...)
    if type(value) == "boolean" then return value, files[i] end
  end
end

---A list of single hooks to turn off, if it has any of these entries.
---@param file string
---@param keys string[] of the list
---@param entries tools.Handler[]
---@param name_of fun(entry: tools.Handler): any what the list knows an entry by
---@return agents.Switch?
function M.listed_switch(file, keys, entries, name_of)
  local names, events = entries[1] and M.within(M.read(file), table.unpack(keys)), {}
  local is_listed = tables.set(type(names) == "table" and names or {})
  for _, entry in ipairs(entries) do
    events[#events + 1] = is_listed[name_of(entry)] and entry.key or nil
  end
  if not events[1] then return nil end
  local fault = "%s turns off luahook on %s"
  return {
    file = file,
    fault = fault:format(table.concat(keys, "."), table.concat(events, ", ")),
    fix = "remove it from that list",
  }
end

return M ---@lazy
