-- export_env(): a line in the file that the client runs before each Bash command.

local grants = require("runtime.grants")
local run = require("runtime.run")
local shell = require("shell")
local store = require("runtime.store")

---@param name any
---@param value any
return function(name, value)
  if not run.expect(name, "string", "export_env: the name"):find("^[%a_][%w_]*$") then
    run.misuse("export_env: '%s' is not a variable's name", name)
  end
  grants.check_name("export", name)
  if type(value) == "number" then value = tostring(value) end
  local line = run.expect(value, "string?", "export_env: the value")
      and ("export %s=%s\n"):format(name, shell.quote(value))
    or ("unset %s\n"):format(name)
  run.note("exported", name)
  if run.options.dry_run then return end
  local path = os.getenv("CLAUDE_ENV_FILE")
  if not path or path == "" then run.misuse("export_env: CLAUDE_ENV_FILE is not set") end
  local ok, problem = store.append_line(path --[[@as string]], line)
  if not ok then run.misuse("export_env: %s", problem) end
end
