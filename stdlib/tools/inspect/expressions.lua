-- The fields that a compiled chunk reads and sets, and the calls that it makes, as far as its text
-- alone decides them. One pass over each function follows what its registers hold; nil is unknown.

local bytecode = require("tools.inspect.bytecode")
local globals = require("runtime.sandbox.globals")
local tables = require("base.tables")

---One of: the globals, a string, a table's constructor, a field, or a call.
---@class tools.Expression
---@field line integer?
---@field globals true?
---@field text string?
---@field items table<integer, tools.Expression>? of a constructor
---@field keys table<string, true>? of a constructor
---@field owner tools.Expression? of a field
---@field key string? of a field
---@field callee tools.Expression? of a call
---@field arguments table<integer, tools.Expression>? of a call
---@field count integer? of a call's arguments
---@field at_top boolean? it is outside every function
---@field changes true? a variable that holds it is assigned again

---@class tools.Assignment
---@field owner tools.Expression
---@field key string?
---@field value tools.Expression?
---@field updates boolean the same line reads the field first, as in `n = n + 1`

---@class tools.Expressions
---@field reads tools.Expression[]
---@field calls tools.Expression[]
---@field writes tools.Assignment[]
---@field calls_unknown boolean? outside every function, it calls something that cannot be named

---@class tools.Frame
---@field found tools.Expressions
---@field prototype tools.Prototype
---@field upvalues table<integer, tools.Expression> from 0
---@field registers table<integer, tools.Expression> from 0
---@field filled table<integer, integer> the instruction that last set each register
---@field read_on table<string, integer> the line that last read each key
---@field at_top boolean
---@field pc integer
---@field now tools.Instruction
local Frame = {}
Frame.__index = Frame

---@param register integer
---@param value tools.Expression?
function Frame:set(register, value)
  if register < self.now.locals then
    local old = self.registers[register]
    if old then old.changes = true end
    value = nil
  end
  self.registers[register], self.filled[register] = value, self.pc
end

---@param first integer
function Frame:forget_from(first)
  for register in pairs(self.registers) do
    if register >= first then self.registers[register] = nil end
  end
end

---Where two ways meet, what only one of them has set is unknown.
---@param fork integer the instruction at which they parted
function Frame:forget_since(fork)
  for register in pairs(self.registers) do
    if self.filled[register] > fork then self.registers[register] = nil end
  end
end

---@param index integer
---@return tools.Expression?
function Frame:constant(index)
  local text = self.prototype.strings[index]
  return text and { text = text }
end

---@param owner tools.Expression?
---@param key tools.Expression?
function Frame:read(owner, key)
  local field = owner and key and key.text and { owner = owner, key = key.text }
  if field then
    field.line, self.read_on[field.key] = self.now.line, self.now.line
    field.at_top = self.at_top
    table.insert(self.found.reads, field)
  end
  self:set(self.now.a, field or nil)
end

---@param owner tools.Expression?
---@param key tools.Expression?
function Frame:write(owner, key)
  if not owner then return end
  local now, name = self.now, key and key.text
  if name and owner.keys then owner.keys[name] = true end
  local write = { owner = owner, key = name, updates = self.read_on[name] == now.line }
  if not now.k then write.value = self.registers[now.c] end
  table.insert(self.found.writes, write)
end

---@type fun(found: tools.Expressions, prototype: tools.Prototype, upvalues: table, at_top: boolean?)
local walk

---Any other instruction sets register A to something unknown, unless it is INERT.
---@type table<string, fun(frame: tools.Frame, i: tools.Instruction, registers: table)>
local STEPS = {
  MOVE = function(frame, i, r) frame:set(i.a, r[i.b]) end,
  LOADK = function(frame, i) frame:set(i.a, frame:constant(i.bx)) end,
  NEWTABLE = function(frame, i) frame:set(i.a, { items = {}, keys = {} }) end,
  GETUPVAL = function(frame, i) frame:set(i.a, frame.upvalues[i.b]) end,
  GETTABUP = function(frame, i) frame:read(frame.upvalues[i.b], frame:constant(i.c)) end,
  GETFIELD = function(frame, i, r) frame:read(r[i.b], frame:constant(i.c)) end,
  GETTABLE = function(frame, i, r) frame:read(r[i.b], r[i.c]) end,
  SETTABUP = function(frame, i) frame:write(frame.upvalues[i.a], frame:constant(i.b)) end,
  SETFIELD = function(frame, i, r) frame:write(r[i.a], frame:constant(i.b)) end,
  SETTABLE = function(frame, i, r) frame:write(r[i.a], r[i.b]) end,
  SELF = function(frame, i) frame:forget_from(i.a) end,
}
STEPS.VARARG, STEPS.FORPREP, STEPS.TFORPREP = STEPS.SELF, STEPS.SELF, STEPS.SELF

-- stylua: ignore
local INERT = tables.set({
  "MMBIN", "MMBINI", "MMBINK", "CLOSE", "TBC", "JMP", "EQ", "LT", "LE", "EQK", "EQI", "LTI", "LEI",
  "GTI", "GEI", "TEST", "RETURN", "RETURN0", "RETURN1", "VARARGPREP", "EXTRAARG",
})

function STEPS.LOADNIL(frame, i)
  for register = i.a, i.a + i.b do
    frame:set(register, nil)
  end
end

function STEPS.SETUPVAL(frame, i)
  local old = frame.upvalues[i.b]
  if old then old.changes = true end
end

function STEPS.SETI(_, i, r)
  if r[i.a] and r[i.a].items then r[i.a].items[i.b] = nil end
end

function STEPS.SETLIST(frame, i, r)
  for register, value in pairs(r) do
    if register > i.a and not i.k then r[i.a].items[i.c + register - i.a] = value end
  end
  frame:forget_from(i.a + 1)
end

function STEPS.CALL(frame, i, r)
  local count = i.b > 0 and i.b - 1 or nil -- else the last gives any number of values
  local arguments = table.move(r, i.a + 1, i.a + (count or 2), 1, {})
  local call = r[i.a] and { callee = r[i.a], arguments = arguments, count = count, line = i.line }
  if call then
    call.at_top = frame.at_top
    table.insert(frame.found.calls, call)
  elseif frame.at_top then
    frame.found.calls_unknown = true
  end
  frame:forget_from(i.a)
  if i.c ~= 1 then frame:set(i.a, call) end
end
STEPS.TAILCALL = STEPS.CALL

function STEPS.CLOSURE(frame, i, r)
  frame:set(i.a, nil)
  local child, upvalues = frame.prototype.children[i.bx + 1], {}
  for n, upvalue in ipairs(child.upvalues) do
    upvalues[n - 1] = (upvalue.in_stack and r or frame.upvalues)[upvalue.index]
  end
  walk(frame.found, child, upvalues)
end

function walk(found, prototype, upvalues, at_top)
  local frame = { found = found, prototype = prototype, upvalues = upvalues, at_top = at_top }
  frame.registers, frame.filled, frame.read_on = {}, {}, {}
  setmetatable(frame, Frame)
  local forks = {} -- by the instruction that is jumped to, the first that jumps there
  for pc, instruction in ipairs(prototype.code) do
    frame.pc, frame.now = pc, instruction
    if forks[pc] then frame:forget_since(forks[pc]) end
    local op, target = instruction.op, pc + 1 + instruction.jump
    if op == "JMP" then forks[target] = forks[target] or pc end
    if STEPS[op] then
      STEPS[op](frame, instruction, frame.registers)
    elseif not INERT[op] then
      frame:set(instruction.a, nil)
    end
  end
end

---@param chunk function
---@return tools.Expressions
return function(chunk)
  local found = { reads = {}, calls = {}, writes = {} }
  walk(found, bytecode(globals.dump(chunk)), { [0] = { globals = true } }, true)
  return found
end
