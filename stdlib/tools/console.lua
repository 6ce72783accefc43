-- How the subcommands talk to the user, and how they end.

local file = require("host.file")
local filesystem = require("base.filesystem")
local host = require("host.answer")
local process = require("host.process")
local tables = require("base.tables")
local unicode = require("base.unicode")

local M = {}

local STYLES = { bold = 1, faint = 2, red = 31, green = 32, yellow = 33 }
local VERDICTS = { halt = "red", deny = "red", ask = "yellow", defer = "yellow", allow = "green" }

---Never returns.
---@param status integer 0, 1 if what was examined is at fault, or 2 if the command is
function M.exit(status) host.send(status) end

---One line that cannot move the cursor, or reorder what follows it.
---@param text any
---@param most integer? characters
---@return string
function M.harmless(text, most)
  text = unicode.utf8(tostring(text))
  local stop = most and utf8.offset(text, most + 1)
  if stop and stop <= #text then text = text:sub(1, stop - 1) .. "…" end
  return (unicode.visible(text):gsub("[\n\t]", { ["\n"] = "\\n", ["\t"] = "\\t" }))
end

---The same for text whose lines are to stay lines.
---@param text any
---@param indent string what begins each line after the first
---@return string
function M.block(text, indent)
  return (unicode.visible(tostring(text)):gsub("\n+$", ""):gsub("\n", "\n" .. indent))
end

---@param style string?
---@param text string
---@return string
function M.paint(style, text)
  local wanted = style
    and file.isatty(1)
    and (os.getenv("NO_COLOR") or "") == ""
    and os.getenv("TERM") ~= "dumb"
  return wanted and ("\27[%dm%s\27[0m"):format(STYLES[style], text) or text
end

---@param verdict string
---@param width integer? default: that of a column of them
---@return string
function M.verdict(verdict, width)
  local text = M.harmless(verdict)
  return M.paint(VERDICTS[verdict], text .. (" "):rep((width or 5) - #text))
end

---Prints a line. With a reader that has gone, there is nothing left to do.
---@param format string
---@param ... any
function M.say(format, ...)
  if not filesystem.write(1, format:format(...) .. "\n") then M.exit(2) end
end

---@param message string
function M.complain(message) filesystem.write(2, ("luahook: %s\n"):format(M.block(message, "  "))) end

---Asks a question. Without a terminal, only an answer that is piped in at once counts.
---@param question string
---@return boolean
function M.confirm(question)
  filesystem.write(1, question .. " [y/N] ")
  local is_ready = file.isatty(0) or next(process.poll({ [0] = "read" }, 1))
  local answer = is_ready and file.read(0) or ""
  if not file.isatty(0) then filesystem.write(1, "\n") end
  return tables.set({ "y", "yes" })[answer:lower():match("^%s*(%S*)")] == true
end

---Never returns.
---@param format string
---@param ... any
function M.die(format, ...)
  M.complain(format:format(...))
  M.exit(2)
end

---@param count integer
---@param noun string
---@return string
function M.count(count, noun) return ("%d %s%s"):format(count, noun, count == 1 and "" or "s") end

---A path as short as it can be shown from here.
---@param path string
---@return string
function M.short(path)
  local here = (file.cwd() or "") .. "/"
  return M.harmless(path:sub(1, #here) == here and path:sub(#here + 1) or path)
end

return M ---@lazy
