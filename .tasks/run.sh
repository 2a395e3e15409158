# Starting the console, on the user's clusters or on the demo.
# shellcheck shell=bash
declare target caller_folder caller_path demo_kubeconfig

console=

# Whether the console has clusters to find. A name that is set but wrong counts: the console says what is wrong with it.
has_kubeconfig() {
  [ -n "${KUBRIDGE_KUBECONFIG:-}${KUBRIDGE_CONFIG:-}${KUBECONFIG:-}" ] || [ -s "${HOME:-}/.kube/config" ] ||
    { [ -n "${KUBERNETES_SERVICE_HOST:-}" ] && [ -r /var/run/secrets/kubernetes.io/serviceaccount/token ]; }
}

# Sets `flags` to the console's arguments, and `demo` if it is to get the demo cluster.
read_flags() {
  local flag named='' configured=''
  flags=() demo=''
  for flag in "$@"; do
    case $flag in
      --demo) demo=1; continue ;;
      --kubeconfig | --kubeconfig=*) named=1 ;;
      --config | --config=* | -h | --help | -V | --version) configured=1 ;;
    esac
    flags+=("$flag")
  done
  [ -z "$demo" ] || [ -z "$named" ] || die "--demo starts a cluster of its own; leave out either it or --kubeconfig"
  if [ -z "$demo$named$configured" ] && ! has_kubeconfig; then
    say "found no kubeconfig, so the console gets a demo cluster"
    demo=1
  fi
}

add_demo() {
  [ -n "$demo" ] || return 0
  start_demo
  flags+=(--kubeconfig "$demo_kubeconfig")
  # The demo's settings go with its cluster. Flags override these.
  export KUBRIDGE_DATA_DIR=${KUBRIDGE_DATA_DIR:-${demo_kubeconfig%/*}/console} KUBRIDGE_SHOW_DEVICES=true
}

# It runs in the caller's folder and on the caller's PATH, where relative paths and login plugins mean what they expect.
start_console() { # BINARY
  (cd "$caller_folder" && PATH=$caller_path exec "$1" ${flags[@]+"${flags[@]}"}) <&0 &
  console=$!
}

stop_console() {
  if [ -n "$console" ] && kill "$console" 2>/dev/null; then wait "$console" || true; fi
  console=
}

task_run() {
  read_flags "$@"
  build_quick
  add_demo
  start_console "$target/quick/kubridge"
  wait "$console"
}

edited_since() { # FILE
  [ -n "$(find Cargo.toml app frontend public server style -name node_modules -prune -o -newer "$1" -print -quit)" ]
}

task_dev() {
  local stamp=$target/dev.stamp
  read_flags "$@"
  need_build_tools
  add_demo
  mkdir -p "$target"
  while :; do
    touch "$stamp"
    # After a failed build, the last good one keeps running.
    if build_dev; then
      stop_console
      start_console "$target/debug/kubridge"
    fi
    say "waiting for an edit"
    until edited_since "$stamp"; do sleep 0.5; done
  done
}
