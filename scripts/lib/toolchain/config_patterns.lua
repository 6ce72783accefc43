-- Regexes for the places where a project names a program. A comment names none.

local signs = {}

signs.PRE_COMMIT = ".pre-commit-config.yaml"
signs.PACKAGES = { "package.json", "pyproject.toml", "Cargo.toml", "go.mod", "Gemfile" }

---Its hook in that file.
---@param id string
---@return string
function signs.hook(id) return [[(?m)^[^#\n]*\bid:\s*["']?]] .. id .. [[\b]] end

---A requirement in pyproject.toml, as a key or in a list.
---@param name string
---@return string
function signs.dependency(name)
  local other_lists = [=[^(?:keywords|classifiers)\s*=\s*\[[^\]]*\](*SKIP)(*F)]=]
  local listed = [=[^(?:[^#\n]*[\[,])?[ \t]*["']%s ?["'[<>=~]]=]
  return ([[(?m)%s|^%s\s*=|%s]]):format(other_lists, name, listed:format(name))
end

---The files that may list a Python package as a requirement.
---@param name string
---@return table<string, string>
function signs.requirement(name)
  local line = "(?m)^" .. name .. [[(?![\w-])]]
  return { ["pyproject.toml"] = signs.dependency(name), ["requirements-dev.txt"] = line }
end

---A section of an INI file, or a table of a TOML file.
---@param name string
---@return string
function signs.section(name) return [[(?m)^\[+\Q]] .. name .. [=[\E[\].]]=] end

---A biome.json that leaves one of its parts on.
---@param part "formatter"|"linter"
---@return string
function signs.biome(part)
  return ([[(?s)\A(?!.*"%s"\s*:\s*\{[^{}]*"enabled"\s*:\s*false)]]):format(part)
end

signs.RUBOCOP = {
  [".rubocop.yml"] = true,
  Gemfile = [[(?m)^\s*gem\s*\(?["']rubocop\b]],
  [signs.PRE_COMMIT] = signs.hook("rubocop"),
}

return signs
