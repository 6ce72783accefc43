-- The level of a rule: the project's `rules` outrank a pack's, and those the script's own.

local M = {}

---The levels, by strictness.
M.RANKS = { off = 0, warn = 1, ask = 2, deny = 3 }

---Whether a key of `rules` covers an id. In a key, `*` is any characters and `a|b` is either.
---@param key string
---@param id string
---@return boolean
function M.covers(key, id)
  for choice in key:gmatch("[^|]+") do
    if id:find("^" .. choice:gsub("%p", "%%%0"):gsub("%%%*", ".*") .. "$") then return true end
  end
  return false
end

---The id itself decides, then the longest key, then the stricter level.
---@param given table<string, rules.Level>?
---@param id string
---@return rules.Level?
function M.among(given, id)
  local best, most = given and given[id], 0
  for key, level in pairs(not best and given or {}) do
    local weight = 4 * #key + M.RANKS[level]
    if weight > most and M.covers(key, id) then
      best, most = level, weight
    end
  end
  return best
end

---@param options runtime.Options
---@param id string
---@param level rules.Level the script's own
---@param own runtime.Pack? the pack whose script reports it
---@return rules.Level
---@return "project"|runtime.Pack|nil # where that is set, if not in the script
function M.of(options, id, level, own)
  local chosen, where = M.among(options.rules, id), nil
  if chosen then return chosen, "project" end
  chosen = own and M.among(own.rules, id)
  if chosen then
    level, where = chosen, own
  end
  for _, pack in ipairs(options.packs or {}) do -- another pack can only tighten it
    chosen = M.among(pack.rules, id)
    if chosen and M.RANKS[chosen] > M.RANKS[level] then
      level, where = chosen, pack
    end
  end
  return level, where
end

return M ---@lazy
