"""Random trees and destructive commands: every lost byte is asked about, or comes back.

The commands are made here, from relative paths, and run in a scratch project with a scratch home.
UNDO_CASES and UNDO_SEED set how many, and which.
"""

import os
import random
import re
import shutil
from shlex import quote

from harness import THOROUGH
from undo_case import UndoCase, tree

CASES = int(os.environ.get("UNDO_CASES", 5000 if THOROUGH else 120))
SEED = int(os.environ.get("UNDO_SEED", 1))

FOLDERS = ["src", "src/deep", "my docs", "out"]
NAMES = [
    "a.txt",
    "b.txt",
    "c.log",
    "sp ace.txt",
    "é.md",
    "-dash",
    "it's",
    "new\nline",
    "st*r",
    "[x].txt",
    ".dot",
]
STATES = ["clean", "changed", "staged", "both", "untracked", "added"]

# {f} and {g} are files or links, {d} and {e} folders, and {r} a revision.
COMMANDS = [
    *"""rm {f}; rm -f {f} {g}; rm -r {d}; rm -rf {d}/; rm -f {d}/*; rm -rf {d}/*.txt; rm -f ./*.txt; unlink {f}
    cd {d} && rm -f -- *; echo new > {f}; : > {f}; cat {g} > {f}; truncate -s 1 {f}; echo new | tee {f}
    sed -i 1d {f}; sed -i.bak 1d {f}; perl -pi -e s/./x/ {f}; dd if=/dev/null of={f}; sort -o {f} {g}
    cp {f} {g}; cp {f} {d}; cp -r {d} {e}; cp -r {d}/. {e}; cp -a {d}/* {e}; install -m 600 {f} {g}
    mv {f} {g}; mv {f} {d}; mv {d} {e}; mv {d}/* {e}; ln -sf {f} {g}; ln -sfn {f} {g}; mv {f} moved && rm moved
    find {d} -delete; find . -name '*.txt' -delete; find {d} -type f -exec rm {{}} +; rmdir {d}
    find {d} -name '?.*' -print0 | xargs -0 rm -f; find {d} -type f -exec sed -i 1d {{}} +; bash -c 'rm -f ./*.md'
    git checkout -- {f}; git checkout {f} {g}; git checkout {r} -- {f}; git checkout {r} {d}; git checkout -- .
    git restore {d}; git restore -SW {f}; git restore --source={r} {d}; git -C {d} checkout -- '*.txt'
    git reset --hard {r}; git checkout -f {r}; git switch -f other; git reset -q {f} && git checkout -- {f}
    git clean -f; git clean -fd; git clean -fdx; git clean -fX {d}; git clean -f '*.txt'; git rm -f {f}
    git rm -rf {d}; git mv -f {f} {g}; git diff | git apply -R""".replace("\n    ", "; ").split(
        "; "
    ),
    'for x in {f} {g}; do rm "$x"; done',
    'x={f}; echo new > "$x"',
]


class Property(UndoCase):
    def grow(self, chance):
        """A repository with files in every state. Gives the names of its files and links."""
        for entry in self.project.iterdir():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        shutil.rmtree(self.store, ignore_errors=True)
        places = [f"{folder}/{name}" for folder in [".", *FOLDERS] for name in NAMES]
        states = {name: chance.choice(STATES) for name in chance.sample(places, 14)}

        def rewrite(*wanted):
            names = [name for name, state in states.items() if state in wanted]
            for name in names:
                text = chance.randbytes(chance.choice([4, 4, 30])).hex() + "\n"
                self.write(name, text, chance.choice([0o644, 0o600, 0o755]))
            return ["--literal-pathspecs", "add", "-f", ".gitignore", *names]

        for folder in FOLDERS:
            (self.project / folder).mkdir(parents=True, exist_ok=True)
        self.write(".gitignore", "*.log\nout/\n")
        self.git("init", "-qb", "other", "--template=")
        self.git(*rewrite(*STATES[:5]))
        self.git("commit", "-qm", "Other")
        self.git("checkout", "-qb", "main")
        self.git("rm", "-rq", "--cached", ".")
        self.git(*rewrite(*STATES[:4]))
        self.git("commit", "-qm", "Main", "--allow-empty")
        self.git(*rewrite("staged", "both", "added"))
        rewrite("changed", "both", "untracked")
        links = {"link": chance.choice(list(states)), "src/dangling": "nowhere", "way": "src"}
        for name, target in links.items():
            (self.project / name).symlink_to(target)
        return [*states, *links]

    def command(self, chance, files):
        def one():
            names = dict(zip("fg", chance.sample(files, 2))) | dict(
                zip("de", chance.sample([*FOLDERS, "way"], 2))
            )
            quoted = {key: quote(name) for key, name in names.items()}
            text = chance.choice(COMMANDS).format(**quoted, r=chance.choice(["HEAD", "other"]))
            return f"({text})" if text.startswith("cd") else text

        return "; ".join(one() for _ in range(chance.choice([1, 1, 1, 2])))

    def unchanged_in_git(self):
        tracked = self.git("ls-files", "-z").split("\0")
        return set(tracked) - set(self.git("diff", "HEAD", "--name-only", "-z").split("\0"))

    def clear_the_way(self, done):
        """A restore deletes no new folder. It says so, and works once the user has removed that."""
        for name in re.findall(r"^left alone (.*): it is now a folder", done.stdout, re.M):
            shutil.rmtree(self.project / name)
            self.tool("undo", "--force", done.stdout.split()[1].rstrip(","), f"./{name}")

    def test_every_lost_byte_is_asked_about_or_comes_back(self):
        self.assertGreater(len(COMMANDS), 60)
        self.use("undo")  # with no guard, which would stop the worst
        restored = asked = 0
        for case in range(CASES):
            chance = random.Random(f"{SEED} {case}")
            command = self.command(chance, self.grow(chance))
            before, in_git = tree(self.project), self.unchanged_in_git()
            answer = self.before(command)
            self.assertEqual(answer.status, 0, answer)
            if answer.decision == "ask":
                asked += 1
                continue
            self.shell(command)
            self.after()
            now = tree(self.project)
            kept = {entry[-1] for entry in now.values()}  # a moved file is not lost
            lost = {
                name: entry
                for name, entry in before.items()
                if entry[0] != "folder" and entry[-1] not in kept
                if not ("git" in command and name in in_git)
            }
            if lost:
                done, restored = self.tool("undo"), restored + 1
                self.clear_the_way(done)
                back = tree(self.project)
                with self.subTest(case=case, command=command):
                    self.assertEqual({name: back.get(name) for name in lost}, lost, done)
        self.assertGreater(restored, CASES // 2)
        self.assertLess(asked, CASES // 20)
        if CASES > 1000:
            print(f"{CASES} cases: {restored} restored, {asked} asked about")
