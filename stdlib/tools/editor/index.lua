-- Editor types for the public modules, by file name. The build cuts them from the annotated sources:
-- the head of each public function, and every type that those lead to, wherever it is declared.

local tables = require("base.tables")

---@alias tools.Statement { comment: string, code: string }

---Each line at the left margin, with the annotations above it.
---@param path string
---@return tools.Statement[]
local function statements_of(path)
  local file <close> = assert(io.open(path))
  local text = file:read("a"):gsub(
    "\nfunction [%w_.:]+%b()",
    function(head) return "\n" .. head:sub(2):gsub("%s+", " ") end
  )
  local statements, comment = {}, ""
  for line in text:gmatch("(.-)\n") do
    if line:find("^%-%-%-") then
      comment = comment .. (line:find("^%-%-%-@diagnostic") and "" or line .. "\n")
    elseif not line:find("^%-%-") then
      statements[#statements + 1], comment = { comment = comment, code = line }, ""
    end
  end
  return statements
end

---A table, with its functions and fields but none of their bodies.
---@param statements tools.Statement[]
---@param name string its variable
---@return string
local function outline(statements, name)
  local parts = {}
  for _, statement in ipairs(statements) do
    local code = statement.code
    local head = code:match("^function " .. name .. "[.:][%w_]+%b()")
    local field = code:match("^" .. name .. "%.%a[%w_]* =")
    local line = code:find("^local " .. name .. " =") and ("local %s = {}"):format(name)
      or head and head .. " end"
      or field and field .. " nil"
    if line then parts[#parts + 1] = statement.comment .. line .. "\n" end
  end
  return table.concat(parts, "\n")
end

local files, declared = {}, {} ---@type table<string, string>, table<string, string>

for path in assert(io.popen("find stdlib -name '*.lua' ! -path 'stdlib/meta/*' | sort")):lines() do
  local statements = statements_of(path)
  local module = path == "stdlib/tools/testing/library.lua" and "testing"
    or path:match("^stdlib/(%l%w*)%.lua$")
  if module then
    local text = outline(statements, module)
    local class = text:find("@class " .. module .. "\n") and "" or ("---@class %s\n"):format(module)
    files[module .. ".lua"] = ("---@meta %s\n\n%s%s\nreturn %s\n"):format(
      module,
      class,
      text,
      module
    )
  end
  for _, statement in ipairs(statements) do
    local comment, variable = statement.comment, statement.code:match("^local ([%w_]+) =")
    local class = comment:match("@class ([%w_.]+)")
    local text = class and variable and ("do\n%send\n"):format(outline(statements, variable))
    for _, pattern in ipairs({ "@class ([%w_]+%.[%w_.]+)", "@alias ([%w_.]+)" }) do
      for name in comment:gmatch(pattern) do
        declared[name] = (declared[name] or "") .. (text or comment) .. "\n"
      end
    end
  end
end

local needed = {} ---@type table<string, true>

---@param text string
local function follow(text)
  for name in text:gmatch("[%w_]+%.%u%w*") do
    if declared[name] and not needed[declared[name]] then
      needed[declared[name]] = true
      follow(declared[name])
    end
  end
end

for _, text in pairs(files) do
  follow(text)
end
files["types.lua"] = "---@meta\n\n" .. table.concat(tables.keys(needed))
return files
