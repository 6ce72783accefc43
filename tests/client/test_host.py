"""The main job, judged by what the real client then did. Each case runs after `cd src`."""

from driver import ClientCase, call, run

CD = run("cd src")
UNLESS_CD = "if event.tool_input.command == 'cd src' then return end "


class Host(ClientCase):
    def test_a_denied_command_does_not_run(self):
        self.policy("if event.tool_input.command:find('made%-1') then deny('Not that one.') end")
        self.drive(CD, run("touch made-1"), run("touch made-2"))
        self.assertEqual(self.made(), ["made-2"])
        self.assertTrue((self.project / "src/made-2").exists() and self.model_saw("Not that one."))

    def test_a_rewritten_command_runs_rewritten_and_still_needs_permission(self):
        self.policy(UNLESS_CD + "rewrite_input({command = 'touch made-new'})")
        self.drive(
            CD, run("touch made-old"), allowed="Read", flags=["--permission-mode", "default"]
        )
        self.assertEqual(self.made(), [])
        self.drive(CD, run("touch made-old"))
        self.assertEqual(self.made(), ["made-new"])

    def test_context_reaches_the_model(self):
        events = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"]
        self.policy(
            "add_context('Note on ' .. event.hook_event_name .. event.cwd:sub(-4))", *events
        )
        self.drive(CD, run("true"))
        for text in ["SessionStart", "UserPromptSubmit", "PreToolUse/src", "PostToolUse/src"]:
            self.assertTrue(self.model_saw("Note on " + text), text)

    def test_a_rewritten_output_replaces_the_original(self):
        self.write("src/text", "the original")
        self.policy(UNLESS_CD + "rewrite_output({stdout = 'the replacement'})", "PostToolUse")
        self.drive(CD, run("cat text"))
        self.assertEqual(
            (self.model_saw("the replacement"), self.model_saw("the original")), (True, False)
        )

    def test_a_blocked_prompt_is_never_sent(self):
        self.policy("deny('No prompts.')", "UserPromptSubmit")
        self.assertIn("No prompts.", self.drive().stdout)
        self.assertEqual(self.requests, [])

    def test_a_looping_or_broken_script_blocks_the_call(self):
        for code, cause in {
            "while true do end": "timed out",
            "local _ = nil + 1": "arithmetic",
        }.items():
            self.policy(UNLESS_CD + code, flags="--timeout=1")
            self.drive(
                CD,
                run("touch made"),
                call("Write", file_path=str(self.project / "made"), content=""),
            )
            self.assertEqual((self.made(), self.model_saw(cause)), ([], True))

    def test_a_broken_stop_script_does_not_trap_the_agent(self):
        self.policy("<<<<<<< HEAD", "Stop")
        self.drive(CD)
        self.assertEqual((len(self.requests), self.model_saw("conflict")), (3, True))

    def test_a_permission_request_is_answered(self):
        self.policy(
            "if event.tool_input.command:find('yes') then allow() else error('x') end",
            "PermissionRequest",
        )
        self.drive(
            run("touch made-yes"),
            run("touch made-no"),
            allowed="Read",
            flags=["--permission-mode", "default"],
        )
        self.assertEqual(self.made(), ["made-yes"])

    def test_a_failed_redactor_halts_before_the_model_reads(self):
        self.write("text", "the original")
        self.policy("error()", "PostToolUse", flags="--on-failure=halt")
        self.drive(run("cat text"))
        self.assertEqual(len(self.requests), 1)

    def test_compaction_is_steered_or_blocked(self):
        self.policy("add_context('Keep the test names.')", "PreCompact")
        self.drive(run("true"))
        self.drive(prompt="/compact", flags=["--continue"])
        self.assertTrue(self.model_saw("Keep the test names."))
        self.policy("deny('Not now.')", "PreCompact")
        self.drive(run("true"))
        self.assertIn("Not now.", self.drive(prompt="/compact", flags=["--continue"]).stdout)
        self.assertEqual(self.requests, [])

    def test_a_skills_inline_command_is_guarded(self):
        self.write(".claude/skills/s/SKILL.md", "---\ndescription: s\n---\n!`touch made`\n")
        for code, made in [("deny('No.')", []), ("", ["made"])]:
            self.policy(code, "PreSkillShellCommand")
            self.drive(prompt="/s")
            self.assertEqual(self.made(), made)
