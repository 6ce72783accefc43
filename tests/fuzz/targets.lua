-- What `make fuzz` holds true of any bytes. The stdlib is loaded from its source, which has lines.

local compiled, loaded = require, {}
function require(name) -- luacheck: ignore 121
  local is_built = name:find("%.index$") -- the build works those out
  local chunk = not (loaded[name] or is_built)
    and loadfile("stdlib/" .. name:gsub("%.", "/") .. ".lua")
  loaded[name] = loaded[name] or chunk and chunk() or compiled(name)
  return loaded[name]
end
require("runtime.main")
require("runtime.run").begin(require("runtime.options").parse({}))

local codec = require("base.json")
local re = require("re")
local shell = require("shell")
local terminal = require("runtime.verbs.terminal")
local toml = require("base.toml.document")

local targets = {}

-- It is refused with a message, or it comes back as JSON that then stays as it is.
function targets.event(bytes)
  local value, problem = codec.decode(bytes)
  if problem then return assert(type(problem) == "string") end
  local ok, text = pcall(codec.encode, value)
  if not ok then return assert(text:find("cannot hold %-?inf"), text) end
  assert(utf8.len(text), "not UTF-8")
  local again = codec.encode((codec.decode(text)))
  assert(again == text or not utf8.len(bytes), "not stable") -- repaired keys may collide
end

-- The parser never raises, every position lies in the text, and a quoted word comes back.
function targets.shell(bytes)
  local commands, message =
    shell.commands(bytes, { cwd = "/nonexistent", shell = #bytes % 2 == 0 and "zsh" or "bash" })
  assert(commands or type(message) == "string")
  for _, command in ipairs(commands or {}) do
    assert(#command.argv == #command.words)
    for _, word in ipairs(command.words) do
      assert(word.known == not word.shape, "a word is both known and not")
      assert(not word.from or word.from >= 1 and word.to <= #bytes, "a word lies outside the text")
    end
  end
  shell.simple(bytes)
  if bytes:find("\0", 1, true) then return end
  assert(shell.simple("echo " .. shell.quote(bytes))[2] == bytes, "quoting changed a word")
end

local GRAMMAR = [[\A(?:\a|\e\](?:0|1|2|9|99|777);[^\a\e]*+(?:\a|\e\\))++\z]]

-- What is accepted fits the client's grammar, and any text gives something that is accepted.
function targets.terminal(bytes)
  if terminal.accepts(bytes) then assert(#bytes <= 4096 and re.test(bytes, GRAMMAR), "accepted") end
  for _, protocol in ipairs({ "osc9", "osc99", "osc777" }) do
    local title, body = bytes:match("^(.-)|(.*)$")
    local sequence =
      terminal.append(nil, { title = title, body = body or bytes, protocol = protocol })
    assert(terminal.accepts(sequence) and re.test(sequence, GRAMMAR), "built one that is dropped")
    assert(select(2, sequence:gsub("\27", "")) <= (protocol == "osc99" and 2 or 1), "one too many")
  end
end

-- It gives a table, or a message with a line that the text has.
function targets.toml(bytes)
  local value, problem = toml.decode(bytes)
  if value then return assert(utf8.len(bytes), "not UTF-8") end
  local line = assert(tonumber(problem:match("^line (%d+): %S")), problem)
  assert(line <= select(2, bytes:gsub("\n", "")) + 1, problem)
end

return targets[os.getenv("FUZZ_TARGET")] or error("FUZZ_TARGET is event, shell, terminal or toml")
