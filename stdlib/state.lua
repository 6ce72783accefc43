-- What scripts remember between runs. Values are anything that JSON can hold.

local read_only = require("runtime.sandbox.read_only")
local store = require("runtime.store")

local state = {}

---State for this session. All its hooks share it, so begin each key with the script's name.
---@type state.Store
state.session = read_only.view(store.session)

---State for this project, kept across sessions and worktrees.
---@type state.Store
state.project = read_only.view(store.project)

return state ---@lazy
