-- Finds the Git effect of one command among a call's effects.

local by_command = {} ---@type table<tool.Effects, table<shell.Command, tool.GitEffect>>

---@param effects tool.Effects
---@param command shell.Command
---@return tool.GitEffect?
return function(effects, command)
  if not by_command[effects] then
    by_command[effects] = {}
    for _, effect in ipairs(effects.git) do
      by_command[effects][effect.command] = effect
    end
  end
  return by_command[effects][command]
end
