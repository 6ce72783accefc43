-- export_env(): a line in the file that the agent runs before each Bash command.

local check = require("base.check")
local filesystem = require("base.filesystem")
local grants = require("runtime.sandbox.grants")
local quote = require("shell.parse.quote")
local run = require("runtime.run")
local verdicts = require("runtime.verdict")

---@param name any
---@param value any
return function(name, value)
  if not check.expect(name, "string", "export_env: the name"):find("^[%a_][%w_]*$") then
    check.misuse("export_env: '%s' is not a valid variable name", name)
  end
  grants.check_name("export", name)
  if type(value) == "number" then value = tostring(value) end
  local line = check.expect(value, "string?", "export_env: the value")
      and ("export %s=%s\n"):format(name, quote.words(value))
    or ("unset %s\n"):format(name)
  run.record("exported", name)
  if run.options.dry_run or run.job.dry_run then return end
  if not verdicts.native("export_env") then
    return verdicts.warn(
      run.verdict,
      ("luahook: %s cannot export %s."):format(run.agent.title, name)
    )
  end
  local variable = run.agent.environment.exports
  local path = os.getenv(variable)
  if not path or path == "" then check.misuse("export_env: %s is not set", variable) end
  local ok, problem = filesystem.append_line(path --[[@as string]], line)
  if not ok then check.misuse("export_env: %s", problem) end
end
