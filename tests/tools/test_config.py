"""The configuration file, its schema, and globs in --allow-run."""

import json
import os

import jsonschema
from harness import ROOT, Case, at_least

CONFIG = "--config=.claude/luahook.json"
POLICY = ".claude/policy.lua"
SCHEMA = ROOT / "docs/schema/luahook.schema.json"

# What is wrong with a file, by what the message says of it.
FAULTS = {
    "unknown key 'option' (did you mean options?)": {"option": {}},
    "'audit' belongs in options": {"audit": True},
    "unknown key 'timout' in options (did you mean timeout?)": {"options": {"timout": 3}},
    "'allow_env' in scripts.b.lua (did you mean allow-env?)": {
        "scripts": {"b.lua": {"allow_env": ["CI"]}}
    },
    "unknown key 'config'": {"options": {"config": "other.json"}},
    "unknown key 'help'": {"options": {"help": True}},
    "'timeout' in options needs a number, not \"30\"": {"options": {"timeout": "30"}},
    "'timeout' in options needs a number above 0": {"options": {"timeout": 0}},
    "'max-memory' in options needs a number above 0": {"options": {"max-memory": 1e7}},
    "'dry-run' in options needs true or false, not \"no\"": {"options": {"dry-run": "no"}},
    "'dry-run' in options needs true or false, not null": {"options": {"dry-run": None}},
    "'audit' in options needs true, false or a file name, not 1": {"options": {"audit": 1}},
    "'audit' in options needs true, false or a file name, not \"\"": {"options": {"audit": ""}},
    'needs halt, deny, ask or warn, not "block"': {"options": {"on-failure": "block"}},
    "needs deny or dialog": {"options": {"asks": "allow"}},
    "'allow-env' in options needs a list of strings, not \"CI\"": {"options": {"allow-env": "CI"}},
    "needs a list of strings, not [1]": {"options": {"allow-env": [1]}},
    'needs a list of strings, not [""]': {"options": {"allow-run": [""]}},
    "'options' needs an object, not []": {"options": []},
    "'scripts' needs an object": {"scripts": ["policy.lua"]},
    "scripts.policy.lua needs an object, not true": {"scripts": {"policy.lua": True}},
    "'policy' in scripts is not a script path": {"scripts": {"policy": {}}},
    "'requires' needs a version": {"requires": "latest"},
    "the file needs an object": [],
}


class Configured(Case):
    def configure(self, options=None, **scripts):
        scripts = {name + ".lua": own for name, own in scripts.items()}
        value = {"requires": "0.2.0", "options": options or {}, "scripts": scripts}
        return self.write(".claude/luahook.json", json.dumps(value, indent=2))

    def policy(self, code, *flags, **options):
        self.write(POLICY, code)
        return self.hook(CONFIG, *flags, POLICY, **options)


class Options(Configured):
    def test_grants_add_up(self):
        self.configure(
            {"allow-env": ["A"]}, policy={"allow-env": ["B"]}, other={"allow-env": ["D"]}
        )
        code = "os.getenv('A') os.getenv('B') os.getenv('C')"
        self.assertSilent(self.policy(code, "--allow-env=C"))
        self.assertFailedClosed(
            self.policy("os.getenv('D')"), '--allow-env=D: add "D" to "allow-env"', "luahook.json"
        )

    def test_a_hook_never_looks_for_the_file(self):
        self.configure({"allow-env": ["CI"]})
        self.assertSilent(self.policy("os.getenv('CI')"))
        self.assertFailedClosed(self.hook(POLICY), "--allow-env=CI")

    def test_grants_stay_with_their_script(self):
        self.configure(trusted={"allow-env": ["CI"]})
        trusted = self.write(".claude/trusted.lua", "os.getenv('CI') use('./helper.lua')")
        self.write(".claude/helper.lua", "os.getenv('CI')")
        self.assertSilent(self.hook(CONFIG, trusted))
        self.assertFailedClosed(self.policy("os.getenv('CI')", trusted), "policy.lua:1", "=CI")
        self.assertFailedClosed(self.policy("use('./trusted.lua')"), "--allow-env=CI")
        self.assertFailedClosed(self.lua("os.getenv('CI')", CONFIG, trusted), "--allow-env=CI")

    def test_a_script_is_known_by_any_of_its_paths(self):
        config = self.configure(policy={"allow-env": ["CI"], "on-failure": "warn"})
        self.write(POLICY, "os.getenv('CI') error('reached')")
        (self.scratch / "link").symlink_to(self.project)
        for name in [self.scratch / "link" / POLICY, "./.claude/../" + POLICY]:
            answer = self.hook("--config", config, name, cwd=self.home)
            self.assertEqual((answer.status, "reached" in answer.stdout), (0, True), answer)

    def test_folders(self):
        self.write("hooks/a.lua", "os.getenv('A')")
        self.write("hooks/PreToolUse/b.lua", "os.getenv('A') os.getenv('B') deny('both')")
        scripts = {
            "../hooks/": {"allow-env": ["A"]},
            "../hooks/PreToolUse/b.lua": {"allow-env": ["B"]},
        }
        self.write(".claude/luahook.json", json.dumps({"scripts": scripts}))
        self.assertRefused(self.hook(CONFIG, "hooks/"), "both")
        (self.project / "hooks").symlink_to(
            (self.project / "hooks").rename(self.scratch / "shared")
        )
        self.assertRefused(self.hook(CONFIG, "hooks/"), "both")
        (self.project / "hooks/c.lua").symlink_to(self.write("c.lua", "os.getenv('A')"))
        self.assertRefused(self.hook(CONFIG, "hooks/"), "both")
        self.write("hooks/a.lua", "os.getenv('B')")
        self.assertFailedClosed(self.hook(CONFIG, "hooks/"), "--allow-env=B")

    def test_the_line_outranks_the_script_which_outranks_the_options(self):
        self.configure({"on-failure": "warn"})
        self.assertIsNone(self.policy("error('x')").decision)
        self.configure({"on-failure": "warn"}, policy={"on-failure": "ask"})
        self.assertEqual(self.policy("error('x')").decision, "ask")
        self.assertEqual(self.policy("error('x')", "--on-failure=deny").decision, "deny")
        self.configure({"timeout": 600}, policy={"timeout": 0.05})
        self.assertFailedClosed(self.policy("while true do end"), "timed out")
        self.configure({"max-memory": 4})
        self.assertFailedClosed(self.policy("local _ = ('x'):rep(1 << 23)"), "memory")
        self.assertSilent(self.policy("local _ = ('x'):rep(1 << 23)", "--max-memory=256"))

    def test_the_dry_run_and_the_log(self):
        self.configure({"dry-run": True, "audit": "log.jsonl"})
        self.assertIn("would have answered deny", self.policy("deny('no')").json["systemMessage"])
        self.assertTrue(json.loads(self.wait_for("log.jsonl").read_text())["dry_run"])
        self.configure({"dry-run": True}, policy={"dry-run": False})
        self.assertRefused(self.policy("deny('no')"), "no")

    def test_the_scripts_of_one_line_get_the_more_cautious_options(self):
        self.write(".claude/lax.lua", "")
        self.configure(lax={"dry-run": True, "on-failure": "warn", "max-memory": 1}, policy={})
        code = "local _ = ('x'):rep(1 << 23) error('reached')"
        self.assertFailedClosed(self.policy(code, ".claude/lax.lua"), "reached")
        self.assertFailedClosed(self.hook(CONFIG, POLICY, ".claude/lax.lua"), "reached")
        self.assertFailedClosed(self.hook(CONFIG), "reached")

    def test_a_line_may_name_its_project(self):
        self.configure({"allow-write": ["out"]})
        self.write("out/a", "")
        self.env["CLAUDE_PROJECT_DIR"] = str(self.project / "out")
        code = "require('fs').write('out/b', '') deny(require('path').project())"
        for folder in [self.project, ".."]:
            self.assertRefused(self.policy(code, f"--project={folder}"), str(self.project))
            (self.project / "out/b").unlink()


class BadInput(Configured):
    def test_the_file_as_people_save_it(self):
        text = self.configure(policy={"allow-env": ["CI"]}).read_text()
        self.write(".claude/luahook.json", "\ufeff" + text.replace("\n", "\r\n"))
        self.assertSilent(self.policy("os.getenv('CI')"))

    def test_each_fault_is_named_and_fails_closed(self):
        texts = {cause: json.dumps(value) for cause, value in at_least(24, FAULTS.items())} | {
            "on line 3": '{\n"options": {},\n}',
            "it is empty": "",
            "not valid JSON": '{"options": {}}'.encode("utf-16"),
            "requires luahook 0.10.0 or newer": '{"requires": "0.10.0", "novelty": 1}',
        }
        for cause, text in texts.items():
            with self.subTest(cause):
                self.write(".claude/luahook.json", text)
                self.assertFailedClosed(self.policy(""), cause, ".claude/luahook.json: ")

    def test_no_option_of_a_faulty_file_counts(self):
        self.configure({"dry-run": True, "on-failure": "warn"}, other={"timout": 1})
        self.assertFailedClosed(self.policy(""), "timout")

    def test_what_is_no_file(self):
        self.assertFailedClosed(self.policy(""), "luahook.json: No such file")
        os.mkfifo(self.project / ".claude/luahook.json")
        self.assertFailedClosed(self.policy(""), "luahook.json: not a regular file")


class Schema(Configured):
    def test_the_shipped_one_is_what_init_writes(self):
        self.tool("init")
        written = self.project / ".claude/luahook-types/luahook.schema.json"
        self.assertEqual(written.read_text(), SCHEMA.read_text())

    def test_it_agrees_with_the_reader(self):
        schema = json.loads(SCHEMA.read_text())
        jsonschema.Draft7Validator.check_schema(schema)
        validator = jsonschema.Draft7Validator(schema)
        self.assertEqual(
            [cause for cause, value in FAULTS.items() if validator.is_valid(value)], []
        )
        samples = {"boolean": False, "number": 9.5, "array": ["x"]}
        page = (ROOT / "docs/formats.md").read_text()
        for key, shape in at_least(11, schema["definitions"]["options"]["properties"].items()):
            self.assertIn(f"`{key}`", page)
            for value in shape.get("enum") or [samples.get(str(shape["type"]), False)]:
                config = self.configure({key: value}, policy={key: value})
                validator.validate(json.loads(config.read_text()))
                self.assertSilent(self.policy(""))


class ProgramGlobs(Configured):
    def runs(self, grant, program):
        answer = self.lua(f"assert(require('proc').run({{[[{program}]]}}))", f"--allow-run={grant}")
        if answer.status != 0:
            self.assertFailedClosed(answer, "missing grant")
        return answer.status == 0

    def test_globs(self):
        for name in [".venv/bin/ruff", "a/b/.venv/bin/ruff", "tools/x", "tools/deep/y", "[a]/z"]:
            self.write(name, "#!/bin/sh\n", 0o755)
        outside = self.write(self.scratch / "out/.venv/bin/ruff", "#!/bin/sh\n", 0o755)
        (self.project / "exit").symlink_to(self.scratch / "out")
        (self.project / ".venv/bin/python").symlink_to("/bin/true")
        for grant, program, expected in [
            ("**/.venv/bin/ruff", ".venv/bin/ruff", True),
            ("**/.venv/bin/ruff", self.project / "a/b/.venv/bin/ruff", True),
            ("**/.venv/bin/ruff", ".venv/bin/python", False),
            ("**/.venv/bin/ruff", outside, False),
            ("**/.venv/bin/ruff", "../out/.venv/bin/ruff", False),
            ("**/.venv/bin/ruff", "exit/.venv/bin/ruff", False),
            ("*/.venv/bin/ruff", "a/b/.venv/bin/ruff", False),
            (".venv/bin/*", ".venv/bin/python", True),
            ("./tools/*", "tools/x", True),
            (f"{self.project}/tools/?", "tools/x", True),
            ("tools/*", "tools/deep/y", False),
            ("tools/*", "tools/../.venv/bin/ruff", False),
            ("tools/**", "tools/deep/y", True),
            ("../out/**", outside, False),
            ("/usr/bin/*", "/usr/bin/true", False),
            ("**/true", "true", False),
            ("tr*", "true", False),
            ("[a]/z", "[a]/z", True),
        ]:
            with self.subTest(grant=grant, program=program):
                self.assertEqual(self.runs(grant, program), expected)
