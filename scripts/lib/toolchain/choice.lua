-- Which of several programs a project has chosen for a kind of file: for format and lint.

local fs = require("fs")
local path = require("path")
local re = require("re")

local choice = {}

---A program and its arguments, to which the files are added.
---@class toolchain.Tool
---@field [integer] string none for a program that is chosen, but not ours to run
---@field types string[] the extensions that it takes
---@field signs table<string, true|string>? the files by which a project chooses it: any so named, or one whose text fits the regex. `NAME.*` has any extension. With no signs it is the language's standard.
---@field hints table<string, true|string>? weaker ones, which another tool's sign in the same folder outranks
---@field or_copy boolean? whether a copy in the project's own environment is a sign too
---@field manifest string? tells `init` of a standard tool's language
---@field from string[]? it runs in the nearest folder that has one of these; default: where it was chosen
---@field arguments (fun(file: string, folder: string): string[]?)? more of them, or nil to leave the file alone
---@field team boolean? whether the script's options gave it; it then gets one file at a time

local ENVIRONMENTS = { "node_modules/.bin", ".venv/bin", "venv/bin" }

---A file's text, or "" where it is missing or a link leads out of the project.
---@param file string?
---@return string
function choice.text(file)
  if not (file and path.inside(file) and (fs.stat(file) or {}).type == "file") then return "" end
  return ((fs.read(file) or ""):gsub("^\u{FEFF}", ""))
end

local listings = {}

---@param folder string
---@return table<string, string> # each name, under itself and under `STEM.*`
function choice.names_in(folder)
  if listings[folder] then return listings[folder] end
  local names = {}
  for _, name in ipairs(fs.list(folder) or {}) do
    names[name], names[(name:match("^.*%.") or "") .. "*"] = name, name
  end
  listings[folder] = names
  return names
end

---@param p string in the project
---@return string # the root of the worktree that holds it
function choice.root_of(p)
  local roots = path.roots()
  return path.inside(p, roots[#roots]) and roots[#roots] or roots[1]
end

---@param folder string resolved
---@return string[] # it and those above it, up to its root
function choice.upward(folder)
  local folders, root = { folder }, choice.root_of(folder)
  while folder ~= "/" and path.fold(folder) ~= path.fold(root) do
    folder = path.dirname(folder)
    folders[#folders + 1] = folder
  end
  return folders
end

---The nearest copy of a program in the project's own environments.
---@param name string
---@param folder string
---@return string?
function choice.own_copy(name, folder)
  local places = {}
  for i, environment in ipairs(ENVIRONMENTS) do
    places[i] = environment .. "/" .. name
  end
  return not name:find("/") and fs.find_up(places, folder) or nil
end

---@param signs table<string, true|string>?
---@param folder string
---@return boolean
function choice.has_sign(signs, folder)
  local names = choice.names_in(folder)
  for sign, pattern in pairs(signs or {}) do
    local file = names[sign] and path.join(folder, names[sign])
    if file and (pattern == true or re.test(choice.text(file), pattern)) then return true end
  end
  return false
end

---npm also installs the dependencies of dependencies, which the project has not chosen.
---@param candidate toolchain.Tool
---@param folder string
---@return boolean
local function has_copy(candidate, folder)
  local copy = candidate.or_copy and choice.own_copy(candidate[1], folder)
  if not copy or not path.inside(path.dirname(copy)) then return false end
  local package = copy:match("^(.*)/node_modules/%.bin/")
  return not (package and choice.text(package .. "/package.json"):find('[dD]ependencies"'))
end

---The nearest sign decides, and a copy counts only where there is none.
---@param tools toolchain.Tool[]
---@param extension string
---@param folder string
---@return toolchain.Tool?
---@return string folder where it was chosen
function choice.choose(tools, extension, folder)
  local candidates, folders = {}, choice.upward(folder)
  for _, candidate in ipairs(tools) do
    for _, taken in ipairs(candidate.types) do
      if taken == extension then candidates[#candidates + 1] = candidate end
    end
  end
  local root = folders[#folders]
  if candidates[1] and not candidates[1].signs then return candidates[1], root end
  for _, above in ipairs(folders) do
    for _, strength in ipairs({ "signs", "hints" }) do
      for _, candidate in ipairs(candidates) do
        if choice.has_sign(candidate[strength], above) then return candidate, above end
      end
    end
  end
  for _, candidate in ipairs(candidates) do
    if has_copy(candidate, folder) then return candidate, root end
  end
  return nil, root
end

---A command from a script's options, with the home folder for each leading `~/`, as in a shell.
---@param argv string[]
---@return string[]
function choice.command(argv)
  local expanded = {}
  for i, word in ipairs(argv) do
    expanded[i] = word:find("^~/") and path.join(os.getenv("HOME") or "~", word:sub(3)) or word
  end
  return expanded
end

---A copy of a known tool that needs no sign.
---@param tools toolchain.Tool[]
---@param name string
---@return toolchain.Tool?
local function known_as(tools, name)
  for _, known in ipairs(tools) do
    if known[1] == name then
      return { from = known.from, arguments = known.arguments, table.unpack(known) }
    end
  end
end

---The tools, after the team's own, which are by extension. `false` takes an extension away, and
---a known tool's bare name gets its usual arguments.
---@param tools toolchain.Tool[]
---@param own table<string, string[]|false>?
---@param from string[]? where the team's run
---@return toolchain.Tool[]
function choice.with(tools, own, from)
  local list = {}
  for extension, argv in pairs(own or {}) do
    local chosen = argv and #argv == 1 and known_as(tools, argv[1])
      or { team = true, from = from, table.unpack(choice.command(argv or {})) }
    chosen.types, list[#list + 1] = { extension }, chosen
  end
  return table.move(tools, 1, #tools, #list + 1, list)
end

return choice
