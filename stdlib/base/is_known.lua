-- A value that is only partly known, a *shape*, has a NUL for each unknown part. No shell word
-- or path can hold one.

---@param shape string
---@return boolean # whether all of it is known
return function(shape) return not shape:find("\0", 1, true) end
