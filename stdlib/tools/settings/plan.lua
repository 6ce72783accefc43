-- Changes to files, all worked out before any is made, so that a fault leaves each as it was.

local document = require("base.document")
local file = require("host.file")
local filesystem = require("base.filesystem")
local pathname = require("base.pathname")
local splice = require("tools.settings.splice")

local ATTEMPTS = 5 -- at a plan whose files another program keeps changing

---@class tools.Plan
---@field before table<string, string|false> each file that it has looked at, as it was
---@field after table<string, string|false> and those that it has written to
---@field names string[] of the latter, in the order in which they are saved
---@field commented table<string, boolean?> the JSON files that may have comments
---@field decoded table<string, { text: string?, value: table }> each JSON file, as it last was
---@field notes string[] for the user
local Plan = {}
Plan.__index = Plan

---@return tools.Plan
function Plan.new()
  return setmetatable(
    { before = {}, after = {}, names = {}, commented = {}, decoded = {}, notes = {} },
    Plan
  )
end

---A file as it will be. Raises if it cannot be read.
---@param name string
---@return string?
function Plan:text(name)
  if self.before[name] == nil then
    local text, problem = document.text(name)
    if problem then error(problem, 0) end
    self.before[name] = text or false
  end
  if self.after[name] == nil then return self.before[name] or nil end
  return self.after[name] or nil
end

---@param name string
---@param text string|false false removes the file
function Plan:put(name, text)
  self:text(name)
  self.names[#self.names + 1] = self.after[name] == nil and name or nil
  self.after[name] = text
end

---A file that the team owns from then on.
---@param name string
---@param text string
function Plan:create(name, text)
  if not self:text(name) then self:put(name, text) end
end

---A JSON file as it will be. Raises if it is not one. The value is shared: leave it as it is.
---@param name string
---@return table value
---@return string text
function Plan:json(name)
  local text = self:text(name)
  local last = self.decoded[name]
  if text and last and last.text == text then return last.value, text end
  local code = text and self.commented[name] and document.uncommented(text) or text
  local value, whole = document.decode(name, code)
  if not value then error(whole, 0) end
  if whole ~= code then -- it is missing or blank, but for comments
    return value, (code ~= text and text .. "\n" or "") .. whole
  end
  self.decoded[name] = { text = text, value = value }
  return value, text --[[@as string]]
end

---@param name string
---@param where (string|integer)[]
---@param wanted "object"|"array"
---@return table # empty if it is not there
function Plan:get(name, where, wanted)
  local ok, value = pcall(document.get, self:json(name), where, wanted)
  if not ok then error(("%s: %s"):format(name, value), 0) end
  return value or {}
end

---@param name string
---@param where (string|integer)[]
---@param value any nil takes it out
function Plan:set(name, where, value)
  local _, text = self:json(name)
  self:put(name, value == nil and splice.remove(text, where) or splice.set(text, where, value))
end

---Adds a string to a list that lacks it.
---@param name string
---@param where (string|integer)[]
---@param item string
function Plan:include(name, where, item)
  local list = self:get(name, where, "array")
  for _, other in ipairs(list) do
    if other == item then return end
  end
  self:set(name, splice.within(where, #list + 1), item)
end

---Adds to what the user is told.
---@param format string
---@param ... any
function Plan:note(format, ...) table.insert(self.notes, format:format(...)) end

---@return string[] # the files that it changes
function Plan:changed()
  local list = {}
  for _, name in ipairs(self.names) do
    list[#list + 1] = self.after[name] ~= self.before[name] and name or nil
  end
  return list
end

---Raises if a file that it changes is read-only. A new one put in its place would pass that by.
function Plan:check_writable()
  for _, name in ipairs(self:changed()) do
    if self.before[name] and filesystem.stat(name) then
      local fd, problem = file.open(name, "append")
      file.close(fd or error("cannot write " .. problem, 0))
    end
  end
end

---What root makes in someone's folder is theirs.
---@param name string
local function hand_over(name)
  local own, folder = filesystem.stat(name), filesystem.stat(pathname.dirname(name))
  local fd = own and folder and own.owner == 0 and folder.owner ~= 0 and file.open(name, "read")
  if not fd or not folder then return end
  file.chown(fd, folder.owner, folder.group)
  file.close(fd)
end

---@param folder string
local function make_folder(folder)
  if filesystem.stat(folder) then return end
  make_folder(pathname.dirname(folder))
  assert(filesystem.mkdir(folder))
  hand_over(folder)
end

---Raises if the file cannot be written.
---@param name string
---@param old string|false
---@param new string|false
---@return boolean # false if another writer came first, and it is left as theirs
local function save(name, old, new)
  local target = assert(pathname.resolve(name)) -- it may be a link into someone's dotfiles
  local function untouched() return (document.text(target) or false) == old end
  if not new then return untouched() and assert(filesystem.remove(name)) end
  make_folder(pathname.dirname(target))
  local status, overtaken = filesystem.stat(target), false
  local ok, problem = filesystem.replace(target, new, nil, function(temporary)
    if status and status.owner ~= assert(filesystem.stat(temporary)).owner then
      return nil, target .. ": it belongs to another user, and its owner could not be preserved"
    end
    overtaken = not untouched()
    return not overtaken or nil
  end)
  if not ok and not overtaken then error(problem, 0) end
  if ok and not status then hand_over(target) end
  return not overtaken
end

---Works out a plan and saves it. Another luahook waits its turn; if any other program changes
---one of the files meanwhile, the plan is made again from what that wrote.
---@param folder string the project, or the home folder
---@param make fun(plan: tools.Plan)
---@param rehearse boolean? save nothing
---@return tools.Plan # what was saved
function Plan.carry_out(folder, make, rehearse)
  local lock, done, contested = file.open(folder, "read"), Plan.new(), nil
  if lock then file.lock(lock, true) end
  for _ = 1, ATTEMPTS do
    local plan = Plan.new()
    local ok, problem = pcall(function()
      make(plan)
      if not rehearse then plan:check_writable() end
    end)
    if not ok then error(problem .. (done.names[1] and "" or "\nNothing was changed."), 0) end
    done.notes, contested = plan.notes, nil
    for _, name in ipairs(plan:changed()) do
      contested = not (rehearse or save(name, plan.before[name], plan.after[name])) and name
      if contested then break end
      if done.before[name] == nil then done.before[name] = plan.before[name] end
      done:put(name, plan.after[name])
    end
    if not contested then break end
  end
  if lock then file.close(lock) end
  if contested then
    error(contested .. " keeps being changed by another program, so it was not updated.", 0)
  end
  return done
end

return Plan ---@lazy
