"""What init writes, and what doctor says, against what the real clients do."""

import json
import shutil

import others
from driver import CLIENT, TOOLS, ClientCase, run
from harness import LUAHOOK, ROOT, npm_package

POLICY = "use('guard-shell') use('protect-files', { read_only = { 'src/made-generated' } })"


class Starts(ClientCase):
    """A repository with a subfolder and a second worktree."""

    def setUp(self):
        super().setUp()
        self.write("src/kept", "")
        self.git("init")
        self.git("add", "src")
        self.git("commit", "-m", "First")
        self.tree = self.scratch / "other tree"
        self.git("worktree", "add", "-b", "other", self.tree)

    def start_in(self, folder, *calls, flags=()):
        options = ["--max-turns", 12, "--allowedTools", TOOLS, *flags]
        env = self.client_environment(calls)
        return self.tool("-p", "Go.", *options, program=CLIENT, env=env, cwd=folder)

    def assertGuards(self, folder, root, flags=()):
        """Plain work runs, and a rule that is anchored at the root holds."""
        calls = [run(f"touch '{root}/src/{name}'") for name in ["made-plain", "made-generated"]]
        done = self.start_in(folder, *calls, flags=flags)
        self.assertEqual([path.name for path in root.glob("src/made*")], ["made-plain"], done)
        self.assertTrue(self.model_saw("it should not be edited directly"))
        (root / "src/made-plain").unlink()

    def set_up(self, *flags, policy="policy.local.lua"):
        self.write(f".claude/{policy}", POLICY)
        self.assertEqual(self.tool("init", *flags).status, 0)


class Local(Starts):
    def test_the_root_and_a_subfolder(self):
        self.set_up("--local")
        self.assertGuards(self.project, self.project)
        self.assertGuards(self.project / "src", self.project)

    def test_a_worktree(self):
        self.set_up("--local")
        self.assertGuards(self.tree, self.tree)
        self.assertGuards(self.tree / "src", self.tree)

    def test_a_worktree_that_the_client_makes(self):
        self.set_up("--local")
        self.assertGuards(self.project, self.project / ".claude/worktrees/w", ["--worktree", "w"])

    def test_with_a_server(self):
        self.set_up("--local", "--mcp")
        self.assertGuards(self.project / "src", self.project)
        self.assertGuards(self.tree, self.tree)


class Shared(Starts):
    """A plain init, committed, with a script that counts its runs."""

    def set_up_shared(self, *flags, program=LUAHOOK):
        count = "on('PreToolUse', function() require('fs').append('~/runs', 'x') end)"
        self.write(".claude/policy.lua", f"{POLICY} {count}")
        self.write(".claude/luahook.json", '{"scripts": {"policy.lua": {"allow-write": ["~"]}}}')
        self.write(self.home / ".claude.json", "{}")
        done = self.tool("init", *flags, program=program)
        self.assertEqual(done.status, 0, done)
        self.git("add", ".")
        self.git("commit", "-m", "Hooks")
        self.git("branch", "before", "HEAD~")
        self.git("merge", "--ff-only", self.git("rev-parse", "HEAD"), cwd=self.tree)

    def assertGuardsOnceEverywhere(self):
        for root in [self.project, self.tree]:
            for folder in [root, root / "src"]:
                with self.subTest(folder):
                    runs = self.write(self.home / "runs", "")
                    self.assertGuards(folder, root)
                    self.assertEqual(runs.read_text(), "xx")

    def assertSurvivesAnOlderBranch(self):
        self.git("switch", "before")
        self.write(".env", "PASSWORD=swordfish")
        self.start_in(self.project, run("cat .env"), run("touch made"))
        self.assertEqual((self.made(), self.model_saw("protect-files refused")), (["made"], True))

    def test_command_hooks(self):
        self.set_up_shared()
        self.assertGuardsOnceEverywhere()
        self.assertSurvivesAnOlderBranch()

    def test_a_server(self):
        self.set_up_shared("--mcp")
        self.assertGuardsOnceEverywhere()
        self.assertSurvivesAnOlderBranch()

    def test_an_npm_package(self):
        self.write(".gitignore", "node_modules\n")
        self.env["PATH"] = "/usr/bin:/bin"
        self.set_up_shared(program=npm_package(self.project))
        self.assertGuardsOnceEverywhere()

    def test_doctor_is_right_about_a_fresh_clone(self):
        self.set_up_shared()
        (self.project / ".claude/settings.local.json").unlink()
        self.start_in(self.project / "src", run("touch made-generated"))
        (self.project / "src/made-generated").unlink()
        self.assertIn("unguarded", self.tool("doctor", cwd=self.project / "src").stdout)


class Plugin(ClientCase):
    def test_doctor_checks_the_copy_that_the_client_runs(self):
        market = self.scratch / "market"
        plugin = shutil.copytree(ROOT / "examples/plugin", market / "policy")
        plugins = [{"name": "team-policy", "source": "./policy"}]
        listing = {"name": "team", "owner": {"name": "Team"}, "plugins": plugins}
        self.write(market / ".claude-plugin/marketplace.json", json.dumps(listing))
        for words in [["marketplace", "add", market], ["install", "team-policy@team"]]:
            self.tool("plugin", *words, program=CLIENT, env=self.client_environment([]))
        self.assertEqual(self.tool("doctor").stdout, "No problems found.\n")

        self.write(plugin / "policy.lua", "error('spoilt')")
        done = self.drive(run("touch made"))
        self.assertEqual((self.made(), "spoilt" in done.stdout), ([], True), done)
        self.assertIn("spoilt", self.tool("doctor").stdout)


class CodexTrust(others.Codex):
    def test_doctor_knows_what_codex_trusts(self):
        self.git("init")
        self.write(".claude/policy.lua", "on({'PreToolUse', 'Stop', 'SessionEnd'}, print)")
        self.tool("init", "--agent=codex")
        self.drive()
        self.assertEqual(self.tool("doctor").stdout, "No problems found.\n")

        hooks = self.project / ".codex/hooks.json"
        settings = json.loads(hooks.read_text())
        settings["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = 11
        hooks.write_text(json.dumps(settings))
        states = {hook["eventName"]: hook["trustStatus"] for hook in self.listed_hooks(self.env)}
        self.assertEqual([name for name in states if states[name] != "trusted"], ["preToolUse"])
        self.assertIn("PreToolUse has changed since it was trusted", self.tool("doctor").stdout)
