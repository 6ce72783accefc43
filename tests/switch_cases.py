"""The settings that turn an agent's hooks off, and those that only seem to.

tools/test_switches.py puts each case to doctor, and client/test_real_switches.py to the real client.
"""

import hashlib
import json
import shutil
from collections import namedtuple

from harness import at_least

# `report` is what doctor must say, or None if the hooks run. A file's content is added to what it
# has; None removes it. `user` sets up the user's hooks in place of the project's.
Switch = namedtuple("Switch", "report files env start user", defaults=[{}, {}, ".", False])

CODEX_USER, CODEX = "~/.codex/config.toml", ".codex/config.toml"
COPILOT, COPILOT_LOCAL = ".github/copilot/settings.json", ".github/copilot/settings.local.json"
COPILOT_USER = "~/.copilot/settings.json"
GEMINI_USER, GEMINI = "~/.gemini/settings.json", ".gemini/settings.json"
GEMINI_SYSTEM, GEMINI_TRUST = "~/system/settings.json", "~/.gemini/trustedFolders.json"
WORKTREE = "../tree"

HOOKS_OFF, HOOKS_ON = "features.hooks = false", "features.hooks = true"
OLD_NAME_OFF = "features.codex_hooks = false"
ALL_OFF, ALL_ON = {"disableAllHooks": True}, {"disableAllHooks": False}
DISABLED, ENABLED = {"hooksConfig": {"enabled": False}}, {"hooksConfig": {"enabled": True}}


def prompt_command(case):
    hooks = json.loads((case.project / GEMINI).read_text())["hooks"]
    return hooks["BeforeAgent"][0]["hooks"][0]["command"]


def listed_under(key, **more):
    return lambda case: {key: {"disabled": [prompt_command(case)], **more}}


def prompt_hook_disabled(case):
    hooks = json.loads((case.project / ".github/hooks/luahook.json").read_text())["hooks"]
    entry = hooks["UserPromptSubmit"][0] | {"_vsCodeCompat": "UserPromptSubmit"}
    text = "userPromptSubmitted\0" + json.dumps(entry, separators=",:")
    return {"disabledHooks": [hashlib.sha256(text.encode()).hexdigest()]}


def trusted_by_a_link(case):
    (case.scratch / "link").symlink_to(case.project)
    return {str(case.scratch / "link"): "TRUST_FOLDER", str(case.project): None}


SWITCHES = {
    "codex": [
        Switch(None),
        Switch("features.hooks", {CODEX_USER: HOOKS_OFF}),
        Switch("features.codex_hooks", {CODEX_USER: OLD_NAME_OFF}),
        Switch("features.hooks", {CODEX_USER: HOOKS_ON, CODEX: HOOKS_OFF}),
        Switch("features.hooks", {CODEX: HOOKS_OFF}, user=True),
        Switch("features.hooks", {CODEX: HOOKS_ON, "src/" + CODEX: HOOKS_OFF}, start="src"),
        Switch(None, {CODEX_USER: HOOKS_OFF, CODEX: HOOKS_ON}),
        Switch(None, {CODEX_USER: HOOKS_ON, CODEX: OLD_NAME_OFF}),
        Switch(None, {CODEX: HOOKS_OFF}, start=WORKTREE),
        Switch("features.hooks", {f"{WORKTREE}/{CODEX}": HOOKS_OFF}, start=WORKTREE),
        Switch("from the main checkout", {".codex": None}, start=WORKTREE),
        Switch("no .codex folder", {WORKTREE + "/.codex": None}, start=WORKTREE),
        Switch(None, {WORKTREE + "/.codex/hooks.json": None}, start=WORKTREE),
    ],
    "copilot": [
        Switch("disableAllHooks", {".github/hooks/luahook.json": ALL_OFF}),
        Switch("disableAllHooks", {COPILOT: ALL_OFF}, user=True),
        Switch("disableAllHooks", {COPILOT: ALL_ON, COPILOT_LOCAL: ALL_OFF}),
        Switch("disableAllHooks", {".claude/settings.json": ALL_OFF}),
        Switch("disableAllHooks", {".claude/settings.local.json": ALL_OFF}),
        Switch(None, {".claude/settings.local.json": ALL_OFF, COPILOT: ALL_ON}),
        Switch("disabledHooks", {COPILOT_USER: prompt_hook_disabled}),
        Switch(None, {".github/hooks/other.json": ALL_OFF, COPILOT_USER: {"disabledHooks": ["0"]}}),
        Switch(None, {COPILOT_USER: ALL_OFF, "~/.copilot/config.json": ALL_OFF}),
        Switch(
            None, {COPILOT: ALL_OFF, "~/.copilot/config.json": {"trustedFolders": []}}, user=True
        ),
    ],
    "gemini": [
        Switch("hooksConfig.enabled", {GEMINI_USER: DISABLED}),
        Switch("hooksConfig.enabled", {GEMINI: ENABLED, GEMINI_SYSTEM: DISABLED}),
        Switch("hooksConfig.enabled", {"~/system/system-defaults.json": DISABLED}),
        Switch(None, {GEMINI_USER: DISABLED, GEMINI: ENABLED | ALL_OFF}),
        Switch("hooksConfig.disabled", {GEMINI_USER: listed_under("hooksConfig")}),
        Switch(None, {GEMINI_USER: listed_under("hooks", enabled=False, notifications=True)}),
        Switch("GEMINI_RESTRICTED_MODE", env={"GEMINI_RESTRICTED_MODE": "true"}),
        Switch("GEMINI_CLI_TRUST_WORKSPACE", env={"GEMINI_CLI_TRUST_WORKSPACE": "false"}),
        Switch(
            "does not trust",
            {GEMINI_TRUST: lambda case: {str(case.project): "DO_NOT_TRUST"}},
            user=True,
        ),
        Switch(None, {GEMINI_TRUST: trusted_by_a_link}, user=True),
    ],
}


class Switches:
    """For a Case. The hooks, if they run, tell the model "hooks-ran"."""

    agent = None

    def each_switch(self):
        """Gives each case with a fresh, committed setup."""
        for switch in at_least(9, SWITCHES[self.agent]):
            self.setUp()
            self.env.pop("CLAUDE_PROJECT_DIR", None)
            self.write(
                (self.home if switch.user else self.project) / ".claude/policy.lua",
                "on('UserPromptSubmit', function() add_context('hooks-ran') end)",
            )
            self.write("src/kept", "")
            self.git("init")
            done = self.tool("init", f"--agent={self.agent}", *["--user"] * switch.user)
            self.assertEqual(done.status, 0, done)
            self.git("add", ".")
            self.git("commit", "-m", "Hooks")
            self.git("worktree", "add", WORKTREE)
            yield switch

    def set_switch(self, switch):
        for name, content in switch.files.items():
            file = self.home / name[2:] if name.startswith("~/") else self.project / name
            if content is None:
                (shutil.rmtree if file.is_dir() else type(file).unlink)(file)
                continue
            old = file.read_text() if file.exists() else ""
            if isinstance(content, str):
                self.write(file, f"{old}{content}\n")
            else:
                value = json.loads(old or "{}") | (content(self) if callable(content) else content)
                self.write(file, json.dumps({k: v for k, v in value.items() if v is not None}))

    def assertDoctorKnows(self, switch):
        done = self.tool("doctor", cwd=self.project / switch.start, env=self.env | switch.env)
        self.assertEqual(done.status, 1 if switch.report else 0, done)
        self.assertIn(switch.report or "No problems found.", done.stdout)
        self.assertRegex(done.stdout, "No problems found|1 problem found")
