"""lint, with the real linters."""

from real_tools import RealTools

ESLINT = 'export default [{ ignores: ["gen/"] }, { rules: { "no-debugger": "error", "no-var": "warn" } }];'


class Lint(RealTools):
    HOOK = "lint"

    def test_eslint_runs_from_the_package(self):
        self.write("web/eslint.config.mjs", ESLINT)
        self.install("web/node_modules/.bin/eslint")
        self.assertRegex(
            self.edit("web/src/a.js", "var a;\ndebugger;\n"),
            r"^eslint found this after the edit:\nweb/src/a.js:1:1: .*\(no-var\)\n"
            r"web/src/a.js:2:1: .*\(no-debugger\)$",
        )
        self.assertIsNone(self.patch({"web/gen/a.js": "debugger;", "web/a.js": "let a;"}))
        self.assertIn("web/a.js:1:5: Parsing error", self.edit("web/a.js", "var (\n"))

    def test_biome(self):
        self.write("web/biome.json", '{ "files": { "includes": ["**", "!gen"] } }')
        self.assertRegex(self.edit("web/a.js", "\ndebugger;\n"), r"\nweb/a.js:2:1: .*noDebugger\)$")
        self.assertIsNone(self.patch({"web/gen/a.js": "debugger;", "web/a.js": "f(  );"}))

    def test_ruff_fixes_nothing(self):
        self.lay({"svc/ruff.toml": "fix = true\nlint.select = ['F']\n", "svc/a.py": "import os\n"})
        before = self.tree()
        self.assertRegex(self.edit("svc/a.py", "import os\n"), r":\nsvc/a.py:1:8: F401 .*unused$")
        self.assertEqual(self.tree(), before)
        self.assertIsNone(self.edit("svc/a.py", "a = 1\n"))

    def test_a_linter_that_nobody_chose_does_not_run(self):
        self.assertIsNone(self.patch({"a.py": "import os", "a.js": "debugger;"}))

    def test_a_broken_configuration_is_no_finding(self):
        self.lay({"ruff.toml": "lint = 1\n", "eslint.config.mjs": "export default ("})
        self.assertRegex(self.edit("a.py", ""), r"^ruff could not check a.py(?s:.*)ruff.toml")
        self.assertRegex(self.edit("a.js", ""), r"^eslint could not check a.js(?s:.*)SyntaxError")

    def test_many_findings_are_cut_short(self):
        said = self.edit("a.sh", "#!/bin/sh\n" + "echo $1\n" * 30, options="{ lines = 2 }")
        self.assertRegex(said, r"^shellcheck .*\n(a.sh:\d:6: .*SC2086.\n){2}and 28 more$")

    def test_each_file_of_a_patch(self):
        self.write("ruff.toml", "lint.select = ['F']\n")
        said = self.patch({"a.py": "import os", "b/c.py": "import re", "d.sh": "echo $1"})
        for finding in "\na.py:1:8: F401", "\nb/c.py:1:8: F401", "\nd.sh:1:6: ":
            self.assertIn(finding, said)

    def test_the_teams_command(self):
        self.lay({"app/Gemfile": "", "app/check": 'echo "no good: $1"; test ! -s "$1"'})
        options = "{ linters = { rb = { 'sh', 'check' }, sh = false } }"
        self.assertEqual(
            self.edit("app/lib/a.rb", "a", options=options),
            "sh failed on app/lib/a.rb, with exit code 1:\nno good: app/lib/a.rb",
        )
        self.assertIsNone(self.edit("app/lib/a.rb", "", options=options))
        self.assertIsNone(self.edit("a.sh", "echo $1\n", options=options))

    def test_a_timeout_says_so(self):
        options = "{ linters = { rb = { 'sh', '-c', 'sleep 60' } } }"
        said = self.patch({"a.rb": "a", "b.rb": "b"}, options=options, flags=["--timeout=3"])
        self.assertEqual(said, "lint: sh timed out, so a.rb, b.rb went unchecked.")
        self.assertIn("--timeout", self.answer.json["systemMessage"])

    def test_init_grants_the_projects_linters(self):
        self.install("web/node_modules/.bin/eslint")
        self.lay({"web/eslint.config.mjs": ESLINT, "bin/a.sh": "", "a.py": ""})
        self.assertEqual(self.granted_by_init(), {"web/node_modules/.bin/eslint", "shellcheck"})
