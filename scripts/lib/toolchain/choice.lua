-- Which of several programs a project has chosen for a kind of file: for format and lint.

local fs = require("fs")
local path = require("path")
local proc = require("proc")
local re = require("re")
local set = require("set")
local toml = require("toml")

local choice = {}

---A program and its arguments, to which the files are added.
---@class toolchain.Tool
---@field [integer] string none for a program that is chosen, but not ours to run
---@field name string? default: the program's
---@field types string[] the extensions that it takes
---@field signs table<string, true|string>? the files by which a project chooses it: any so named, or one whose text matches the regex. `NAME.*` has any extension. With no signs it is the language's standard.
---@field hints table<string, true|string>? weaker ones, which another tool's sign in the same folder outranks
---@field or_copy boolean? whether a copy in the project's own environment is a sign too
---@field alongside boolean? it does another job than the others for its types, so it runs as well
---@field hook string? a regex for its pre-commit hook's id or entry; default: its name
---@field skips toolchain.Skip[]?
---@field operand (fun(file: string, cwd: string): string?)? what it gets for a file; default: the absolute path
---@field no_files string? a regex for its failure when its settings exclude all the files
---@field read lint.Reader? default: `readers.positions`
---@field is_chosen boolean? whether the script's options name it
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

---A value in a TOML file, or nil if either is missing or the file is malformed.
---@param file string? within the grants
---@param ... string the keys that lead to it
---@return any
function choice.toml(file, ...)
  if not file or (fs.stat(file) or {}).type ~= "file" then return nil end
  local is_granted, text = pcall(fs.read, file)
  local value = is_granted and text and toml.decode((text:gsub("^\u{FEFF}", ""))) or nil
  for _, key in ipairs({ ... }) do
    value = type(value) == "table" and value[key] or nil
  end
  return value
end

---@param file string
---@return string # its extension in lower case, or "dockerfile"
function choice.type_of(file)
  local is_dockerfile = [[^(?:Docker|Container)file(?:\.(?!dockerignore$|md$)[\w-]+)?$]]
  if re.test(path.basename(file), is_dockerfile) then return "dockerfile" end
  return (path.extension(file) or ""):lower()
end

local listings = {}

---@param folder string
---@return table<string, string> # each name, under itself, `STEM.*` and `*.EXTENSION`
function choice.names_in(folder)
  if listings[folder] then return listings[folder] end
  local names = {}
  for _, name in ipairs(fs.list(folder) or {}) do
    names[name], names[(name:match("^.*%.") or "") .. "*"] = name, name
    names["*" .. (name:match("%.[^.]*$") or "")] = name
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

---@param name string
---@param folder string
---@return boolean # whether the package.json there lists the program
function choice.depends_on(name, folder)
  local entry = '[/"]' .. re.escape(name) .. [["\s*:\s*"]]
  return re.test(choice.text(folder .. "/package.json"), entry)
end

---The start of the command that runs a program as the project would: its own copy, through the
---package manager that keeps it elsewhere, or from PATH.
---@param chosen toolchain.Tool
---@param folder string
---@return string[]
function choice.launcher(chosen, folder)
  local name = chosen[1]
  local copy = choice.own_copy(name, folder)
  if copy or name:find("/") or chosen.is_chosen and proc.which(name) then
    return { copy or name }
  end
  copy = fs.find_up("vendor/bin/" .. name, folder)
  if copy then return { copy } end
  local gem = "(?m)^    " .. re.escape(name) .. [[ \(]]
  if re.test(choice.text(fs.find_up("Gemfile.lock", folder)), gem) and proc.which("bundle") then
    return { "bundle", "exec", name }
  end
  local pnp = not proc.which(name) and fs.find_up(".pnp.cjs", folder)
  if pnp and choice.depends_on(name, path.dirname(pnp)) then
    return { "yarn", "run", "--top-level", "--binaries-only", name }
  end
  return { name }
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

---@class toolchain.Choice
---@field tool toolchain.Tool
---@field folder string where it was chosen

---The nearest sign decides, and a copy counts only where there is none.
---@param candidates toolchain.Tool[]
---@param folders string[] from the file's up to the root
---@return toolchain.Choice?
local function one_of(candidates, folders)
  local root = folders[#folders]
  if candidates[1] and not candidates[1].signs then
    return { tool = candidates[1], folder = root }
  end
  for _, above in ipairs(folders) do
    for _, strength in ipairs({ "signs", "hints" }) do
      for _, candidate in ipairs(candidates) do
        if choice.has_sign(candidate[strength], above) then
          return { tool = candidate, folder = above }
        end
      end
    end
  end
  for _, candidate in ipairs(candidates) do
    if has_copy(candidate, folders[1]) then return { tool = candidate, folder = root } end
  end
end

---The tools for a type of file in a folder, in the order to run them. One from the script's
---options runs alone.
---@param tools toolchain.Tool[]
---@param file_type string
---@param folder string
---@return toolchain.Choice[]
function choice.choose(tools, file_type, folder)
  local groups, rivals, folders = {}, {}, choice.upward(folder)
  for _, candidate in ipairs(tools) do
    if set(candidate.types)[file_type] then
      if candidate.is_chosen then return { one_of({ candidate }, folders) } end
      local group = candidate.alongside and {} or rivals
      if not group[1] then groups[#groups + 1] = group end
      group[#group + 1] = candidate
    end
  end
  local choices = {}
  for _, group in ipairs(groups) do
    choices[#choices + 1] = one_of(group, folders)
  end
  return choices
end

---@param chosen toolchain.Tool
---@return string
function choice.name(chosen) return chosen.name or path.basename(chosen[1]) end

---@param script string
---@param chosen toolchain.Tool
---@return string # for the user
function choice.not_installed(script, chosen)
  local message = "%s cannot run %s, which is not installed. Install it, then run `luahook doctor`."
  return message:format(script, choice.name(chosen))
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
    if (known.name or known[1]) == name then
      local copy = {}
      for key, value in pairs(known) do
        copy[key] = value
      end
      copy.signs, copy.hints = nil, nil
      return copy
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
    chosen.types, chosen.is_chosen, list[#list + 1] = { extension }, true, chosen
  end
  return table.move(tools, 1, #tools, #list + 1, list)
end

return choice
