"""format, with the real formatters."""

from harness import fixture
from real_tools import RealTools

HELM = "name: {{ .Release.Name }}\nlabels:   {{ .Values.labels }}\n"
DJANGO = '{% extends "base.html" %}\n{% block body %}\n{% if a %}<p>{{ a }}</p>{% endif %}\n{% endblock %}\n'
MATLAB = "function y = f(x)\n% doubles it\ny = 2 * x;\nend\n"
INCLUDES = '#include "z.h"\n#include "a.h"\nint  a;\n'
TEMPLATES = {"chart/templates/a.yaml": HELM, "templates/a.html": DJANGO, "f.m": MATLAB}


class Format(RealTools):
    HOOK = "format"

    def assertUntouched(self, name, text):
        self.assertEqual((self.edit(name, text), self.text(name)), (None, text), name)

    def assertFormats(self, name, text, wanted, **more):
        self.assertIn(f"reformatted {name} after", self.edit(name, text, **more) or "")
        self.assertEqual(self.text(name), wanted)


class Choice(Format):
    def test_a_formatter_that_nobody_chose_does_not_run(self):
        self.lay({"package.json": "{}", "pyproject.toml": '[tool.isort]\nprofile = "black"\n'})
        self.write(".editorconfig", "[*]\nindent_size = 2\n")
        loose = {"a.c": INCLUDES, "a.py": "a  = 1\n", "a.js": "a  = 1\n", "a.sh": "echo   a\n"}
        for name, text in (TEMPLATES | loose).items():
            self.assertUntouched(name, text)

    def test_a_chosen_one_leaves_other_languages_alone(self):
        self.lay({".prettierrc": "{}", ".clang-format": "SortIncludes: false\n"})
        for name, text in TEMPLATES.items():
            self.assertUntouched(name, text)
        self.assertFormats("a.c", INCLUDES, INCLUDES.replace("  ", " "))
        self.assertFormats("a.m", "#import <a.h>\nint  a;\n", "#import <a.h>\nint a;\n")
        self.assertFormats("ci.yml", "a:   ${{ b }}\n", "a: ${{ b }}\n")

    def test_a_choice_holds_in_its_own_folder(self):
        self.write("web/package.json", '\ufeff{\r\n"devDependencies": { "prettier": "3" }}')
        self.assertFormats("web/src/a.js", "a  = 1\n", "a = 1;\n")
        self.assertUntouched("api/a.js", "a  = 1\n")

    def test_the_dependency_of_a_dependency_is_no_choice(self):
        self.install("node_modules/.bin/prettier")
        self.write("package.json", '{ "dependencies": { "other": "1" } }')
        self.assertUntouched("a.js", "a  = 1\n")

    def test_a_copy_in_the_projects_environment_is_one(self):
        self.install("svc/.venv/bin/ruff")
        self.assertFormats("svc/a.py", "a  = 1\n", "a = 1\n")
        self.assertUntouched("a.py", "a  = 1\n")

    def test_a_linter_does_not_displace_the_formatter(self):
        self.write("pyproject.toml", "[tool.ruff]\n[tool.black]\n")
        self.assertIn("black reformatted", self.edit("a.py", "a  = 1\n"))
        self.lay({"biome.json": '{ "formatter": { "enabled": false } }', ".prettierrc": "{}"})
        self.assertIn("prettier reformatted", self.edit("a.js", "a  = 1\n"))

    def test_a_mention_is_no_choice(self):
        mentions = [
            ("pyproject.toml", '# no "black" here\n'),
            ("pyproject.toml", '[project]\nkeywords = [\n  "black",\n  "ruff",\n]\n'),
            ("pyproject.toml", "[tool.isort]\nprofile='black'\n"),
            ("pyproject.toml", "[tool.ruff.lint]\nselect = ['E']\n"),
            ("pyproject.toml", "[tool.ruff]\n[tool.yapf]\n"),
            (".pre-commit-config.yaml", "#  - id: black\n  - id: blacken-docs\n  - id: ruff\n"),
        ]
        for i, (name, text) in enumerate(mentions):
            self.write(f"{i}/{name}", text)
            self.assertUntouched(f"{i}/a.py", "a  = 1\n")
        self.write(".editorconfig", "[*.sh]\nend_of_line = lf\n")
        self.assertUntouched("a.sh", "echo   a\n")
        self.write(".editorconfig", "[*.sh]\nswitch_case_indent = true\n")
        self.assertFormats("a.sh", "echo   a\n", "echo a\n")

    def test_a_sign_outranks_a_hint(self):
        cases = [
            ("black", {"pyproject.toml": 'dev = ["ruff", "black>=23"]'}),
            ("black", {"ruff.toml": "", "requirements-dev.txt": "black==23.1\r\n"}),
            ("black", {"ruff.toml": "", ".pre-commit-config.yaml": "- id: black-jupyter"}),
            ("ruff", {"pyproject.toml": 'dev = [\n  "black",\n]\n[tool.ruff.format]'}),
            ("prettier", {"biome.json": '{ "linter": {} }', ".prettierrc": "{}"}),
            ("biome", {"biome.json": '{ "formatter": {} }', ".prettierrc": "{}"}),
        ]
        for i, (wanted, files) in enumerate(cases):
            self.lay({f"{i}/{name}": text for name, text in files.items()})
            name = f"{i}/a.js" if "biome.json" in files else f"{i}/a.py"
            self.assertIn(f"{wanted} reformatted", self.edit(name, "a  = 1\n") or "", files)

    def test_a_tag_anywhere_outside_quotes_makes_a_template(self):
        self.write(".prettierrc", "{}")
        for text in 'a: [ "x", {{ .V }} ]\n', "it's:  {{ x }}\n", "a#b:  {{ x }}\n":
            self.assertUntouched("a.yaml", text)
        self.assertUntouched("a.html", '<p>{{ name|default:"a   b" }}</p>\n')
        self.assertFormats("a.yaml", 'a:  "{{ x }}" # {{\n', 'a: "{{ x }}" # {{\n')

    def test_the_team_can_choose_by_name(self):
        options = "{ formatters = { sh = { 'shfmt' } } }"
        self.assertFormats("a.sh", "echo   a\n", "echo a\n", options=options)


class AsTheProjectsCommand(Format):
    def test_what_the_project_ignores(self):
        self.lay(
            {
                "b/biome.json": '{ "files": { "includes": ["**", "!gen"] } }',
                "p/.prettierrc": "{}",
                "p/.prettierignore": "gen/\n",
                "r/ruff.toml": 'extend-exclude = ["gen"]\n',
                "k/pyproject.toml": "[tool.black]\nextend-exclude = '''\n/(\n  gen # made\n)/\n'''\n",
            }
        )
        for name in "b/{}/a.js", "p/{}/a.js", "r/{}/a.py", "k/{}/a.py":
            self.assertUntouched(name.format("gen"), "a  = 1\n")
            self.assertIn("reformatted", self.edit(name.format("src"), "a  = 1\n"))

    def test_what_a_formatter_would_not_find(self):
        self.lay({"p/.prettierrc": "{}", "r/ruff.toml": "", "k/pyproject.toml": "[tool.black]"})
        self.lay({".gitignore": "# made\r\ngen/\r\n[\r\n", "r/.gitignore": "/b*.py\n!best.py"})
        for name in "p/gen/a.js", "p/node_modules/x/a.js", "r/gen/a.py", "r/b.py", "k/gen/a.py":
            self.assertUntouched(name, "a  = 1\n")
        self.assertUntouched("k/build/a.py", "a  = 1\n")
        for name in "r/best.py", "r/src/b.py":
            self.assertFormats(name, "a  = 1\n", "a = 1\n")

    def test_a_syntax_error_is_shown(self):
        self.lay({"ruff.toml": "", ".prettierrc": "{}", "b/biome.json": "{}"})
        for name in "a.py", "a.js", "b/a.js", "a.rs":
            said = self.edit(name, "fn f(:\n")
            self.assertRegex(said, rf"format {name}, which may have a syntax error:\n(?s:.*)1:\d")

    def test_a_bad_configuration_is_no_syntax_error(self):
        self.write("ruff.toml", "line-length = 'long'\n")
        self.assertRegex(
            self.edit("a.py", "a = 1\n"), r"^ruff could not format a.py:\n(?s:.*)ruff.toml"
        )

    def test_the_edition_is_cargos(self):
        old, new = "fn  async() {}\n", "async  fn f() {}\n"  # each parses in its edition alone
        for edition, text in ("2015", old), ("2018", new):
            self.write("Cargo.toml", f"[workspace]\n[workspace.package]\nedition = '{edition}'\n")
            for line in "edition.workspace = true", "edition = { workspace = true }":
                self.write(
                    "a/Cargo.toml", f'[package]\r\nname = "a"\r\n# edition = "2021"\r\n{line}'
                )
                self.assertFormats("a/src/lib.rs", text, text.replace("  ", " "))
        self.write("a/Cargo.toml", '[package]\nname = "a"\n')
        self.assertFormats("a/src/lib.rs", old, old.replace("  ", " "))

    def test_a_workspace_out_of_reach_is_not_guessed_at(self):
        self.write("Cargo.toml", '[package]\nname = "a"\nedition.workspace = true\n')
        self.assertUntouched("a.rs", "fn  f() {}\n")
        self.assertIn("--allow-read", self.answer.json["systemMessage"])

    def test_child_modules_stay_as_they_are(self):
        self.write("src/child.rs", "fn  g() {}\n")
        modules = "mod child;\nmod unwritten;\n"
        self.assertFormats("src/lib.rs", modules + "fn  f() {}\n", modules + "fn f() {}\n")
        self.assertEqual(self.text("src/child.rs"), "fn  g() {}\n")

    def test_a_worktree_has_its_own_settings_and_the_main_ones_programs(self):
        self.write(".prettierrc", "{}")
        for command in ["init"], ["add", "."], ["commit", "-m", "One"], ["worktree", "add", "w/x"]:
            self.git(*command)
        self.install("node_modules/.bin/prettier")
        (self.bin / "prettier").unlink()
        self.write(".prettierignore", "w/\n")
        file = self.write("w/x/a.js", "a  = 1\n")
        event = fixture(
            "PostToolUse-Write", tool_input={"file_path": str(file)}, cwd=str(file.parent)
        )
        self.assertIn("prettier reformatted a.js", self.after(event) or "")

    def test_each_file_of_a_patch(self):
        self.lay({"ruff.toml": "", ".prettierrc": "{}"})
        files = {"a.py": "a  = 1\n", "bad.py": "def (\n", "b/c.py": "c  = 1\n", "d.js": "d  = 1\n"}
        said = self.patch(files)
        self.assertEqual(list(map(self.text, files)), ["a = 1\n", "def (\n", "c = 1\n", "d = 1;\n"])
        self.assertEqual(said.count("reformatted"), 3)
        self.assertIn("format bad.py, which may have a syntax error", said)
        self.assertFalse((self.project / ".ruff_cache").exists())


class Init(Format):
    def test_the_projects_formatters_are_granted_and_no_others(self):
        self.install("svc/.venv/bin/ruff")
        self.lay(
            {"web/package.json": '{ "devDependencies": { "prettier": "3" } }', "cli/go.mod": ""}
        )
        self.lay({"a.c": "", "a.sh": "", "web/node_modules/x/a.rs": ""})
        wanted = {"svc/.venv/bin/ruff", "gofmt", "prettier", "web/node_modules/.bin/prettier"}
        self.assertEqual(self.granted_by_init(), wanted)

    def test_doctor_says_why_nothing_runs(self):
        self.assertIn("format has nothing to run", self.notes())
        self.write(".prettierrc", "{}")
        (self.bin / "prettier").unlink()
        self.assertIn("prettier, which is not installed", self.notes())

    def test_doctor_finds_one_that_came_later(self):
        self.assertEqual(self.granted_by_init(), set())
        self.install("svc/.venv/bin/ruff")
        self.assertIn("svc/.venv/bin/ruff", self.tool("doctor").stdout)
