"""What undo adds to a call. No command is run, so the same files serve every round."""

import os
import shutil
import subprocess
from statistics import median

from harness import bash
from whole_call import events_of, set_up


def undo(bench):
    routes = {name: set_up(bench, name, bench.luahook) for name in ["with", "without"]}
    project, env, _ = routes["without"]
    subprocess.run(
        ["luahook", "init", "--remove", "undo"],
        cwd=project,
        env=env,
        capture_output=True,
        check=True,
    )
    runs = []
    for name, (project, env, commands) in routes.items():
        (project / "notes.md").write_text("notes\n" * 100)
        exports = f"export CLAUDE_PROJECT_DIR={project} PATH={env['PATH']}"
        for command in ["grep -n TODO notes.md | head", "rm notes.md"]:
            for event, payload in events_of(command).items():
                payload["tool_use_id"] = command
                argv = ["/bin/sh", "-c", f"{exports}; {commands[event][0]}"]
                runs.append(((command, name, event), bench.save(payload, project), argv))
    times = {}
    for _ in range(300):  # event by event, since a note follows its snapshot
        for event in commands:
            for key, values in bench.measure([run for run in runs if run[0][2] == event])[
                0
            ].items():
                times.setdefault(key, []).extend(values)
    for command in dict.fromkeys(key[0] for key in times):
        on, off = (
            sum(median(times[command, name, event]) for event in commands) for name in routes
        )
        print(f"{command:32}{on:7.2f} ms{on / off:7.2f}x the call without undo")
    large(bench, *routes["with"])


def large(bench, project, env, commands):
    store, copy = bench.scratch / "state", bench.scratch / "copy"
    for name, count in [("small", 1), ("large", 200)]:
        (project / name).mkdir()
        for i in range(count):
            (project / name / str(i)).write_bytes(os.urandom(1_000_000))
    exports = f"export CLAUDE_PROJECT_DIR={project} PATH={env['PATH']} XDG_STATE_HOME={store}"
    hook = ["/bin/sh", "-c", f"{exports}; exec {commands['PreToolUse'][0]}"]
    runs = [(name, bench.save(bash(f"rm -r {name}"), project), hook) for name in ["small", "large"]]
    runs.append(("cp", runs[0][1], [shutil.which("cp"), "-R", project / "large", copy]))
    times, peaks = {}, {}
    for _ in range(9):
        found, peaks = bench.measure(runs)
        for name, values in found.items():
            times.setdefault(name, []).extend(values)
        assert len(list(store.glob("luahook/undo/*/manifest.json"))) == 2
        for folder in [store, copy]:
            shutil.rmtree(folder)
    ms, ratio = median(times["large"]), median(times["large"]) / median(times["cp"])
    print(f"{'200 MB in 200 files':32}{ms:7.2f} ms{ratio:7.2f}x cp -R")
    print(f"peak memory: {peaks['large']:.1f} MB, and {peaks['small']:.1f} MB for 1 MB")
