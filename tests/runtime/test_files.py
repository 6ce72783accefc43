"""fs, git and state, on a real disk."""

import json
import os
import random
import time

from harness import Case, bash

FS = "local fs, json = require('fs'), require('json') "


class Grants(Case):
    def test_no_grant_can_be_left(self):
        self.write("out/kept", "")
        sibling = self.write("out-not/x", "old")
        (self.project / "out/link").symlink_to(sibling.parent)
        (self.project / "out/file-link").symlink_to(sibling)
        (self.project / "out/dangling").symlink_to(sibling.parent / "new")
        ways = [
            "out-not/x",
            "out/../out-not/x",
            "out/link/x",
            "out/file-link",
            "out/dangling",
            "out/link/../y",
            "out/no/../link/x",
        ]
        for way in ways:
            for call in ["write(%r, '')", "append(%r, 'x')", "mkdir(%r)", "copy('out/kept', %r)"]:
                self.assertFailedClosed(
                    self.lua(FS + "fs." + call % way, "--allow-write=out"), "--allow-write="
                )
        self.assertFailedClosed(
            self.lua(FS + "fs.remove('out/link/x')", "--allow-write=out"),
            f"--allow-write={sibling}",
        )
        self.assertSilent(self.lua(FS + "assert(fs.remove('out/file-link'))", "--allow-write=out"))
        self.assertEqual((sibling.read_text(), os.listdir(sibling.parent)), ("old", ["x"]))

    def test_reading(self):
        outside = self.write("../my projét-2/x", "text").resolve()
        (self.project / "link").symlink_to(outside)
        for way in [str(outside), "link", "../my projét-2/x"]:
            self.assertFailedClosed(self.lua(FS + f"fs.read('{way}')"), f"--allow-read={outside}")
            self.assertSilent(self.lua(FS + f"assert(fs.stat('{way}').size == 4)"))
        self.assertSilent(
            self.lua(FS + "assert(fs.read('link'))", f"--allow-read={outside.parent}")
        )
        for field in ["transcript_path", "agent_transcript_path"]:
            event = bash("ls", **{field: str(outside)})
            self.assertSilent(self.lua(FS + f"assert(fs.read(event.{field}))", event=event))
        self.assertIn("No such file", self.lua(FS + "print(fs.read('none'))").stderr)

    def test_a_worktree_is_the_project_too_and_home_is_not(self):
        self.git("init", "-b", "main")
        self.git("commit", "--allow-empty", "-m", "First")
        tree = self.scratch / "tree"
        self.git("worktree", "add", "-b", "topic", tree)
        (tree / "a").write_text("a")
        (self.home / "a").write_text("a")
        (self.home / ".git").write_text((tree / ".git").read_text())
        code = FS + "assert(fs.read(event.cwd .. '/a')) assert(fs.write(event.cwd .. '/out', ''))"
        self.assertSilent(self.lua(code, "--allow-write=out", event=bash("ls", cwd=str(tree))))
        self.assertFailedClosed(
            self.lua(code, "--allow-write=out", event=bash("ls", cwd=str(self.home))),
            f"--allow-read={self.home}/a",
        )
        self.assertSilent(self.lua("use('guard-shell')", event=bash("rm -rf build", cwd=str(tree))))
        self.assertRefused(
            self.lua("use('guard-shell')", event=bash("rm -rf build", cwd=str(self.home))),
            "[files.delete-outside]",
        )
        self.git("pack-refs", "--all")
        code = "local git = require('git') print(git.root(), git.branch(), (git.head()), git.worktrees()[1])"
        shown = self.lua(code, event=bash("ls", cwd=str(tree))).stderr
        self.assertEqual(shown, f"{tree}\ttopic\t{self.git('rev-parse', 'HEAD')}\t{self.project}\n")


class Files(Case):
    def test_a_write_replaces_the_file_and_keeps_its_mode(self):
        path = self.write("run", "old", 0o2750)
        with path.open() as before:
            self.assertSilent(self.lua(FS + "assert(fs.write('run', 'new'))", "--allow-write=."))
            self.assertEqual(before.read(), "old")
        self.assertEqual((path.read_text(), path.stat().st_mode & 0o7777), ("new", 0o2750))
        self.assertEqual(os.listdir(self.project), ["run"])

    def test_lines_from_either_end(self):
        rng = random.Random(3)
        long = ["x" * rng.choice([0, 1, 9, 65535, 65536, 70000]) for _ in range(30)]
        for lines, ending in [
            ([], ""),
            ([""], "\n"),
            (["a", "", "b"], ""),
            (["a", "b"], "\r\n"),
            (long + ["z"], "\n"),
        ]:
            self.write("text", (ending or "\n").join(lines) + ending)
            for reverse in ["false", "true"]:
                code = f"local t = json.array() for l in fs.lines('text', {{reverse = {reverse}}}) do t[#t + 1] = l end print(json.encode(t))"
                self.assertEqual(
                    json.loads(self.lua(FS + code).stderr), lines[:: -1 if reverse == "true" else 1]
                )

    def test_the_guards_see_through_symlinks(self):
        (self.project / "notes").symlink_to(self.write(".env", ""))
        (self.project / "away").symlink_to(self.home)
        self.assertRefused(self.lua("use('protect-files')", event=bash("cat notes")), ".env")
        self.assertRefused(
            self.lua("use('guard-shell')", event=bash("rm -rf away/")), "[files.delete-vital]"
        )
        self.assertRefused(
            self.lua("use('guard-shell')", event=bash("rm -rf away/work")), "[files.delete-outside]"
        )
        self.assertSilent(self.lua("use('guard-shell')", event=bash("rm -rf away")))


STORE = "local store = require('state').project "


class State(Case):
    def files(self):
        return sorted((self.home / ".local/state/luahook/projects").iterdir())

    def test_fifty_hooks_lose_no_update(self):
        code = STORE + "assert(store.update('n', function(n) return (n or 0) + 1 end))"
        processes = [self.start("--timeout=60", "-e", code) for _ in range(50)]
        for process in processes:
            self.feed(process, "Stop")
        for process in processes:
            self.assertSilent(self.finish(process))
        self.assertEqual(self.lua(STORE + "print((store.get('n')))").stderr, "50\n")
        (file,) = self.files()
        self.assertEqual(
            (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777), (0o600, 0o700)
        )

    def test_a_kill_leaves_the_old_value_or_the_new(self):
        rng = random.Random(4)
        self.lua(STORE + "store.set('v', ('a'):rep(1e5))")
        for _ in range(30):
            process = self.start(
                "-e",
                STORE
                + "while true do for c in ('ab'):gmatch('.') do store.set('v', c:rep(1e5)) end end",
            )
            self.feed(process, "Stop")
            time.sleep(rng.uniform(0.002, 0.03))
            process.kill()
            process.wait()
            self.assertIn(
                self.lua(STORE + "print((store.get('v')))").stderr,
                ["a" * 10**5 + "\n", "b" * 10**5 + "\n"],
            )

    def test_a_damaged_file_is_set_aside_and_reported(self):
        self.lua(STORE + "store.set('v', 1)")
        self.files()[0].write_text('{"version": 1, "val')
        self.assertIn("set aside", self.lua(STORE + "store.set('v', 2)").json["systemMessage"])
        self.assertEqual(
            [file.read_text() for file in self.files()],
            ['{"values":{"v":2},"version":1}\n', '{"version": 1, "val'],
        )

    def test_a_damaged_file_is_pruned_like_its_store(self):
        self.lua(STORE + "store.set('v', 1)")
        (store,) = self.files()
        old, recent = (self.write(f"{store}.damaged-1-000{n}", "{") for n in (1, 2))
        os.utime(old, (1, 1))
        store.unlink()
        self.lua(STORE + "store.set('v', 1)")
        self.assertEqual((old.exists(), recent.exists()), (False, True))

    def test_format_1_opens_and_a_newer_one_is_left_alone(self):
        self.lua(STORE + "store.set('v', 1)")
        (file,) = self.files()
        file.write_text('{"values":{"v":[1,{"a":[]}]},"version":1}\n')
        self.assertEqual(
            self.lua(STORE + "print(require('json').encode((store.get('v'))))").stderr,
            '[1,{"a":[]}]\n',
        )
        file.write_text('{"version":2}')
        self.assertIn("newer luahook", self.lua(STORE + "print(store.set('v', 2))").stderr)
        self.assertEqual(file.read_text(), '{"version":2}')

    def test_a_refused_change_leaves_the_store_as_it_was(self):
        self.lua(STORE + "store.set('v', 1)")
        for code, cause in {
            "store.set('v', ('x'):rep(1 << 20))": "limit of 1 MiB",
            "store.update('v', function() store.set('w', 2) end)": "inside update()",
        }.items():
            self.assertFailedClosed(self.lua(STORE + code), cause)
            self.assertEqual(self.lua(STORE + "print((store.get('v')))").stderr, "1\n")

    def test_each_kind_of_store_has_its_lifetime(self):
        for scope, days in {"session": 30, "project": 365}.items():
            folder = self.home / f".local/state/luahook/{scope}s"
            young, old = self.write(folder / "young.json", ""), self.write(folder / "old.json", "")
            for file, age in [(young, days - 1), (old, days + 1)]:
                os.utime(file, (time.time() - age * 86400,) * 2)
            self.assertSilent(self.lua(f"assert(require('state').{scope}.set('v', 1))"))
            self.assertEqual((young.exists(), old.exists()), (True, False), scope)

    def test_sessions_are_apart_and_old_ones_go(self):
        self.env["XDG_STATE_HOME"] = str(self.scratch / "state")
        code = (
            "print(require('state').session.update('n', function(n) return (n or 0) + 1 end) + 0)"
        )
        counts = [
            self.lua(code, event=bash("ls", session_id=name)).stderr
            for name in ["../a", "b", "../a"]
        ]
        self.assertEqual(counts, ["1\n", "1\n", "2\n"])
        folder = self.scratch / "state/luahook/sessions"
        for file in folder.iterdir():
            os.utime(file, (0, 0))
        self.lua(code)
        self.assertEqual(len(list(folder.iterdir())), 1)
