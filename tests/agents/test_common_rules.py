"""The rules of docs/guides/common-rules.md, as written there, on each agent's own payloads."""

import json
import re

from harness import ROOT, bash, fixture
from rules import AGENTS, EFFECTS, SHOP, AgentCase, cursor_call, payload

PAGE = (ROOT / "docs/guides/common-rules.md").read_text()
RULES = dict(re.findall(r"^## ([^\n]*)\n\n```lua\n(.*?)```", PAGE, re.M | re.S))
FILE = f"{SHOP}/a.ts"


def shell(agent, command):
    if agent == "cursor":
        return cursor_call("Shell", command=command)
    names = {"codex": "PreToolUse-shell", "gemini": "BeforeTool-run_shell_command"}
    name = (names | {"vscode": "PreToolUse-run_in_terminal"}).get(agent, "PreToolUse-Bash")
    return (
        bash(command)
        if agent == "claude"
        else payload(agent, name, tool_input={"command": command})
    )


def edits(agent, old, new):
    """One line replaced, in each way that the agent has."""
    patch = f"*** Begin Patch\n*** Update File: a.ts\n@@\n-{old}\n+{new}\n*** End Patch\n"
    change = {"file_path": FILE, "old_string": old, "new_string": new}
    if agent == "claude":
        return [fixture("PreToolUse-Edit", tool_input=change)]
    if agent == "cursor":
        return [cursor_call("Write", file_path=FILE, content=f"// @ts-ignore\n{new}\n")]
    inputs = {
        "codex": {"PreToolUse-patch-update": {"command": patch}},
        "gemini": {"BeforeTool-replace": change},
        "vscode": {
            "PreToolUse-insert_edit_into_file": {"filePath": FILE, "code": new},
            "PreToolUse-apply_patch": {"input": patch},
        },
        "copilot": {
            "PreToolUse-Edit": {"path": FILE, "old_str": old, "new_str": new},
            "PreToolUse-Edit-patch": patch,
        },
    }
    return [payload(agent, name, tool_input=given) for name, given in inputs[agent].items()]


def fetches(agent, url):
    own = {
        "claude": lambda: bash("", tool_name="WebFetch") | {"tool_input": {"url": url}},
        "gemini": lambda: payload(
            agent, "BeforeTool-web_fetch", tool_input={"prompt": f"Read {url}"}
        ),
        "copilot": lambda: payload(agent, "PreToolUse-WebFetch", tool_input={"url": url}),
    }
    return [shell(agent, f"curl -s {url}"), *([own[agent]()] if agent in own else [])]


class CommonRules(AgentCase):
    def refusal(self, rule, event):
        answer = self.lua(RULES[rule], f"--agent={self.agent}", event=event)
        if self.agent == "claude":
            return answer.own.get("permissionDecisionReason")
        return EFFECTS[self.agent]("before", answer).refusal

    def check(self, rule, make, good, bad, reason):
        for agent in self.each("claude", *AGENTS):
            with self.subTest(agent=agent):
                for event in make(agent, good):
                    self.assertIsNone(self.refusal(rule, event))
                for event in make(agent, bad):
                    self.assertIn(reason, self.refusal(rule, event) or "")

    def check_commands(self, rule, good, bad, reason):
        self.git("init", "-b", "main")
        self.check(rule, lambda agent, command: [shell(agent, command)], good, bad, reason)

    def test_each_is_five_lines_at_most(self):
        self.assertEqual([code.count("\n") <= 5 for code in RULES.values()], [True] * 7)

    def test_no_commits_on_main(self):
        good, bad = "git switch -c a && git commit -m a", "git commit -m a"
        self.check_commands("No commits on main", good, bad, "that branch is protected")

    def test_conventional_messages(self):
        form = "git commit -m \"$(cat <<'EOF'\n{}\n\nWhy.\nEOF\n)\"".format
        good, bad = form("fix(cart): round once"), form("Round once")
        self.check_commands("Conventional messages", good, bad, "'Round once'")

    def test_no_use_of_a_subcommand(self):
        good, bad = "dbmate status", "cd db && dbmate --wait down"
        self.check_commands("No use of a subcommand", good, bad, "[team.rollback]")

    def test_no_changes_to_a_folder(self):
        good, bad = "cat infra/prod/a.tf", "echo > infra/prod/a.tf"
        self.check_commands("No changes to a folder", good, bad, "[protect.read-only]")

    def test_no_new_ts_ignore(self):
        self.write("a.ts", "// @ts-ignore\nlet a\n")
        self.check(
            "No new @ts-ignore",
            lambda agent, line: edits(agent, "let a", line),
            "let b",
            "let b // @ts-ignore",
            "Fix the type",
        )

    def test_only_these_hosts(self):
        good, bad = "https://github.com/a", "https://github.com.test/a"
        self.check("Only these hosts", fetches, good, bad, "github.com.test is not")

    def test_a_token_budget(self):
        for agent in self.each("claude", "codex"):
            for tokens in 19_000_000, 21_000_000:
                usage = {"input_tokens": tokens, "output_tokens": 1}
                line = {"type": "assistant", "message": {"id": "m", "usage": usage}}
                if agent == "codex":
                    count = {"type": "token_count", "info": {"total_token_usage": usage}}
                    line = {"type": "event_msg", "payload": count}
                path = self.write(f"{agent}-{tokens}.jsonl", json.dumps(line) + "\n")
                event = shell(agent, "ls") | {"transcript_path": str(path)}
                refusal = self.refusal("Stop at a token budget", event) or ""
                self.assertEqual("20 million" in refusal, tokens > 20e6, (agent, refusal))
