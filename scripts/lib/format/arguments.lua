-- The arguments that a formatter needs to treat one file as the project's own command would.

local choice = require("toolchain.choice")
local fs = require("fs")
local path = require("path")
local toolchain = require("toolchain")

local arguments = {}

---@param manifest string?
---@return string? # the edition of the workspace that the crate is in
local function inherited_edition(manifest)
  while manifest do
    local edition = choice.toml(manifest, "workspace", "package", "edition")
    if edition or manifest == "/Cargo.toml" then return edition end
    manifest = fs.find_up("Cargo.toml", path.dirname(path.dirname(manifest)))
  end
end

---The edition that `cargo fmt` would pass.
---@param file string
---@return string[]?
function arguments.rustfmt(file)
  local manifest = fs.find_up("Cargo.toml", file)
  local edition = choice.toml(manifest, "package", "edition")
  if type(edition) == "table" then
    edition = inherited_edition(manifest)
    if not edition then
      return tell_user(
        ("format skipped %s: its Rust edition is set in a workspace outside the project, and \z
          reading that needs --allow-read."):format(toolchain.shown(file))
      )
    end
  elseif not edition then
    local settings = fs.find_up({ "rustfmt.toml", ".rustfmt.toml" }, file)
    edition = choice.toml(manifest, "package") and "2015"
      or choice.toml(settings, "edition")
      or "2021"
  end
  return { "--edition=" .. tostring(edition) }
end

---@param _ string
---@param folder string
---@return string[]
function arguments.google_java_format(_, folder)
  local aosp = [[(?i)\baosp\b]]
  local signs = {
    ["pom.xml"] = aosp,
    ["build.gradle"] = aosp,
    ["build.gradle.kts"] = aosp,
    [".pre-commit-config.yaml"] = aosp,
  }
  return { choice.has_sign(signs, folder) and "--aosp" or nil }
end

---Keeps to the files of the project's finder. Without a finder, the option is an error.
---@param _ string
---@param folder string
---@return string[]
function arguments.php_cs_fixer(_, folder)
  local finder = { [".php-cs-fixer.php"] = "Finder", [".php-cs-fixer.dist.php"] = "Finder" }
  return { choice.has_sign(finder, folder) and "--path-mode=intersection" or nil }
end

return arguments
