# Marks zsh's prompts and commands (OSC 133) and reports its directory (OSC 7).
# zsh reads this as .zshenv. With ZDOTDIR put back, it goes on to the user's other files by itself.

if (( ${+LUNETTE_ZDOTDIR} )); then ZDOTDIR=$LUNETTE_ZDOTDIR; else unset ZDOTDIR; fi
unset LUNETTE_ZDOTDIR

typeset -g __lunette_start=$'%{\e]133;A\a%}' __lunette_input=$'%{\e]133;B\a%}'
typeset -g __lunette_end=$'%{\e]133;D;%?\a%}' __lunette_running=

# Sets REPLY.
__lunette_encode() {
  emulate -L zsh -o extended_glob +o multibyte
  local MATCH MBEGIN MEND
  REPLY=${1//(#m)[^a-zA-Z0-9\/._~-]/%${(l:2::0:)$(( [##16] #MATCH ))}}
}

__lunette_unmark_prompt() {
  PS1=${${PS1//"$__lunette_start"}//"$__lunette_input"}
}

__lunette_preexec() {
  emulate -L zsh
  local REPLY
  __lunette_unmark_prompt
  __lunette_encode "${${1:-$3}[1,4096]}"
  print -n "\e]133;C;cmdline_url=$REPLY\a"
  __lunette_running=1
  # zsh shows this mark before any hook runs, and it is no part of the command's output.
  PROMPT_EOL_MARK=$__lunette_end${PROMPT_EOL_MARK-%B%S%#%s%b}
}

__lunette_finish() {
  local code=$?
  [[ -n $__lunette_running ]] || return 0
  __lunette_running=
  if [[ ! -o prompt_sp || ! -o prompt_cr || ${PROMPT_EOL_MARK-} != *"$__lunette_end"* ]]; then
    print -n "\e]133;D;$code\a"
  fi
  if (( ${+PROMPT_EOL_MARK} )); then PROMPT_EOL_MARK=${PROMPT_EOL_MARK//"$__lunette_end"}; fi
}

__lunette_prompt() {
  if [[ -o prompt_percent ]]; then
    __lunette_unmark_prompt
    PS1=$__lunette_start$PS1$__lunette_input
  else
    print -n '\e]133;A\a'
  fi
  emulate -L zsh
  local REPLY
  __lunette_encode "$PWD"
  print -n "\e]7;file://$HOST$REPLY\a"
  # These run last and first, also among hooks that are added later.
  preexec_functions=(${preexec_functions:#__lunette_preexec} __lunette_preexec)
  precmd_functions=(__lunette_finish ${precmd_functions:#__lunette_(finish|prompt)} __lunette_prompt)
}

# Due just before the first prompt, when no start-up file can replace the hooks any more.
sched +0 __lunette_prompt

if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then source "${ZDOTDIR-$HOME}/.zshenv"; fi
