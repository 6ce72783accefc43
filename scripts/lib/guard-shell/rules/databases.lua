-- Rules: databases, through their clients, their frameworks and MCP servers.

local script_files = require("guard-shell.script_files")
local re = require("re")
local scratch = require("scratch")
local shell = require("shell")

local SQL = "psql|mysql|sqlite|duckdb|sqlcmd|clickhouse|cqlsh|cockroach|snowsql"
local CLIENTS = {
  SQL,
  "wrangler d1 execute",
  "prisma db execute",
  "supabase db query",
  "turso db shell",
  "bq query",
  "wp db query",
  "heroku pg:psql",
}
local BACK_UP = "Write a migration for the user to run, or leave this to them."

---Strings, comments and subqueries.
local IGNORED = [[(?sm)'[^']*+'|--[^\n]*+|^\s*+#[^\n]*+|(?<=;)[ \t]*+#[^\n]*+|/\*!\d*+|/\*.*?\*/|]]
  .. [[(?i)\((?=\s*+select\b)(?:[^()]++|\([^()]*+\))*+\)]]
local START = [[(?i)(?:^|;|\b(?:begin|go)\b|\bas\s{2,}+|[\\.]\w++[^\n]*+\n)\s*+]]
local EVERY_ROW = [[(?![^;]*\bwhere\b(?!\s*+(?:1\s*=\s*1|true|1)\s*+(?:;|$)))]]
local DESTROYS = START
  .. [[(drop\s++(?:table|database|schema|keyspace|tablespace|owned)\b|truncate(?=\s))]]
local DAMAGES = START
  .. [[(drop\s++(?!table|database|schema|keyspace|owned)\w++|alter\s++table\b[^;]*?\bdrop\s++column|]]
  .. [[(?:delete\s++from|update\s++[^\s;]++(?:\s++(?:as\s++)?\w++)??\s++set)\b]]
  .. EVERY_ROW
  .. ")"

---The first statement in the texts that matches one of the regexes.
---@param texts string[]
---@param ... string
---@return string?
local function statement(texts, ...)
  for _, text in ipairs(texts) do
    local bare = re.gsub(text, IGNORED, " ")
    for _, pattern in ipairs({ ... }) do
      local match = re.match(bare, pattern)
      if match then return match[1] end
    end
  end
end

---What a client is sent in its arguments and on its stdin: nothing, if its database is a throwaway.
---@param call guard.Call
---@return string[]?
local function sent(call)
  local command, first = call.command, call.words[1]
  local in_file = first and (command.program == "sqlite" or command.program == "duckdb")
  if
    in_file
    and (
      first.text == ":memory:" or not command.remote and scratch.holds(shell.path(command, first))
    )
  then
    return nil
  end
  local texts = { command.stdin and command.stdin.body and command.stdin.body.text }
  for _, given in ipairs(call.given) do
    texts[#texts + 1] = given.value
  end
  return table.move(call.operands, 1, #call.operands, #texts + 1, texts)
end

---@param pattern string
---@return fun(call: guard.Call): string?
local function sends(pattern)
  return function(call) return statement(sent(call) or {}, pattern) end
end

---@param call guard.Call
---@return string?
local function runs_file(call)
  local texts, named = sent(call), {}
  for _, text in ipairs(texts or {}) do
    for match in re.gmatch(text, [[(?m)^\s*+(?:\\ir?|\\include|\\\.|\.read|source)\s++([^\s;]++)]]) do
      named[#named + 1] = match[1]
    end
  end
  for _, file in ipairs(texts and script_files.read_by(call.command, named) or {}) do
    local found = statement({ file.text }, DESTROYS, DAMAGES)
    if found then return ("%s in %s"):format(found, file.path) end
  end
end

---@param call guard.Call
---@return string?
local function code_sends(call)
  local inline = call.command.inline
  if not inline or inline.code.text:find(":memory:") or inline.code.text:find("/tmp/") then
    return nil
  end
  return statement(inline.queries, DESTROYS, DAMAGES)
end

local RUNS_SQL = [[(?i)sql|(?<![a-z])(?:db|pg|d1)(?![a-z])|database|postgres|supabase|neon|maria|duckdb|]]
  .. [[clickhouse|snowflake|bigquery|planetscale|turso|migration|__(?:\w+_)?(?:query|execute)$]]

---A field named `query` holds SQL only if the tool's name says so: a search has one too.
---@param name string
---@param input table
---@return string?
local function tool_sends(name, input)
  local is_sql = re.test(name, RUNS_SQL) and not re.test(name, "(?i)search|docs")
  local texts = {}
  for key, value in pairs(input) do
    local field = tostring(key):lower()
    if field:find("sql") or field:find("^statement") or is_sql and field:find("^quer") then
      for _, text in ipairs(type(value) == "table" and value or { value }) do
        texts[#texts + 1] = type(text) == "string" and text or nil
      end
    end
  end
  return statement(texts, DESTROYS, DAMAGES)
end

---@type guard.Family
return {
  rules = {
    {
      id = "databases.drop",
      match = CLIENTS,
      when = sends(DESTROYS),
      why = "it destroys tables and their data",
      instead = BACK_UP,
    },
    {
      id = "databases.drop-part",
      level = "ask",
      match = CLIENTS,
      when = sends(DAMAGES),
      why = "it drops an object or a column, or deletes or overwrites every row",
    },
    {
      id = "databases.file",
      level = "ask",
      match = CLIENTS,
      when = runs_file,
      why = "it runs a file of SQL that destroys data",
    },
    {
      id = "databases.code",
      level = "ask",
      when = code_sends,
      why = "its code runs SQL that destroys data",
    },
    {
      id = "databases.tool",
      level = "ask",
      tool = "mcp__*",
      sees = tool_sends,
      why = "it runs SQL that destroys data",
    },
    {
      id = "databases.drop-collection",
      match = "mongosh",
      when = sends(
        [[(?i)\.(dropDatabase\s*\(|drop\s*\(|(?:deleteMany|updateMany|remove)\s*\(\s*\{\s*\})]]
      ),
      why = "it destroys a database or a collection",
      instead = BACK_UP,
    },
    {
      id = "databases.flush",
      match = "redis-cli",
      when = sends([[(?im)^\s*(flush(?:all|db))\b]]),
      why = "it deletes every key",
      instead = "Delete only the specific keys.",
    },
    {
      id = "databases.reset",
      level = "ask",
      match = {
        "dropdb *",
        "mysqladmin ... drop",
        "pg_restore -c|--clean",
        "mongorestore --drop",
        "supabase db reset",
        "prisma migrate reset",
        "prisma db push --force-reset|--accept-data-loss",
        "drizzle-kit push|push:* --force",
        "knex migrate:rollback --all",
        "sequelize db:drop|db:migrate:undo:all",
        "typeorm|mikro-orm schema:drop|schema:fresh|migration:fresh",
        "ace migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate",
        "npm|pnpm|yarn|bun|make|just|turbo ... db:reset|db:drop|db:wipe|db-reset|db-drop|reset-db|drop-db",
        "artisan migrate:fresh|migrate:refresh|migrate:reset|db:wipe !--pretend",
        "console d*:d*:d*|d*:s*:d* -f|--force",
        "console d*:f*:l* !--append",
        "wp db reset|drop|clean",
        "drush sql-drop|sql:drop",
        "rails ... db:drop*|db:reset*|db:purge*|db:migrate:reset|db:schema:load|db:truncate_all|db:seed:replant",
        "django-admin flush|reset_db|reset_schema",
        "django-admin migrate * zero",
        "alembic downgrade base !--sql",
        "flask db downgrade base",
        "mix ... ecto.drop|ecto.reset",
        "dotnet ef database drop",
        "dotnet ef database update 0",
        "dotnet-ef database drop",
        "flyway ... clean",
        "liquibase ... drop-all|dropAll",
        "sqlx|diesel database drop|reset",
        "cargo sqlx database drop|reset",
        "dbmate|migrate ... drop",
        "goose ... reset",
        "atlas schema clean",
      },
      why = "it empties or drops a whole database",
    },
  },
}
