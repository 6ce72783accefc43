-- The commands that a program runs on the side, such as Git's pager. A record's `helpers` names the
-- function that finds them.

local arguments = require("shell.programs.arguments")
local code = require("shell.eval.code")
local tables = require("base.tables")

---Each gives shapes of shell code.
---@type table<string, fun(reading: shell.Reading): string[]>
local FINDERS = {}

-- stylua: ignore
local GIT_SETTINGS = {
  "^core%.pager$", "^pager%.", "^core%.editor$", "^sequence%.editor$", "^core%.sshcommand$", "^core%.askpass$",
  "^core%.fsmonitor$", "^diff%.external$", "^diff%..*%.textconv$", "^diff%..*%.command$", "^filter%..*%.clean$",
  "^filter%..*%.smudge$", "^filter%..*%.process$", "^merge%..*%.driver$", "tool%..*%.cmd$", "^gpg%..*program$",
  "^credential%..*helper$", "^interactive%.difffilter$",
}
-- stylua: ignore
local GIT_VARIABLES = {
  "GIT_PAGER", "PAGER", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_SSH_COMMAND", "GIT_EXTERNAL_DIFF", "GIT_ASKPASS",
}
local SWITCHES = tables.set({ "", "true", "false" })

function FINDERS.git(reading)
  if reading.outer then return FINDERS.git(reading.outer) end
  local env, texts = reading.command.env, {}
  local function setting(key, value)
    for _, pattern in ipairs(key and not SWITCHES[value] and GIT_SETTINGS or {}) do
      local is_builtin = key:lower():find("helper$") and not value:find("^[!/]")
      if key:lower():find(pattern) and not is_builtin then
        texts[#texts + 1] = value:gsub("^!", "")
      end
    end
  end
  for _, word in ipairs(arguments.values(reading, "-c")) do
    setting((word.shape or word.text):match("^([^=]*)=(.*)"))
  end
  for i = 0, math.min(tonumber(env.GIT_CONFIG_COUNT or "") or 0, 100) - 1 do
    setting(env["GIT_CONFIG_KEY_" .. i], env["GIT_CONFIG_VALUE_" .. i] or "\0")
  end
  for _, name in ipairs(GIT_VARIABLES) do
    texts[#texts + 1] = env[name] and not SWITCHES[env[name]] and env[name] or nil
  end
  return texts
end

---GNU's command `e` runs what follows it. Alone, or as a flag of `s`, it runs the line of input.
function FINDERS.sed(reading)
  local scripts, texts = arguments.values(reading, "-e"), {}
  if not scripts[1] and not reading.flags["-f"] then scripts[1] = arguments.words(reading)[1] end
  for _, script in ipairs(scripts) do
    local text, at = (script.shape or script.text) .. "\n", 1
    local function skip_to(delimiter)
      repeat
        local character = text:sub(at, at)
        at = at + (character == "\\" and 2 or 1)
      until character == delimiter or character == ""
    end
    while at <= #text do
      local letter, after = text:match("^[%s%d;,~+$!{}IM]*(.?)()", at)
      local rest = text:match("^[^\n]*", after)
      at = after
      if letter == "/" then
        skip_to("/")
      elseif letter == "s" or letter == "y" or letter == "\\" then
        at = at + 1
        skip_to(rest:sub(1, 1))
        if letter ~= "\\" then skip_to(rest:sub(1, 1)) end
        local flags = letter == "s" and text:match("^[gpiImMe%d]*", at) or ""
        texts[#texts + 1], at = flags:find("e") and "\0" or nil, at + #flags
      elseif letter:find("[aicrRwW#e\0]") then
        texts[#texts + 1] = letter == "e" and (rest:match("%S.*") or "\0") or nil
        at = at + #rest
      elseif letter:find("[btT:]") then
        at = at + #rest:match("^[^;]*")
      end
    end
  end
  return texts
end

local M = {}

---@param w shell.Walk
---@param reading shell.Reading
---@param finder string
---@param env table<string, string>?
function M.follow(w, reading, finder, env)
  if w.is_helper then return end -- a pager that runs Git would inherit itself
  for _, text in ipairs(FINDERS[finder](reading)) do
    local changes = { wrapper = reading.command, is_helper = true, stdin = false, offset = false }
    code.follow(code.new_shell(w, env):derive(changes), text)
  end
end

return M ---@lazy
