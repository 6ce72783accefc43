"""A whole Bash call, through the entries that init writes."""

import json
import shutil
import subprocess
from statistics import median

from harness import BUILD, bash, everyday_commands, fixture, npm_package

SCRIPTS = ["guard-secrets", "guard-git", "approve-safe", "notify"]
EVENTS = ["PreToolUse", "PostToolUse", "PostToolBatch"]


def events_of(command):
    after, batch = fixture("PostToolUse-Bash"), fixture("PostToolBatch")
    after["tool_input"] = {"command": command}
    return dict(zip(EVENTS, [bash(command), after, batch]))


def set_up(bench, name, program):
    """A project of its own. Gives the environment, and the commands for each event."""
    project, folder = bench.scratch / f"{name}/project", bench.scratch / f"{name}/bin"
    for path in [project, folder]:
        path.mkdir(parents=True)
    command = shutil.copy(program, folder / "luahook") if program else npm_package(project)
    env = bench.env | {"CLAUDE_PROJECT_DIR": str(project), "PATH": f"{folder}:{bench.env['PATH']}"}
    for argv in [["git", "init", "-b", "work"], [command, "init"], [command, "init", *SCRIPTS]]:
        subprocess.run(argv, cwd=project, env=env, check=True, capture_output=True)
    hooks = json.loads((project / ".claude/settings.json").read_text())["hooks"]
    commands = {
        event: [hook["command"] for group in hooks.get(event, []) for hook in group["hooks"]]
        for event in EVENTS
    }
    return project, env, commands


def whole_call(bench):
    routes = {"binary": set_up(bench, "bin", bench.luahook), "npm": set_up(bench, "npm", None)}
    if bench.baseline:
        routes["baseline"] = set_up(bench, "old", bench.baseline)
    routes["floor"] = (*routes["binary"][:2], dict.fromkeys(EVENTS, [str(BUILD / "floor")]))
    runs = []
    for name, (project, env, commands) in routes.items():
        exports = "export " + " ".join(
            f"{key}={env[key]}" for key in ["CLAUDE_PROJECT_DIR", "PATH"]
        )
        for command in everyday_commands():
            for event, payload in events_of(command).items():
                file = bench.save(payload, project)
                runs += [
                    ((name, event, i), file, ["/bin/sh", "-c", f"{exports}; {text}"])
                    for i, text in enumerate(commands[event])
                ]
    times, _ = bench.measure(runs * 30)
    total = {
        name: sum(median(values) for key, values in times.items() if key[0] == name)
        for name in routes
    }
    for name, ms in total.items():
        print(
            f"{name:10}{ms:7.2f} ms{ms / total['floor']:7.2f}x the floor{ms / total['binary']:7.2f}x the binary"
        )
