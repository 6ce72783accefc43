-- Test commands that watch for changes even when CI is set, and so never end.

local choice = require("toolchain.choice")
local json = require("json")
local path = require("path")
local re = require("re")

local watch = {}

local FLAG = [[\s--watch(?:All|-all|-path)?(?:=(?!false)\S+)?(?!\S)(?! false)]]
local ENDS = [[\s--(?:no-watch|watch(?:All)?[= ]false)(?!.* --watch(?:All)?(?!\S))|^[\s@]*echo\b]]

---The first that matches a command applies. `off` are the arguments that make it run once.
-- stylua: ignore
local WATCHERS = {
  { [[(?<!\S)(?:nodemon|watchexec|chokidar|entr|ptw|pytest-watch(?:er)?|phpunit-watcher)(?!\S)]] },
  { [[\b(?:cargo|dotnet)[ -]watch\b|\bmix test\.watch\b|\bpytest\b.* --looponfail\b|\bexec guard\b]] },
  { [[\bgradlew? (?:.* )?(?:--continuous|-t)(?!\S)|\b(?:mocha|ava|tsc) (?:.* )?-w(?!\S)]] },
  { [[\bvitest(?= )(?!.* (?:--)?run(?!\S))(?: (?:watch|dev)(?!\S)|.* -w(?!\S)|.*]] .. FLAG .. ")", off = { "--run" } },
  { [[\b(?:jest|(?:react-scripts|craco) test)\b.*]] .. FLAG, off = { "--watch=false", "--watchAll=false" } },
  { [[^(?!.*\bvitest\b).*]] .. FLAG },
}

---The commands that run a named script, and the files that may define it.
-- stylua: ignore
local TASK_RUNNERS = {
  { [[(?:npm|pnpm|yarn|bun(?= run))(?: run(?:-script)?)?]], files = { "package.json" }, key = "scripts" },
  { "deno task", files = { "deno.json", "deno.jsonc" }, key = "tasks" },
  { "composer(?: run(?:-script)?)?", files = { "composer.json" }, key = "scripts" },
  { [[make|\$\(MAKE\)]], files = { "GNUmakefile", "makefile", "Makefile" } },
  { "just", files = { "justfile", "Justfile", ".justfile" } },
}
local MAX_DEPTH = 5

---@param text string a file that defines scripts
---@param key string? the JSON object that holds them; without it they are recipes, as in a Makefile
---@param name string
---@return string?
local function definition(text, key, name)
  if not key then
    local recipe =
      re.match(text, "(?m)^@?" .. re.escape(name) .. [[(?: [^:\n]*)?:.*\n((?:[ \t].*\n?)+)]])
    return recipe and recipe[1]
  end
  local value = json.decode((re.gsub(text, [[(?m)^\s*//.*]], "")))
  for _, step in ipairs({ key, name }) do
    value = type(value) == "table" and value[step] or nil
  end
  if type(value) == "table" then value = value.command or value[#value] end
  return type(value) == "string" and value or nil
end

---@param line string one command
---@param root string
---@return string? script the text of the script that it runs, with its arguments
---@return boolean? is_package whether that is in package.json
local function script_of(line, root)
  for _, runner in ipairs(TASK_RUNNERS) do
    local call = re.match(
      line,
      [[^[\s@]*(?:\w+=\S* )*(?:]] .. runner[1] .. [[)(?: -\S+)* (\S+)(?: --(?!\S))?(.*)]]
    )
    for _, file in ipairs(call and runner.files or {}) do
      local script = call and definition(choice.text(path.join(root, file)), runner.key, call[1])
      if call and script then return script .. call[2], file == "package.json" end
    end
  end
end

---@param text string shell commands
---@param root string
---@param depth integer
---@return string[]|boolean # false if they end; else the arguments that would make them, or true
local function watches(text, root, depth)
  local lines = re.split((re.gsub(text, [[(?m)(?<!\S)#.*]], "")), [[\s*(?:&&|\|\||[;|\n])\s*]])
  for i, line in ipairs(lines) do
    local script, is_package = script_of(line, root)
    local found = script and depth < MAX_DEPTH and watches(script, root, depth + 1) or false
    -- Arguments reach only the last command, and npm passes them on only after `--`.
    if found and not (is_package and (depth == 0 or not re.test(line, [[\bnpm (?!.* -- )]]))) then
      return true
    end
    for _, watcher in ipairs((script or re.test(line, ENDS)) and {} or WATCHERS) do
      found = found or re.test(line, watcher[1]) and (watcher.off or true)
    end
    if found then return i == #lines and found or true end
  end
  return false
end

---The command in a form that runs the tests once.
---@param command string[]
---@param root string
---@return string[]? # nil if it has none
function watch.once(command, root)
  local line = path.basename(command[1]) .. " " .. table.concat(command, " ", 2)
  local off = watches(line, root, 0)
  if type(off) ~= "table" then return not off and command or nil end
  if re.test(line, [[^\w*sh -\w*c ]]) then return nil end
  local argv = { table.unpack(command) }
  if re.test(line, [[^npm (?!.* -- )]]) then argv[#argv + 1] = "--" end
  if line:find("^pnpm test") then table.insert(argv, 2, "run") end -- or pnpm takes the options as its own
  return table.move(off, 1, #off, #argv + 1, argv)
end

return watch
