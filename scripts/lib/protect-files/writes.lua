-- What protect-files says about changing a generated file, a setting, or what the team has marked.

local existence = require("protect-files.existence")
local fs = require("fs")
local path = require("path")
local places = require("protect-files.places")
local scratch = require("scratch")
local settings = require("protect-files.settings")
local shell = require("shell")
local decisions = require("protect-files.decisions")
local tool = require("tool")

local M = {}

---Each lock file, in lower case, and the program that writes it.
-- stylua: ignore
local LOCKS = {
  ["package-lock.json"] = "npm", ["npm-shrinkwrap.json"] = "npm", ["yarn.lock"] = "yarn",
  ["pnpm-lock.yaml"] = "pnpm", ["bun.lock"] = "bun", ["bun.lockb"] = "bun", ["deno.lock"] = "deno",
  ["cargo.lock"] = "cargo", ["go.sum"] = "go", ["poetry.lock"] = "poetry", ["uv.lock"] = "uv",
  ["pdm.lock"] = "pdm", ["pipfile.lock"] = "pipenv", ["pixi.lock"] = "pixi", ["gemfile.lock"] = "bundle",
  ["composer.lock"] = "composer", ["podfile.lock"] = "pod", ["pubspec.lock"] = "dart", ["mix.lock"] = "mix",
  ["flake.lock"] = "nix", ["package.resolved"] = "swift", ["packages.lock.json"] = "dotnet",
  ["gradle.lockfile"] = "gradle", [".terraform.lock.hcl"] = "terraform",
}

---What Git leaves to people, or leaves behind.
local OPEN_IN_GIT = { "/info/exclude$", "/info/sparse%-checkout$", "%.lock$", "/%a+_%a*msg$" }

local GENERATED =
  "write %s: it should not be edited directly. Use the program that owns it, such as the package \z
    manager or git."
local SETTING = "writing %s: it configures the hooks."
local MARKED = "writing %s: changes to it need approval."

local roots = path.roots()
for i, root in ipairs(roots) do
  roots[i] = path.fold(root) .. "/"
end

---@param p string
---@return string # folded, and without the folders that the project itself lies in
local function own_part(p)
  p = path.fold(p)
  if not p:find("/.", 1, true) then return p end -- no folder above the project can mislead
  for _, root in ipairs(roots) do
    if p:find(root, 1, true) == 1 then return p:sub(#root) end
  end
  return p
end

---@param program string
---@return boolean
local function runs(program)
  for _, command in ipairs((tool.commands())) do
    if command.program == program then return true end
  end
  return false
end

---@param command shell.Command
---@return boolean # whether it only lets a file be run, which turns no hook off
local function makes_executable(command)
  local mode = command.program == "chmod" and shell.arguments(command).operands[1] or ""
  return (mode:find("^[ugoa]*%+r?x$") or mode:find("^0?7[0457][045]$")) ~= nil
end

---@param own string
---@return boolean
local function is_gits(own)
  if not own:find("/.git", 1, true) or not own:find("/%.git%f[/\0]") then return false end
  for _, pattern in ipairs(OPEN_IN_GIT) do
    if own:lower():find(pattern) then return false end
  end
  return true
end

---@param place string from the project's root
---@param folder string
---@return boolean
local function lies_below(place, folder)
  for _, root in ipairs(path.roots()) do
    local full = path.join(root, place)
    if fs.stat(full) and path.inside(full, folder) and not path.inside(root, folder) then
      return true
    end
  end
  return false
end

---The place that one of the team's globs names, if it exists below this folder of the project.
---@param call protect.Call
---@param folder string
---@return string?
local function held_by(call, folder)
  folder = folder:sub(1, (folder:find("/…", 1, true) or 0) - 1)
  for _, glob in ipairs(call.marked) do
    local place = glob:find("^[^~]*/.") and (glob .. "/"):match("^/?([^*?[{]+)/")
    local named = place
      and ("/" .. path.fold(place) .. "/"):find(path.fold(folder):gsub("^.*/", "/") .. "/", 1, true)
    if named and lies_below(place, folder) then return place end
  end
end

---A quick test, so that most writes load no more.
---@param use shell.Use
---@param p string
---@return boolean
local function may_configure_editor(use, p)
  if use.action == "remove" or use.action == "move" or use.action == "mode" then return false end
  local is_near = p:find("/.", 1, true) or p:lower():find("/user/") or p:find("%.code%-workspace$")
  return is_near ~= nil and not (use.action == "create" and not use.from) and not scratch.holds(p)
end

---@param call protect.Call
---@param use shell.Use
---@param place protect.Place
function M.judge(call, use, place)
  local p, action = place.path, use.action
  if place.marked and places.listed(call, "read_only", p) then
    decisions.refuse(call, "protect.read-only", p, GENERATED)
  end
  if place.marked and places.listed(call, "ask", p) then
    decisions.question(call, "protect.marked", p, MARKED)
  end
  local maker = action == "create" and use.command and use.command.program
  if maker == "mkdir" or maker == "touch" and fs.stat(p) then return end
  if action == "mode" and makes_executable(use.command) then return end

  local own, removed = own_part(p), action == "remove" or action == "move"
  local locker = LOCKS[own:match("^.*/(.*)"):lower()]
  if locker and action == "remove" then
    if not (runs(locker) or scratch.holds(p) or existence.is_absent(call, use, p)) then
      decisions.question(
        call,
        "protect.lock-file",
        p,
        "deleting %s: the versions that it pins would be lost."
      )
    end
  elseif (locker or is_gits(own)) and not scratch.holds(p) then
    decisions.refuse(call, "protect.generated", p, GENERATED)
  end
  if settings.is_in_force(p, removed) or settings.is_named(own) and not scratch.holds(p) then
    decisions.question(call, "protect.hooks", p, SETTING)
  elseif may_configure_editor(use, p) and require("protect-files.editors").may_be_armed(p) then
    decisions.question(
      call,
      "protect.editor",
      p,
      "writing %s: that could make the editor run code or approve tools automatically."
    )
  elseif call.marked[1] and not call.asked["protect.marked"] then
    local held = held_by(call, p)
    if held then
      decisions.question(
        call,
        "protect.marked",
        p,
        "changing %s: there are protected files in %s.",
        held
      )
    end
  end
end

return M
