#!/bin/bash
command=$(jq -r '.tool_input.command // ""')
if [[ $command == *"reset --hard"* ]]; then
  echo "No hard resets." >&2
  exit 2
fi
