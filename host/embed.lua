-- A build tool: writes the C file that holds the stdlib and the ready-made scripts.
--
--   embed host/embed.lua [--debug] FILE... --text FILE... > embedded.c
--
-- A file becomes bytecode, with its lines only under --debug. stdlib/a/b.lua is named "a.b", and
-- any other by its path. After --text a file goes in as it is.
--
-- A file named index.lua works out a table from other files, and loads them all to do so. It is
-- run here, and only its result goes in. If it returns a second table, each entry of that goes in
-- as a module of its own: the entry x of a/index.lua is "a.index.x".
--
-- A module with the annotation @lazy is run at its first use: see modules.c.

---@param path string
---@return boolean
local function exists(path)
  local file <close> = io.open(path)
  return file ~= nil
end

---An index only reads data, so the host's modules can be empty. For a ready-made script's index, so
---can the public ones. Any other module must exist.
---@param folder string where its imports are
---@return table globals
local function bare_globals(folder)
  local globals, loaded = setmetatable({}, { __index = _G }), {}
  function globals.require(name)
    local file = name:gsub("%.", "/") .. ".lua"
    if exists("stdlib/meta/" .. file) or folder ~= "stdlib" and exists("stdlib/" .. file) then
      return {}
    end
    loaded[name] = loaded[name] or assert(loadfile(folder .. "/" .. file, "t", globals))()
    return loaded[name]
  end
  return globals
end

---@param path string
---@return string
local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

---@param value any
---@return string # Lua source, the same in every build
local function serialise(value)
  if type(value) ~= "table" then return ("%q"):format(value) end
  local fields = {}
  for key, item in pairs(value) do
    fields[#fields + 1] = ("[%q]=%s"):format(key, serialise(item))
  end
  table.sort(fields)
  return "{" .. table.concat(fields, ",") .. "}"
end

---A chunk is named with "=": only a user's script has an "@", and that is where blame goes.
---Stripping takes the name with the lines. This puts it back, so that an error has it.
---@param source string
---@param path string
---@param strip boolean
---@return string
local function bytecode(source, path, strip)
  local name = "=" .. path -- it follows the header, after its length plus one with the top bit set
  local bytes = string.dump(assert(load(source, name, "t")), strip)
  if not strip then return bytes end
  return bytes:sub(1, 32) .. string.char(0x80 | #name + 1) .. name .. bytes:sub(34)
end

local files = {}

---@param path string
---@param strip boolean
local function add_code(path, strip)
  local module = path:match("^stdlib/(.*)%.lua$")
  local name, source = module and module:gsub("/", ".") or path, read(path)
  if path:find("/index%.lua$") then
    local globals = bare_globals(module and "stdlib" or "scripts/lib")
    local index, parts = assert(loadfile(path, "t", globals))()
    source = "return " .. serialise(index)
    for key, part in pairs(parts or {}) do
      files[#files + 1] =
        { name = name .. "." .. key, bytes = bytecode("return " .. serialise(part), key, true) }
    end
  end
  local lazy = source:find("---@lazy", 1, true) ~= nil
  files[#files + 1] = { name = name, bytes = bytecode(source, path, strip), lazy = lazy }
end

local as_text, strip = false, true
for _, path in ipairs({ ... }) do
  if path == "--text" then
    as_text = true
  elseif path == "--debug" then
    strip = false
  elseif as_text then
    files[#files + 1] = { name = path, bytes = read(path) }
  else
    add_code(path, strip)
  end
end

table.sort(files, function(a, b) return a.name < b.name end)

local size = 0

---Prints the next bytes of the array.
---@param bytes string
---@return integer offset
local function emit(bytes)
  for at = 1, #bytes, 24 do
    print(table.concat({ bytes:byte(at, at + 23) }, ",") .. ",")
  end
  size = size + #bytes
  return size - #bytes
end

print('#include "host.h"\nconst unsigned char embedded_bytes[] = {')
for _, file in ipairs(files) do -- the names first and together, so that a look-up touches one page
  file.name_at = emit(file.name .. "\0")
end
for _, file in ipairs(files) do
  file.start = emit(file.bytes)
end
print("};\nconst Embedded embedded_files[] = {")
for _, file in ipairs(files) do
  print(("{%d, %d, %d, %s},"):format(file.name_at, file.start, #file.bytes, file.lazy or false))
end
print(("};\nconst size_t embedded_count = %d;"):format(#files))
