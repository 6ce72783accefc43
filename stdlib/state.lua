-- What scripts remember between runs. Values are anything that JSON can hold.

local read_only = require("runtime.sandbox.read_only")
local store = require("runtime.store")

local state = {}

---For this session, and shared by all its hooks: begin a key with the script's name.
---@type state.Store
state.session = read_only.view(store.session)

---For this project, across sessions and worktrees.
---@type state.Store
state.project = read_only.view(store.project)

return state ---@lazy
