-- What a program in another language does, where it says so in literals: the shell commands that
-- it runs, the files that it uses and the SQL that it sends. This reads calls, and is no interpreter.

local Literals = require("shell.programs.inline.literals")
local tables = require("base.tables")

---All strings here are shapes.
---@class shell.Lifted
---@field commands { [integer]: string, cwd: string? }[] each is shell text, or an argv
---@field files { action: shell.Action, path: string, tree: boolean? }[]
---@field queries string[]

---@type table<string, shell.Language>
local LANGUAGES = {
  python = { comment = "#", joins = "[+/]" },
  javascript = { comment = "//", backquotes = "string", hole = "%$%b{}", joins = "%+" },
  ruby = { comment = "#", backquotes = "command", hole = "#%b{}", joins = "[+/]" },
  perl = { substitutes = true, backquotes = "command", hole = "%$[%a_][%w_]*", joins = "%." },
  php = { comment = "//", backquotes = "command", hole = "%$[%a_][%w_]*", joins = "%." },
  lua = { comment = "%-%-", joins = "%.%." },
  applescript = { comment = "%-%-", joins = "[&+]" },
  awk = { comment = "#", joins = "" },
}

-- stylua: ignore
local RUNS = tables.set({
  "system", "popen", "Popen", "execSync", "execFileSync", "spawnSync", "check_call", "check_output",
  "getoutput", "getstatusoutput", "shell_exec", "passthru", "os.execute", "create_subprocess_shell",
  "doShellScript", "doScript",
})

---Names that mean as much only where the text mentions one of SPAWNS.
local MAY_RUN = tables.set({ "run", "call", "exec", "execFile", "spawn", "capture2", "capture3" })
local SPAWNS = { "subprocess", "child_process", "Open3", "Bun." }

---@type table<string, shell.Action|"open"|"tree">
-- stylua: ignore
local USES = {
  open = "open", fopen = "open", openSync = "open",
  read_text = "read", read_bytes = "read", readFile = "read", readFileSync = "read", readlines = "read",
  readTextFile = "read", readTextFileSync = "read", createReadStream = "read", file_get_contents = "read",
  readfile = "read", parse_ini_file = "read", ["File.read"] = "read", ["IO.read"] = "read",
  ["File.foreach"] = "read", ["io.lines"] = "read", ["Bun.file"] = "read",
  dotenv_values = "read", load_dotenv = "load", loadEnvFile = "load", ["Dotenv.load"] = "load",
  ["Dotenv.parse"] = "read",
  write_text = "write", write_bytes = "write", writeFile = "write", writeFileSync = "write",
  writeTextFile = "write", writeTextFileSync = "write", createWriteStream = "write",
  file_put_contents = "write", ["File.write"] = "write", ["IO.write"] = "write", ["Bun.write"] = "write",
  appendFile = "append", appendFileSync = "append",
  unlink = "remove", unlinkSync = "remove", ["os.remove"] = "remove", ["File.delete"] = "remove",
  rmtree = "tree", remove_tree = "tree", rm_rf = "tree", rm_r = "tree", remove_dir = "tree", rm = "tree",
  rmSync = "tree", rmdirSync = "tree", removeSync = "tree", ["Deno.remove"] = "tree",
}

---Calls whose second argument is written, and what they do to the first.
---@type table<string, shell.Action>
-- stylua: ignore
local TRANSFERS = {
  ["shutil.copy"] = "copy", copy2 = "copy", copyfile = "copy", copyFileSync = "copy", cpSync = "copy",
  ["FileUtils.cp"] = "copy", ["shutil.move"] = "move", ["os.rename"] = "move", ["os.replace"] = "move",
  renameSync = "move", ["FileUtils.mv"] = "move",
}

-- stylua: ignore
local QUERIES = tables.set({ "execute", "executescript", "exec", "query", "prepare", "executeRawUnsafe" })

---What a call of `open` does, by its mode.
---@param words string[]
---@return shell.Action
---@return string? path
local function opened(words)
  local path, mode = words[1], words[2] or ""
  if path:find("^[<>]") then -- Perl has the mode first
    mode, path = path:match("^([<>]+)%s*(.*)")
    path = path == "" and words[2] or path
  end
  if mode:find("^r.?%+") then return "edit", path end
  if mode == ">>" or mode:find("^a") then return "append", path end
  return mode:find("^[wx>]") and "write" or "read", path
end

---@param lifted shell.Lifted
---@param use shell.Action|"tree"
---@param path string?
local function add_file(lifted, use, path)
  local tree = use == "tree" or nil
  if not path or path:find("\n") or path:find("^%a+://") or tree and path:find("^\0") then
    return
  end
  table.insert(lifted.files, { action = tree and "remove" or use, path = path, tree = tree })
end

---@param lifted shell.Lifted
---@param name string as it is called, with what it is a member of
---@param words string[] its leading arguments that are strings
---@param spawns boolean whether the names in MAY_RUN do
local function add_call(lifted, name, words, spawns)
  local short, long = name:match("[%w_]*$"), name:match("[%w_]*%.?[%w_]*$")
  local use, transfer = USES[short] or USES[long], TRANSFERS[short] or TRANSFERS[long]
  if RUNS[short] or RUNS[long] or MAY_RUN[short] and spawns then
    if words[1]:find("^%s*[%l/.]") then table.insert(lifted.commands, words) end
  elseif QUERIES[short] then
    table.insert(lifted.queries, words[1])
  elseif use == "open" then
    add_file(lifted, opened(words))
  elseif use then
    add_file(lifted, use --[[@as shell.Action]], words[1])
  elseif transfer then
    add_file(lifted, transfer, words[1])
    add_file(lifted, "write", words[2])
  end
end

---What a language writes in its own way, as a plain call: a pattern, and what takes its place.
local TOKEN = "(\1%d+\2)"
local AS_CALLS = {
  { TOKEN .. "%.split%(%)", "%1" },
  { TOKEN .. "%.([%w_]+)%(", " %2(%1, " }, -- a method of a path
  { "%f[%w_]%l+%s*=%s*%f[[\1]", "" }, -- an argument's name
  { "%f[%w_]open%s*%(?%s*[%a$][%w_$ ]*,", "open(", only = "perl" },
  { "do%s+[shel]*%s*script%s*%(?%s*" .. TOKEN, " system(%1)", only = "applescript" },
  { "|%s*" .. TOKEN, " system(%1)", only = "awk" },
  { TOKEN .. "%s*|%s*getline", " system(%1)", only = "awk" },
  { "getline[%w_%s]*<%s*" .. TOKEN, " open(%1)", only = "awk" },
  { "(print[^(){}>]*)>>?%s*" .. TOKEN, "%1 write_text(%2)", only = "awk" },
}

---The dotenv libraries take `.env` where a call names no file.
---@param text string
---@return string # with those calls as ones that name it
local function with_default_dotenv(text)
  if not text:find("[Dd]otenv") then return text end
  text = text:gsub("require%(['\"]dotenv['\"]%)", "dotenv")
  text = text:gsub(
    "dotenv%.config(%b())",
    function(options)
      return ("load_dotenv(%s)"):format(options:match("path%s*:%s*(['\"].-['\"])") or "")
    end
  )
  text = text:gsub("%f[%w_]load_dotenv%(%)", "load_dotenv('.env')")
  text = text:gsub("%f[%w_]dotenv_values%(%)", "dotenv_values('.env')")
  -- Node's gives back what it has loaded.
  text = text:gsub("(console%.%l+%([%w.(]-)load_dotenv", "%1dotenv_values")
  return (text:gsub("load_dotenv(%b()%.parsed)", "dotenv_values%1"))
end

---@param text string a shape
---@param name string the language's
---@return shell.Lifted
return function(text, name)
  local language, lifted = LANGUAGES[name], { commands = {}, files = {}, queries = {} }
  local literals, spawns = Literals.new(language), language.backquotes == "command"
  for _, module in ipairs(SPAWNS) do
    spawns = spawns or text:find(module, 1, true) ~= nil
  end
  text = with_default_dotenv(text)
  for statement in literals:skeleton(text):gsub("([,([])%s*\n", "%1 "):gmatch("[^\n;]+") do
    local code = literals:evaluate(statement)
    local cwd = literals:of(code:match("%f[%w_]cwd%s*[=:]%s*" .. TOKEN) or "")[1]
    code = code:gsub("%f[%w_]cwd%s*=", ")")
    for _, form in ipairs(AS_CALLS) do
      if (form.only or name) == name then code = code:gsub(form[1], form[2]) end
    end
    for callee, arguments in code:gmatch("%f[%w_.:]([%w_.:]+)%s*%(?[%s[]*(\1[\1\2%d,%s[]*)") do
      local words = literals:of(arguments) --[[@as table]]
      words.cwd = cwd
      add_call(lifted, callee, words, spawns)
    end
  end
  return lifted
end
