# Bash completion for luahook.

_luahook() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words flags
  local hook="-e --config --project --agent --timeout --max-memory --on-failure --asks --audit"
  hook+=" --dry-run --allow-run --allow-read --allow-write --allow-env --allow-export --allow-net --background --version"
  local events="--bash --read --write --content --edit --old --new --tool --input --prompt --event"
  local scripts="approve-safe format git-context guard-edits guard-git guard-secrets guard-shell"
  scripts+=" lint notify protect-files test-gate undo"

  case ${COMP_WORDS[1]} in
  check) ;;
  doctor) flags="--fix --strict --plugin-dir" ;;
  init) flags="--agent --user --local --mcp --remove --dry-run" words=$scripts ;;
  log) flags="--verdict --agent --event --tool --session --since --grep --summary --json" ;;
  replay) flags="$hook --from --json" words=$scripts ;;
  test) flags="--agent --tap --timeout" ;;
  trust) flags="--revoke --list" ;;
  try) flags="$hook $events --cwd --permission-mode --set --json" words=$scripts ;;
  allow) flags="--for --revoke --list" ;;
  pack) flags="--ref --name --yes --check --dry-run --replay" words="add update list remove" ;;
  rules) flags="--json" ;;
  undo) flags="--list --json --dry-run --force" ;;
  *) flags=$hook ;;
  esac
  [[ $COMP_CWORD != 1 ]] || words="allow check doctor init log mcp pack replay rules test trust try undo"
  [[ $word != -* ]] || words="$flags --help"

  # Bash makes a word of the = in --flag=value.
  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word != = ]] || word=""
  case $before in
  --agent) words="claude codex gemini copilot cursor vscode" ;;
  --asks) words="deny dialog" ;;
  --on-failure) words="halt deny ask warn" ;;
  --permission-mode) words="default plan acceptEdits auto dontAsk bypassPermissions" ;;
  --verdict) words="halt deny ask defer allow none failure" ;;
  --config | --cwd | --edit | --from | --plugin-dir | --project | --read | --write) words="" ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _luahook luahook
