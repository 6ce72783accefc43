-- The small part of the shell's syntax that a read-only text may use: simple commands of literal
-- words and globs, joined by `|`, `&&`, `||`, `;` or line breaks, with plain redirections.

local AllowedPaths = require("shell.read_only.allowed_paths")
local scanner = require("shell.parse.scanner")
local syntax = require("shell.parse.syntax")
local tables = require("base.tables")

local need = AllowedPaths.need

local OPERATORS = tables.set({ "<", ">", ">>", "&>", ">&" })

---@param token shell.Token
local function check_word(token)
  need(not token.has_dollar_quotes, "it has quotes that begin with $")
  local unquoted = { token.bare }
  for i, part in ipairs(token) do
    need(part.kind == "text", "it has the expansion %s", part.text)
    unquoted[i] = part.quoted and "_" or part.text
  end
  local text = table.concat(unquoted)
  need(not text:find("[()]"), "it has an extended glob")
  need(not (text:find("{.*,") or text:find("{.*%.%.")), "it has a brace expansion")
end

---@param node shell.Node
local function check_command(node)
  need(node.kind == "simple", "it has a compound command")
  need(node[1], "it has an assignment or a redirection with no command")
  for _, token in ipairs(node) do
    need(not token.name, "it sets %s", token.name)
    check_word(token)
  end
  for _, token in ipairs(node.assignments or {}) do
    need(not (token.subscript or token.array or token.appends), "it sets %s", token.name)
    check_word(token.value or {})
  end
  for _, redirect in ipairs(node.redirects or {}) do
    need(OPERATORS[redirect.op], "it has the redirection %s", redirect.op)
    need(
      not redirect.fd or redirect.fd == 1 or redirect.fd == 2 or redirect.fd == 0,
      "it uses another descriptor"
    )
    check_word(redirect.target)
  end
end

---Raises as shell.AllowedPaths does. An agent may use either shell, whatever the user's is, so both
---grammars must agree.
---@param text string
return function(text)
  for _, zsh in ipairs({ false, true }) do
    local valid, list = scanner.valid(syntax.parse, text, { depth = 0, zsh = zsh })
    need(valid, "it cannot be parsed")
    for _, chain in ipairs(list) do
      need(not chain.background, "it runs a command in the background")
      for _, pipeline in ipairs(chain) do
        need(
          pipeline[1] and not (pipeline.negated or pipeline.timed),
          "it has a pipeline with a prefix"
        )
        for _, node in ipairs(pipeline) do
          check_command(node)
        end
      end
    end
  end
end
