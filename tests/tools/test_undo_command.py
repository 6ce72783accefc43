"""luahook undo, and the store under faults."""

import fcntl
import json
import os
import random
import re
import resource
import shutil
import subprocess
import time

from harness import KEY, ROOT, THOROUGH, bash
from undo_case import CONFIG, UndoCase, tree


class Restores(UndoCase):
    def test_bytes_modes_links_and_empty_folders(self):
        for name in ["d/-a b", "d/line\nbreak", "d/100%41", os.fsdecode(b"d/\xff"), "d/é/\x1b[2J"]:
            self.write(name, os.urandom(70000), 0o751)
        (self.project / "d/empty").mkdir(0o750)
        (self.project / "d/dangling").symlink_to("nowhere")
        before = tree(self.project)
        self.call("rm -r d")
        self.assertIn("would restore d/", self.undo("--dry-run"))
        self.assertEqual(tree(self.project), {})
        self.assertNotIn("\x1b", self.undo() + self.undo("--list"))
        self.assertEqual(tree(self.project), before)
        self.assertIn("nothing to undo", self.undo(status=1))

    def test_calls_are_undone_in_turn_and_a_restore_can_be_reversed(self):
        path = self.write("a", "0\n")
        for command in ["echo 1 > a", "echo 2 > a", "rm a"]:
            self.call(command)
        outputs = []
        for text in "210":
            outputs.append(self.undo())
            self.assertEqual(path.read_text(), text + "\n")
        for text in ["1\n", "2\n", None]:
            self.undo(re.search(r"To reverse this: luahook undo (\w+)", outputs.pop())[1])
            self.assertEqual(path.read_text() if path.exists() else None, text)
        self.undo()
        self.assertEqual(path.read_text(), "2\n")

    def test_only_the_named_paths(self):
        for name in ["d/a", "d/e/b", "other"]:
            self.write(name, name)
        self.call("rm -r d")
        self.call("rm other")
        self.undo("d/e")
        self.assertEqual(sorted(tree(self.project)), ["d", "d/e", "d/e/b"])
        self.undo(self.snapshots()[-1]["id"], "d/a")
        self.assertEqual(sorted(tree(self.project)), ["d", "d/a", "d/e", "d/e/b"])

    def test_a_later_change_needs_force_and_nothing_else_goes(self):
        a, b = self.write("d/a", "old"), self.write("d/b", "old")
        self.call("rm -r d")
        self.write("d/a", "later")
        other = self.write("d/other", "other")
        self.assertIn("left alone d/a: it has changed since", self.undo(status=1))
        self.assertEqual((a.read_text(), b.read_text()), ("later", "old"))
        reversal = self.undo("--force").split()[-1]
        self.assertEqual((a.read_text(), other.read_text()), ("old", "other"))
        self.undo(reversal)
        self.assertEqual(a.read_text(), "later")

    def test_a_file_with_no_note_needs_force(self):
        self.write("a", "old")
        self.before("echo new > a")
        self.write("a", "new")
        self.assertIn("did not see the call end", self.undo(status=1))
        self.after("PostToolUseFailure")
        self.undo()
        self.assertEqual((self.project / "a").read_text(), "old")

    def test_a_formatter_counts_as_part_of_the_call(self):
        self.write("a", "old")
        self.write(
            "../hooks/z.lua", 'on("PostToolUse", function() require("fs").write("a", "tidy") end)'
        )
        formatter = {"allow-write": ["a"], "on-failure": "warn"}
        self.write(
            "../hooks/luahook.json", json.dumps({"scripts": {"undo.lua": {}, "z.lua": formatter}})
        )
        self.call("echo new > a")
        self.assertEqual((self.project / "a").read_text(), "tidy")
        self.undo()
        self.assertEqual((self.project / "a").read_text(), "old")

    def test_it_writes_through_no_link_and_replaces_no_full_folder(self):
        for name in ["d/a", "b", "c", "../outside/b"]:
            self.write(name, name)
        outside = tree(self.scratch / "outside")
        self.call("rm d/a b c")
        self.shell("rmdir d; ln -s ../outside d; ln -s ../outside/b b; mkdir c; touch c/keep")
        output = self.undo("--force", status=1)
        self.assertRegex(output, "(?s)left alone c: it is now a folder.*left alone d/a: .* symlink")
        self.assertEqual(tree(self.scratch / "outside"), outside)
        self.assertEqual(tree(self.project)["b"][2], b"b")
        self.assertIn("c/keep", tree(self.project))

    def test_the_list_is_this_projects_and_shows_no_credential(self):
        self.write("a", "a")
        self.before(f"TOKEN={KEY} rm a")
        self.assertRegex(self.undo("--list"), r"(?s)^[0-9a-f]{8}  20.*rm a\n    a\n$")
        self.assertNotIn(KEY, self.undo("--list") + self.undo("--list", "--json"))
        self.env["CLAUDE_PROJECT_DIR"] = str(self.home)
        self.assertEqual(self.snapshots(), [])

    def test_bad_input_changes_nothing(self):
        self.write("a", "aaa")
        self.write("b", "bbb")
        self.call("rm a b")
        [folder], [snapshot] = self.store.glob("[0-9]*"), self.snapshots()
        self.assertIn("0badc0de is neither a snapshot id", self.undo("0badc0de", status=2))
        self.assertIn("has no copy of c", self.undo(snapshot["id"], "c", status=2))
        manifest = (folder / "manifest.json").read_text()
        time.sleep(0.02)  # for the file system's clock
        for name, text, message in [
            ("2", "BBB", "may be damaged"),
            ("2", "b", "is damaged: its copy of"),
            ("manifest.json", manifest[:-9], "is damaged"),
            ("manifest.json", manifest.replace('/a"', '/../a"'), "is damaged"),
            ("manifest.json", '{"version": 2}', "needs a newer luahook"),
        ]:
            (folder / name).write_text(text)
            self.assertIn(message, self.undo(status=2))
            self.assertIn(message, self.undo(snapshot["id"], status=2))
        self.assertEqual(tree(self.project), {})
        self.env["CLAUDE_PROJECT_DIR"] = str(self.home)
        self.assertIn("nothing to undo", self.undo(status=1))

    def test_a_search_is_undone_only_where_it_changed_something(self):
        for name in "abc":
            self.write(name, name)
        self.call("rm b")
        self.call("grep -rl zzz . | xargs -r sed -i s/zzz/y/")
        self.shell("rm a; echo later > c")
        self.undo()
        self.assertEqual(
            {name: entry[2] for name, entry in tree(self.project).items()},
            {"b": b"b", "c": b"later\n"},
        )

    def test_a_command_that_outlasts_its_call(self):
        path = self.write("a", "old")
        self.before("sed -i 1d a &")
        self.after()
        path.write_text("")
        self.assertIn("left alone a", self.undo(status=1))
        self.undo("--force")
        self.assertEqual(path.read_text(), "old")

    def test_folders_that_a_user_cannot_write_or_read(self):
        self.write("locked/a.pyc", "old")
        self.write("closed/b", "")
        self.project.joinpath("locked").chmod(0o555)
        self.project.joinpath("closed").chmod(0)
        self.addCleanup(self.shell, "chmod 755 locked closed")
        self.write("../event", self.encode(bash("find . -name '*.pyc' -exec truncate -s0 {} +")))
        script = f"luahook {CONFIG} < ../event; : > locked/a.pyc; luahook undo --force"
        # Root may write anywhere, unless it gives up its capabilities.
        plain = ["setpriv", "--bounding-set=-all"] if os.geteuid() == 0 else ["env"]
        done = self.tool(*plain[1:], "sh", "-c", script, program=plain[0])
        self.assertEqual((done.status, '"ask"' in done.stdout), (0, False), done)
        self.assertEqual((self.project / "locked/a.pyc").read_text(), "old")
        self.assertEqual((self.project / "locked").stat().st_mode & 0o777, 0o555)

    def test_format_1_opens(self):
        shutil.copytree(ROOT / "tests/releases/undo-1", self.store)
        [manifest] = self.store.glob("*/manifest.json")
        manifest.write_bytes(self.encode(json.loads(manifest.read_text())))
        self.undo()
        expected = {
            "d": ("folder", 0o750),
            "d/100%": ("file", 0o640, b"kept\n"),
            "d/link": ("link", "100%"),
        }
        self.assertEqual(tree(self.project), expected)


class Faults(UndoCase):
    def fill(self, folder, count, size):
        for i in range(count):
            self.write(f"{folder}/{i}", os.urandom(size))
        return tree(self.project / folder)

    def test_a_kill_leaves_a_snapshot_whole_or_absent(self):
        before, chance = self.fill("d", 60, 20000), random.Random(1)
        started = time.monotonic()
        self.before("rm -r d")
        whole, reported = time.monotonic() - started, 1
        for _ in range(2000 if THOROUGH else 60):
            process = self.start(CONFIG)
            self.feed(process, bash("rm -r d"))
            time.sleep(chance.uniform(0, 1.2 * whole))
            process.kill()
            reported += self.finish(process).status == 0
        self.assertGreaterEqual(len(self.snapshots()), reported)
        for snapshot in self.snapshots()[:60]:
            shutil.rmtree(self.project / "d")
            self.undo(snapshot["id"])
            self.assertEqual(tree(self.project / "d"), before)
        (self.store / ".pruned").unlink()
        self.before("rm d/0")
        self.assertEqual(list(self.store.glob(".luahook-*")), [])

    def test_twenty_calls_at_once(self):
        before = [
            self.fill(f"d{i}", 5, 250000) for i in range(20)
        ]  # large enough to prune each time
        processes = [self.start(CONFIG) for _ in before]
        for i, process in enumerate(processes):
            self.feed(process, bash(f"rm -r d{i}", tool_use_id=str(i)))
        self.assertEqual({self.finish(process).decision for process in processes}, {None})
        for i, files in enumerate(before):
            shutil.rmtree(self.project / f"d{i}")
            self.undo(f"d{i}")
            self.assertEqual(tree(self.project / f"d{i}"), files)

    def test_a_write_that_fails_half_way(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))

        self.write("a", "old")
        self.write("d/large", os.urandom(100000))
        answer = self.hook(CONFIG, event=bash("rm -r a d"), preexec_fn=limit)
        self.assertRegex(answer.own["permissionDecisionReason"], "cannot be undone.*large")
        self.assertEqual([path.name for path in self.store.iterdir()], [".pruned"])
        self.call("echo new > a; rm -r d")
        before, done = tree(self.project), self.tool("undo", preexec_fn=limit)
        self.assertEqual((done.status, tree(self.project)), (2, before))
        self.assertIn("Nothing was changed", done.stderr)
        self.assertEqual(len(self.snapshots()), 1)

    def test_a_full_disk(self):
        if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
            self.skipTest("this machine allows no private mount")
        self.write("small", "small")
        self.write("large", os.urandom(1 << 20))
        for name in ["small", "large"]:
            (self.scratch / name).write_bytes(self.encode(bash(f"rm {name}")))
        script = f"""mount -t tmpfs -o size=200k none "$HOME"; luahook {CONFIG} < ../small > /dev/null
            luahook {CONFIG} < ../large; luahook undo --list --json"""
        answer, listed = self.tool("-rm", "sh", "-c", script, program="unshare").stdout.splitlines()
        self.assertRegex(answer, '"ask".*cannot be undone.*No space left')
        self.assertEqual([snapshot["call"] for snapshot in json.loads(listed)], ["rm small"])

    def test_the_oldest_go_first_but_not_during_a_restore(self):
        self.write("a", "a")
        now = int(time.time())
        for days, size, name in [
            (15, 1, "aa"),
            (13, 1, "bb"),
            (3, 1 << 30, "cc"),
            (2, 1 << 30, "dd"),
        ]:
            (self.store / f"{now - days * 86400}000000-{size}-0-{name}").mkdir(parents=True)

        def left():
            return sorted(path.name[-2:] for path in self.store.glob("[0-9]*-??"))

        held = os.open(self.store, os.O_RDONLY)
        fcntl.flock(held, fcntl.LOCK_SH)
        self.before("rm a")
        self.assertEqual(left(), ["aa", "bb", "cc", "dd"])
        os.close(held)
        self.before("rm a")
        self.assertEqual(left(), ["dd"])
        for days, name in [(15, "aa"), (13, "bb")]:
            (self.store / f"{now - days * 86400}000000-1-0-{name}").mkdir()
        (self.store / ".pruned").unlink()
        self.before("rm a")
        self.assertEqual(left(), ["bb", "dd"])
