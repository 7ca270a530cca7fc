#compdef lunette
# Completion for lunette. The binary knows the commands, their options, and the live sessions.

local i command expl kind
local -a lunette=(${(Q)words[1]/#\~/$HOME}) choices

for (( i = 2; i < CURRENT; i++ )); do
  case $words[i] in
    --)
      shift $i words
      (( CURRENT -= i ))
      _normal
      return
      ;;
    -S | -f) lunette+=($words[i] "${(Q)words[i+1]/#\~/$HOME}"); (( i++ )) ;;
    -*) ;;
    *) : ${command:=$words[i]} ;;
  esac
done

case "$words[CURRENT-1],$command,$PREFIX" in
  -c,*) _directories; return ;;
  -[Sf],*) ;;
  -t,*) kind=targets ;;
  *,-*)
    choices=(${(f)"$($lunette help $command 2>/dev/null | grep -oE '(^|[][ |])--?[a-zA-Z][a-z-]*' | tr -d '][ |')"})
    _wanted options expl option compadd -a choices
    return
    ;;
  *,,*) kind=commands ;;
  *,(attach|down),*) kind=sessions ;;
  *,up,*) kind=layouts ;;
esac

if [[ -n $kind ]]; then
  choices=(${(f)"$($lunette complete $kind 2>/dev/null)"})
  _wanted $kind expl $kind compadd -a choices && return
fi
[[ -z $kind || $kind == layouts ]] && _files
