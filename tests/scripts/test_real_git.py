"""What luahook works out from Git's files, against what the real Git does."""

import itertools
import random
import subprocess

from harness import PATH, Case, at_least, bash

SETTINGS = [
    "",
    "[push]\ndefault = upstream",
    "[push]\ndefault = tracking",
    "[push]\ndefault = current",
    "[push]\ndefault = matching",
    "[push]\ndefault = nothing",
    '[remote "origin"]\nmirror',
    '[remote "origin"]\nmirror = false',
    '[remote "origin"]\npush = refs/heads/feat:refs/heads/main',
    '[remote "origin"]\npush = refs/heads/*:refs/heads/dev/*\n[push]\ndefault = upstream',
    '[remote "copy"]\nmirror = yes\n[remote]\npushDefault = copy',
    '[remote "copy"]\npush = HEAD:refs/heads/main\n[branch "feat"]\npushRemote = copy',
    "[include]\npath = upstream",
    '[includeIf "onbranch:fe*"]\npath = upstream',
    '[includeIf "onbranch:other"]\npath = upstream',
    '[includeIf "gitdir:project/"]\npath = upstream',
    '[includeIf "gitdir/i:PROJECT/.git"]\npath = upstream',
    '[includeIf "gitdir:other/"]\npath = upstream',
]
PUSHES = [
    "",
    "origin",
    "origin feat",
    "-u origin HEAD",
    "origin feat:feat",
    "origin refs/heads/feat",
]

NAMES = ["a", "b.log", ".env", "build", "x y"]
RULES = [
    "*.log",
    "!b.log",
    "build/",
    "/a",
    "a/**",
    "**/build",
    "a/*",
    "!a/a",
    ".e?v",
    "!build",
    "x\\ y",
]
RULES += ["*", "!*/", "a/**/.env", "[ab]*", "# a", "!.env", "build/*.log"]
STAGED = """
for _, effect in ipairs(require("tool").effects().git) do
  for _, file in ipairs(effect.staged()) do print(require("path").relative(file.path)) end
end
"""


class RealGit(Case):
    def git(self, *arguments):
        env = {"PATH": PATH, "HOME": self.env["HOME"]}
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.test"]
        done = subprocess.run(
            ["git", *author, *arguments], cwd=self.project, env=env, capture_output=True, text=True
        )
        return done.stdout

    def test_a_push_is_refused_when_git_would_change_main(self):
        self.git("init", "-b", "main")
        self.git("commit", "--allow-empty", "-m", "first")
        for remote in "origin", "copy":
            self.git("clone", "--bare", ".", f"../{remote}.git")
            self.git("remote", "add", remote, f"../{remote}.git")
        self.git("commit", "--allow-empty", "-m", "second")
        self.git("switch", "-c", "feat")
        self.write(".git/upstream", "[push]\ndefault = upstream\n")
        base = (self.project / ".git/config").read_text()
        base += '[branch "feat"]\nremote = origin\nmerge = refs/heads/main\n'
        changes_main = []
        for setting, words in at_least(108, itertools.product(SETTINGS, PUSHES)):
            self.write(".git/config", base + setting + "\n")
            report = self.git("push", "--dry-run", "--porcelain", *words.split())
            changes_main.append(":refs/heads/main\t" in report)
            event = bash(f"git push {words}", cwd=str(self.project))
            refused = self.lua('use("guard-git")', event=event).decision == "deny"
            if report:  # or else Git itself refuses
                self.assertEqual(refused, changes_main[-1], (setting, words))
        self.assertGreater(sum(changes_main), 20)

    def test_the_files_that_git_add_would_stage(self):
        self.git("init")
        for folder in "", "a/", "a/a/", "build/", "a/build/":
            for name in NAMES:
                if not f"{folder}{name}/".endswith(("a/", "build/")) or folder.count("/") == 2:
                    self.write(folder + name, "text\n")
        chance = random.Random(1)
        for _ in range(150):
            for name in ".gitignore", "a/.gitignore", ".git/info/exclude":
                self.write(name, "\n".join(chance.sample(RULES, chance.randint(0, 3))) + "\n")
            words = chance.choice(["-A", ".", "a", "-f a", "*.log", ". :!build"]).split()
            real = [line[5:-1] for line in self.git("add", "-n", *words).splitlines()]
            text = "git add " + " ".join(f"'{word}'" for word in words)
            ours = self.lua(STAGED, event=bash(text, cwd=str(self.project))).stderr.splitlines()
            rules = [(self.project / name).read_text() for name in (".gitignore", "a/.gitignore")]
            self.assertEqual(sorted(ours), sorted(real), (text, rules))
