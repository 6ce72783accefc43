-- Files that have a formatter's extension, but are not the project's code in its language.

local choice = require("toolchain.choice")
local path = require("path")
local re = require("re")

local foreign = {}

---Templates have the extension of what they produce, and their tags do not survive a formatter.
local TEMPLATE_TAGS = {
  html = [[\{%|<%|<\?php|\{#|\{\{\s*[-#/.>]|\{\{\s*(?:if|range|define|block|template)\s|\{\{[^}]*\w\|\w]],
  yaml = [[(?:"[^"\n]*"|\B'[^'\n]*'|(?<!\S)#.*)(*SKIP)(*F)|(?<!\$)\{\{|\{%|<%]],
}
TEMPLATE_TAGS.yml = TEMPLATE_TAGS.yaml

---@type toolchain.Skip
function foreign.template(file)
  local tags = TEMPLATE_TAGS[(path.extension(file) or ""):lower()]
  return tags and re.test(choice.text(file), tags) and "it is a template" or nil
end

---@type toolchain.Skip
function foreign.dependency(file)
  return path.matches(file, { "node_modules/" }) and "it is in node_modules" or nil
end

---MATLAB and Mathematica share `.m` with Objective-C.
---@type toolchain.Skip
function foreign.matlab(file)
  local objective_c = [[(?m)^\s*(?:#\s*(?:import|include)|@(?:import|interface|implementation))\b]]
  if file:find("%.[mM]$") and not re.test(choice.text(file), objective_c) then
    return "it is not Objective-C"
  end
end

return foreign
