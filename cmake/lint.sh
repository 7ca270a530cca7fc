#!/usr/bin/env bash
# lint.sh check|format [FILE...], for ./dev, which has installed the tools and configured build-lint.
# Without files it takes all that git knows or would add.
set -uo pipefail

mode=$1
shift
c=() lua=() typed=() shell=() compiled=() failed=()
while IFS= read -r file; do
  [[ -f $file ]] || continue
  case $file in
  *.[ch]) c+=("$file") ;;
  lua/*.lua | config/*.lua) lua+=("$file") typed+=("$file") ;;
  *.lua) lua+=("$file") ;;
  *.sh | *.bash) shell+=("$file") ;;
  *) if head -n 1 "$file" | grep -aqE '^#!.*[/ ](ba)?sh$'; then shell+=("$file"); fi ;;
  esac
done < <(git ls-files --cached --others --exclude-standard -- "$@")
for file; do
  [[ -e $file ]] || { echo "dev: there is no file $file" >&2 && exit 1; }
done

# step NAME COUNT COMMAND... runs a check unless it has no files.
step() {
  (($2 > 0)) || return 0
  echo "== $1"
  "${@:3}" || failed+=("$1")
}

# Ninja's FILE^ is the object made from FILE.
warnings() {
  local objects=("${compiled[@]/#/$PWD/}")
  ninja -C build-lint -k 0 "${objects[@]/%/^}" >build-lint/warnings.log || { cat build-lint/warnings.log && false; }
}

tidy() {
  printf '%s\0' "${compiled[@]}" |
    xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy -p build-lint --quiet 2>&1 |
    sed -n '/\(error\|warning\): /,+2p'
}

# The server can only check a whole workspace, so its findings are then narrowed to the files asked for.
types() {
  local report=build-lint/types.log
  lua-language-server --check . --checklevel Warning --logpath build-lint/luals --metapath build-lint/luals/meta |
    tr '\r' '\n' | sed 's/\x1b\[[0-9;]*m//g' >$report
  grep -q '^Diagnosis complete' $report || { cat $report && return 1; }
  ! grep -A 3 -F "$(printf '%s:\n' "${typed[@]}")" $report
}

if [[ $mode == format ]]; then
  step clang-format ${#c[@]} clang-format -i "${c[@]}"
  step stylua ${#lua[@]} lua5.4 cmake/stylua.lua format "${lua[@]}"
else
  # Files for other systems are not in this build; ./dev macos and ./dev windows compile those.
  for file in "${c[@]}"; do
    if grep -qF "\"file\": \"$PWD/$file\"" build-lint/compile_commands.json; then compiled+=("$file"); fi
  done
  step clang-format ${#c[@]} clang-format --dry-run --Werror "${c[@]}"
  step includes $((${#c[@]} + ${#typed[@]})) lua5.4 cmake/includes.lua "${c[@]}" "${typed[@]}"
  step warnings ${#compiled[@]} warnings
  step clang-tidy ${#compiled[@]} tidy
  step stylua ${#lua[@]} lua5.4 cmake/stylua.lua check "${lua[@]}"
  step luacheck ${#lua[@]} luacheck --quiet --no-color "${lua[@]}"
  step types ${#typed[@]} types
  step shellcheck ${#shell[@]} shellcheck --external-sources "${shell[@]}"
  if [[ -f cmake/reference.lua ]]; then step reference $(($# == 0)) lua5.4 cmake/reference.lua --check; fi
fi

if ((${#failed[@]})); then
  echo "dev: failed: ${failed[*]}" >&2
  exit 1
fi
