"""Runs the real Codex CLI, Gemini CLI and Copilot CLI against a scripted model, as driver.py does
Claude Code, and under the same precautions. Each class words the same few calls for its client."""

import json
import subprocess

from driver import MACHINE, MODULES, ClientCase, call


def patch(*lines):
    return {
        "name": "apply_patch",
        "input": "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"]),
    }


def events(*items):
    text = "".join(f"data: {json.dumps(item)}\n\n" for item in items)
    return "text/event-stream", text


class Codex(ClientCase):
    history = "input"
    program = next(
        MODULES.glob(f"@openai/codex-linux-{MACHINE}/vendor/*/bin/codex"), MODULES / "codex"
    )

    def shell(self, command, folder=None):
        return call(
            "exec_command", cmd=command, login=False, **{"workdir": folder} if folder else {}
        )

    def create(self, name, text):
        return patch(f"*** Add File: {name}", f"+{text}")

    def change(self, name, old, new):
        return patch(f"*** Update File: {name}", "@@", f"-{old}", f"+{new}")

    def view(self, name):
        return self.shell(f"cat {name}")

    def is_turn(self, path, body):
        return True

    def reply(self, path, number, tool_call):
        item = {"type": "message", "role": "assistant"}
        item["content"] = [{"type": "output_text", "text": "Done."}]
        if tool_call and isinstance(tool_call["input"], str):
            item = {"type": "custom_tool_call", "call_id": f"call_{number}"} | tool_call
        elif tool_call:
            item = {"type": "function_call", "call_id": f"call_{number}"} | tool_call
            item["arguments"] = json.dumps(item.pop("input"))
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        return events(
            {"type": "response.created", "response": {"id": f"resp_{number}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
        )

    def listed_hooks(self, env):
        server = self.start("app-server", program=self.program, env=env, stderr=subprocess.DEVNULL)
        for method, params in {
            "initialize": {"clientInfo": {"name": "test", "version": "0"}},
            "hooks/list": {"cwds": [str(self.project)]},
        }.items():
            self.feed(
                server,
                json.dumps({"id": method, "method": method, "params": params}).encode() + b"\n",
            )
            answer = next(
                line for line in map(json.loads, server.stdout) if line.get("id") == method
            )
        self.finish(server)
        return answer["result"]["data"][0]["hooks"]

    def drive(self, *calls, prompt="Go.", again=False, flags=(), **options):
        """It trusts the project and each hook first, as a user does."""
        env = self.env | {"TMPDIR": str(self.scratch / "tmp"), "SHELL": "/bin/bash"}
        (self.scratch / "tmp").mkdir(exist_ok=True)  # Codex gives a home in TMPDIR no apply_patch
        config = self.write(
            self.home / ".codex/config.toml",
            f"""model = "gpt-5.5"
            model_provider = "scripted"
            check_for_update_on_startup = false
            sandbox_mode = "workspace-write"
            model_providers.scripted = {{ name = "s", base_url = "{self.serve(calls)}/v1", wire_api = "responses" }}
            analytics.enabled = false
            features.apps = false
            features.plugins = false
            features.daemon_auto_start = false
            projects."{self.project}".trust_level = "trusted"
            """,
        )
        hooks = self.listed_hooks(env)
        trust = (
            f'hooks.state."{hook["key"]}".trusted_hash = "{hook["currentHash"]}"\n'
            for hook in hooks
        )
        self.write(config, config.read_text() + "".join(trust))
        resume = ["resume", "--last"] if again else []
        return self.tool("exec", *flags, *resume, prompt, program=self.program, env=env, **options)


class Gemini(ClientCase):
    history, program = "contents", MODULES / ".bin/gemini"

    def shell(self, command, folder=None):
        return call("run_shell_command", command=command, **{"dir_path": folder} if folder else {})

    def create(self, name, text):
        return call("write_file", file_path=name, content=text + "\n")

    def change(self, name, old, new):
        return call("replace", file_path=name, old_string=old, new_string=new, instruction="Edit")

    def view(self, name):
        return call("read_file", file_path=name)

    def is_turn(self, path, body):
        return body.get("tools") and "alt=sse" in path

    def reply(self, path, number, tool_call):
        part = {"text": "Done."}
        if tool_call:
            part = {"functionCall": {"name": tool_call["name"], "args": tool_call["input"]}}
        answer = {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {
                "promptTokenCount": 1,
                "candidatesTokenCount": 1,
                "totalTokenCount": 2,
            },
        }
        return events(answer) if "alt=sse" in path else ("application/json", json.dumps(answer))

    def drive(
        self, *calls, prompt="Go.", again=False, flags=("--approval-mode", "yolo"), **options
    ):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "model": {"name": "gemini-2.5-pro", "disableLoopDetection": True},  # no side requests
        }
        file = self.home / ".gemini/settings.json"
        self.write(
            file, json.dumps(settings | (json.loads(file.read_text()) if file.exists() else {}))
        )
        trusted = json.dumps({str(self.project): "TRUST_FOLDER"})
        self.write(self.home / ".gemini/trustedFolders.json", trusted)
        env = self.env | {
            "SHELL": "/bin/bash",
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": self.serve(calls),
            "GEMINI_CLI_NO_RELAUNCH": "1",  # one process, so that a kill ends it
        }
        resume = ["--resume", "latest"] if again else []
        return self.tool("-p", prompt, *flags, *resume, program=self.program, env=env, **options)


class Copilot(ClientCase):
    history = "messages"
    program = MODULES / f"@github/copilot-linux-{MACHINE}/copilot"

    def shell(self, command, folder=None):
        command = f"cd {folder} && {command}" if folder else command
        return call("bash", command=command, description="Run it")

    def create(self, name, text):
        return call("create", path=str(self.project / name), file_text=text + "\n")

    def change(self, name, old, new):
        return call("edit", path=str(self.project / name), old_str=old, new_str=new)

    def view(self, name):
        return call("view", path=str(self.project / name))

    def is_turn(self, path, body):
        return body.get("tools")

    def reply(self, path, number, tool_call):
        message = {"role": "assistant", "content": None if tool_call else "Done."}
        if tool_call:
            kind, body = "custom", tool_call
            if not isinstance(tool_call["input"], str):
                kind = "function"
                body = {"name": tool_call["name"], "arguments": json.dumps(tool_call["input"])}
            message["tool_calls"] = [{"index": 0, "id": f"call_{number}", "type": kind, kind: body}]
        choice = {
            "index": 0,
            "message": message,
            "finish_reason": "tool_calls" if tool_call else "stop",
        }
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        answer = {
            "id": f"chat_{number}",
            "object": "chat.completion",
            "created": 0,
            "model": "scripted",
        }
        return "application/json", json.dumps(answer | {"usage": usage, "choices": [choice]})

    def client_environment(self, calls):
        trusted = json.dumps({"trustedFolders": [str(self.project)]})
        self.write(self.home / ".copilot/config.json", trusted)
        return self.env | {
            "SHELL": "/bin/bash",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "scripted",
            "COPILOT_PROVIDER_BASE_URL": self.serve(calls) + "/v1",
        }

    def drive(self, *calls, prompt="Go.", again=False, flags=("--allow-all-tools",), **options):
        flags = ["--stream", "off", *flags, *["--continue"] * again]
        env = self.client_environment(calls)
        return self.tool("-p", prompt, *flags, program=self.program, env=env, **options)
