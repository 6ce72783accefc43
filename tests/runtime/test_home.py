"""A leading ~/ is the home folder, wherever a script or an option gives a path."""

from harness import Case, fixture


class Home(Case):
    def test_files_programs_and_scripts(self):
        self.write(self.home / "bin/say", "#!/bin/sh\npwd", 0o755)
        self.write(self.home / "rule.lua", "deny(require('fs').read('~/note'))")
        code = """local out = require('proc').run({ '~/bin/say' }, { cwd = '~/bin' }).stdout
            assert(require('fs').write('~/note', out)) use('~/rule.lua')"""
        grants = ["--allow-run=~/bin/say", "--allow-read=~", "--allow-write=~"]
        self.assertRefused(self.lua(code, *grants), f"{self.home}/bin")
        self.assertEqual(list(self.project.iterdir()), [])

    def test_a_confined_agent(self):
        code = "use('protect-files', { confine = { writer = { '~/notes' } } })"
        for folder, decision in (self.home, None), (self.project / "~", "deny"):
            call = {"file_path": f"{folder}/notes/a.md", "content": ""}
            event = fixture("PreToolUse-Write", agent_type="writer", tool_input=call)
            self.assertEqual(self.lua(code, event=event).decision, decision)

    def test_a_formatter(self):
        self.write(self.home / "bin/tidy", '#!/bin/sh\ncat "$1" >"$2"', 0o755)
        self.write(self.home / "tidied", "tidy")
        file = self.write("a.sql", "untidy")
        event = fixture("PostToolUse-Write", tool_input={"file_path": str(file), "content": ""})
        code = "use('format', { formatters = { sql = { '~/bin/tidy', '~/tidied' } } })"
        self.lua(code, "--allow-run=~/bin/tidy", event=event)
        self.assertEqual(file.read_text(), "tidy")
