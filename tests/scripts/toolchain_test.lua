-- Which command format, lint and test-gate run for a project's files, with fake programs.

local t = require("testing")

local ROOT = "/nowhere/project"

---Every program is installed, and succeeds in silence.
---@param files table<string, string>
---@param programs table?
---@return table
local function world(files, programs)
  programs = programs or {}
  for name in
    ("npm pnpm yarn bun uv poetry pipenv pytest make just deno mvn mvnw gradle gradlew dotnet bundle \z
    rake composer pest phpunit mix swift prettier dprint isort black ruff shfmt gofmt goimports rubocop \z
    google-java-format ktlint swiftformat pint php-cs-fixer eslint oxlint stylelint flake8 mypy golangci-lint \z
    cargo hadolint yamllint luacheck"):gmatch("%S+")
  do
    if programs[name] == nil then programs[name] = {} end
  end
  return {
    env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = ROOT },
    files = files,
    programs = programs,
  }
end

local function edited(name) return t.write(name, "", { hook_event_name = "PostToolUse" }) end

---@param result table
---@return string # the commands that ran, with paths from the project
local function ran(result)
  t.equal(result.failure, nil)
  local lines = {}
  for i, argv in ipairs(result.runs) do
    lines[i] = table.concat(argv, " "):gsub(ROOT .. "/", "")
  end
  return table.concat(lines, "; ")
end

---@param script string
---@param file string
---@param files table<string, string>
---@return table
local function edit(script, file, files)
  files[file] = ""
  return t.hook("--allow-run=*", script)(edited(file), world(files))
end

local function scripts(test, more) return ('{"scripts": {"test": "%s"%s}}'):format(test, more or "") end
local LOCKED = "GEM\n  specs:\n    rubocop (1.60.0)\n"

-- stylua: ignore
local CHOICES = {
  { "format", "a.rb", { [".rubocop.yml"] = "" }, "^rubocop %-%-fix%-layout .* a.rb$" },
  { "format", "a.rb", { Gemfile = "gem 'rubocop'", ["Gemfile.lock"] = LOCKED }, "^bundle exec rubocop " },
  { "format", "a.rb", { Gemfile = "gem 'standard'", ["Gemfile.lock"] = LOCKED }, "^$" },
  { "format", "A.java", { ["build.gradle"] = "googleJavaFormat().aosp()" }, "^google%-java%-format .*unused%-imports %-%-aosp A.java$" },
  { "format", "A.java", { ["pom.xml"] = "" }, "^$" },
  { "format", "A.kt", { [".editorconfig"] = "ktlint_code_style = x" }, "^ktlint %-%-format" },
  { "format", "A.swift", { [".swiftformat"] = "" }, "^swiftformat " },
  { "format", "-A.cs", { [".editorconfig"] = "[*.cs]" }, "^dotnet format whitespace .* %./%-A.cs$" },
  { "format", "a.php", { ["pint.json"] = "{}", ["vendor/bin/pint"] = "" }, "^vendor/bin/pint a.php$" },
  { "format", "a.php", { [".php-cs-fixer.dist.php"] = "Finder" }, "^php%-cs%-fixer fix .*intersection a.php$" },
  { "format", "a.ex", { [".formatter.exs"] = "[]" }, "^mix format a.ex$" },
  { "format", "a.ts", { ["deno.json"] = "{}" }, "^deno fmt " },
  { "format", "a.ts", { ["deno.json"] = "{}", [".prettierrc"] = "" }, "^prettier [^;]*$" },
  { "format", "[a].ts", { ["dprint.json"] = "{}" }, "^dprint fmt .* %./%[%[%]a%[%]%].ts$" },
  { "format", "a.py", { ["pyproject.toml"] = "[tool.black]\n[tool.isort]" }, "^isort .*; black " },
  { "format", "a.go", { [".golangci.yml"] = "- goimports" }, "^goimports %-w %-format%-only a.go; gofmt " },
  { "lint", "p/a.go", { [".golangci.yml"] = "" }, "^golangci%-lint run .* p$" },
  { "lint", "a.rs", { ["Cargo.toml"] = "" }, "^cargo clippy .*short$" },
  { "lint", "a.rb", { [".rubocop.yml"] = "" }, "^rubocop %-%-format" },
  { "lint", "a.py", { ["pyproject.toml"] = "[tool.ruff]\n[tool.mypy]" }, "^ruff .*; mypy " },
  { "lint", "a.py", { ["tox.ini"] = "[flake8]" }, "^flake8 [^;]*$" },
  { "lint", "a.ts", { [".oxlintrc.json"] = "", ["eslint.config.js"] = "" }, "^eslint .*; oxlint " },
  { "lint", "a.scss", { [".stylelintrc"] = "" }, "^stylelint " },
  { "lint", "Dockerfile.dev", { [".hadolint.yaml"] = "" }, "^hadolint " },
  { "lint", "a.yml", { [".yamllint"] = "" }, "^yamllint " },
  { "lint", "a.lua", { [".luacheckrc"] = "" }, "^luacheck " },
}

t.case("format and lint run the project's choice", function()
  t.equal(#CHOICES, 26)
  for _, case in ipairs(CHOICES) do
    local commands = ran(edit(case[1], case[2], case[3]))
    assert(commands:find(case[4]), ("wanted %s, and ran: %s"):format(case[4], commands))
  end
end)

local PRE_COMMIT = ".pre-commit-config.yaml"
local HOOKS = "repos:\n- repo: a\n  hooks:\n  - id: other\n    exclude: src\n  - id: black\n"

---In each, the project's own command takes `src/`, and leaves `gen/` alone.
-- stylua: ignore
local IGNORES = {
  { "format", "web/%s/a.js", { [".prettierrc"] = "", [".prettierignore"] = "web/gen/", ["web/.prettierignore"] = "x" } },
  { "format", "%s/a.py", { ["ruff.toml"] = "exclude = ['gen']", ["gen/pyproject.toml"] = "[tool.ruff]", ["src/ruff.toml"] = "" } },
  { "lint", "x/%s/a.py", { ["ruff.toml"] = "extend-exclude = ['x/g*']", ["x/gen/ruff.toml"] = "", ["x/src/ruff.toml"] = "" } },
  { "format", "%s/b/a.py", { ["pyproject.toml"] = "[tool.ruff]\ninclude = ['src/*.{py,pyi}']" } },
  { "lint", "%s/a.py", { ["ruff.toml"] = "include = ['x']\nextend-include = ['./src/**/*.py']" } },
  { "format", "%s/a.py", { ["pyproject.toml"] = "[tool.black]\ninclude = '^/src/'" } },
  { "format", "%s/a.py", { ["pyproject.toml"] = "[tool.black]\nextend-exclude = 'gen/'", ["gen/pyproject.toml"] = "[tool.black]" } },
  { "format", "%s/a.sh", { [".editorconfig"] = "[*]\nshell_variant = bash\nignore = true\n[src/**]\nignore = false" } },
  { "format", "%s/a.py", { [PRE_COMMIT] = "exclude: '^gen/' # made\n" .. HOOKS } },
  { "format", "%s/a.py", { [PRE_COMMIT] = HOOKS .. "    exclude: |\r\n      (?x)^(\r\n        x|\r\n        gen/.*\r\n      )$\r\n" } },
  { "format", "%s/a.py", { [PRE_COMMIT] = HOOKS .. '    files: "^src/.*\\\\.py$"\n' } },
  { "lint", "%s/a.py", { [PRE_COMMIT] = "repos:\n- hooks:\n  - id: ruff-format\n    exclude: &made ^gen/\n  - exclude: *made\n    id: ruff\n" } },
  { "format", "%s/a.py", { ["ruff.toml"] = "", [".git/HEAD"] = "ref: refs/heads/main", [".git/info/exclude"] = "gen" } },
  { "lint", "%s/a.py", { ["ruff.toml"] = "", [".git/HEAD"] = "ref: refs/heads/main", [".gitignore"] = "gen" } },
  { "lint", "%s/a.py", { [".flake8"] = "[flake8]\nextend-exclude =\n  x,\n  gen\n" } },
  { "lint", "%s/a.py", { ["pyproject.toml"] = "[tool.mypy]\nexclude = ['^gen/']" } },
  { "lint", "%s/a.py", { ["mypy.ini"] = "[mypy]\nfiles = src, tests" } },
  { "format", "%s/a.php", { ["pint.json"] = '{"exclude": ["gen"]}' } },
  { "format", "%s/a.ex", { [".formatter.exs"] = '[inputs: ["{src,lib}/**/*.{ex,exs}"]]' } },
}

t.case("format and lint skip what the project's own command would, and print why", function()
  t.equal(#IGNORES, 19)
  for i, case in ipairs(IGNORES) do
    local skipped = edit(case[1], case[2]:format("gen"), case[3])
    t.equal({ i, ran(skipped) }, { i, "" })
    t.contains(skipped.stderr, ("%s skipped %s: "):format(case[1], case[2]:format("gen")))
    t.equal({ i, #edit(case[1], case[2]:format("src"), case[3]).runs }, { i, 1 })
  end
end)

t.case(
  "a tool that is not installed or not granted is no failure, and the user is told once",
  function()
    local files = {
      ["a.js"] = "",
      [".prettierrc"] = "",
      [".eslintrc"] = "",
      ["a.py"] = "",
      [".isort.cfg"] = "",
      ["ruff.toml"] = "",
    }
    local fakes = world(files, { prettier = false, eslint = false })
    for _, case in ipairs({
      { "format", "a.js", "prettier, which is not installed", 0 },
      { "lint", "a.js", "eslint, which is not installed", 0 },
      { "format", "a.py", "--allow-run=isort", 1 },
    }) do
      local hook = t.hook("--allow-run=ruff", case[1])
      local first, second = hook(edited(case[2]), fakes), hook(edited(case[2]), fakes)
      t.contains(first.message, case[3])
      t.equal({ #first.runs, first.failure, second.message }, { case[4] })
    end
  end
)

t.case("a command from the options does not go through Bundler", function()
  local hook = t.hook(
    "--allow-run=rubocop",
    "-e",
    "use('lint', { linters = { rb = { 'rubocop', '-f', 'e' } } })"
  )
  t.equal(
    ran(hook(edited("a.rb"), world({ ["a.rb"] = "", ["Gemfile.lock"] = LOCKED }))),
    "rubocop -f e a.rb"
  )
end)

t.case("lint gives only the findings in the edited file", function()
  local found =
    { code = 101, stderr = "a/src/x.rs:2:1: warning: mine\na/src/y.rs:1:1: error: old\n" }
  local files =
    { ["Cargo.toml"] = "", ["a/Cargo.toml"] = "", ["a/src/x.rs"] = "", ["a/src/z.rs"] = "" }
  local lint, fakes = t.hook("--allow-run=cargo", "lint"), world(files, { cargo = found })
  t.equal(
    lint(edited("a/src/x.rs"), fakes).context,
    "clippy found this after the edit:\na/src/x.rs:2:1: warning: mine"
  )
  t.equal(lint(edited("a/src/z.rs"), fakes).context, nil)
end)

-- stylua: ignore
local TESTS = {
  { "pnpm test", { ["package.json"] = scripts("x"), ["pnpm-lock.yaml"] = "" } },
  { "yarn test", { ["package.json"] = scripts("x"), ["yarn.lock"] = "" } },
  { "bun run test", { ["package.json"] = scripts("x"), ["bun.lockb"] = "" } },
  { "bun test", { ["package.json"] = "{}", ["bun.lock"] = "" } },
  { "pnpm test", { ["package.json"] = '{"packageManager": "pnpm@9", "scripts": {"test": "x"}}', ["yarn.lock"] = "" } },
  { "uv run pytest", { ["pyproject.toml"] = "[dependency-groups]\ndev = ['pytest']", ["uv.lock"] = "" } },
  { "uv run --extra=t pytest", { ["pyproject.toml"] = "[project.optional-dependencies]\nt = ['pytest>8']", ["uv.lock"] = "" } },
  { "poetry run pytest", { ["pyproject.toml"] = "pytest", ["poetry.lock"] = "" } },
  { "pipenv run pytest", { ["Pipfile.lock"] = '"pytest"' } },
  { "just test", { justfile = "test *args:\n  x" } },
  { "", { justfile = "test := 'a:b'\ntest-all:\n  x" } },
  { "deno test", { ["deno.json"] = '{"tasks": {"dev": "x"}, "test": {}}' } },
  { "deno task test", { ["deno.jsonc"] = '{"tasks": {"a": {"command": "x"}, "test": "x"}}' } },
  { "mvn test", { ["pom.xml"] = "" } },
  { "gradlew test", { ["build.gradle.kts"] = "", gradlew = "" } },
  { "dotnet test ./A.sln", { ["A.sln"] = "", ["B.csproj"] = "" } },
  { "bundle exec rspec", { Gemfile = "gem 'rspec-rails'", Rakefile = "" } },
  { "bundle exec rails test", { Gemfile = "gem 'rails'", Rakefile = "" } },
  { "rake test", { Rakefile = "" } },
  { "composer test", { ["composer.json"] = '{"scripts": {"test": ["a", "b"]}}', ["phpunit.xml"] = "" } },
  { "vendor/bin/phpunit", { ["phpunit.xml.dist"] = "", ["vendor/bin/phpunit"] = "" } },
  { "mix test", { ["mix.exs"] = "" } },
  { "swift test", { ["Package.swift"] = "" } },
  { "npm test -- --watch=false --watchAll=false", { ["package.json"] = scripts("tsc && jest --watchAll") } },
  { "pnpm run test --run", { ["package.json"] = scripts("vitest --watch"), ["pnpm-lock.yaml"] = "" } },
  { "yarn test --run", { ["package.json"] = scripts("yarn unit", ', "unit": "vitest watch"'), ["yarn.lock"] = "" } },
  { "npm test", { ["package.json"] = scripts("jest --watchAll=false --watchman") } },
  { "make test", { Makefile = "test:\n\t@echo no --watch here\n\tjest --watchAll --watchAll=false\n" } },
  { "npm test", { ["package.json"] = scripts("vitest run", ', "dev": "vitest --watch"') } },
}

t.case("test-gate runs the project's own command, once", function()
  t.equal(#TESTS, 29)
  for _, case in ipairs(TESTS) do
    t.equal(ran(t.hook("--allow-run=*", "test-gate")(t.event("Stop"), world(case[2]))), case[1])
  end
end)

t.case("test-gate tells the user of a watcher that it cannot turn off", function()
  for i, files in ipairs({
    { ["package.json"] = scripts("node --test --watch") },
    { ["package.json"] = scripts("jest --watch && echo done") },
    { ["package.json"] = scripts("npm run unit", ', "unit": "jest --watch"') },
    { Makefile = "test: build\n\t@npx jest --watchAll\n" },
    { justfile = "test:\n  cargo watch -x test\n" },
  }) do
    local stop = t.event("Stop", { session_id = "s" .. i })
    local result = t.hook("--allow-run=*", "test-gate")(stop, world(files))
    t.equal({ ran(result), result.verdict }, { "", "none" })
    t.contains(result.message, "watches for changes")
  end
end)

t.case("test-gate keeps to the command that is granted, and says so once", function()
  local fakes = world({ ["package.json"] = scripts("x"), ["pnpm-lock.yaml"] = "" })
  local gate = t.hook("--allow-run=npm", "test-gate")
  t.contains(gate(t.event("Stop"), fakes).message, "--allow-run=pnpm")
  t.equal(gate(t.event("Stop"), fakes).message, nil)
  fakes.programs.npm = { code = 1 }
  t.denies(gate(t.event("Stop"), fakes), "`npm test` failed")
  local result = gate(t.event("Stop"), world({ ["pom.xml"] = "" }))
  t.silent(result)
  t.contains(result.message, "--allow-run=mvn")
end)
