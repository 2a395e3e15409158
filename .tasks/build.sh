# Building the binary, its archive and its image.
# shellcheck shell=bash
declare target no_image

background=

# Runs one program beside the next commands, until `join_background`.
in_background() { # COMMAND...
  # Job control gives it a process group, by which `stop_background` ends its children too.
  set -m
  CARGO_TERM_PROGRESS_WHEN=never "$@" </dev/null &
  set +m
  background=$!
}

join_background() {
  wait "$background"
  background=
}

stop_background() {
  [ -z "$background" ] || kill -- "-$background" 2>/dev/null || true
}

# The server's build script would do this too, but late, and Cargo hides a script's progress.
build_web() { # dev|wasm
  cargo build -p kubridge-frontend --target "$WASM" --target-dir "$target/web" --profile "$1"
}

build_server() { # PROFILE [cargo build arguments]
  env -u KUBRIDGE_KEEP_ASSETS cargo build -p kubridge --target-dir "$target" --profile "$@"
}

need_build_tools() {
  need_rust
  need_npm_packages frontend
}

build_dev() {
  build_web dev && build_server dev
}

# Each side has stretches that use one core, which the other side fills.
build_both() { # WEB_PROFILE PROFILE [cargo build arguments]
  need_build_tools
  in_background build_web "$1"
  build_server "${@:2}"
  join_background
}

build_quick() {
  [ -x "$target/quick/kubridge" ] || say "building Kubridge; the first build takes 5 to 10 minutes on 2 cores"
  CARGO_INCREMENTAL=0 build_both dev quick --no-default-features
}

build_release() {
  [ -x "$target/release/kubridge" ] || say "building Kubridge, fully optimised; the first build takes longer than that of ./x run"
  build_both wasm release
}

task_dist() {
  (($# == 0)) || die "dist takes no arguments"
  build_release
  pack "$target/release/kubridge"
}

pack() { # BINARY
  need_npm_packages end2end
  local version name folder pair
  version=$("$1" --version)
  name=kubridge-${version##* }-$(rustc -vV | sed -n 's/^host: //p')
  folder=$target/dist/$name
  rm -rf "$target/dist"
  mkdir -p "$folder/completions"
  cp "$1" "$folder/kubridge"
  cp -R LICENSE README.md docs deploy "$folder"
  end2end/node_modules/.bin/tsx end2end/licences.ts >"$folder/THIRD-PARTY-LICENSES.txt"
  for pair in bash:kubridge.bash zsh:_kubridge fish:kubridge.fish powershell:_kubridge.ps1; do
    "$1" --completions "${pair%:*}" >"$folder/completions/${pair#*:}"
  done
  tar -C "$target/dist" -czf "$target/dist/$name.tar.gz" "$name"
  say "built $1 and $target/dist/$name.tar.gz"
  pack_image "$folder" "localhost/kubridge:${version##* }"
  rm -r "$folder"
}

# FOLDER holds the files of the binary's archive.
pack_image() { # FOLDER IMAGE
  local instead="'docker build -f deploy/Dockerfile .' makes one too."
  if ! need_image_tools; then
    say "made no image: $no_image. $instead"
  elif deploy/image-archive "$1/kubridge" "$2" "$1.image.tar" "$1/LICENSE" "$1/THIRD-PARTY-LICENSES.txt"; then
    say "built $1.image.tar, which holds the image $2"
  else
    rm -r "$1"
    die "could not make the image, but the binary's archive is complete. $instead"
  fi
}
