-- The branches that a push changes on the remote.

local re = require("re")

local TRUE = { ["true"] = true, yes = true, on = true, ["1"] = true }

---What prints the name of the current branch.
local CURRENT = {
  ["git branch --show-current"] = true,
  ["git rev-parse --abbrev-ref HEAD"] = true,
  ["git symbolic-ref --short HEAD"] = true,
}

---@param word shell.Word
---@return string # a shape
local function refspec_of(word)
  local inner = word.commands and #word.commands == 1 and word.commands[1]
  local shape = word.shape or word.text
  return inner and CURRENT[table.concat(inner.argv, " ")] and shape:gsub("\0", "HEAD") or shape
end

---@param call guard.GitCall
---@param key string with a %s for the name
---@param name string?
---@return string? # the value in force
local function setting(call, key, name)
  local values = call.setting(key:format(name or ""))
  return values[#values]
end

---@param call guard.GitCall
---@return string
local function remote_of(call)
  local branch = call.checkout.branch
  return call.operands[1]
    or (call.own["--repo"] or {})[1]
    or setting(call, "branch.%s.pushremote", branch)
    or setting(call, "remote.pushdefault")
    or setting(call, "branch.%s.remote", branch)
    or "origin"
end

---@param call guard.GitCall
---@param branch string?
---@return string? # its upstream, if `push.default` sends it there
local function upstream_of(call, branch)
  local mode = setting(call, "push.default")
  return branch
      and (mode == "upstream" or mode == "tracking")
      and setting(call, "branch.%s.merge", branch)
    or nil
end

---What a push means where it names no refspec.
---@param call guard.GitCall
---@return string[]
local function implied_refspecs(call)
  local remote = remote_of(call)
  local mirrors = call.own["--mirror"]
    or TRUE[(setting(call, "remote.%s.mirror", remote) or ""):lower()]
  if call.own["--all"] or mirrors then return { ":" } end
  if call.own["--tags"] then return {} end
  local configured, mode =
    call.setting(("remote.%s.push"):format(remote)), setting(call, "push.default")
  if configured[1] or mode == "nothing" then return configured end
  return { mode == "matching" and ":" or upstream_of(call, call.checkout.branch) or "HEAD" }
end

---Where the settings send a local branch that is named with no destination.
---@param call guard.GitCall
---@param refspec string
---@return string
local function completed(call, refspec)
  local branch = refspec:gsub("^refs/heads/", "")
  if not call.checkout.branches[branch] or call.own["-d"] then return refspec end
  for _, configured in ipairs(call.setting(("remote.%s.push"):format(remote_of(call)))) do
    local from, to = configured:match("^%+?(.-):(.+)")
    local match = from
      and re.match("refs/heads/" .. branch, "^" .. re.escape(from):gsub("\\%*", "(.*)") .. "$")
    if match then return (to:gsub("%*", { ["*"] = match[1] })) end
  end
  return upstream_of(call, branch) or refspec
end

---@param call guard.GitCall
---@return string[] # shapes
return function(call)
  local refspecs, targets, checkout = {}, {}, call.checkout
  for i = 2, #call.words do
    if call.operands[i - 1] ~= "tag" then
      table.insert(refspecs, completed(call, refspec_of(call.words[i])))
    end
  end
  for _, refspec in ipairs(refspecs[1] and refspecs or implied_refspecs(call)) do
    local target = refspec:match("[^:+]*$"):gsub("^refs/heads/", ""):gsub("^heads/", "")
    if target == "HEAD" or target == "@" then
      targets[#targets + 1] = checkout.branch
    elseif target == "" or target:find("*", 1, true) then
      local pattern = "^" .. re.escape(target):gsub("\\%*", ".*") .. (target == "" and "" or "$")
      for branch in pairs(checkout.branches) do
        if re.test(branch, pattern) then targets[#targets + 1] = branch end
      end
    elseif not target:find("^refs/") then
      targets[#targets + 1] = target
    end
  end
  table.sort(targets)
  return targets
end
