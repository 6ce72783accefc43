-- The formatters that format knows. Of those that one folder has signs of, the first is taken.

local arguments = require("format.arguments")
local signs = require("toolchain.config_patterns")

local PRE_COMMIT, hook = signs.PRE_COMMIT, signs.hook

local BIOME_ALLOWS = signs.biome("formatter")
local BIOME_FORMATS = BIOME_ALLOWS .. [[.*"formatter"]]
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
    arguments = arguments.prettier,
  },
  {
    "black", "--quiet",
    types = { "py", "pyi" },
    signs = { ["pyproject.toml"] = [[(?m)^\[tool\.black\b]], [PRE_COMMIT] = hook("black") },
    hints = { ["pyproject.toml"] = signs.dependency("black"), ["requirements-dev.txt"] = [[(?m)^black(?![\w-])]] },
    or_copy = true,
    arguments = arguments.black,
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
    arguments = arguments.ruff,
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
    arguments = arguments.clang_format,
  },
  {
    "stylua", "--respect-ignores", "--search-parent-directories",
    types = { "lua" },
    signs = { ["stylua.toml"] = true, [".stylua.toml"] = true, [PRE_COMMIT] = hook("stylua") },
    or_copy = true,
  },
  {
    "shfmt", "-w",
    types = { "sh", "bash" },
    signs = {
      [".editorconfig"] = [[(?m)shfmt|^\[\[(?:shell|bash)\]|^\s*(?:shell_variant|switch_case_indent|binary_next_line|space_redirects|function_next_line)]],
      [PRE_COMMIT] = hook("shfmt"),
    },
    or_copy = true,
  },
  {
    "nixfmt",
    types = { "nix" },
    signs = { ["flake.nix"] = "nixfmt", ["treefmt.*"] = "nixfmt", [PRE_COMMIT] = hook("nixfmt") },
  },
  { "gofmt", "-w", types = { "go" }, manifest = "go.mod" },
  {
    "rustfmt", "--config=skip_children=true",
    types = { "rs" },
    manifest = "Cargo.toml",
    from = { "Cargo.toml" },
    arguments = arguments.rustfmt,
  },
  { "terraform", "fmt", types = { "tf", "tfvars" } },
  { "zig", "fmt", types = { "zig" } },
  { "dart", "format", types = { "dart" }, manifest = "pubspec.yaml" },
}
