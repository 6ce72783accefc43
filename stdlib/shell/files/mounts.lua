-- The local files that a command in a container reads through a mount.

local arguments = require("shell.programs.arguments")
local pathname = require("base.pathname")
local place = require("shell.eval.place")
local tables = require("base.tables")

local M = {}

local SHOWING = tables.set({ "read", "copy" })

---A mount as `HERE:THERE[:ro]`, or as `source=HERE,target=THERE`. A bare name is a volume's.
---@param shape string
---@return string? here
---@return string? there
local function ends_of(shape)
  local fields = {}
  for key, value in shape:gmatch("(%l+)=([^,]*)") do
    fields[key] = value
  end
  local here, there = shape:match("^([^:]+):(/[^:]*)")
  here = here or fields.source or fields.src
  there = there or fields.target or fields.dst or fields.destination
  if here and there and here:find("^[./~\0]") then return pathname.from_home(here), there end
end

---@param use shell.Use of a file in a container
---@return shell.Use? # the same, of the local file
function M.local_use(use)
  local wrapper = SHOWING[use.action] and use.command.wrapper or nil
  while wrapper and wrapper.remote do
    wrapper = wrapper.wrapper
  end
  if not wrapper then return nil end
  local reading = arguments.read(wrapper)
  for _, option in ipairs(reading.record.mounts or {}) do
    for _, word in ipairs(arguments.values(reading, option)) do
      local here, there = ends_of(word.shape or word.text)
      local rest = there and pathname.below(use.path, pathname.normalise(there))
      if rest then
        local own = tables.copy(use) --[[@as shell.Use]]
        own.path, own.remote = place.of(here .. "/" .. rest, wrapper.place), nil
        own.globs, own.base = use.word.glob and { own.path } or nil, "/"
        return own
      end
    end
  end
end

return M ---@lazy
