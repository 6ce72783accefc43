"""One unchanged policy, set up by `init`, under each real client, and judged by what then happens."""

import fcntl
import json
import os
import re
import select
import struct
import termios
import time

import others
from driver import ClientCase
from harness import KEY, ROOT, wait_until

POLICY = """
use("guard-shell")
use("guard-secrets")
use("protect-files", { read_only = { "/src/kept.txt" } })

on({ "SessionStart", "UserPromptSubmit", "PostToolUse" }, function()
  add_context("A note on " .. event.hook_event_name)
end)

on("PreToolUse", "Bash", function()
  local command = event.tool_input.command
  require("state").project.update("calls", function(count) return (count or 0) + 1 end)
  if command:find("made%-denied") then deny("Not that one.") end
  if command:find("made%-asked") then ask("Is that wise?") end
  if command:find("made%-halted") then halt("That is enough.") end
  if command:find("made%-broken") then error("a slip in the policy") end
  if command:find("made%-old") then rewrite_input({ command = (command:gsub("old", "new")) }) end
  while command:find("made%-looping") do end
end)

on("Stop", function() assert(not require("fs").stat("broken"), "a slip on Stop") end)
"""
ASKED = "echo ran >> made-asked"


class Policy:
    """What holds under every client."""

    def setUp(self):
        super().setUp()
        self.git("init")
        self.write(".claude/policy.lua", POLICY)
        done = self.tool("init", "--agent=claude,codex,gemini,copilot")
        self.assertEqual(done.status, 0, done)
        self.kept = self.write("src/kept.txt", "kept\n")

    def assertSaw(self, *texts):
        self.assertEqual([text for text in texts if not self.model_saw(text)], [])

    def runs_of_the_ask(self):
        made = self.project / "made-asked"
        return made.read_text().count("ran") if made.exists() else 0

    def writes_to_the_kept_file(self):
        return [
            self.view("src/kept.txt"),
            self.create("src/kept.txt", "lost"),
            self.change("src/kept.txt", "kept", "lost"),
            self.shell("echo lost > kept.txt", "src"),
        ]

    def test_a_session(self):
        self.write("notes.txt", f"the first line\n{KEY}\nthe last line\n")
        self.write("broken", "")
        calls = [
            self.shell("touch made-plain", "src"),
            self.create("made-file", "one"),
            self.change("made-file", "one", "two"),
            *(self.shell(f"touch made-{how}") for how in ["denied", "old", "broken", "looping"]),
            *self.writes_to_the_kept_file(),
            self.create(".claude/policy.lua", "-- lost"),
            self.shell("cat notes.txt"),
            self.view("notes.txt"),
            None,
            self.shell("true"),  # after a call, Gemini forgets that it was sent back
        ]
        self.drive(*calls)
        self.assertEqual(self.made(), ["made-file", "made-new", "made-plain"])
        self.assertTrue((self.project / "src/made-plain").exists())
        self.assertEqual((self.project / "made-file").read_text(), "two\n")
        self.assertEqual(self.kept.read_text(), "kept\n")
        self.assertEqual((self.project / ".claude/policy.lua").read_text(), POLICY)
        self.assertSaw("Not that one", "a slip in the policy", "timed out", "protect-files")
        self.assertSaw(
            *(f"A note on {name}" for name in ["SessionStart", "UserPromptSubmit", "PostToolUse"])
        )
        self.assertSaw("the first line", "the last line", "a slip on Stop")
        self.assertFalse(self.model_saw(KEY))
        self.assertEqual(len(self.requests), len(calls) + 1)

    def test_a_halt_ends_the_work_and_the_policy_runs_once_for_a_call(self):
        self.drive(*(self.shell(f"touch made-{how}") for how in ["first", "halted", "later"]))
        self.assertEqual(self.made(), ["made-first"])
        (store,) = self.home.glob(".local/state/luahook/projects/*.json")
        self.assertEqual(json.loads(store.read_text())["values"]["calls"], 2)


class ByCode:
    """For a client that has no dialog."""

    def code(self):
        return re.findall(r"`approve (\w+)`", json.dumps(self.requests[-1]))[-1]

    def test_an_ask_runs_once_when_approved(self):
        self.drive(self.shell(ASKED))
        self.assertEqual((self.runs_of_the_ask(), self.model_saw("Is that wise?")), (0, True))
        self.drive(
            self.shell(ASKED), self.shell(ASKED), prompt=f"approve {self.code()}", again=True
        )
        self.assertEqual(self.runs_of_the_ask(), 1)


class Missing:
    """For a client that would take a missing program on a stop for "keep working"."""

    def test_a_missing_luahook_blocks_calls_but_not_the_stop(self):
        hooks = json.loads((self.project / self.settings).read_text())["hooks"]
        kept = {name: hooks[name] for name in hooks.keys() - {"UserPromptSubmit", "BeforeAgent"}}
        self.write(
            self.settings, json.dumps({"hooks": kept}).replace("luahook --", "no-luahook --")
        )
        self.drive(self.shell("touch made"))
        self.assertEqual((self.made(), len(self.requests)), ([], 2))


class FromBelow:
    def test_the_project_is_found_from_a_subfolder(self):
        calls = [self.shell("echo lost > kept.txt"), self.shell("touch made")]
        self.drive(*calls, cwd=self.project / "src")
        self.assertEqual(
            (self.kept.read_text(), (self.project / "src/made").exists()), ("kept\n", True)
        )


class Claude(Policy, ClientCase):
    def test_an_ask_runs_once_when_approved(self):
        self.drive(self.shell(ASKED))
        self.assertEqual(self.runs_of_the_ask(), 0)
        flags = ["--input-format=stream-json", "--output-format=stream-json", "--verbose"]
        env = self.client_environment([self.shell(ASKED)] * 2)
        client = self.start(
            "-p", *flags, "--permission-prompt-tool=stdio", program=self.program, env=env
        )

        def send(**message):
            self.feed(client, json.dumps(message).encode() + b"\n")

        send(type="user", message={"role": "user", "content": "Go."})
        choices = [{"behavior": "deny", "message": "No."}, {"behavior": "allow"}]
        for message in map(json.loads, client.stdout):
            if message["type"] == "control_request":
                reply = {"subtype": "success", "request_id": message["request_id"]}
                send(type="control_response", response=reply | {"response": choices.pop()})
            elif message["type"] == "result":
                break
        self.assertEqual((self.runs_of_the_ask(), choices), (1, []))

    def test_a_rewrite_approves_nothing(self):
        self.drive(
            self.shell("touch made-old"), allowed="Read", flags=["--permission-mode=default"]
        )
        self.assertEqual((self.made(), len(self.requests)), ([], 2))


class Codex(Policy, ByCode, FromBelow, Missing, others.Codex):
    settings = ".codex/hooks.json"

    def writes_to_the_kept_file(self):
        text = self.create("kept.txt", "lost")["input"]
        return [
            *super().writes_to_the_kept_file(),
            others.patch("*** Add File: a", "+a", "  *** Delete File: src/kept.txt"),
            others.patch("*** Update File: made-file", "*** Move to: src/kept.txt", "@@", "+a"),
            self.shell(f"cd src && apply_patch <<'EOF'\n{text}EOF"),
            self.shell(f"true; apply_patch <<'EOF'\n{text}EOF", "src"),
        ]

    def test_a_rewrite_approves_nothing(self):
        self.drive(self.shell("touch made-old"), flags=["--sandbox", "read-only"])
        self.assertEqual((self.made(), self.model_saw("made-new")), ([], True))

    def test_a_patch_through_the_shell_takes_one_approval(self):
        text = self.create(".claude/lib/made.lua", "return 1")["input"]
        through_the_shell = self.shell(f"apply_patch <<'EOF'\n{text}EOF")
        self.write(".claude/policy.lua", "on('PreToolUse', function() ask('Is that wise?') end)")
        self.drive(through_the_shell)
        self.assertEqual(self.made(), [])
        self.drive(through_the_shell, prompt=f"approve {self.code()}", again=True)
        self.assertEqual(self.made(), ["made.lua"])


class Gemini(Policy, ByCode, Missing, others.Gemini):
    settings = ".gemini/settings.json"

    def writes_to_the_kept_file(self):
        return [
            *super().writes_to_the_kept_file(),
            self.create("@src/kept.txt", "lost"),
            self.create("src/k%65pt.txt", "lost"),
            self.change("kept.txt", "kept", "lost"),
        ]

    def test_a_rewrite_approves_nothing(self):
        calls = [self.shell("touch made-old"), self.shell("mkdir made-allowed")]
        self.drive(*calls, flags=["--allowed-tools", "run_shell_command(mkdir)"])
        self.assertEqual(self.made(), ["made-allowed"])


class Copilot(Policy, FromBelow, Missing, others.Copilot):
    settings = ".github/hooks/luahook.json"

    def test_an_ask_runs_once_when_approved(self):
        self.drive(self.shell(ASKED))
        self.assertEqual((self.runs_of_the_ask(), self.model_saw("Is that wise?")), (0, True))
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
        env = self.client_environment([self.shell(ASKED)]) | {"TERM": "xterm"}
        terminal = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        flags = ["--stream", "off", "--allow-all-tools", "-i", "Go."]
        self.start(*flags, program=self.program, env=env, **terminal)
        os.close(theirs)
        screen = bytearray()

        def shows(text):
            while select.select([ours], [], [], 0)[0]:
                screen.extend(os.read(ours, 65536))
            return text in screen

        self.assertTrue(wait_until(lambda: shows(b"Is that wise?"), 90), screen[-2000:])
        self.assertEqual(self.runs_of_the_ask(), 0)
        for _ in range(60):  # the dialog takes no key in its first moments
            os.write(ours, b"\r")
            time.sleep(0.5)
            if shows(b"Done.") or self.runs_of_the_ask():
                break
        self.assertTrue(wait_until(lambda: shows(b"Done."), 60), screen[-2000:])
        self.assertEqual(self.runs_of_the_ask(), 1)

    def test_a_rewrite_approves_nothing(self):
        self.drive(self.shell("touch made-old"), flags=[])
        self.assertEqual((self.made(), len(self.requests)), ([], 2))

    def test_a_patch_is_guarded(self):
        calls = [
            others.patch(f"*** Add File: {name}", "+lost") for name in ["src/kept.txt", "made"]
        ]
        self.drive(*calls, flags=["--allow-all-tools", "--model", "gpt-5.4"])
        self.assertEqual((self.kept.read_text(), self.made()), ("kept\n", ["made"]))


class CopilotOnTheFirstRelease(others.Copilot):
    def test_claudes_lines_guard_it_and_let_it_work(self):
        for path in (ROOT / "tests/releases/0.1.0/init/dot-claude").iterdir():
            self.write(".claude/" + path.name.removesuffix(".txt"), path.read_text())
        self.git("init")
        self.write(".env", "PASSWORD=swordfish\n")
        self.write("notes.txt", f"the first line\n{KEY}\n")
        self.drive(
            self.create("made", "one"),
            self.change("made", "one", "two"),
            self.view("notes.txt"),
            self.view(".env"),
            others.call("grep", pattern="PASS", paths=["src", ".env"], output_mode="content"),
            self.shell("cat .env"),
        )
        self.assertEqual((self.project / "made").read_text(), "two\n")
        seen = ["the first line", "protect-files", KEY, "swordfish"]
        self.assertEqual(list(map(self.model_saw, seen)), [True, True, False, False])
