# shellcheck shell=bash disable=SC1090,SC1091
# Marks bash's prompts and commands (OSC 133) and reports its directory (OSC 7).
# bash reads this in place of the user's start-up files, so it reads those first.

if [[ -n ${LUNETTE_LOGIN_SCRIPT-} ]]; then
  # A login shell takes no --rcfile. It was started in POSIX mode, where it reads $ENV instead.
  set +o posix
  shopt -u inherit_errexit 2>/dev/null
  if [[ ${HISTFILE-} == ~/.sh_history ]]; then HISTFILE=~/.bash_history; fi
  if [[ -n ${LUNETTE_ENV+set} ]]; then ENV=$LUNETTE_ENV; else unset ENV; fi
  unset LUNETTE_LOGIN_SCRIPT LUNETTE_ENV

  if [[ -r /etc/profile ]]; then . /etc/profile; fi
  if [[ -r ~/.bash_profile ]]; then
    . ~/.bash_profile
  elif [[ -r ~/.bash_login ]]; then
    . ~/.bash_login
  elif [[ -r ~/.profile ]]; then
    . ~/.profile
  fi
elif [[ -r ~/.bashrc ]]; then
  . ~/.bashrc
fi

# From 5.1, PROMPT_COMMAND is a list whose entries each see the command's status, so one can be added
# without touching the user's.
((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) || return 0

# The user's aliases are in force by now, hence the backslashes.
function __lunette_encode_directory {
  \local LC_ALL=C i char
  __lunette_directory=$PWD __lunette_url=
  for ((i = 0; i < ${#PWD}; i++)); do
    char=${PWD:i:1}
    [[ $char == [a-zA-Z0-9/._~-] ]] || \printf -v char '%%%02X' "'$char"
    __lunette_url+=$char
  done
}

function __lunette_prompt {
  \local status=$? start=$'\1\e]133;A;redraw=0\a\2' input=$'\1\e]133;B\a\2'
  if ((__lunette_commands)); then \printf '\e]133;D;%d\a' "$status"; fi
  __lunette_commands=0

  if [[ $PWD != "${__lunette_directory-}" ]]; then __lunette_encode_directory; fi
  \printf '\e]7;file://%s%s\a' "${HOSTNAME-}" "$__lunette_url"

  # Any command or hook may have replaced the prompts, or added to them.
  PS1=${PS1-}
  PS1=${PS1//"$start"/}
  PS1=$start${PS1//"$input"/}$input

  # bash cannot get at the command line without a fork, so lunette reads that from the screen.
  # PS0 is shown before each command of a pasted block; counting marks only the first.
  # shellcheck disable=SC2016
  \local output='${__lunette_mark[__lunette_commands++]-}'
  if ! \shopt -q promptvars; then output=${__lunette_mark[0]} __lunette_commands=1; fi
  PS0=${PS0-}
  PS0=${PS0//"$output"/}$output
}

__lunette_mark=($'\e]133;C\a')
__lunette_commands=0
# The first entry stays the user's, since that is the one which PROMPT_COMMAND=... replaces.
PROMPT_COMMAND[0]=${PROMPT_COMMAND[0]-}
PROMPT_COMMAND+=(__lunette_prompt)
