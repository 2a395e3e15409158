# Building the binary and its archive.
# shellcheck shell=bash
declare target

build() { # dev|release
  local web_profile=dev
  [ "$1" = dev ] || web_profile=wasm
  # The server's build script would do this too, but Cargo hides a script's progress.
  cargo build -p kubridge-frontend --target "$WASM" --target-dir "$target/web" --profile $web_profile &&
    env -u KUBRIDGE_KEEP_ASSETS cargo build -p kubridge --target-dir "$target" --profile "$1"
}

need_build_tools() {
  need_rust
  need_npm_packages frontend
}

build_release() {
  need_build_tools
  [ -x "$target/release/kubridge" ] || say "building Kubridge; the first build takes several minutes"
  build release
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
  cp -R "$1" LICENSE README.md docs deploy "$folder"
  end2end/node_modules/.bin/tsx end2end/licences.ts >"$folder/THIRD-PARTY-LICENSES.txt"
  for pair in bash:kubridge.bash zsh:_kubridge fish:kubridge.fish powershell:_kubridge.ps1; do
    "$1" --completions "${pair%:*}" >"$folder/completions/${pair#*:}"
  done
  tar -C "$target/dist" -czf "$target/dist/$name.tar.gz" "$name"
  rm -r "$folder"
  say "built $1 and $target/dist/$name.tar.gz"
}
