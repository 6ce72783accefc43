# Bash completion for luahook.

_luahook() {
  local word=${COMP_WORDS[COMP_CWORD]} words flags
  local hook="-e --timeout --max-memory --on-failure --audit --dry-run"
  hook+=" --allow-run --allow-read --allow-write --allow-env --allow-export"
  local scripts="guard-shell protect-files guard-secrets format notify git-context test-gate"

  case ${COMP_WORDS[1]} in
  init) flags="--user --local --mcp --dry-run" words=$scripts ;;
  try) flags="$hook --bash --read --write --content --prompt --event --json" words=$scripts ;;
  test) flags="--tap --timeout" ;;
  check | doctor) ;;
  log) flags="--verdict --event --tool --session --since --grep --summary --json" ;;
  replay) flags="$hook --from --json" words=$scripts ;;
  *) flags="$hook --version" ;;
  esac
  [[ $COMP_CWORD != 1 ]] || words="init try test check doctor log replay mcp"
  [[ $word != -* ]] || words="$flags --help"
  [[ ${COMP_WORDS[*]:0:COMP_CWORD} =~ --on-failure(\ =)?$ ]] && words="halt deny ask warn"
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _luahook luahook
