#!/usr/bin/env python3
"""The benchmark: run.py [SECTION...]. docs/measurements.md has its method and its figures.

Its subject is the binary that LUAHOOK names, which `make bench` sets to the release's. With
BASELINE=/path/to/another/luahook, `start` and `large` time that binary side by side. CLOCK=cpu
counts CPU time, which a busy machine disturbs less.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from harness import BUILD, LUAHOOK, ROOT, RUNAWAYS, at_least, bash, everyday_commands, fixture
from heavy import heavy, too_large, transcript
from undo import undo
from whole_call import whole_call

HERE = ROOT / "tests/bench"
COMMANDS = everyday_commands()
SYSTEM = "/usr/bin:/bin:/usr/local/bin"
RNG = random.Random(0)


def system(name):
    return shutil.which(name, path=SYSTEM) or shutil.which(name)


class Bench:
    def __init__(self, scratch):
        self.scratch, self.project = scratch, scratch / "project"
        (self.project / "src").mkdir(parents=True)
        (scratch / "home").mkdir()
        self.env = {
            "HOME": str(scratch / "home"),
            "CLAUDE_PROJECT_DIR": str(self.project),
            "PATH": SYSTEM,
        }
        self.env["CC_SAFETY_NET_NO_UPDATE_CHECK"] = "1"
        self.luahook = shutil.copy(LUAHOOK, scratch)
        # Both are copies in one folder, under names of one length, so that neither is favoured.
        baseline = os.environ.get("BASELINE")
        self.baseline = baseline and shutil.copy(baseline, scratch / "earlier")
        self.everyday = [self.save(bash(command)) for command in COMMANDS]

    def save(self, event, project=None):
        handle, name = tempfile.mkstemp(dir=self.scratch)
        with open(handle, "w") as file:
            json.dump(event | {"cwd": str(project or self.project)}, file, ensure_ascii=False)
        return name

    def script(self, name, binary=None):
        return [binary or self.luahook, HERE / f"{name}.lua"]

    def measure(self, runs, status=0):
        """Runs (name, input, argv) in a shuffled order. Gives each name's milliseconds and MB."""
        runs = RNG.sample(runs, len(runs))
        lines = "".join("\t".join(map(str, [file, *argv])) + "\n" for _, file, argv in runs)
        output = subprocess.check_output(
            [BUILD / "measure"], input=lines, text=True, env=self.env, cwd=self.project
        )
        times, peaks = {}, {}
        for (name, _, _), line in zip(runs, output.splitlines(), strict=True):
            wall, kib, code, cpu = map(float, line.split())
            microseconds = cpu if os.environ.get("CLOCK") == "cpu" else wall
            assert code == status, f"{name} exited with {code}"
            times.setdefault(name, []).append(microseconds / 1000)
            peaks[name] = max(peaks.get(name, 0), kib * 1024 / 1e6)
        return times, peaks

    def start(self):
        scripts = ["one-rule", "guard-shell", "three-guards"]
        fast = {"floor": [BUILD / "floor"]} | {name: self.script(name) for name in scripts}
        if self.baseline:
            fast |= {f"baseline {name}": self.script(name, self.baseline) for name in scripts}
        slow = {
            name: [system(program), HERE / f"one-rule.{kind}"]
            for name, program, kind in [
                ("bash+jq", "bash", "sh"),
                ("Python", "python3", "py"),
                ("Node", "node", "js"),
            ]
        }
        rival = ROOT / ".tools/npm/node_modules/.bin/cc-safety-net"
        if rival.exists():
            slow["cc-safety-net"] = [system("node"), rival, "hook", "--coding-cli"]
        else:
            print("cc-safety-net is left out: make setup bench installs it")
        runs = [
            (name, file, argv)
            for group, rounds in [(fast, 80), (slow, 2)]
            for name, argv in group.items()
            for file in self.everyday * rounds
        ]
        times, peaks = self.measure(runs)
        print(f"{'':22}{'median ms':>10}{'p99 ms':>10}{'x floor':>10}{'peak MB':>10}")
        for name in fast | slow:
            ordered = sorted(times[name])
            ratio = median(ordered) / median(times["floor"])
            print(
                f"{name:22}{median(ordered):10.2f}{ordered[len(ordered) * 99 // 100]:10.2f}{ratio:10.2f}{peaks[name]:10.1f}"
            )
        for name in scripts if self.baseline else []:
            ratio = median(times[name]) / median(times[f"baseline {name}"])
            print(f"{name} takes {ratio:.3f}x the baseline's time")
        if rival.exists():
            print(
                f"cc-safety-net takes {median(times['cc-safety-net']) / median(times['guard-shell']):.0f}x guard-shell's time"
            )

    def background(self):
        """What a background script adds to the time until the hook has exited."""
        lines = {}
        for script in "three-guards", "one-rule":
            for more in {}, {"later.lua": {"background": True}}:
                name = script + (" with a background script" if more else "")
                file = self.scratch / f"{name}.json"
                file.write_text(json.dumps({"scripts": {str(HERE / f"{script}.lua"): {}} | more}))
                lines[name] = [self.luahook, f"--config={file}"]
        (self.scratch / "later.lua").write_text("return require('verdict').decision")
        runs = [(name, file, argv) for name, argv in lines.items() for file in self.everyday * 20]
        times, _ = self.measure(runs)
        for name in lines:
            print(f"{name:45}{median(times[name]):6.2f} ms")

    def large(self):
        sources = at_least(10, sorted((ROOT / "stdlib/shell").rglob("*.lua")))
        text = "".join(path.read_text() for path in sources)
        files = {}
        for size in [1, 10]:
            content = (text * (10**7 // len(text) + 1))[
                : size * 955_000
            ]  # escapes make up the rest
            files["string", size] = self.save(
                fixture("PreToolUse-Write", tool_input={"file_path": "/a", "content": content})
            )
            rows = [{"id": i % 1000, "tags": ["a", "b"], "ok": True} for i in range(size * 22_700)]
            files["values", size] = self.save(
                fixture("PreToolUse-Write", tool_name="mcp__a__b", tool_input={"rows": rows})
            )
        big = files["string", 10]
        rule = [*self.script("one-rule"), "--timeout=60"]
        runs = [(key, file, rule) for key, file in files.items()]
        runs += [
            ("jq", big, [system("jq"), "-r", ".tool_name"]),
            ("secrets", big, [self.luahook, "-e", "use('guard-secrets')"]),
        ]
        compared = [("string", 10), ("values", 10)] if self.baseline else []
        earlier = [self.baseline, *rule[1:]]
        runs += [(("baseline", key), files[key], earlier) for key in compared]
        times, peaks = self.measure(runs * 11)
        ms, size = (
            {name: median(values) for name, values in times.items()},
            os.path.getsize(big) / 1e6,
        )
        print(f"a {size:.1f} MB string: jq {ms['jq']:.0f} ms")
        for label, name in [("one rule", ("string", 10)), ("guard-secrets", "secrets")]:
            print(
                f"  {label}: {ms[name]:.0f} ms, {ms['jq'] / ms[name]:.1f}x faster than jq, memory {peaks[name] / size:.1f}x the input"
            )
        for kind in ["string", "values"]:
            print(
                f"1 MB to 10 MB, {kind}: {ms[kind, 1]:.1f} to {ms[kind, 10]:.1f} ms, {ms[kind, 10] / ms[kind, 1]:.1f}x; {peaks[kind, 10]:.0f} MB"
            )
        for key in compared:
            time_ratio, memory_ratio = (of[key] / of["baseline", key] for of in (ms, peaks))
            print(
                f"10 MB, {key[0]}: {time_ratio:.2f}x the baseline's time, {memory_ratio:.2f}x its memory"
            )

    def deadline(self):
        runaways = RUNAWAYS | {
            "memory": "local t = {} while true do t[#t + 1] = {} end",
            "recursion": "local function f() return 1 + f() end f()",
        }
        runs = [
            (name, self.everyday[0], [self.luahook, "--timeout=0.2", "-e", code])
            for name, code in runaways.items()
        ]
        silent = self.scratch / "silent"
        os.mkfifo(silent)
        with silent.open("r+b", buffering=0):
            times, _ = self.measure(
                (runs + [("silent stdin", silent, [self.luahook, "--timeout=0.2", "-e", "--"])])
                * 5,
                status=2,
            )
        for name, values in sorted(times.items()):
            print(f"{name}: refused at most {max(values) - 200:+.0f} ms from a deadline of 200 ms")

    def parser(self):
        def seconds(texts, repeats):
            with open(self.save(bash("", texts=texts, repeats=repeats))) as event:
                command = [*self.script("parser"), "--timeout=100", "--max-memory=2000"]
                return json.loads(
                    subprocess.run(
                        command, stdin=event, env=self.env, capture_output=True, check=True
                    ).stderr
                )

        times = seconds(COMMANDS, [200] * len(COMMANDS))
        print(
            f"an everyday command: median {median(times) * 1e6:.0f} us, slowest {max(times) * 1e6:.0f} us"
        )
        for label, head, line in [
            ("quoted", "'E'", "a line of $text\n"),
            ("unquoted", "E\n$x", "a line of  text\n"),
            (
                "with a variable in each line",
                "E",
                "a rather longer line of text, as in a file of settings, with a $x\n",
            ),
        ]:
            text = f"cat <<{head}\n" + line * (10**6 // len(line)) + "E"
            print(f"a 1 MB here-document, {label}: {seconds([text], [1])[0] * 1000:.1f} ms")
        shapes = {
            "a long list": lambda n: "ls -l a; " * n,
            "many words": lambda n: "ls" + " 'a b' c" * n,
            "a long word": lambda n: "ls " + "ab'c'\"$d\"" * n,
        }
        for label, make in shapes.items():
            small, big = seconds([make(700), make(7000)], [10, 1])
            once = [self.luahook, "-e", "assert(require('shell').commands(event.text))"]
            _, peaks = self.measure(
                [(n, self.save(bash("", text=make(n))), once) for n in [0, 700, 7000]]
            )
            print(
                f"ten times {label}: {big / small:.1f}x the time, {peaks[7000] / peaks[700]:.1f}x the peak memory"
            )

    def mcp(self):
        pipes = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "env": self.env,
            "cwd": self.project,
        }
        command, times = (
            self.script("guard-shell"),
            {"an mcp_tool call": [], "a command hook": [], "a command hook through sh -c": []},
        )
        with subprocess.Popen([command[0], "mcp", command[1]], bufsize=0, **pipes) as server:
            for file in self.everyday * 60:
                event = Path(file).read_bytes()
                arguments = {
                    name: value if isinstance(value, str) else json.dumps(value)
                    for name, value in json.loads(event).items()
                }
                request = {
                    "jsonrpc": "2.0",
                    "id": 1,
                    "method": "tools/call",
                    "params": {"name": "hook", "arguments": arguments},
                }
                line = json.dumps(request).encode() + b"\n"
                for name, argv in zip(
                    times, [None, command, ["sh", "-c", " ".join(map(str, command))]]
                ):
                    begun = time.perf_counter()
                    if argv:
                        subprocess.run(
                            argv, input=event, check=True, stdout=subprocess.PIPE, env=self.env
                        )
                    else:
                        server.stdin.write(line)
                        assert b'"text":"{}"' in server.stdout.read(4096)
                    times[name].append((time.perf_counter() - begun) * 1000)
        for name, values in times.items():
            print(f"guard-shell as {name}: median {median(values):.2f} ms")

    def replay(self):
        record = {
            "version": 1,
            "time": "",
            "event": "PreToolUse",
            "tool": "Bash",
            "verdict": "none",
            "fields": {"cwd": str(self.project)},
        }
        lines = "".join(
            json.dumps(record | {"input": {"command": command}}) + "\n" for command in COMMANDS
        )
        for count in [2000, 20000]:
            (log := self.scratch / "log").write_text(lines * (count // len(COMMANDS)))
            times, peaks = self.measure(
                [(count, os.devnull, [self.luahook, "replay", "guard-shell", "--from", log])]
            )
            print(
                f"{count} events: {count / times[count][0] * 1000:.0f} a second, peak {peaks[count]:.1f} MB"
            )


SECTIONS = [
    Bench.start,
    whole_call,
    undo,
    Bench.background,
    Bench.large,
    Bench.deadline,
    Bench.parser,
    Bench.mcp,
    Bench.replay,
]
SECTIONS += [heavy, too_large, transcript]

if __name__ == "__main__":
    named = {section.__name__: section for section in SECTIONS}
    if not named.keys() >= set(sys.argv[1:]):
        sys.exit(f"the sections are: {' '.join(named)}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve())
        for name in sys.argv[1:] or named:
            print(f"\n== {name}", flush=True)
            named[name](bench)
