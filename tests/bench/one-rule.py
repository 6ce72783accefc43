import json
import sys

if "reset --hard" in json.load(sys.stdin)["tool_input"].get("command", ""):
    print("No hard resets.", file=sys.stderr)
    sys.exit(2)
