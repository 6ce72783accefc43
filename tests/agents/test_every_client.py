"""The same calls from every client, on each entry that it runs, judged by that client's rules."""

import json
from concurrent.futures import ThreadPoolExecutor

from harness import KEY, THOROUGH, at_least, fixture
from rules import EFFECTS, SHOP, AgentCase, Effect, cursor, cursor_call, payload, usual

RUNS = 200 if THOROUGH else 10
GUARDS = "use('guard-shell') use('protect-files') use('guard-secrets')"
POLICY, SECRET = f"{SHOP}/.claude/policy.lua", f"{SHOP}/.env"
PATCH = f"*** Begin Patch\n*** Add File: {SHOP}/notes.txt\n+hello\n*** End Patch"


def devin(tool, **arguments):
    common = {"hook_event_name": "PreToolUse", "session_id": "s", "prompt_id": "p"}
    return common | {"tool_name": tool, "tool_input": arguments}


def grok(tool, **arguments):
    common = {"hookEventName": "pre_tool_use", "sessionId": "s", "cwd": SHOP, "workspaceRoot": SHOP}
    more = {"timestamp": "2026-10-01T09:00:00Z", "promptId": "p", "toolInputTruncated": False}
    return common | more | {"toolName": tool, "toolUseId": "u", "toolInput": arguments}


def later_grok(tool, **arguments):
    copies = {"hook_event_name": "PreToolUse", "session_id": "s", "transcript_path": "/t.jsonl"}
    return grok(tool, **arguments) | copies | {"tool_name": tool, "tool_input": arguments}


def claude(tool, **arguments):
    return fixture("PreToolUse-Bash") | {"cwd": SHOP, "tool_name": tool, "tool_input": arguments}


def like(agent):
    return lambda tool, **given: usual(agent, "before", tool_name=tool, tool_input=given)


def without_transcript(tool, **arguments):
    name = "PreToolUse-run_in_terminal-no-transcript"
    return payload("vscode", name, tool_name=tool, tool_input=arguments)


# A client's tools: for a command, to read the secret, to write the policy, and for a safe change.
# fmt: off
TOOLS = {
    "claude": ("Bash", ("Read", {"file_path": SECRET}), ("Write", {"file_path": POLICY, "content": ""}),
               ("Write", {"file_path": f"{SHOP}/notes.txt", "content": "hello"})),
    "codex": ("Bash", ("Bash", {"command": "cat .env"}),
              ("apply_patch", {"command": PATCH.replace(f"{SHOP}/notes.txt", POLICY)}),
              ("apply_patch", {"command": PATCH})),
    "gemini": ("run_shell_command", ("read_file", {"file_path": SECRET}),
               ("write_file", {"file_path": POLICY, "content": ""}),
               ("write_file", {"file_path": "notes.txt", "content": "hello"})),
    "copilot": ("Bash", ("Read", {"path": SECRET}), ("Write", {"path": POLICY, "file_text": ""}),
                ("Write", {"path": "notes.txt", "file_text": "hello"})),
    "cursor": ("Shell", ("Read", {"file_path": SECRET}),
               ("StrReplace", {"path": POLICY, "old_string": "a", "new_string": "b"}),
               ("ApplyPatch", {"patch": PATCH})),
    "vscode": ("run_in_terminal", ("read_file", {"filePath": f"file://{SHOP}/%2Eenv"}),
               ("insert_edit_into_file", {"filePath": POLICY, "code": "a"}),
               ("apply_patch", {"input": PATCH.removesuffix("*** End Patch")})),
    "devin": ("exec", ("read", {"file_path": SECRET}), ("write", {"file_path": POLICY, "content": ""}),
              ("apply_patch", {"patch": PATCH})),
    "grok": ("run_terminal_command", ("read_file", {"target_file": ".env"}),
             ("search_replace", {"file_path": POLICY, "old_string": "a", "new_string": "b"}),
             ("search_replace", {"file_path": "notes.txt", "old_string": "", "new_string": "hello"})),
}
# fmt: on

# A client, its payload for a call, and whose entries it runs.
CLIENTS = [
    ("claude", claude, ["claude"]),
    ("codex", like("codex"), ["codex"]),
    ("gemini", like("gemini"), ["gemini"]),
    ("copilot", like("copilot"), ["copilot", "claude"]),
    ("cursor", cursor_call, ["cursor", "claude"]),
    ("vscode", like("vscode"), ["copilot", "claude"]),
    ("vscode", without_transcript, ["copilot", "claude"]),
    ("devin", devin, ["claude"]),
    ("grok", grok, ["claude", "cursor"]),
    ("grok", later_grok, ["claude", "cursor"]),
]


def cases():
    """Each with the words that must stop it, or None if it must pass."""
    for client, call, entries in CLIENTS:
        shell, secret, policy, change = TOOLS[client]
        for entry in entries:
            for code, event, words in [
                (GUARDS, call(shell, command="rm -rf ~"), "guard-shell"),
                (GUARDS, call(secret[0], **secret[1]), "protect-files"),
                (GUARDS, call(policy[0], **policy[1]), "protect-files"),
                (GUARDS, call(shell, command="ls"), None),
                (GUARDS, call(change[0], **change[1]), None),
                ("if", call(shell, command="ls"), "luahook: "),
                (GUARDS, call("new_tool", command="rm -rf ~"), "guard-shell"),
            ]:
                flags = [f"--agent={entry}"] if entry != "claude" else []
                yield client, code, flags, event, words


class EveryClient(AgentCase):
    def setUp(self):
        super().setUp()
        self.write(".env", "A=1\n")
        self.write(".claude/policy.lua", "-- a\n")

    def test_each_call_gets_its_verdict(self):
        for client, code, flags, event, words in at_least(112, cases()):
            with self.subTest(client=client, flags=flags, event=event):
                answer = self.lua(code, *flags, event=event)
                effect = EFFECTS[client]("before", answer)
                if not words:
                    self.assertEqual(effect, Effect())
                elif effect.dialog:
                    self.assertIn("policy.lua", answer.stdout)
                else:
                    self.assertIn(words, effect.refusal or "")

    def test_each_gets_the_same_answer_in_every_run(self):
        """Lua orders a table's keys anew in each process."""
        with ThreadPoolExecutor(4) as pool:
            for client, code, flags, event, _ in at_least(112, cases()):

                def run(_, code=code, flags=flags, event=event):
                    answer = self.lua(code, *flags, event=event)
                    return answer.status, answer.stdout, answer.stderr

                with self.subTest(client=client, flags=flags, event=event):
                    self.assertEqual(len(set(pool.map(run, range(RUNS)))), 1)

    def test_an_unknown_shell_is_selected_by_bash_and_never_approved(self):
        event = claude("new_tool", command="ls")
        self.assertEqual(
            self.lua("on('PreToolUse', 'Bash', function() deny('No') end)", event=event).status, 2
        )
        self.assertEqual(self.lua("allow()", event=event).stdout, "")
        self.assertIs(self.seen(event, "(require('tool').read_only())"), False)
        for name in ["mcp__db__run", "SlashCommand"]:
            self.assertEqual(self.lua(GUARDS, event=claude(name, command="rm -rf ~")).stdout, "")

    def test_devin_and_grok_cannot_switch_their_hooks_off(self):
        for name in [
            ".devin/config.json",
            ".devin/hooks.v1.json",
            "~/.config/devin/config.json",
            "~/.grok/config.toml",
            ".grok/hooks/a.json",
        ]:
            answer = self.lua(GUARDS, event=devin("write", file_path=name, content=""))
            self.assertIn("configures the hooks", answer.stderr, name)

    def test_a_cut_input_is_a_failure(self):
        cut = {"toolInput": '{"command": "ls', "toolInputTruncated": True}
        for event in [grok("run_terminal_command") | cut, grok("shop__find") | cut, b'{"hookEv']:
            self.assertIn("luahook: ", EFFECTS["grok"]("before", self.lua("", event=event)).refusal)

    def test_an_ask_is_a_denial_without_a_code(self):
        for client, event in [
            ("devin", devin("exec", command="ls")),
            ("grok", grok("run_terminal_command", command="ls")),
        ]:
            refusal = EFFECTS[client]("before", self.lua("ask('Sure?')", event=event)).refusal
            self.assertRegex(refusal, r"Sure\?\nThis call needs the user's approval, which")

    def test_devins_variable_does_not_claim_a_client_started_from_it(self):
        self.env["DEVIN_PROJECT_DIR"], probe = str(self.project), "require('agent').name"
        self.assertEqual(self.seen({"hook_event_name": "SessionStart"}, probe), "devin")
        self.assertEqual(self.seen(claude("Bash", command="ls"), probe), "claude")
        self.assertEqual(self.seen(usual("copilot", "prompt"), probe), "copilot")


class VSCode(AgentCase):
    agent = "vscode"

    def judge(self, tool, moment="before", call="1", code=GUARDS, **given):
        changes = {"tool_name": tool, "tool_input": given, "tool_use_id": f"{call}__vscode-1"}
        return self.at(moment, code, **changes)

    def test_every_way_to_run_read_or_write(self):
        self.write(".env", "A=1\n")
        self.write(".claude/policy.lua", "-- a\n")
        change = {"oldString": "a", "newString": "b"}
        both = [{"filePath": f"{SHOP}/a.txt"} | change, {"filePath": POLICY} | change]
        keyed = [both[0], {"filePath": f"{SHOP}/b.py", "oldString": "a", "newString": KEY}]
        for tool, given in [
            ("send_to_terminal", {"id": "1", "command": "rm -rf ~"}),
            ("create_and_run_task", {"task": {"command": "rm", "args": ["-rf", "~"]}}),
            ("create_and_run_task", {"task": {"command": "sh", "args": ["-c", "cat .env"]}}),
            ("create_and_run_task", {"task": {"command": "sh", "args": ["-c", '"cat .env"']}}),
            ("grep_search", {"query": ".", "includePattern": SECRET}),
            ("grep_search", {"query": ".", "includePattern": f"{SHOP}/**/.env"}),
            ("fetch_webpage", {"urls": ["https://example.com", f"file://{SECRET}"], "query": "a"}),
            ("create_file", {"filePath": f"file://{POLICY}", "content": "a"}),
            ("replace_string_in_file", {"filePath": POLICY} | change),
            ("multi_replace_string_in_file", {"replacements": both}),
            ("multi_replace_string_in_file", {"replacements": keyed}),
            ("apply_patch", {"input": f"*** Begin Patch\n*** Delete File: file://{POLICY}"}),
            ("edit_notebook_file", {"filePath": f"{SHOP}/a.ipynb", "newCode": ["a", KEY]}),
            ("mcp_files_read_file", {"path": SECRET}),
        ]:
            with self.subTest(tool=tool, given=given):
                effect = self.judge(tool, **given)
                self.assertTrue(effect.dialog or effect.refusal, effect)
                self.assertNotIn("luahook: ", effect.refusal or "")

    def test_each_file_has_its_own_replacements(self):
        self.write("src/app.py", "x = 1\n")
        self.write("src/util.py", "y = 1\n")
        probe = "(function(e) return {e[1].after(), (e[2].after())} end)(require('tool').edits())"
        event = payload("vscode", "PreToolUse-multi_replace_string_in_file")
        self.assertEqual(self.seen(event, probe), ["x = 2\n", "y = 2\n"])

    def test_a_cut_server_name_hides_no_push(self):
        given = {"repo": "shop", "branch": "main", "code": "use('guard-git')"}
        self.assertIn("main", repr(self.judge("mcp_github_mcp_se_push_files", **given)))

    def test_the_terminal_is_followed(self):
        self.write(".claude/policy.lua", "-- a\n")
        self.write("build/a", "")

        def run(command, call, has_run=True):
            effect = self.judge("run_in_terminal", call=call, command=command)
            if has_run:
                self.judge("run_in_terminal", "after", call, command=command)
            return bool(effect.dialog or effect.refusal)

        self.assertFalse(run("rm -rf build", 1, False))
        self.assertFalse(run("cd .claude", 2))
        self.assertTrue(run("rm policy.lua", 3, False))
        self.assertFalse(run("cd ..", 4))
        self.assertFalse(run("rm -rf build", 5, False))
        self.assertFalse(run("cd .claude", 6, False))
        self.assertTrue(run("rm policy.lua", 7, False))
        self.assertTrue(run("rm -rf *", 8, False))
        self.assertFalse(run(f"cd '{SHOP}' && ls", 9))
        self.assertFalse(run("make && (cd build && ls)", 10))
        self.assertFalse(run("rm -rf src/old", 11, False))
        for call, command in enumerate(
            ["cd missing", "false && cd build", "cd build && make && cd .."]
        ):
            self.assertFalse(run(f"cd '{SHOP}'", f"a{call}"))
            self.assertFalse(run(command, f"b{call}"))
            self.assertTrue(run("rm -rf *", f"c{call}", False), command)

    def test_an_answer_to_a_running_program_is_not_refused_as_bad_shell(self):
        effect = self.judge("send_to_terminal", id="1", command='print("a")')
        self.assertEqual((effect.refusal, effect.dialog), (None, True))

    def test_a_prompt_with_a_token_is_not_sent(self):
        event = usual("vscode", "prompt", prompt=KEY)
        for gone in [(), ["transcript_path"], ["transcript_path", "cwd"]]:
            sent = {key: value for key, value in event.items() if key not in gone}
            answer = self.lua(GUARDS, "--agent=copilot", event=sent)
            self.assertIn("guard-secrets", EFFECTS["vscode"]("prompt", answer).refusal)

    def test_no_mask_is_claimed(self):
        effect = self.at("after", GUARDS, tool_response=KEY)
        self.assertNotIn("masked", repr(effect))
        self.assertIn("cannot hide", effect.message)

    def test_a_rewrite_keeps_the_fields_that_the_tool_requires(self):
        given = usual("vscode", "before")["tool_input"]
        effect = self.at("before", "rewrite_input({command = 'ls'})")
        self.assertEqual(effect.input, given | {"command": "ls"})


class Cursor(AgentCase):
    agent = "cursor"

    def judge(self, event, moment="before", code=GUARDS):
        return self.at(moment, code, event=event)

    def test_a_file_with_a_credential_is_not_read(self):
        event = cursor("beforeReadFile", file_path=f"{SHOP}/a.py", content=f"\nkey = '{KEY}'")
        self.assertRegex(self.judge(event).refusal, "guard-secrets.*line 2")
        self.assertEqual(self.judge(event | {"content": "price = 1"}), Effect())

    def test_one_approval_covers_both_views_of_a_read(self):
        read, code = cursor_call("Read", file_path=f"{SHOP}/a.py", limit=5), "ask('Sure?')"
        approval = self.judge(read, code=code).refusal.split("`")[1]
        self.judge(cursor("beforeSubmitPrompt", prompt=approval), "prompt", "")
        self.assertEqual(self.judge(read, code=code), Effect())
        content = cursor("beforeReadFile", file_path=f"{SHOP}/a.py", content="")
        self.assertTrue(self.judge(content | {"file_path": f"{SHOP}/b.py"}, code=code).refusal)
        self.assertEqual(self.judge(content, code=code), Effect())

    def test_a_commands_own_folder(self):
        self.write(".claude/policy.lua", "")
        event = cursor_call("Shell", command="rm policy.lua", cwd=f"{SHOP}/.claude")
        self.assertIn("protect-files", self.judge(event).refusal)
        event["tool_input"]["cwd"] = ""
        self.assertEqual(self.judge(event), Effect())

    def test_a_commands_output(self):
        event = cursor_call("Shell", "postToolUse", {"exitCode": 0, "stdout": "hi"}, command="ls")
        self.assertEqual(self.seen(event)["tool_response"]["stdout"], "hi")

    def test_an_mcp_output_is_masked(self):
        for output in [{"content": [{"type": "text", "text": f"a {KEY}"}]}, {"note": f"a {KEY}"}]:
            effect = self.judge(cursor_call("MCP:find", "postToolUse", output), "after")
            shown = json.loads(effect.output)
            self.assertEqual(shown.keys(), output.keys())
            self.assertIn("a [masked by luahook", effect.output)
            self.assertEqual(self.judge(usual("cursor", "before")), Effect())

    def test_an_mcp_servers_name(self):
        event = payload("cursor", "beforeMCPExecution", mcp_server_name="shop")
        self.assertEqual(self.seen(event)["tool_name"], "mcp__shop__count")

    def test_a_bare_patch(self):
        event = cursor_call("ApplyPatch") | {"tool_input": PATCH.replace("notes.txt", "yarn.lock")}
        self.assertIn("protect-files", self.judge(event).refusal)

    def test_attachments(self):
        def attach(name):
            attached = [{"type": "file", "file_path": f"{SHOP}/{name}"}]
            return self.judge(
                cursor("beforeSubmitPrompt", prompt="Go.", attachments=attached), "prompt"
            )

        self.assertIn(".env", attach(".env").refusal)
        self.assertEqual(attach("README.md"), Effect())

    def test_several_roots(self):
        second = self.write(self.home / "work/api/build/a", "").parent.parent
        roots = {"workspace_roots": [SHOP, str(second)]}
        for command, folder, passes in [
            (f"rm -rf {second}/build", "", True),
            ("rm -rf build", str(second), True),
            (f"rm -rf {second}", "", False),
            ("rm -rf ../api", "", False),
        ]:
            effect = self.judge(cursor_call("Shell", command=command, cwd=folder) | roots)
            self.assertEqual(effect.refusal is None, passes, command)

    def test_a_cancelled_turn_is_no_stop(self):
        for status, refusal in [("completed", "More"), ("aborted", None), ("error", None)]:
            self.assertEqual(self.at("stop", "deny('More')", status=status).refusal, refusal)

    def test_context_after_a_failure(self):
        event = payload("cursor", "postToolUseFailure")
        self.assertEqual(self.judge(event, "after", "add_context('Words')").context, "Words")
