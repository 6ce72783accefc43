"""What the ready-made script undo copies, and what it and the guards then say."""

import json
import os

from harness import bash, fixture
from undo_case import CONFIG, UndoCase, tree


class Copies(UndoCase):
    def test_what_each_command_would_destroy(self):
        for name in "a b d/x d/y.tmp d/e/z.TMP src/x src/new node_modules/m/i.js d/.venv/p".split():
            self.write(name, name)
        self.write("target/own", "no build made this")
        self.write("crate/Cargo.toml", "")
        self.write("crate/target/debug/o", "")
        (self.project / "link").symlink_to("a")
        (self.project / "way").symlink_to("src")
        self.use("undo")
        for command, files in {
            "cat a; ls; echo x >> a; touch a; chmod +x a; mkdir d; mv a c; cp b e": "",
            "rm a missing": "a",
            "rmdir d": "d",
            "rm -r d": "d/e/z.TMP d/x d/y.tmp",
            "cd d && rm *.tmp": "d/y.tmp",
            "echo x > a": "a",
            "truncate -s0 a": "a",
            "sed -i s/a/b/ a b": "a b",
            "cp a b": "b",
            "cp -n a b": "",
            "mv a b": "a b",
            "cp a src/y.tmp; cp src/* d": "d/x d/y.tmp",
            "mv a c; rm -f *.tmp": "",
            "mv a c.tmp; rm -f *.tmp": "a",
            "find src -name x -exec cp {} d/ ';'": "d/x d/y.tmp",
            "sed -i.tmp 1d d/y": "d/y.tmp",
            "find . -type l -delete": "link way",
            "find d -type f -empty -delete": "d",
            "mv a c && rm c": "a",
            "mv a c && rm b": "b",
            "cp -r src/. d": "d/x",
            "ln -sfn b a": "a",
            "ln -sfn crate way": "way",
            "find way -name y -delete": "way",
            "rm link": "link",
            "echo x > link": "a link",
            "rm way/x": "src/x",
            "rm -r way/": "src/new src/x way",
            "find . -iname '*.tmp' -delete": "d/e/z.TMP d/y.tmp",
            "find d -name '?' -type f | xargs rm": "d/e/z.TMP d/x d/y.tmp",
            "find src -name x -o -mtime +3 -delete": "src/new src/x",
            'rm "d/$NAME.tmp"': "d/e/z.TMP d/y.tmp",
            "rm -rf node_modules crate/target; rm node_modules/m/i.js": "",
            'for f in d/*.tmp; do rm "$f"; done; echo x > "d/$(date).tmp"': "d/y.tmp",
            "rm -rf target": "target/own",
            "ssh host rm a": "",
            "python3 -c \"import os; os.remove('a')\"": "a",
        }.items():
            with self.subTest(command):
                self.assertEqual(self.copied(command), files.split())

    def test_a_file_that_reaches_its_loss_through_a_link(self):
        commands = {
            "mv a way; find src -type f -exec rm {} +": "a",
            "mv a way; rm -f src/*": "a",
            "mv a src; rm -f way/*": "a",
            "mv a src; find way/ -type f -delete": "a",
            "mv a way; git clean -f src": "a",
            "cp a way; cp -r src/. out": "out/a",
            "cp a src; cp -r way/. out": "out/a",
        }
        self.use("undo")
        self.write("src/b", "b")
        (self.project / "way").symlink_to("src")
        self.commit()
        for command, name in commands.items():
            with self.subTest(command=command):
                (self.project / "src/a").unlink(missing_ok=True)
                for file in ["a", "src/b", "out/a"]:
                    self.write(file, f"{file} before {command}")
                self.call(command)
                self.tool("undo")
                self.assertEqual((self.project / name).read_text(), f"{name} before {command}")

    def test_a_temp_folder_is_left_out(self):
        self.env["TMPDIR"] = str(self.scratch / "temp")
        self.write("../temp/work/a", "a")
        self.assertEqual(self.copied("rm ../temp/work/a"), [])

    def test_file_tools_and_patches(self):
        path = self.write("a", "old\n")
        patch = "*** Begin Patch\n*** Delete File: a\n*** End Patch"
        for count, (name, given) in enumerate(
            [
                ("Write", {"file_path": str(path), "content": "new"}),
                ("Edit", {"file_path": str(path), "old_string": "old", "new_string": ""}),
                ("apply_patch", {"command": patch}),
            ]
        ):
            self.hook(CONFIG, event=fixture("PreToolUse-Bash", tool_name=name, tool_input=given))
            self.assertEqual([s["files"] for s in self.snapshots()], [[str(path)]] * (count + 1))

    def test_it_follows_a_rewrite_and_no_denial(self):
        self.write("a", "a")
        self.write("b", "b")
        order = [
            'use("undo")',
            'on("PreToolUse", function() rewrite_input({command = "rm b"}) end)',
        ]
        self.lua(" ".join(order), event=bash("rm a"))
        self.assertEqual(self.snapshots()[0]["files"], [str(self.project / "b")])
        late = 'use("undo") require("final").on("PreToolUse", function() deny("no") end)'
        self.assertRefused(self.lua(late, event=bash("rm a")), "no")
        self.assertEqual(len(self.snapshots()), 1)

    def test_the_store_is_private_and_the_project_untouched(self):
        self.write("a", "a", 0o644)
        before = tree(self.project)
        self.before("rm a")
        self.assertEqual(tree(self.project), before)
        self.assertEqual((self.project / "a").stat().st_nlink, 1)
        self.assertEqual(self.store.stat().st_mode & 0o777, 0o700)
        [folder] = self.store.glob("[0-9]*")
        self.assertEqual({path.stat().st_mode & 0o777 for path in folder.iterdir()}, {0o600})

    def test_the_agent_can_neither_read_nor_change_the_store(self):
        self.use("protect-files")
        for command, decision in {
            "cat ~/.local/state/luahook/undo/*/1": "deny",
            "grep -r KEY ~/.local/state/luahook": "deny",
            "cat $XDG_STATE_HOME/luahook/undo/x/1": "deny",
            "rm -r ~/.local/state/luahook/undo": "deny",
            "luahook undo --force": "ask",
            "luahook undo --list": None,
            "cat ~/.local/state/luahook/audit.jsonl": None,
        }.items():
            self.assertEqual(self.before(command).decision, decision, command)

    def test_too_much_is_asked_about(self):
        os.truncate(self.write("large", ""), (256 << 20) + 1)
        for i in range(10001):
            self.write(f"many/{i}", "")
        for command, cause in {"rm large": "256 MiB", "rm -r many": "10,000 files"}.items():
            answer = self.before(command)
            self.assertEqual(answer.decision, "ask")
            self.assertRegex(answer.own["permissionDecisionReason"], f"cannot be undone.*{cause}")
        self.assertSilent(self.before("trash large"))
        self.assertEqual(self.before('rm "$(cat list)"').decision, "ask")
        self.assertSilent(self.before('t=$(mktemp); rm "$t"; d=$(mktemp -d); rm -r "$d"/*'))
        self.assertEqual(self.snapshots(), [])

    def test_the_user_hears_once_of_work_that_git_lacks(self):
        self.write("kept", "kept")
        self.commit()
        self.write("new", "new")
        self.assertSilent(self.before("rm kept"))
        self.assertRegex(self.before("rm new").json["systemMessage"], "new.*`luahook undo`")
        self.assertSilent(self.before("rm new"))

    def test_a_question_says_what_has_been_copied(self):
        self.write("package-lock.json", "{}")
        self.use("protect-files", "undo")
        reason = self.before("rm package-lock.json").own["permissionDecisionReason"]
        self.assertRegex(reason, f"(?s)asks about.*luahook undo {self.snapshots()[0]['id']}")

    def test_a_script_can_take_its_own(self):
        self.write("data/a.db", "a")
        self.write("data/a.log", "log")
        code = """
            local snapshot = require("snapshot")
            local function choose(p, is_folder) return is_folder and "look" or p:find("db$") and "copy" end
            local taken = assert(snapshot.take({ { path = "data", choose = choose } }))
            print(require("json").encode({ #taken.paths, snapshot.holds({ "data/a.db" }), snapshot.holds({ "data" }) }))"""
        self.assertEqual(json.loads(self.lua(code).stderr), [1, True, False])
        (self.project / "data/a.db").unlink()
        self.undo()
        self.assertEqual((self.project / "data/a.db").read_text(), "a")

    def test_try_leaves_no_snapshot(self):
        self.write("a", "a")
        self.assertIn("saved a copy of a", self.tool("try", "undo", "--bash", "rm a").stdout)
        self.assertFalse(self.store.exists())


class Git(UndoCase):
    def setUp(self):
        super().setUp()
        for name in ["a", "clean", "d/b", "staged", "hidden"]:
            self.write(name, "first\n")
        self.write(".gitignore", "*.log\n")
        self.commit()
        self.git("checkout", "-qb", "other")
        self.write("new", "theirs\n")
        self.git("add", "new")
        self.git("commit", "-qm", "More")
        self.git("checkout", "-q", "main")
        for name in ["a", "d/b", "staged", "new", "d/c.log"]:
            self.write(name, "changed\n")
        self.git("add", "staged")

    def test_what_each_discard_would_take(self):
        self.git("update-index", "--assume-unchanged", "hidden")
        self.use("undo")
        for command, files in {
            "git checkout -- a clean": "a",
            "git checkout a d/b": "a d/b",
            "git -C d restore .": "d/b",
            "git restore --staged a": "",
            "git checkout other -- new": "new",
            "git restore hidden": "hidden",
            "git reset --hard": "a d/b hidden staged",
            "git checkout -f other": "a d/b hidden new staged",
            "git clean -fd": "new",
            "git clean -fdx": "d/c.log new",
            "git clean -n": "",
            "git add -N new && git checkout -- new": "new",
            "mv clean c && git checkout -- a": "a",
            "git diff -- a | git apply -R": "a",
            "git checkout other": "",
        }.items():
            with self.subTest(command):
                self.assertEqual(self.copied(command), files.split())

    def test_a_tracked_file_is_no_cache(self):
        self.write("d/.cache/own", "own")
        self.git("add", "d/.cache")
        self.write("old.log/target/own", "own")
        self.assertEqual(
            self.copied("rm -r d/.cache old.log"), ["d/.cache/own", "old.log/target/own"]
        )

    def test_a_discard_is_silent_only_when_all_is_held(self):
        for command, decision in {
            "git checkout -- a": None,
            "git restore d clean": None,
            "git restore staged": None,
            "git checkout HEAD -- a": None,
            "git checkout HEAD -- staged": "ask",
            "git restore -SW staged": "ask",
            "git reset staged && git checkout -- staged": "ask",
            "git stash pop; git checkout -- a": "ask",
            "git checkout nowhere -- a": "ask",
            "GIT_INDEX_FILE=x git checkout -- a": "ask",
            'cd "$X" && git checkout -- a': "ask",
            "ssh host git checkout -- a": "ask",
            "git stash drop": "ask",
            "git reset --hard": "deny",
        }.items():
            self.assertEqual(self.before(command).decision, decision, command)
        reason = self.before("git restore -SW staged").own["permissionDecisionReason"]
        self.assertRegex(reason, r"(?s)git.discard-files.*copy of staged.*working files only")

    def test_a_discard_is_asked_about_without_a_copy(self):
        self.store.parent.mkdir(parents=True)
        self.store.write_text("in the way")
        reason = self.before("git checkout -- a").own["permissionDecisionReason"]
        self.assertRegex(reason, r"(?s)cannot be undone.*git.discard-files")
        self.store.unlink()
        self.use("guard-shell")
        self.assertEqual(self.before("git checkout -- a").decision, "ask")

    def test_no_hook_or_helper_runs(self):
        spy = self.write(".git/hooks/post-index-change", "#!/bin/sh\ntouch .git/ran; cat\n", 0o755)
        self.write(".gitattributes", "* filter=my.spy diff=spy\n")
        self.write("clean", "FIRST\n")  # of the same size, so Git has to compare it
        for key in ["core.fsmonitor", "filter.my.spy.clean", "diff.spy.textconv", "diff.external"]:
            self.git("config", key, f"'{spy}'")
        self.git("config", "filter.my.spy.required", "true")
        index = (self.project / ".git/index").read_bytes()
        self.assertEqual(self.copied("git checkout other -- clean"), ["clean"])
        self.assertFalse((self.project / ".git/ran").exists())
        self.assertEqual((self.project / ".git/index").read_bytes(), index)
