"""The table in docs/agents.md says what the adapters do."""

import re

from harness import KEY, ROOT, at_least, wait_until
from rules import AGENTS, SHOP, AgentCase, Effect, payload, usual

MOMENTS = {
    "before a call": "before",
    "after a call": "after",
    "on a prompt": "prompt",
    "on a stop": "stop",
    "at the start": "start",
}
CALLS = {
    "defer": "defer()",
    "rewrite_input": "rewrite_input({command = 'Words'})",
    "rewrite_output": "rewrite_output({stdout = 'Words'})",
    "export_env": "export_env('A', 'Words')",
    "respond": "respond({sessionTitle = 'Words'})",
}


def table():
    """Each part's rows, and each row's cell for each agent."""
    text = (ROOT / "docs/agents.md").read_text().split("## What works where")[1].split("##")[0]
    parts = {}
    for line in re.findall(r"^\| [^|].*", text, re.M):
        label, *cells = (cell.strip().replace("`", "") for cell in line.strip("|").split("|"))
        if label.startswith("**"):
            rows = parts[label.strip("*")] = {}
        else:
            rows[label] = dict(zip(AGENTS, cells, strict=True))
    return parts


EVENTS, VERBS, HOOKS = table().values()


class Table(AgentCase):
    def test_events(self):
        every = re.findall(r"^\| (\w+) \|.*`", (ROOT / "docs/events.md").read_text(), re.M)
        for agent in self.each():
            for name in at_least(35, every):
                with self.subTest(agent=agent, name=name):
                    code = "error('own name: ' .. require('agent').raw.hook_event_name .. ';')"
                    done = self.tool("try", f"--agent={agent}", "-e", code, f"--event={name}")
                    own = re.search(r"own name: (\w+);|has no event", done.stdout + done.stderr)
                    self.assertEqual(own[1] or "no", EVENTS.get(name, {}).get(agent, "no"))

    def test_verbs(self):
        for label, cells in at_least(18, VERBS.items()):
            verb, moment = label.split(" ", 1)
            moment = MOMENTS[moment]
            for agent in self.each():
                with self.subTest(agent=agent, label=label):
                    self.at("prompt", "")
                    can = self.seen(usual(agent, moment), f"require('agent').can('{verb}')")
                    self.assertEqual(can, cells[agent] == "yes")
                    effect = self.at(
                        moment, CALLS.get(verb, f"{verb}('Words')"), "--allow-export=A"
                    )
                    effect.message = effect.message if verb == "tell_user" else None
                    shown = {
                        "yes": effect != Effect(),
                        "dropped": effect == Effect(),
                        "code": "`approve" in (effect.refusal or ""),
                        "denial": "approval" in (effect.refusal or ""),
                        "reason": "Words" in (effect.output or ""),
                        "context": "Words" in (effect.context or ""),
                        "denials": self.at("before", "").refusal,
                    }
                    self.assertTrue(shown[cells[agent]], effect)

    def edit(self, moment, name, text):
        """A call that writes a file, with the tool that the agent would use."""
        path, after = f"{SHOP}/{name}", moment == "after"
        patch = (
            f"*** Begin Patch\n*** Add File: {name}\n+{text}\n*** Add File: b\n+b\n*** End Patch"
        )
        names, given = {
            "codex": ("PreToolUse-patch-add PostToolUse-patch-add", {"command": patch}),
            "gemini": (
                "BeforeTool-write_file AfterTool-write_file",
                {"file_path": name, "content": text},
            ),
            "copilot": ("PreToolUse-Write PostToolUse-Write", {"path": path, "file_text": text}),
            "cursor": ("preToolUse-Write postToolUse-Shell", {"file_path": path, "content": text}),
            "vscode": (
                "PreToolUse-create_file PostToolUse-create_file",
                {"filePath": path, "content": text},
            ),
        }[self.agent]
        more = {"tool_name": "Write"} if self.agent == "cursor" else {}
        return payload(self.agent, names.split()[after], tool_input=given, **more)

    def approves(self):
        requests = {
            "codex": "PermissionRequest-shell-escalated",
            "copilot": "PermissionRequest-bash",
        }
        if self.agent not in requests:
            return EVENTS["PermissionRequest"][self.agent] != "no"
        looks = dict.fromkeys(["tool_input", "toolInput"], {"command": "ls"})
        event = payload(self.agent, requests[self.agent], cwd=SHOP, **looks)
        return '"allow"' in self.lua("use('approve-safe')", event=event).stdout

    def notifies(self):
        shown = self.scratch / f"shown by {self.agent}"
        stub = self.write(self.scratch / "bin/notify-send", f'#!/bin/sh\n: >"{shown}"\n', 0o755)
        self.env["PATH"] = f"{stub.parent}:{self.env['PATH']}"
        self.at("stop", "use('notify')")
        return wait_until(shown.exists)

    def verdict_of(self, hook):
        """The cell that the hook has earned under the current agent."""

        def at(moment, options="", **changes):
            flags = ["--timeout=60", "--allow-run=git,sh,false"]
            return self.at(moment, f"use('{hook}', {{{options}}})", *flags, **changes)

        def shell(command):
            return at("before", tool_input={"command": command})

        self.write("a.txt", f"for {hook} under {self.agent}\n")
        edited = self.edit("after", "a.txt", "text")
        if hook == "guard-secrets":
            refused = at("before", event=self.edit("before", "a.txt", KEY)).refusal
            refused = refused and at("prompt", prompt=KEY).refusal
            text = re.sub(
                r"\bhi\b|(hello|app.py)(?=\\n)",
                KEY,
                self.encode(usual(self.agent, "after")).decode(),
            )
            return refused and ("yes" if at("after", event=text.encode()).output else "no mask")
        works = {
            "guard-shell": lambda: shell("git reset --hard").refusal,
            "protect-files": lambda: at("before", event=self.edit("before", "yarn.lock", "a")).refusal,
            "approve-safe": self.approves,
            "guard-git": lambda: "main" in shell("git commit -m x").refusal,
            "guard-edits": lambda: "TODO" in at(
                "before", "rules = {{adds = 'TODO'}}", event=self.edit("before", "c.txt", "TODO")
            ).refusal,
            "format": lambda: "reformatted" in at(
                "after", """formatters = {txt = {'sh', '-c', 'echo new > "$0"'}}""", event=edited
            ).context,
            "lint": lambda: "a finding" in repr(at(
                "after", "linters = {txt = {'sh', '-c', 'echo $0:1: a finding; false'}}", event=edited
            )),
            "git-context": lambda: "Branch:" in at("start").context,
            "test-gate": lambda: "`false` failed" in at("stop", "command = 'false'").refusal,
            "notify": self.notifies,
            "undo": lambda: (
                at("before", tool_input={"command": f"rm a.txt # {self.agent}"}),
                f"# {self.agent}" in self.tool("undo", "--list").stdout,
            )[1],
        }[hook]  # fmt: skip
        return "yes" if works() else "no"

    def test_ready_made_hooks(self):
        self.assertCountEqual(HOOKS, [path.stem for path in (ROOT / "scripts").glob("*.lua")])
        self.git("init", "-b", "main")
        self.git("commit", "--allow-empty", "-m", "First")
        for hook, cells in HOOKS.items():
            for agent in self.each():
                with self.subTest(agent=agent, hook=hook):
                    self.at("prompt", "")
                    self.assertEqual(self.verdict_of(hook), cells[agent])
