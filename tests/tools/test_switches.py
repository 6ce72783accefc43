"""doctor on the settings that turn hooks off, with no client."""

import hashlib
import json
import re

from settings import Settings
from switch_cases import ALL_OFF, CODEX, COPILOT, GEMINI, HOOKS_OFF, WORKTREE, Switches


class Table(Switches):
    def trust(self):
        """Makes the agent trust the project and its hooks."""

    def test_each_switch(self):
        for switch in self.each_switch():
            with self.subTest(switch):
                self.trust()
                self.set_switch(switch)
                self.assertDoctorKnows(switch)


class Codex(Table, Settings):
    agent = "codex"

    def trust(self):
        """The real client checks these hashes, in tests/client."""
        text = f'projects."{self.project}".trust_level = "trusted"\n'
        for file in self.scratch.glob("*/.codex/hooks.json"):
            for event, (fields,) in self.handlers(file).items():
                name = re.sub("(?<=.)([A-Z])", r"_\1", event).lower()
                hook = {"event_name": name, "hooks": [fields | {"async": False}]}
                data = json.dumps(hook, sort_keys=True, separators=",:", ensure_ascii=False)
                digest = hashlib.sha256(data.encode()).hexdigest()
                text += f'hooks.state."{file}:{name}:0:0".trusted_hash = "sha256:{digest}"\n'
        self.write(self.home / ".codex/config.toml", text)

    def test_an_untrusted_project_cannot_turn_off_the_users_hooks(self):
        self.init("--user", "--agent=codex")
        self.trust()
        other = self.write(self.scratch / "other" / CODEX, HOOKS_OFF).parent.parent
        self.assertHealthy(cwd=other, env=self.env | {"CLAUDE_PROJECT_DIR": str(other)})

    def test_init_in_a_worktree_says_that_codex_reads_the_main_checkout(self):
        del self.env["CLAUDE_PROJECT_DIR"]
        self.git("init")
        self.git("commit", "--allow-empty", "-m", "First")
        self.git("worktree", "add", WORKTREE)
        done = self.tool("init", "--agent=codex", cwd=self.project / WORKTREE)
        self.assertEqual(done.status, 1, done)
        self.assertIn("from the main checkout", done.stdout)


class Copilot(Table, Settings):
    agent = "copilot"

    def trust(self):
        trusted = json.dumps({"trustedFolders": [str(self.project)]})
        self.write(self.home / ".copilot/config.json", trusted)

    def test_claudes_entries_are_turned_off_too(self):
        self.init()
        self.write(COPILOT, json.dumps(ALL_OFF))
        self.assertReports(COPILOT, "disableAllHooks")

    def test_vs_code(self):
        self.trust()
        self.init()
        self.write(".vscode/settings.json", '{"chat.useHooks": false}')
        self.assertHealthy()  # it does not run Claude Code's entries anyway
        self.assertIn("chat.useHooks", self.tool("init", "--agent=copilot").stdout)
        places = '{"chat.hookFilesLocations": {%s}}'
        for text, report in [
            ('// ours\n{"chat.useHooks": false, /* yes */\n}', "chat.useHooks"),
            (places % '".github/hooks": false', "chat.hookFilesLocations"),
            (places % '"./.github/hooks/": false,', "chat.hookFilesLocations"),
            (places % '".github/hooks": false, ".github/hooks/luahook.json": true', None),
            (places % '".claude/settings.json": false, "~/.copilot/hooks": false', None),
            ('{"chat.useHooks": true, "chat.hookFilesLocations": [1]}', None),
            ("not JSON", None),
        ]:
            with self.subTest(text):
                self.write(".vscode/settings.json", text)
                if report:
                    self.assertReports(".vscode/settings.json", report)
                else:
                    self.assertHealthy()


class Gemini(Table, Settings):
    agent = "gemini"

    def trust(self):
        trusted = json.dumps({str(self.project): "TRUST_FOLDER"})
        self.write(self.home / ".gemini/trustedFolders.json", trusted)

    def test_init_accepts_options_beside_the_events(self):
        self.write(GEMINI, '{"hooks": {"enabled": false, "disabled": ["x"]}}')
        self.init("--agent=gemini")

    def test_a_mac_has_its_trusted_folders_in_lower_case(self):
        project = self.write(self.scratch / "Shop/kept", "").parent
        self.env["CLAUDE_PROJECT_DIR"] = str(project)
        self.init("--agent=gemini", cwd=project)
        trusted = json.dumps({str(project).lower(): "TRUST_FOLDER"})
        self.write(self.home / ".gemini/trustedFolders.json", trusted)
        self.assertReports("does not trust", cwd=project)
        self.assertHealthy(cwd=project, env=self.env | {"LUAHOOK_PLATFORM": "macos"})

    def test_a_hook_that_is_disabled_by_its_name(self):
        self.init("--agent=gemini")
        file = self.project / GEMINI
        self.edit(file, lambda value: value["hooks"]["BeforeTool"][0]["hooks"][0].update(name="a"))
        self.edit(file, lambda value: value.update(hooksConfig={"disabled": ["a"]}))
        self.assertReports("hooksConfig.disabled turns off luahook on BeforeTool")

    def test_an_event_that_luahook_does_not_support(self):
        self.trust()
        self.init("--agent=gemini")
        file = self.project / GEMINI
        theirs = [{"hooks": [{"type": "command", "command": "true"}]}]
        self.edit(file, lambda value: value["hooks"].update(BeforeModel=theirs))
        self.assertHealthy()
        sound = json.loads(file.read_text())["hooks"]
        for event in ["BeforeModel", "AfterModel", "BeforeToolSelection"]:
            self.write(file, json.dumps({"hooks": sound | {event: sound["BeforeTool"]}}))
            self.assertReports(event, "luahook does not support this event")
