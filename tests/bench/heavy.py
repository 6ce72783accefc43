"""The benchmark's sections on safe work that is large: `heavy`, `too_large` and `transcript`."""

import json
import random
import subprocess
import time
from statistics import median

from harness import KEY, bash, fixture

DEADLINE = 5000  # milliseconds, by default
GUARDS = ["-e", 'use("guard-shell") use("protect-files") use("guard-secrets")']
UNLIMITED = ["--timeout=300", "--max-memory=4000"]


def lines(template, count):
    return "".join(template.format(i) + "\n" for i in range(count))


def make_files(bench, template, count):
    for i in range(count):
        path = bench.project / template.format(i, i % 100)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def verdict(bench, file, argv):
    with open(file) as event:
        done = subprocess.run(
            argv, stdin=event, env=bench.env, cwd=bench.project, capture_output=True, check=True
        )
    answer = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
    otherwise = "rewritten" if answer else "silent"
    return answer.get("permissionDecision", otherwise), answer.get("permissionDecisionReason", "")


# Each gives the event and the hook's arguments, for an input of some size.


def exports(_, count):
    return bash(lines("export V{0}=value{0}", count)), GUARDS


def exports_and_commands(_, count):
    return bash(lines("export V{0}=value{0}\necho $V{0}", count)), GUARDS


def move(bench, count):
    make_files(bench, f"d{count}/{{}}.png", count)
    return bash(f"mv d{count}/*.png out/"), GUARDS


def loop(bench, count):
    make_files(bench, "node_modules/p{1}/f{0}.js", 10_000)
    words = " ".join(f"word{i}" for i in range(count))
    return bash(f"for w in {words}; do grep $w node_modules/*/*.js; done"), GUARDS


def rows(_, megabytes, *more):
    small = [
        {"id": i, "name": f"user {i}", "email": f"user{i}@shop.test", "note": f"order {i} shipped"}
        for i in range(megabytes * 10_000)
    ]
    event = fixture("PostToolUse-mcp", tool_response=[*small, *more])
    return event, ["-e", 'use("guard-secrets")']


def rows_with_a_key(bench, megabytes):
    return rows(bench, megabytes, {"note": KEY})


def multi_edit(bench, count):
    file = bench.project / f"edited{count}.js"
    file.write_text(lines("const value{0} = compute({0});", count))
    edits = [
        {"old_string": f"value{i} = compute", "new_string": f"value{i} = derive"}
        for i in range(count)
    ]
    event = fixture(
        "PreToolUse-Bash",
        tool_name="MultiEdit",
        tool_input={"file_path": str(file), "edits": edits},
    )
    return event, ["-e", 'use("guard-edits", { rules = { { adds = "@ts-ignore" } } })']


def dotenv_files(bench, count):
    project, chance = bench.scratch / f"monorepo{count}", random.Random(count)
    for i in range(1000):
        values = [f"sk_live_{chance.getrandbits(64):016x}" for _ in range(count)]
        (project / f"packages/p{i}").mkdir(parents=True)
        text = "".join(f"SERVICE{i}_{n}_TOKEN={value}\n" for n, value in enumerate(values))
        (project / f"packages/p{i}/.env").write_text(text)
    event = fixture("PostToolUse-Bash", cwd=str(project))
    event["tool_response"]["stdout"] = lines("test {0} passed", 500) + values[0]
    return event, [f"--project={project}", "-e", 'use("guard-secrets")']


def patterns(_, count):
    test = 'require("re").test(("ab"):rep(5e4) .. "c", "^(?:(a)|b)*c|" .. i)'
    return bash(""), ["-e", f"for i = 1, {count} do assert({test}) end"]


INPUTS = [
    ("export lines", exports, 2000),
    ("export lines, with as many commands", exports_and_commands, 2500),
    ("MB of MCP rows", rows, 1),  # ten times 10 MB would pass the limit on an event
    ("MB of MCP rows, one with a key", rows_with_a_key, 1),
    ("edits of a MultiEdit, for guard-edits", multi_edit, 2000),
    ("secrets in each of 1,000 dotenv files", dotenv_files, 10),
    ("heavy patterns", patterns, 12),
    # These come last: they fill the project, in which guard-secrets looks for dotenv files.
    ("files under mv d/*.png", move, 19_000),
    ("words of a for around a glob", loop, 60),
]


def slow_update(bench, seconds):
    """The milliseconds of another project's hook, while one update takes so long."""
    update = "require('state').project.update('k', function() %s return 1 end)"
    event, other = bench.save(bash("")), bench.scratch / "other"
    other.mkdir(exist_ok=True)
    sleep = update % f"require('proc').run({{ 'sleep', '{seconds}' }})"
    argv = [bench.luahook, *UNLIMITED, "--allow-run=sleep", "-e", sleep]
    env = bench.env | {"CLAUDE_PROJECT_DIR": str(other)}
    with open(event) as stdin, subprocess.Popen(argv, stdin=stdin, env=env) as slow:
        time.sleep(seconds / 3)
        times, _ = bench.measure([("quick", event, [bench.luahook, "-e", update % ""])] * 9)
        assert slow.poll() is None, "the slow update was over first"
    return median(times["quick"])


def heavy(bench):
    """Each input's share of the deadline, and what ten times the input costs."""
    print(f"{'':44}{'ms':>7}{'deadline':>10}{'MB':>6}  verdict")
    for label, make, size in INPUTS:
        runs = {}
        for count in size, 10 * size:
            event, arguments = make(bench, count)
            runs[count] = (count, bench.save(event), [bench.luahook, *UNLIMITED, *arguments])
        times, peaks = bench.measure([*runs.values()] * 3)
        ms = {count: min(values) for count, values in times.items()}
        for count, (_, file, argv) in runs.items():
            share, said = ms[count] / DEADLINE, verdict(bench, file, argv)[0]
            name = f"{count:,} {label}"
            print(f"{name:44}{ms[count]:7.0f}{share:10.0%}{peaks[count]:6.0f}  {said}")
        longer, larger = ms[10 * size] / ms[size], peaks[10 * size] / peaks[size]
        print(f"  ten times the input: {longer:.1f}x the time, {larger:.1f}x the memory")
    for seconds in 0.6, 6:
        print(f"a hook beside a state.update of {seconds} s: {slow_update(bench, seconds):.1f} ms")


def too_large(bench):
    """When the guards ask about what they cannot judge in time, under the default limits."""
    moves_many = move(bench, 190_000)[0]["tool_input"]["command"]
    for label, text in {
        "200,000 export lines": lines("export V{0}=value{0}", 200_000),
        "20,000 Git commands": lines("git add f{0}", 20_000),
        "rm with 14,000 operands": "rm " + lines("f{0} \\", 14_000),
        "rm with 150,000 operands": "rm " + lines("f{0} \\", 150_000),
        "mv over 190,000 files": moves_many,
    }.items():
        file, argv = bench.save(bash(text)), [bench.luahook, *GUARDS]
        ms = max(bench.measure([(label, file, argv)] * 3)[0][label])
        said, reason = verdict(bench, file, argv)
        print(f"{label}: {said} at {ms / DEADLINE:.0%} of the deadline\n  {reason[-100:]}")


def transcript(bench):
    def turn(number):
        usage = {"input_tokens": 9, "cache_read_input_tokens": 50000, "output_tokens": 300}
        blocks = [{"type": "text", "text": "a few words. " * 40}, {"type": "tool_use", "id": "t"}]
        output = {"type": "tool_result", "tool_use_id": "t", "content": 'a "line"\n' * 450}
        entries = [
            {
                "type": "assistant",
                "message": {"id": f"msg_{number}", "usage": usage, "content": [block]},
            }
            for block in blocks
        ] + [{"type": "user", "message": {"content": [output]}}]
        return "".join(json.dumps(entry) + "\n" for entry in entries)

    file, turns = bench.scratch / "session.jsonl", 50 * 10**6 // len(turn(1000))
    file.write_text("".join(map(turn, range(turns))))
    argv, times = [bench.luahook, "-e", "assert(require('transcript').usage())"], {}
    for session in range(9):
        event = bench.save(bash("", session_id=str(session), transcript_path=str(file)))
        for name in "first", "second", "after one more turn":
            if name == "after one more turn":
                with file.open("a") as end:
                    end.write(turn(turns + session))
            times.setdefault(name, []).extend(bench.measure([(name, event, argv)])[0][name])
    for name, values in times.items():
        share = median(times["first"]) / median(values)
        print(f"usage() on 50 MB, {name}: {median(values):.1f} ms, 1/{share:.0f} of the first")
