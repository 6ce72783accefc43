-- The formatters that format knows. Of those that one folder has signs of, the first is taken,
-- with all that run alongside.

local arguments = require("format.arguments")
local foreign = require("format.foreign")
local ignores = require("toolchain.ignores")
local path = require("path")
local signs = require("toolchain.config_patterns")
local toolchain = require("toolchain")

local PRE_COMMIT, hook = signs.PRE_COMMIT, signs.hook

local BIOME_ALLOWS = signs.biome("formatter")
local BIOME_FORMATS = BIOME_ALLOWS .. [[.*"formatter"]]
local DENO_FORMATS = [["fmt"\s*:]]
local GOOGLE_JAVA = [[(?i)google-?java-?format|fmt-maven-plugin]]
local GOIMPORTS = [[(?m)^[^#\n]*\bgoimports\b]]
local KTLINT = [[(?m)^[^#/\n]*(?:ktlint|kotlinter)]]
local RUFF_FORMATS = [[(?m)^\[format\]|^format\.]]

-- stylua: ignore
---@type toolchain.Tool[]
return {
  {
    "biome", "format", "--write", "--no-errors-on-unmatched", "--colors=off",
    types = { "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "json", "jsonc", "css" },
    signs = { ["biome.json"] = BIOME_FORMATS, ["biome.jsonc"] = BIOME_FORMATS },
    hints = { ["biome.json"] = BIOME_ALLOWS, ["biome.jsonc"] = BIOME_ALLOWS },
  },
  {
    "prettier", "--write",
    types = {
      "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "json", "jsonc", "css",
      "scss", "less", "html", "vue", "md", "mdx", "yaml", "yml", "graphql",
    },
    signs = {
      [".prettierrc"] = true, [".prettierrc.*"] = true, ["prettier.config.*"] = true,
      ["package.json"] = [["prettier"\s*:]], [PRE_COMMIT] = hook("prettier"),
    },
    or_copy = true,
    from = { ".prettierignore" },
    skips = { foreign.dependency, foreign.template, ignores.listed_in(".prettierignore") },
  },
  {
    "dprint", "fmt", "--allow-no-files",
    types = {
      "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "json", "jsonc", "css",
      "scss", "less", "html", "vue", "svelte", "md", "yaml", "yml", "toml", "dockerfile",
    },
    signs = { ["dprint.json"] = true, ["dprint.jsonc"] = true, [".dprint.json"] = true, [".dprint.jsonc"] = true },
    skips = { foreign.template },
    operand = function(file, cwd) return "./" .. path.relative(file, cwd):gsub("[][*?{}]", "[%0]") end, -- a glob
  },
  {
    "deno", "fmt", "--quiet",
    types = { "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "json", "jsonc", "md", "css", "scss", "html", "yaml", "yml" },
    signs = { ["deno.json"] = DENO_FORMATS, ["deno.jsonc"] = DENO_FORMATS },
    hints = { ["deno.json"] = true, ["deno.jsonc"] = true },
    skips = { foreign.dependency, foreign.template },
    no_files = "No target files found",
  },
  {
    "isort", "--quiet", "--filter-files",
    types = { "py", "pyi" },
    signs = {
      [".isort.cfg"] = true, ["pyproject.toml"] = signs.section("tool.isort"), [PRE_COMMIT] = hook("isort"),
      ["setup.cfg"] = [[(?m)^\[(?:tool:)?isort\b]], ["tox.ini"] = signs.section("isort"),
    },
    hints = signs.requirement("isort"),
    alongside = true,
  },
  {
    "black", "--quiet",
    types = { "py", "pyi" },
    signs = { ["pyproject.toml"] = [[(?m)^\[tool\.black\b]], [PRE_COMMIT] = hook("black") },
    hints = signs.requirement("black"),
    or_copy = true,
    skips = { ignores.black },
  },
  {
    "ruff", "format", "--force-exclude", "--no-cache",
    types = { "py", "pyi" },
    signs = {
      ["ruff.toml"] = RUFF_FORMATS, [".ruff.toml"] = RUFF_FORMATS,
      ["pyproject.toml"] = [[(?m)^\[tool\.ruff\.format\b]], [PRE_COMMIT] = hook("ruff-format"),
    },
    hints = {
      ["ruff.toml"] = true, [".ruff.toml"] = true,
      ["pyproject.toml"] = signs.dependency("ruff") .. [[|^\[tool\.ruff(?!\.lint)\b]],
    },
    or_copy = true,
    hook = "ruff[- ]format",
    skips = { ignores.ruff },
  },
  { -- where one of these formats, ruff is there to lint
    types = { "py", "pyi" },
    signs = {
      [".style.yapf"] = true, ["pyproject.toml"] = [[(?m)^\[tool\.(?:yapf|autopep8|blue|pyink)\b]],
      ["setup.cfg"] = [[(?m)^\[yapf\b]], [PRE_COMMIT] = hook("(?:yapf|autopep8|blue|pyink)"),
    },
  },
  {
    "clang-format", "-i",
    types = { "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "m", "mm", "proto" },
    signs = { [".clang-format"] = true, ["_clang-format"] = true },
    skips = { foreign.matlab },
  },
  {
    "stylua", "--respect-ignores", "--search-parent-directories",
    types = { "lua" },
    signs = { ["stylua.toml"] = true, [".stylua.toml"] = true, [PRE_COMMIT] = hook("stylua") },
    or_copy = true,
    skips = { ignores.listed_in(".styluaignore") },
  },
  {
    "shfmt", "-w",
    types = { "sh", "bash" },
    signs = {
      [".editorconfig"] = [[(?m)shfmt|^\[\[(?:shell|bash)\]|^\s*(?:shell_variant|switch_case_indent|binary_next_line|space_redirects|function_next_line)]],
      [PRE_COMMIT] = hook("shfmt"),
    },
    or_copy = true,
    skips = { ignores.shfmt },
  },
  {
    "nixfmt",
    types = { "nix" },
    signs = { ["flake.nix"] = "nixfmt", ["treefmt.*"] = "nixfmt", [PRE_COMMIT] = hook("nixfmt") },
  },
  {
    "goimports", "-w", "-format-only",
    types = { "go" },
    signs = { [".golangci.*"] = GOIMPORTS, Makefile = GOIMPORTS, ["go.mod"] = GOIMPORTS, [PRE_COMMIT] = hook("go-?imports") },
    alongside = true,
    hook = "go-?imports",
  },
  { "gofmt", "-w", types = { "go" }, manifest = "go.mod", hook = "go-?fmt" },
  {
    "rustfmt", "--config=skip_children=true",
    types = { "rs" },
    manifest = "Cargo.toml",
    from = { "Cargo.toml" },
    hook = "rustfmt|cargo[- ]fmt|^fmt",
    arguments = arguments.rustfmt,
  },
  { "terraform", "fmt", types = { "tf", "tfvars" }, hook = "terraform[-_ ]fmt" },
  { "zig", "fmt", types = { "zig" } },
  { "dart", "format", types = { "dart" }, manifest = "pubspec.yaml" },
  {
    "rubocop", "--fix-layout", "--force-exclusion", "--fail-level=error", "--format=emacs",
    types = { "rb", "rake", "gemspec" },
    signs = signs.RUBOCOP,
    from = { "Gemfile" },
  },
  {
    "google-java-format", "--replace", "--skip-removing-unused-imports",
    types = { "java" },
    signs = {
      ["pom.xml"] = GOOGLE_JAVA, ["build.gradle"] = GOOGLE_JAVA, ["build.gradle.kts"] = GOOGLE_JAVA,
      [PRE_COMMIT] = hook("(?:google-java-format|pretty-format-java)"),
    },
    hook = "google-java-format|pretty-format-java",
    arguments = arguments.google_java_format,
  },
  {
    "ktlint", "--format", "--log-level=error",
    types = { "kt", "kts" },
    signs = {
      [".editorconfig"] = KTLINT, ["pom.xml"] = KTLINT, ["build.gradle"] = KTLINT, ["build.gradle.kts"] = KTLINT,
      [PRE_COMMIT] = hook("ktlint"),
    },
    operand = toolchain.relative, -- it reads a path as a glob
  },
  {
    "swiftformat", "--quiet",
    types = { "swift" },
    signs = { [".swiftformat"] = true, [PRE_COMMIT] = hook("swiftformat") },
    no_files = "[Nn]o eligible files",
  },
  { types = { "cs" }, signs = { [".csharpierrc"] = true, [".csharpierrc.*"] = true } },
  {
    "dotnet", "format", "whitespace", "--folder", "--include",
    types = { "cs", "vb" },
    signs = { [".editorconfig"] = [[(?m)^\s*(?:csharp_|dotnet_|\[.*\b(?:cs|vb)\b)]], [PRE_COMMIT] = hook("dotnet-format") },
    hook = "dotnet[- ]format",
    operand = toolchain.relative,
  },
  {
    "pint",
    types = { "php" },
    signs = { ["pint.json"] = true },
    hints = { ["composer.json"] = '"laravel/pint"' },
    skips = { ignores.pint },
  },
  {
    "php-cs-fixer", "fix", "--using-cache=no", "--no-interaction",
    types = { "php" },
    signs = { [".php-cs-fixer.php"] = true, [".php-cs-fixer.dist.php"] = true },
    hints = { ["composer.json"] = '/php-cs-fixer"' },
    arguments = arguments.php_cs_fixer,
  },
  {
    "mix", "format",
    types = { "ex", "exs" },
    signs = { [".formatter.exs"] = true },
    from = { "mix.exs" },
    hook = "mix[- ]format",
    skips = { ignores.mix },
  },
}
