# shellcheck shell=bash
# The packages that each of ./dev's commands needs, and how they get installed.

debian_packages() {
  case $1 in
  build) echo gcc libc6-dev cmake ninja-build pkg-config ncurses-bin libncurses-dev lua5.4 liblua5.4-dev \
    libuv1-dev lua-luv-dev libutf8proc-dev libpcre2-dev liblz4-dev libzstd-dev lua-cjson lua-yaml lua-argparse ;;
  test) echo lua-busted libvterm-dev libtermkey-dev ncurses-term procps git make zsh fish vim neovim less groff-base \
    tmux redis-server ;;
  clang) echo clang libclang-rt-dev llvm ;;
  lint) echo git clang-format clang-tidy lua-check shellcheck ;;
  bench) echo screen tmuxp ;;
  arm64) echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user ;;
  package) echo dpkg-dev file ;;
  debootstrap) echo debootstrap git ;;
  esac
}

homebrew_packages() {
  case $1 in
  build) echo cmake ninja pkgconf ncurses lua@5.4 luarocks libuv luv utf8proc pcre2 lz4 zstd libyaml ;;
  test) echo libvterm libtermkey bash fish groff tmux redis ;;
  clang) echo llvm ;;
  lint) echo clang-format luacheck shellcheck ;;
  bench) echo screen tmuxp ;;
  esac
}

rocks() {
  case $1 in
  build) echo lua-cjson lyaml argparse luv ;;
  test) echo busted ;;
  esac
}

fail() {
  echo "dev: $*" >&2
  exit 1
}

have() {
  command -v "$1" >/dev/null
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

lua_program() {
  command -v lua5.4 || command -v lua
}

# each FUNCTION GROUP...
each() {
  local group
  for group in "${@:2}"; do "$1" "$group"; done
}

need_debian() {
  local package missing=() installed
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides},\n' | grep '^installed')
  for package in $(each debian_packages "$@"); do
    [[ $installed == *" $package"[\ ,]* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "dev: installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

need_homebrew() {
  local package absent=""
  for package in $(each homebrew_packages "$@"); do
    [[ -d $(brew --prefix)/opt/$package ]] || absent+=" $package"
  done
  [[ -z $absent ]] || fail "packages are missing; run: brew install$absent"
  # Homebrew does not link these two into its prefix.
  for package in ncurses lua@5.4; do
    PATH=$(brew --prefix "$package")/bin:$PATH
    export PKG_CONFIG_PATH
    PKG_CONFIG_PATH=$(brew --prefix "$package")/lib/pkgconfig:${PKG_CONFIG_PATH:-}
  done
  eval "$(luarocks --lua-version 5.4 path)"
  for package in $(each rocks "$@"); do
    luarocks --lua-version 5.4 show "$package" &>/dev/null || absent+=" $package"
  done
  [[ -z $absent ]] || fail "Lua modules are missing; run luarocks --lua-version 5.4 install for each of:$absent"
}

# need GROUP... On other systems, CMake names each library that it cannot find.
need() {
  if have apt-get; then
    need_debian "$@"
  elif have brew; then
    need_homebrew "$@"
  elif ! have cmake || ! have ninja || ! have pkg-config; then
    fail "install this system's equivalents of these Debian packages: $(each debian_packages "$@" | xargs)"
  fi
}

# need_conda NAME=VERSION... puts programs that Debian lacks on the PATH, installing them in the user's cache.
need_conda() {
  local package folder
  for package; do
    folder=${XDG_CACHE_HOME:-$HOME/.cache}/lunette-dev/${package/=/-}
    if [[ ! -x $folder/bin/${package%=*} ]]; then
      if have micromamba; then
        echo "dev: installing $package from conda-forge into $folder" >&2
        micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$package" >&2
      elif ! have "${package%=*}"; then
        fail "${package/=/ } is missing; install it, or install micromamba and run this again"
      fi
    fi
    # Only the program itself: its folder also holds copies of the system's tools.
    if [[ -x $folder/bin/${package%=*} ]]; then
      mkdir -p "$folder/only"
      ln -sf "../bin/${package%=*}" "$folder/only/"
      PATH=$folder/only:$PATH
    fi
  done
}
