-- Where luahook keeps what outlives a run.

---@return string? folder
---@return string? problem
return function()
  local base = (os.getenv("XDG_STATE_HOME") or ""):match("^(/.-)/*$")
  if base then return base .. "/luahook" end
  local home = (os.getenv("HOME") or ""):match("^(/.-)/*$")
  if home then return home .. "/.local/state/luahook" end
  return nil, "neither XDG_STATE_HOME nor HOME is set"
end
