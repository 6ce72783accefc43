"""Each example, copied into a project and started by its own settings line."""

import json
import re
import shutil
import subprocess

from harness import LUAHOOK, ROOT, Case, at_least, bash, fixture


def call(name, base="PreToolUse-Bash", **arguments):
    return fixture(base, tool_name=name, tool_input=arguments)


class Examples(Case):
    def use(self, name):
        shutil.copytree(ROOT / "examples" / name, self.project / ".claude")
        self.assertEqual(self.tool("doctor").stdout, "No problems found.\n")

    def send(self, event):
        hooks = json.loads((self.project / ".claude/settings.json").read_text())["hooks"]
        return self.hook(
            "-c",
            hooks[event["hook_event_name"]][0]["hooks"][0]["command"],
            program="sh",
            event=event,
        )

    def test_each_is_listed_and_tested(self):
        for folder in at_least(20, (ROOT / "examples").glob("*/")):
            self.assertIn(f"({folder.name})", (ROOT / "examples/README.md").read_text())
            self.assertTrue(hasattr(self, "test_" + folder.name.replace("-", "_")), folder)

    def test_first_hook(self):
        self.use("first-hook")
        self.assertRefused(self.send(call("WebFetch", url="http://example.com")), "https")

    def test_npm_to_pnpm(self):
        self.use("npm-to-pnpm")
        text = "cd a && {} i; echo npm; for x in a b; do sh -c '{} test'; done"
        self.assertEqual(
            self.send(bash(text.format("npm", "npm"))).own["updatedInput"]["command"],
            text.format("pnpm", "pnpm"),
        )
        self.assertSilent(self.send(bash("git commit -m npm")))

    def test_approve_read_only(self):
        self.use("approve-read-only")
        self.git("init")
        for command in ["git diff --stat | head", "make test"]:
            answer = self.send(call("Bash", "PermissionRequest", command=command))
            self.assertEqual(answer.own["decision"], {"behavior": "allow"})
        for command in ["git diff --output=x", "git status; touch x", "git log $(touch x)", "make"]:
            self.assertSilent(self.send(call("Bash", "PermissionRequest", command=command)))

    def test_approve_read_only_leaves_a_guards_dialog(self):
        self.use("approve-read-only")
        request = call("Bash", "PermissionRequest", command="make test")
        before = bash("make test") | {"session_id": request["session_id"]}
        self.lua('on("PreToolUse", function() ask("Why?") end)', event=before)
        self.assertSilent(self.send(request))

    def test_allowed_hosts(self):
        self.use("allowed-hosts")
        for command, decision in {
            "curl -s https://api.github.com/repos localhost:3000 && make": None,
            "wget https://notgithub.com/a": "deny",
            "git clone https://github.com@other.test/a": "deny",
            'curl "$url"': "ask",
        }.items():
            self.assertEqual(self.send(bash(command)).decision, decision, command)
        self.assertRefused(self.send(call("WebFetch", url="https://github.com.test")), "not among")

    def test_token_budget(self):
        self.use("token-budget")
        for tokens, stops in [(19_000_000, None), (21_000_000, False)]:
            message = {"id": "m", "usage": {"input_tokens": tokens, "output_tokens": 1}}
            line = json.dumps({"type": "assistant", "message": message}) + "\n"
            event = bash("ls", transcript_path=str(self.write(f"{tokens}.jsonl", line)))
            self.assertEqual(self.send(event).json.get("continue"), stops)

    def test_direnv(self):
        self.use("direnv")
        folder = self.write("api/.envrc", "export STAGE='a b'").parent
        self.tool("allow", folder, program="direnv")
        file = self.env["CLAUDE_ENV_FILE"] = str(self.scratch / "env")
        for place, stage in [(folder, "a b"), (self.project, "")]:
            self.assertSilent(self.send(fixture("CwdChanged", new_cwd=str(place))))
            self.assertEqual(
                subprocess.check_output(
                    ["sh", "-c", '. "$0"; printf %s "$STAGE"', file], text=True
                ),
                stage,
            )

    def passes_its_own_test(self, name):
        shutil.copytree(ROOT / "examples" / name, self.project / ".claude")
        self.assertEqual(self.tool("init").status, 0)
        self.assertEqual(self.tool("doctor").stdout, "No problems found.\n")
        self.assertLessEqual(
            len((self.project / f".claude/{name}.lua").read_text().splitlines()), 15
        )
        self.assertRegex(
            self.tool("test", f".claude/{name}_test.lua").stdout, r"^\d passed, 0 failed"
        )

    def test_slack_on_denial(self):
        self.passes_its_own_test("slack-on-denial")

    def test_signed_webhook(self):
        self.passes_its_own_test("signed-webhook")

    def test_phone_push(self):
        self.passes_its_own_test("phone-push")

    def test_own_formatter(self):
        self.passes_its_own_test("own-formatter")

    def test_mcp_database(self):
        self.use("mcp-database")
        for sql, decision in {
            "select 'drop'": None,
            "select 1; grant x": "ask",
            "update t set a = 1": "ask",
            "DROP TABLE t": "deny",
            """select 1 as "it's"; drop table t; select 'a'""": "deny",
            "select $$it's$$; drop table t; select 'a'": "deny",
        }.items():
            self.assertEqual(self.send(call("mcp__database__query", sql=sql)).decision, decision)

    def test_scan_after_write(self):
        self.use("scan-after-write")
        path = self.write("a.sh", "#!/bin/sh\necho $1\n")
        self.assertIn(
            "SC2086",
            self.send(call("Write", "PostToolUse-Write", file_path=str(path), content="")).json[
                "reason"
            ],
        )
        patch = "*** Begin Patch\n*** Delete File: b.sh\n*** Update File: a.sh\n+x\n*** End Patch"
        answer = self.send(call("apply_patch", "PostToolUse-Write", command=patch))
        self.assertIn("SC2086", answer.json["reason"])

    def test_ticket_check(self):
        self.use("ticket-check")
        self.git("init", "-b", "SHOP-12-cart")
        self.assertIn("SHOP-12", self.send(fixture("Stop")).json["reason"])
        self.assertSilent(self.send(fixture("Stop", last_assistant_message="SHOP-12 is done.")))

    def test_prompt_docs(self):
        self.use("prompt-docs")
        self.write("docs/billing.md", "Amounts are in cents.")
        self.assertIn(
            "in cents",
            self.send(fixture("UserPromptSubmit", prompt="Fix Billing")).own["additionalContext"],
        )
        self.assertSilent(self.send(fixture("UserPromptSubmit")))

    def test_elicitation(self):
        self.use("elicitation")
        event = {
            "hook_event_name": "Elicitation",
            "mcp_server_name": "deploy",
            "message": "Deploy to staging?",
        }
        self.assertEqual(self.send(event).own["content"], {"confirm": True})
        self.assertEqual(self.send(event | {"mode": "url"}).own["action"], "decline")
        self.assertSilent(self.send(event | {"message": "Deploy to production?"}))

    def test_team_folder(self):
        self.use("team-folder")
        self.write("migrations/1.sql", "")
        self.assertRefused(self.send(bash("echo x >> migrations/1.sql")), "Add a new one")
        self.assertRefused(self.send(bash("mv migrations/1.sql old.sql")), "Add a new one")
        self.assertSilent(self.send(bash("echo x > migrations/2.sql")))
        self.assertIn("never edited", self.send(fixture("SessionStart")).own["additionalContext"])

    def test_plugin(self):
        root = ROOT / "examples/plugin"
        (handler,) = json.loads((root / "hooks/hooks.json").read_text())["hooks"]["PreToolUse"][0][
            "hooks"
        ]
        self.assertRefused(
            self.hook(
                handler["args"][0].replace("${CLAUDE_PLUGIN_ROOT}", str(root)),
                event=bash("cat .env"),
            ),
            "contains secrets",
        )

    def test_team_pack(self):
        source = shutil.copytree(ROOT / "examples/team-pack", self.scratch / "team")
        for command in ["init", "add .", "commit -m First"]:
            self.git(*command.split(), cwd=source)
        self.assertEqual(self.tool("pack", "add", source, "--yes").status, 0)
        self.assertRefused(self.send(bash("npm publish")), "[team.publish]")
        self.assertRefused(self.send(bash("git commit -n")), "[git.skip-hooks]")
        self.assertEqual(self.tool("test").stdout, "5 passed, 0 failed\n")

    def test_agent_frontmatter(self):
        folder = shutil.copytree(ROOT / "examples/agent-frontmatter", self.project / ".claude")
        command = re.search("command: (luahook.*)", (folder / "agents/docs-writer.md").read_text())[
            1
        ]
        event = fixture("PreToolUse-Write", agent_type="docs-writer")
        self.assertRefused(self.hook("-c", command, program="sh", event=event), "only in docs")

    def test_from_bash(self):
        self.use("from-bash")
        self.git("init", "-b", "main")
        cases = {
            "git push origin main": (2, 2),
            "git -C . push origin main": (0, 2),
            "git push origin HEAD:main": (0, 2),
            "git push": (0, 2),
            "git push origin domain": (0, 0),
            "git switch -c a && git commit -m 'git push to main'": (2, 0),
        }
        for command, statuses in cases.items():
            old = self.hook(
                program=self.project / ".claude/no-push-to-main.sh", event=bash(command)
            )
            self.assertEqual((old.status, self.send(bash(command)).status), statuses)

    def test_demo(self):
        done = self.tool(LUAHOOK, program=ROOT / "examples/demo/run")
        self.assertEqual(done.status, 0)
        self.assertRegex(done.stdout, r"(?s)git.reset-hard.*\+ pnpm install.*timed out")
