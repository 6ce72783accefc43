-- Runs a project's tool, and tells "it could not start" from a failure of its own.

local output = require("toolchain.output")
local proc = require("proc")
local re = require("re")

---What uv, Poetry, Bundler, Cargo and rustup print when they lack the tool that they should run.
-- stylua: ignore
local NOT_INSTALLED = table.concat({
  [[error: Failed to spawn: `.*]], [[Command not found: pytest]], [[bundler: command not found: .*]],
  [[.*Could not find .* in locally installed gems]], [[error: no such (?:sub)?command: `clippy`]],
  [[error: '[\w-]+' is not installed for the toolchain.*]],
}, "|")

---@param argv string[]
---@param options proc.Options
---@return proc.Result?
---@return string? problem for the user
return function(argv, options)
  local granted, result, problem = pcall(proc.run, argv, options)
  if not granted then
    local message = tostring(result)
    if not message:find("missing grant") then error(result, 0) end
    return nil, message:match("missing grant.*") .. ". Run `luahook doctor` in your own terminal."
  end
  if not result then return nil, problem end
  local lacking = result.code ~= 0
    and re.match(output.uncoloured(result.stderr), [[\A\s*(?:.*\n){0,3}?(]] .. NOT_INSTALLED .. ")")
  if lacking then return nil, lacking[1] end
  return result
end
