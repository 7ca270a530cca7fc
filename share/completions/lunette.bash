# shellcheck shell=bash
# Completion for lunette. The binary knows the commands, their options, and the live sessions.

_lunette() {
  # bash's own words are split at colons, which targets have.
  local words word=${COMP_LINE:0:COMP_POINT}
  # shellcheck disable=SC2162 # backslashes are to be undone
  read -a words <<<"${word}_"
  word=${words[${#words[@]} - 1]%_}
  local i command='' previous=${words[${#words[@]} - 2]} lunette=("${words[0]/#\~/$HOME}")
  for ((i = 1; i < ${#words[@]} - 1; i++)); do
    case ${words[i]} in
    --) return ;;
    -S | -f) lunette+=("${words[i]}" "${words[i + 1]/#\~/$HOME}") && ((++i)) ;;
    -*) ;;
    *) command=${command:-${words[i]}} ;;
    esac
  done

  local choices=''
  case $previous,$command,$word in
  -[Sfc],*) ;;
  -t,*) choices=$("${lunette[@]}" complete targets) ;;
  *,-*) choices=$("${lunette[@]}" help ${command:+"$command"} | grep -oE '(^|[][ |])--?[a-zA-Z][a-z-]*' | tr -d '][ |') ;;
  *,,*) choices=$("${lunette[@]}" complete commands) ;;
  *,attach,* | *,down,*) choices=$("${lunette[@]}" complete sessions) ;;
  *,up,*) choices=$("${lunette[@]}" complete layouts) ;;
  esac 2>/dev/null

  local choice typed=''
  if [[ $COMP_WORDBREAKS == *:* && $word == *:* ]]; then typed=${word%:*}:; fi
  while IFS= read -r choice; do
    [[ -n $choice && $choice == "$word"* ]] || continue
    printf -v choice %q "${choice#"$typed"}"
    COMPREPLY+=("$choice")
  done <<<"$choices"
}

complete -o default -F _lunette lunette
