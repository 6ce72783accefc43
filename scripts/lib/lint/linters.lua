-- The linters that lint knows. Of those that one folder has signs of, the first is taken, with all
-- that run alongside.

local ignores = require("toolchain.ignores")
local path = require("path")
local readers = require("lint.readers")
local signs = require("toolchain.config_patterns")
local toolchain = require("toolchain")

local PRE_COMMIT, hook = signs.PRE_COMMIT, signs.hook

local BIOME_LINTS = signs.biome("linter")
local SCRIPTS = { "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte" }

-- stylua: ignore
---@type toolchain.Tool[]
return {
  {
    "eslint", "--format=json",
    types = SCRIPTS,
    signs = { ["eslint.config.*"] = true, [".eslintrc"] = true, [".eslintrc.*"] = true, ["package.json"] = '"eslintConfig"' },
    from = { "eslint.config.js", "eslint.config.mjs", "eslint.config.cjs", "eslint.config.ts", "package.json" },
    skips = { ignores.listed_in(".eslintignore") },
    read = readers.eslint,
  },
  {
    "biome", "lint", "--reporter=github", "--no-errors-on-unmatched", "--colors=off",
    types = { "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "json", "jsonc", "css" },
    signs = { ["biome.json"] = BIOME_LINTS, ["biome.jsonc"] = BIOME_LINTS },
    read = readers.biome,
  },
  {
    "oxlint", "--format=unix",
    types = SCRIPTS,
    signs = { [".oxlintrc.*"] = true, ["oxlint.config.*"] = true, ["package.json"] = [["oxlint"\s*:]], [PRE_COMMIT] = hook("oxlint") },
    alongside = true,
    from = { ".oxlintrc.json", ".oxlintrc.jsonc", "oxlint.config.ts" },
    no_files = "No files found",
  },
  {
    "stylelint", "--formatter=unix", "--allow-empty-input",
    types = { "css", "scss", "less" },
    signs = {
      [".stylelintrc"] = true, [".stylelintrc.*"] = true, ["stylelint.config.*"] = true,
      ["package.json"] = [["stylelint"\s*:\s*\{]],
    },
    alongside = true,
    skips = { ignores.listed_in(".stylelintignore") },
  },
  {
    "ruff", "check", "--no-fix", "--no-fix-only", "--no-cache", "--force-exclude", "--output-format=concise",
    types = { "py", "pyi" },
    signs = {
      ["ruff.toml"] = true, [".ruff.toml"] = true, [PRE_COMMIT] = hook("ruff"),
      ["pyproject.toml"] = signs.dependency("ruff") .. [[|^\[tool\.ruff\b]],
    },
    or_copy = true,
    hook = "ruff(?![- ]format)",
    from = { "ruff.toml", ".ruff.toml", "pyproject.toml" },
    skips = { ignores.ruff },
  },
  {
    "flake8", "--format=default",
    types = { "py" },
    signs = { [".flake8"] = true, ["setup.cfg"] = signs.section("flake8"), ["tox.ini"] = signs.section("flake8"), [PRE_COMMIT] = hook("flake8") },
    hints = signs.requirement("flake8"),
    alongside = true,
    skips = { ignores.flake8 },
  },
  {
    "mypy", "--show-column-numbers", "--no-error-summary", "--no-pretty", "--no-color-output",
    types = { "py", "pyi" },
    signs = {
      ["mypy.ini"] = true, [".mypy.ini"] = true, ["setup.cfg"] = signs.section("mypy"),
      ["pyproject.toml"] = signs.section("tool.mypy"), [PRE_COMMIT] = hook("mypy"),
    },
    hints = signs.requirement("mypy"),
    alongside = true,
    skips = { ignores.mypy },
  },
  {
    "shellcheck", "--format=gcc", "--external-sources", "--source-path=SCRIPTDIR",
    types = { "sh", "bash" },
    from = signs.PACKAGES,
  },
  {
    "golangci-lint", "run", "--fix=false", "--allow-parallel-runners",
    types = { "go" },
    signs = { [".golangci.*"] = true, [PRE_COMMIT] = hook("golangci-lint") },
    from = { "go.mod" },
    operand = function(file) return path.dirname(file) end, -- a file alone does not compile
  },
  {
    "cargo", "clippy", "--quiet", "--all-targets", "--message-format=short",
    name = "clippy",
    types = { "rs" },
    signs = { ["Cargo.toml"] = true },
    operand = function() return nil end, -- it checks the whole crate
  },
  {
    "rubocop", "--format=emacs", "--force-exclusion",
    types = { "rb", "rake", "gemspec" },
    signs = signs.RUBOCOP,
    from = { "Gemfile" },
  },
  {
    "hadolint", "--no-color", "--format=tty",
    types = { "dockerfile" },
    signs = { [".hadolint.*"] = true, [PRE_COMMIT] = hook("hadolint") },
  },
  {
    "yamllint", "--format=parsable",
    types = { "yaml", "yml" },
    signs = { [".yamllint"] = true, [".yamllint.*"] = true, [PRE_COMMIT] = hook("yamllint") },
    operand = toolchain.relative, -- or its `ignore` would not match
  },
  {
    "luacheck", "--formatter=plain", "--codes", "--no-color",
    types = { "lua" },
    signs = { [".luacheckrc"] = true, [PRE_COMMIT] = hook("luacheck") },
  },
}
