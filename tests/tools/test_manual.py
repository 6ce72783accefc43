"""The help, the manual page and the completions, against the flags and scripts that there are."""

import re

from harness import ROOT, Case, at_least

STDLIB = ROOT / "stdlib"
READY_MADE = set(at_least(8, (path.stem for path in (ROOT / "scripts").glob("*.lua"))))
COMMANDS = set(at_least(8, (path.stem for path in (STDLIB / "tools/commands").glob("*.lua"))))
MANUAL = (ROOT / "docs/luahook.1").read_text().replace("\\-", "-")


def flags_in(text):
    return set(re.findall(r"(?<![\w-])(?:--[a-z][a-z-]*|-e\b)", text))


def declared(*names):
    return {
        flag
        for name in names
        for flag in re.findall(r'\["(-[a-z-]+)"\]', (STDLIB / name).read_text())
    }


HOOK = set(at_least(17, declared("runtime/flags.lua")))
OWN = {command: declared(f"tools/commands/{command}.lua") for command in COMMANDS}
OWN["try"] |= set(at_least(13, declared("tools/testing/events.lua")))
TAKES_HOOK = {"try", "replay", "mcp"}


def taken(command):
    return OWN[command] | (HOOK if command in TAKES_HOOK else {"--help"})


class Manual(Case):
    def bash(self, *words):
        script = '. "$0"; COMP_WORDS=(luahook "$@"); COMP_CWORD=$#; _luahook; printf "%s " "${COMPREPLY[@]}"'
        file = ROOT / "docs/completions/luahook.bash"
        return self.tool("-c", script, file, *words, program="bash").stdout.split()

    def zsh(self, *words):
        """What the function hands to zsh's completion system."""
        script = '_arguments() { print -l -- $@ }; _alternative() { print -l -- $@ }; words=(luahook "$@"); CURRENT=$#words; PREFIX=$words[-1]; f() { . $1 }; f $FILE'
        env = self.env | {"FILE": str(ROOT / "docs/completions/_luahook")}
        done = self.tool("-fc", script, "zsh", *words, program="zsh", env=env)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def test_the_help(self):
        text = self.tool("--help").stdout
        self.assertEqual(flags_in(text), HOOK)
        self.assertEqual(
            set(re.findall(r"(?m)^  ([a-z-]+)  +\w", text)) - HOOK, COMMANDS | READY_MADE
        )
        for command in COMMANDS:
            done = self.tool(command, "--help")
            self.assertEqual(done.status, 0, done)
            self.assertIn(f"Usage: luahook {command}", done.stdout)
            self.assertLessEqual(OWN[command], flags_in(done.stdout))

    def test_the_manual_page(self):
        sections = dict(re.findall(r"(?ms)^\.S[HS] ([^\n]+)\n(.*?)(?=^\.S[HS] |\Z)", MANUAL))
        self.assertCountEqual(flags_in(sections["OPTIONS"]), HOOK)
        self.assertCountEqual(re.findall(r"(?m)^\.SS (.*)", MANUAL), COMMANDS)
        for command in COMMANDS:
            self.assertCountEqual(flags_in(sections[command]), OWN[command], command)
        self.assertCountEqual(
            re.findall(r"(?m)^\.B (.*)", sections["READY-MADE SCRIPTS"]), READY_MADE
        )
        for name in READY_MADE:
            about = re.findall(rf"(?m)^  {name} +(.*)", self.tool("--help").stdout)[-1]
            self.assertIn(f".b {name}\n{about}.\n".lower(), MANUAL.lower())
        shown = self.tool("--warnings", "-l", ROOT / "docs/luahook.1", program="man")
        self.assertEqual((shown.status, shown.stderr), (0, ""))

    def test_bash(self):
        self.assertCountEqual(self.bash(""), COMMANDS)
        self.assertCountEqual(self.bash("-"), HOOK)
        for command in COMMANDS:
            self.assertCountEqual(self.bash(command, "-"), taken(command), command)
        for command in "init", "try", "replay":
            self.assertCountEqual(self.bash(command, ""), READY_MADE)
        self.assertEqual(self.bash("try", "--bas"), ["--bash"])
        self.assertEqual(self.bash("--agent", "=", "g"), ["gemini"])

    def test_zsh(self):
        def flags(*words):
            return re.findall(r"(?m)^\*?(-[a-z-]+)", self.zsh(*words))

        self.assertCountEqual(re.search(r"\((.*)\)", self.zsh(""))[1].split(), COMMANDS)
        self.assertCountEqual(flags("-"), HOOK)
        for command in COMMANDS:
            self.assertCountEqual(flags(command, "-"), taken(command), command)
        for command in "init", "try", "replay":
            self.assertCountEqual(
                re.search(r"script:\((.*?)\)", self.zsh(command, ""))[1].split(), READY_MADE
            )

    def test_the_values_that_are_offered_are_those_that_are_taken(self):
        for command, flag in [
            *(("try", flag) for flag in "--agent --asks --on-failure --permission-mode".split()),
            ("log", "--verdict"),
        ]:
            said = self.tool(command, f"{flag}=?").stderr
            values = re.split(", | or ", re.search(r"needs (?:one of )?(.*), not", said)[1])
            self.assertCountEqual(self.bash(command, flag, "="), values)
            self.assertCountEqual(
                re.search(rf"{flag}=.*\((.*)\)", self.zsh(command, "-"))[1].split(), values
            )
