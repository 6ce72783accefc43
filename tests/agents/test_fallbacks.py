"""What each agent makes of each verb, and of what stands in for one that it lacks."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

from harness import KEY
from rules import EFFECTS, MOMENTS, AgentCase, Effect, payload, usual

NO_DIALOG = ["codex", "gemini", "cursor"]
ASK = "ask('Sure?')"


class Verbs(AgentCase):
    def test_silence_has_no_effect_even_with_a_print(self):
        for _ in self.each():
            for moment in MOMENTS:
                self.assertEqual(self.at(moment, """print('{"decision":"deny"}')"""), Effect())

    def test_a_denial_survives_every_other_verb(self):
        noise = "tell_user('Hi') terminal_notify('Hi') "
        for agent in self.each():
            for moment, more in {
                "before": "add_context('C') allow() rewrite_input({command = 'x'}) ",
                "prompt": "add_context('C') respond({suppressOriginalPrompt = true}) ",
                "stop": "",
            }.items():
                effect = self.at(moment, noise + more + "deny('No.')")
                self.assertTrue(effect.refusal.startswith("No."), (agent, moment, effect))

    def test_context_arrives(self):
        for agent in self.each():
            for moment in ["start", "after"] + ["prompt"] * (agent != "cursor"):
                effect = self.at(moment, "terminal_notify('Hi') add_context('Note')")
                self.assertEqual(effect, Effect(context="Note"), (agent, moment))

    def test_what_cannot_be_carried_is_dropped_and_refuses_nothing(self):
        for agent in self.each():
            effect = self.at(
                "before", "allow() add_context('C') tell_user('Hi') terminal_notify('x')"
            )
            self.assertEqual(
                (effect.refusal, effect.approved), (None, agent in ("copilot", "vscode"))
            )
            self.assertEqual(effect.message, None if agent == "cursor" else "Hi")
            self.env["CLAUDE_ENV_FILE"] = str(self.scratch / "env")
            code = "export_env('A', '1') respond({sessionTitle = 'T'}) add_context('Note')"
            self.assertEqual(self.at("start", code, "--allow-export=A").context, "Note")
            self.assertFalse((self.scratch / "env").exists())

    def test_a_rewrite_has_the_agents_own_names_and_approves_nothing(self):
        patch = "*** Begin Patch\n*** End Patch"
        for self.agent, name, changes, sent in [
            ("codex", "PreToolUse-shell", "command = 'x'", {"command": "x"}),
            ("cursor", "preToolUse-Shell", "command = 'x'", {"command": "x", "working_directory": "src"}),
            ("gemini", "BeforeTool-run_shell_command-dir", "command = 'x'", {"command": "x", "dir_path": "src"}),
            ("gemini", "BeforeTool-list_directory", "path = '/a%41'", {"dir_path": "/a%2541"}),
            ("copilot", "PreToolUse-Write", "file_path = '/a', content = 'x'", {"path": "/a", "file_text": "x"}),
            ("copilot", "preToolUse-view", "file_path = '/a'", {"path": "/a"}),
            ("copilot", "PreToolUse-Edit-patch", f"command = [[{patch}]]", patch),
        ]:  # fmt: skip
            effect = self.at(
                "before", f"rewrite_input({{{changes}}})", event=payload(self.agent, name)
            )
            self.assertEqual(effect, Effect(input=sent))

    def test_a_rewrite_that_cannot_be_carried_shows_the_call_to_make(self):
        self.agent, event = "codex", payload("codex", "PreToolUse-view-image")
        code = "rewrite_input({file_path = '/b.png'})"
        self.assertIn('instead: {"path":"/b.png"}', self.at("before", code, event=event).refusal)
        for event, read in [
            (payload("codex", "PermissionRequest-shell-escalated"), lambda a: a.own["decision"]),
            (payload("copilot", "PermissionRequest-bash"), lambda a: a.json),
        ]:
            self.assertEqual(read(self.lua("allow()", event=event)), {"behavior": "allow"})
            self.assertSilent(self.lua(ASK, event=event))
            decision = read(self.lua("rewrite_input({command = 'x'}) allow()", event=event))
            self.assertEqual((decision["behavior"], '"x"' in decision["message"]), ("deny", True))

    def test_a_rewrite_that_changes_nothing_refuses_nothing(self):
        self.agent, event = "codex", payload("codex", "PreToolUse-view-image")
        self.assertEqual(self.at("before", "rewrite_input({})", event=event), Effect())

    def test_a_masked_output_keeps_the_rest(self):
        text = f"before {KEY} after"
        result = {"result_type": "success", "text_result_for_llm": text}
        failed = {"llmContent": "Failed", "error": {"message": text}}
        for self.agent, name, changes in [
            ("codex", "PostToolUse-shell", {"tool_response": text}),
            ("codex", "PostToolUse-mcp", {"tool_response": {"content": [], "structuredContent": {"a": text}}}),
            ("gemini", "AfterTool-read_file", {"tool_response": {"llmContent": text}}),
            ("gemini", "AfterTool-mcp_stock_count", {"tool_response": {"llmContent": [{"text": text}]}}),
            ("gemini", "AfterTool-mcp_stock_count", {"tool_response": failed}),
            ("copilot", "PostToolUse-Grep", {"tool_result": result}),
        ]:  # fmt: skip
            event = payload(self.agent, name, **changes)
            output = self.at("after", "use('guard-secrets')", event=event).output
            self.assertRegex(output, r"before \[masked[^\]]*\] after")
            self.assertNotIn(KEY, output)

    def test_an_output_that_cursor_cannot_replace_ends_the_calls(self):
        self.agent = "cursor"
        self.assertIn("Cursor cannot", self.at("after", "rewrite_output({stdout = 'x'})").context)
        self.assertIn("Cursor cannot", self.at("before", "").refusal)

    def test_a_halt_refuses_every_call_until_a_users_prompt(self):
        for agent in self.each():
            for moment in ["before", "after"]:
                effect = self.at(moment, "halt('Enough.')")
                self.assertIn("Enough.", effect.refusal or effect.output or effect.context)
                self.assertEqual(effect.halted, agent == "gemini")
                if effect.halted:
                    continue
                self.at("prompt", "", agent_id="a-1")
                self.assertIn("Enough.", self.at("before", "allow()").refusal)
                self.assertIsNone(self.at("stop", "deny('Go on.')").refusal)
                elsewhere = {"session_id": "two", "conversation_id": "two"}
                self.assertIsNone(self.at("before", "", **elsewhere).refusal)
                self.at(
                    "prompt",
                    "",
                    prompt="What is this? luahook: The agent cannot fix this. Run `luahook doctor` in your own terminal.",
                )
                self.assertIsNone(self.at("before", "").refusal)

    def test_a_halt_holds_past_copilots_notices_and_for_its_subagents(self):
        self.agent = "copilot"
        self.at("before", "halt('Enough.')")
        self.at("prompt", "", event=payload("copilot", "UserPromptSubmit-notice", session_id="one"))
        event = payload("copilot", "PreToolUse-Read-subagent", parent_agent_id="one")
        self.assertIn("Enough.", self.at("before", "", event=event).refusal)

    def test_a_halt_at_a_subagents_stop_holds_for_its_parent(self):
        for agent in self.each("codex", "copilot"):
            event = payload(agent, "SubagentStop", session_id="one", parent_agent_id="one")
            self.assertIsNone(self.at("stop", "halt('Enough.')", event=event).refusal)
            self.assertIn("Enough.", self.at("before", "").refusal)

    def test_asks_deny(self):
        self.assertRefused(self.lua(ASK + " allow()", "--asks=deny"), "Sure?", "--asks=deny")
        self.assertRefused(self.lua("error('x')", "--asks=deny", "--on-failure=ask"), "--asks=deny")
        for _ in self.each():
            for code in [ASK, "defer()"]:
                self.assertNotIn("`approve", self.at("before", code, "--asks=deny").refusal)

    def test_dialogs(self):
        for _ in self.each("copilot"):
            self.assertEqual(self.at("before", ASK), Effect(dialog=True))
            self.assertIn("`approve", self.at("before", "defer()").refusal)
        for _ in self.each("gemini"):
            self.assertEqual(
                self.at("before", ASK, "--asks=dialog"), Effect(dialog=True, message="Sure?")
            )
        for _ in self.each("codex"):
            self.assertIn("`approve", self.at("before", ASK, "--asks=dialog").refusal)
        asked = self.lua(ASK, event=payload("cursor", "beforeShellExecution"))
        self.assertEqual(asked.json["permission"], "ask")

    def test_can(self):
        probe = (
            "{agent.can('ask'), agent.can('halt'), agent.can('rewrite_output'), agent.can('deny')}"
        )
        probe = probe.replace("agent.", "require('agent').")
        self.assertEqual(self.seen("PreToolUse-Bash", probe), [True, True, False, True])
        self.assertEqual(self.seen(usual("codex", "before"), probe), [False, False, False, True])
        self.assertEqual(self.seen(usual("copilot", "after"), probe), [False, False, True, True])
        self.assertFailedClosed(self.lua("require('agent').can('aks')"), "unknown verb")


class Approvals(AgentCase):
    def code(self, script=ASK, **changes):
        effect = self.at("before", script, **changes)
        self.assertIn("Sure?", effect.refusal or "")
        return re.search(r"`approve (\w{6})`", effect.refusal)[1]

    def say(self, prompt, **changes):
        return self.at("prompt", "", prompt=prompt, **changes)

    def test_the_same_call_passes_once(self):
        for _ in self.each(*NO_DIALOG):
            code = self.code()
            self.assertEqual(self.code(), code)
            self.say(f" Approve {code.lower()}\n")
            self.assertEqual(self.at("before", ASK), Effect())
            self.assertNotEqual(self.code(), code)
            self.say(f"approve {code}")
            self.code()

    def test_it_is_bound_to_the_call_and_the_session(self):
        for _ in self.each(*NO_DIALOG):
            given = usual(self.agent, "before")["tool_input"]
            code = self.code()
            self.say(f"approve {code}", session_id="two", conversation_id="two")
            self.code()
            self.say(f"approve {code}")
            self.code(tool_input=given | {"command": given["command"] + " "})
            self.code(cwd="/tmp")
            self.code(session_id="two", conversation_id="two")
            self.code("rewrite_input({command = 'x'}) " + ASK)
            self.assertEqual(
                self.at("before", ASK, tool_input=given | {"description": "New"}), Effect()
            )

    def test_it_never_lifts_a_denial_or_a_failure(self):
        for _ in self.each(*NO_DIALOG):
            self.say(f"approve {self.code()}")
            self.assertEqual(self.at("before", ASK + " deny('No.')").refusal.strip(), "No.")
            self.assertIn("oops", self.at("before", ASK + " error('oops')").refusal)

    def test_only_the_next_whole_prompt_gives_it(self):
        for _ in self.each(*NO_DIALOG):
            for prompts in [
                ["do not approve {}"],
                ["approve {} now"],
                ["Why?", "approve {}"],
                ["approve {}", "No."],
            ]:
                code = self.code()
                for prompt in prompts:
                    self.say(prompt.format(code))
                self.code()

    def test_only_a_user_gives_it(self):
        for _ in self.each(*NO_DIALOG):
            code = self.code()
            self.say(f"approve {code}", agent_id="a-1")
            self.code()
            for reason in [f"approve {code}", "Run the tests."]:
                sent = self.at("stop", f"deny('{reason}')").refusal
                self.assertNotEqual(sent.strip(), f"approve {code}")
                self.say(reason)
                self.assertEqual(self.code(), code)
            self.say(f"approve {code}")
            self.assertEqual(self.at("before", ASK), Effect())

    def test_it_expires(self):
        for approve_first, _ in zip([True, False], self.each("codex", "gemini")):
            code = self.code()
            if approve_first:
                self.say(f"approve {code}")
            (store,) = self.scratch.glob(f"state-{self.agent}/luahook/sessions/*.json")
            content = json.loads(store.read_text())
            content["values"]["luahook"]["approvals"][code]["expires"] -= 31 * 60
            store.write_text(json.dumps(content))
            if not approve_first:
                self.assertIn("expired", self.say(f"approve {code}").message)
            self.assertNotEqual(self.code(), code)

    def test_one_approval_serves_each_line_that_asks(self):
        self.agent, scripts = "codex", [ASK, ASK + " -- another line"]
        (code,) = {self.code(script) for script in scripts}
        for line in ["", "-- another line"]:
            self.at("prompt", line, prompt=f"approve {code}")
        for script in scripts:
            self.assertEqual(self.at("before", script), Effect())

    def test_of_many_calls_at_once_one_passes(self):
        self.agent = "codex"
        self.say(f"approve {self.code()}")
        with ThreadPoolExecutor(8) as pool:
            effects = list(pool.map(lambda _: self.at("before", ASK, "--timeout=60"), range(8)))
        self.assertEqual(effects.count(Effect()), 1)

    def test_the_code_as_users_type_it(self):
        self.agent = "codex"
        for typed in (
            "`approve {}`",
            "approve {}.",
            "`approve {}`.",
            "Approve `{}`",
            "“approve {}”!",
        ):
            self.say(typed.format(self.code()))
            self.assertIsNone(self.at("before", ASK).refusal, typed)

    def test_a_patch_through_codexs_shell_is_approved_as_one_call(self):
        self.agent = "codex"
        outer, inner = (
            payload("codex", "PreToolUse-shell-heredoc-patch" + part, session_id="one")
            for part in ["", "-inner"]
        )
        self.say(f"approve {self.code(event=outer)}")
        for event in [outer, inner]:
            self.assertEqual(self.at("before", ASK, event=event), Effect())
        self.code(event=inner)

    def test_the_call_is_not_stored_and_a_dry_run_stores_nothing(self):
        self.agent = "codex"
        self.assertIsNone(self.at("before", ASK, "--dry-run").refusal)
        self.at("before", "halt('x')", "--dry-run")
        self.assertEqual(list(self.home.rglob("*.json")), [])
        self.code(tool_input={"command": f"echo {KEY}"})
        (store,) = self.home.rglob("sessions/*.json")
        self.assertNotIn(KEY, store.read_text())

    def test_with_nowhere_to_store_it_the_call_is_refused(self):
        for _ in self.each(*NO_DIALOG):
            self.env["XDG_STATE_HOME"] = "/proc/none"
            self.assertIn("cannot be approved here", self.at("before", ASK).refusal)
            self.assertEqual(self.at("before", ""), Effect())


class Once(AgentCase):
    FILES = {"copilot": ".github/hooks/luahook.json", "cursor": ".cursor/hooks.json"}

    def runs(self, entry, *arguments, **top):
        """Whether Claude Code's entry with these arguments runs, beside the agent's own entry."""
        arguments = arguments or ["policy.lua"]
        claude = {"type": "command", "command": " ".join(["luahook", *arguments]), "timeout": 10}
        self.write(
            ".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [{"hooks": [claude]}]}})
        )
        key = "PreToolUse" if self.agent == "copilot" else "preToolUse"
        self.write(
            self.FILES[self.agent], json.dumps({"version": 1, "hooks": {key: [entry]}} | top)
        )
        answer = self.hook(*arguments, event=usual(self.agent, "before"))
        return EFFECTS[self.agent]("before", answer).refusal == "No."

    def test_claudes_entry_is_skipped_only_for_an_identical_one(self):
        self.write("policy.lua", "deny('No.')")
        self.write("luahook.json", '{"scripts": {"policy.lua": {}}}')
        for agent in self.each(*self.FILES):
            head = f"luahook --agent={agent} "
            same = {"command": head + "policy.lua"}
            self.assertFalse(self.runs(same))
            self.assertFalse(
                self.runs({"bash": head + f'"${agent.upper()}_PROJECT_DIR/policy.lua"'})
            )
            self.assertFalse(
                self.runs({"command": head + "--config=luahook.json"}, "--config=luahook.json")
            )
            self.assertTrue(self.runs(same, f"--agent={agent}", "policy.lua"))
            self.assertTrue(self.runs(same, "policy.lua", "-e", ""))
            self.assertTrue(self.runs(same, version=2))
            self.assertTrue(self.runs(same | {"matcher": "Read"}))
            self.assertTrue(self.runs(same | {"timeout": 0.001}))
            for other in [
                "old/policy.lua",
                "--dry-run policy.lua",
                "--timeot=1 policy.lua",
                "policy.lua || true",
            ]:
                self.assertTrue(self.runs({"command": head + other}), other)
            for command in [
                "luahook policy.lua",
                f"/gone/{head}policy.lua",
                f"false && {head}policy.lua",
            ]:
                self.assertTrue(self.runs({"command": command}), command)
