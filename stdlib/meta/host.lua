---@meta
-- The C host as Lua sees it; host/ has its modules. A function that can fail
-- returns nil, a message and errno.

---A file that is compiled in: its bytes, or with `only_ask` a true value; nothing if there is none.
---@param name string
---@param only_ask boolean?
---@return string
function embedded(name, only_ask) end
