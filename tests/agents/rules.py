"""Each agent's payloads, and what it makes of an answer. The rules are those that the real clients
were seen to follow; those of the others, and their payloads, are from documentation or source."""

import json
import re
from dataclasses import dataclass

from harness import ROOT, Case

AGENTS = ["codex", "gemini", "copilot", "cursor", "vscode"]
TITLES = dict(zip(AGENTS, ["Codex CLI", "Gemini CLI", "Copilot CLI", "Cursor", "VS Code"]))
SHOP = "/home/dev/shop"


def captured(agent):
    top = ROOT / "tests/events" / agent
    return {
        str(path.relative_to(top).with_suffix("")): json.loads(path.read_text())
        for path in sorted(top.rglob("*.json"))
    }


def cursor(name, **fields):
    common = {"conversation_id": "c-1", "generation_id": "g-1", "cursor_version": "3.1.0"}
    return common | {"workspace_roots": [SHOP], "hook_event_name": name} | fields


def cursor_call(tool, name="preToolUse", output=None, **arguments):
    more = {"tool_output": json.dumps(output)} if output else {}
    return cursor(name, tool_name=tool, tool_input=arguments, cwd="", **more)


PAYLOADS = {agent: captured(agent) for agent in AGENTS[:3]}
PAYLOADS["cursor"] = {
    "preToolUse-Shell": cursor_call("Shell", command="ls", working_directory="src"),
    "preToolUse-Read": cursor_call("Read", file_path=f"{SHOP}/src/app.py"),
    "preToolUse-Write": cursor_call("Write", file_path=f"{SHOP}/notes.txt", content="hello\n"),
    "preToolUse-Grep": cursor_call("Grep", pattern="price"),
    "preToolUse-Delete": cursor_call("Delete", file_path=f"{SHOP}/notes.txt"),
    "preToolUse-mcp": cursor_call("MCP:count", item="tea"),
    "postToolUse-Shell": cursor_call("Shell", "postToolUse", {"output": "hi\n"}, command="echo hi"),
    "postToolUseFailure": cursor_call("Shell", "postToolUseFailure", command="false")
    | {"error_message": "Failed"},
    "beforeShellExecution": cursor("beforeShellExecution", command="ls", cwd=SHOP),
    "afterShellExecution": cursor("afterShellExecution", command="ls", output="src\n"),
    "beforeMCPExecution": cursor("beforeMCPExecution", tool_name="count", tool_input='{"a":1}'),
    "beforeReadFile": cursor("beforeReadFile", file_path=f"{SHOP}/src/app.py", content="price"),
    "afterFileEdit": cursor(
        "afterFileEdit",
        file_path=f"{SHOP}/src/app.py",
        edits=[{"old_string": "1", "new_string": "2"}],
    ),
    "beforeSubmitPrompt": cursor("beforeSubmitPrompt", prompt="Go."),
    "stop": cursor("stop", status="completed", loop_count=0),
    "subagentStop": cursor("subagentStop", subagent_type="explore", loop_count=0),
    "sessionStart": cursor("sessionStart"),
    "sessionEnd": cursor("sessionEnd", reason="completed"),
    "preCompact": cursor("preCompact", trigger="auto"),
}

PAYLOADS["vscode"] = captured("vscode")

# For each agent, the payload that stands for each moment of a turn.
MOMENTS = ["before", "after", "prompt", "stop", "start"]
USUAL = {
    "codex": "PreToolUse-shell PostToolUse-shell UserPromptSubmit Stop SessionStart",
    "gemini": "BeforeTool-run_shell_command AfterTool-run_shell_command BeforeAgent AfterAgent SessionStart",
    "copilot": "PreToolUse-Bash PostToolUse-Bash UserPromptSubmit Stop SessionStart",
    "cursor": "preToolUse-Shell postToolUse-Shell beforeSubmitPrompt stop sessionStart",
    "vscode": "PreToolUse-run_in_terminal PostToolUse-run_in_terminal UserPromptSubmit Stop SessionStart",
}


def payload(agent, name, **changes):
    (found,) = (value for key, value in PAYLOADS[agent].items() if key.split("/")[-1] == name)
    return found | changes


def usual(agent, moment, **changes):
    """All of one session."""
    name = USUAL[agent].split()[MOMENTS.index(moment)]
    return payload(agent, name, **{"session_id": "one"} | changes)


@dataclass
class Effect:
    refusal: str | None = None  # the call does not run, or the stop or the prompt does not happen
    output: str | None = None  # what the model reads in place of the tool's own
    input: object = None
    context: str | None = None
    message: str | None = None
    dialog: bool = False
    approved: bool = False
    halted: bool = False


def parsed(text):
    try:
        value = json.loads(text)
    except ValueError:
        return None
    return value if isinstance(value, dict) else {}


def blocked(moment, reason, **more):
    return Effect(**{"output" if moment == "after" else "refusal": reason}, **more)


def codex_effect(moment, answer):
    """An answer that fails has no effect, whatever it holds."""
    if answer.status == 2 and answer.stderr.strip() and moment != "start":
        return blocked(moment, answer.stderr)
    top = parsed(answer.stdout) or {}
    own = top.get("hookSpecificOutput", {})
    known = {"systemMessage", "hookSpecificOutput"}
    known |= set() if moment == "start" else {"decision", "reason"}
    known |= set() if moment == "before" else {"continue", "stopReason"}
    own_known = {"hookEventName", "additionalContext"} if moment != "stop" else set()
    if moment == "before":
        own_known |= {"permissionDecision", "permissionDecisionReason", "updatedInput"}
    decision = own.get("permissionDecision")
    if (
        answer.status != 0
        or set(top) - known
        or set(own) - own_known
        or decision not in (None, "deny", "allow")
        or (decision == "allow") != ("updatedInput" in own)
    ):
        return Effect()
    more = {"context": own.get("additionalContext"), "message": top.get("systemMessage")}
    if top.get("continue") is False and moment != "after":  # there a script still gets the output
        return Effect(
            refusal=top["stopReason"] if moment == "prompt" else None, halted=True, **more
        )
    if decision == "deny" or top.get("decision") == "block":
        return blocked(moment, own.get("permissionDecisionReason") or top["reason"], **more)
    return Effect(input=own.get("updatedInput"), **more)


def gemini_effect(moment, answer):
    text = answer.stdout.strip() or answer.stderr.strip()
    top = parsed(text)
    if top is None:
        refuses = text and answer.status >= 2 and moment != "start"
        return blocked(moment, text) if refuses else Effect(message=text or None)
    own, more = top.get("hookSpecificOutput", {}), {"message": top.get("systemMessage")}
    if top.get("continue") is False and moment != "start":
        return blocked(moment, None if moment == "stop" else top["stopReason"], halted=True, **more)
    if top.get("decision") in ("deny", "block") and moment != "start":
        return blocked(moment, top["reason"], **more)
    if moment == "before":
        return Effect(input=own.get("tool_input"), dialog=top.get("decision") == "ask", **more)
    return Effect(context=own.get("additionalContext") if moment != "stop" else None, **more)


def copilot_effect(moment, answer):
    lines = [parsed(line) or {} for line in answer.stdout.splitlines()]
    shown = [line["message"] for line in lines if line.get("type") == "progress"]
    top = next((line for line in lines if line.get("type") != "progress"), {})
    more = {"context": top.get("additionalContext") if moment != "stop" else None}
    more["message"] = "\n".join(shown) or None
    if moment == "before":
        decision = top.get("permissionDecision")
        if decision == "deny" or answer.status != 0:
            return Effect(refusal=top.get("permissionDecisionReason", ""), **more)
        more |= {"dialog": decision == "ask", "approved": decision == "allow"}
        return Effect(input=top.get("modifiedArgs"), **more)
    if top.get("decision") == "block" and moment != "start":
        return blocked(moment, top["reason"], **more)
    if moment == "prompt":  # one that is replaced is not sent
        return Effect(refusal=top.get("modifiedPrompt"), **more)
    replaced = top.get("modifiedResult", {}) if moment == "after" else {}
    return Effect(output=replaced.get("textResultForLlm"), **more)


def cursor_effect(moment, answer):
    top = parsed(answer.stdout)
    if moment == "before" and (
        answer.status == 2 or top is None or top.get("permission") == "deny"
    ):
        return Effect(refusal=(top or {}).get("agent_message", answer.stderr))
    top = top or {}
    if moment == "prompt" and (top.get("continue") is False or answer.status == 2):
        return Effect(refusal=top.get("user_message", answer.stderr))
    return Effect(
        refusal=top.get("followup_message") if moment == "stop" else None,
        input=top.get("updated_input") if moment == "before" else None,
        context=top.get("additional_context") if moment in ("after", "start") else None,
        output=json.dumps(replaced) if (replaced := top.get("updated_mcp_tool_output")) else None,
    )


def vscode_effect(moment, answer):
    if answer.status == 2 and moment in ("before", "prompt", "stop"):
        return Effect(refusal=answer.stderr if moment != "stop" else answer.stderr or None)
    top = (answer.status == 0 and parsed(answer.stdout)) or {}
    own = top.get("hookSpecificOutput", {})
    more = {"message": top.get("systemMessage")}
    if top.get("continue") is False or "stopReason" in top:
        refusal = top["stopReason"] if moment in ("before", "prompt") else None
        return Effect(refusal=refusal, halted=moment in ("prompt", "stop"), **more)
    if moment == "stop":
        return Effect(refusal=own.get("reason") if own.get("decision") == "block" else None, **more)
    more["context"] = own.get("additionalContext")
    if moment == "before":
        decision = own.get("permissionDecision")
        if decision == "deny":
            return Effect(refusal=own["permissionDecisionReason"], **more)
        more |= {"dialog": decision == "ask", "approved": decision == "allow"}
        return Effect(input=own.get("updatedInput"), **more)
    is_blocked = moment == "prompt" and top.get("decision") == "block"
    return Effect(refusal=top["reason"] if is_blocked else None, **more)


def claude_effect(_, answer):
    """Before a call, as are the next two."""
    own = (parsed(answer.stdout) or {}).get("hookSpecificOutput", {})
    if answer.status == 2 or own.get("permissionDecision") == "deny":
        return Effect(refusal=own.get("permissionDecisionReason", answer.stderr))
    return Effect(dialog=own.get("permissionDecision") == "ask")


def devin_effect(_, answer):
    top = parsed(answer.stdout) or {}
    if answer.status == 2 or top.get("decision") == "block":
        return Effect(refusal=top.get("reason", answer.stderr))
    return Effect(approved=top.get("decision") == "approve")


def grok_effect(_, answer):
    decision = (top := parsed(answer.stdout) or {}).get("decision")
    if decision == "deny":
        return Effect(refusal=top["reason"])
    if answer.status == 2 and decision in (None, "allow"):
        return Effect(refusal=answer.stderr.split("\n")[0])
    return Effect()


EFFECTS = {
    "claude": claude_effect,
    "codex": codex_effect,
    "gemini": gemini_effect,
    "copilot": copilot_effect,
    "cursor": cursor_effect,
    "vscode": vscode_effect,
    "devin": devin_effect,
    "grok": grok_effect,
}


class AgentCase(Case):
    def encode(self, event):
        project = json.dumps(str(self.project))[1:-1].encode()
        return super().encode(event).replace(SHOP.encode(), project)

    def each(self, *agents):
        """Each agent starts with nothing remembered."""
        for self.agent in agents or AGENTS:
            self.env["XDG_STATE_HOME"] = str(self.scratch / f"state-{self.agent}")
            yield self.agent

    def at(self, moment, code, *flags, event=None, **changes):
        """What the current agent makes of a script's answer at that moment."""
        event = event or usual(self.agent, moment, **changes)
        answer = self.lua(code, f"--agent={self.agent}", *flags, event=event)
        return EFFECTS[self.agent](moment, answer)

    def seen(self, event, expression="event", *flags):
        """A value as a script sees it."""
        code = f"print('<' .. require('json').encode({expression}) .. '>')"
        answer = self.lua(code, *flags, event=event)
        found = re.fullmatch(r"<(.*)>\n", answer.stderr)
        self.assertTrue(found, answer)
        return json.loads(found[1])
