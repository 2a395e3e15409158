# Throw-away clusters that last as long as the command does.
# shellcheck shell=bash
declare root no_nodes

clusters=()

clean_up() {
  local folder
  trap '' INT TERM HUP PIPE
  stop_console
  stop_background
  for folder in ${clusters[@]+"${clusters[@]}"}; do
    say "removing the cluster in $folder" || true
    "$root/end2end/cluster/cluster" down "$folder"
  done
}
trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# Leaves the state folder in `cluster`.
start_cluster() { # NODES
  # Not TMPDIR, which can be too long for the unix sockets inside.
  cluster=$(mktemp -d /tmp/kubridge-XXXXXX)
  clusters+=("$cluster")
  say "starting a Kubernetes cluster with $1 nodes in $cluster"
  CLUSTER_OWNER=$$ end2end/cluster/cluster up "$cluster" "$1"
}

# Clusters that these variables already name are used, and left running.
need_test_clusters() {
  need_control_plane
  if [ -z "${KUBRIDGE_TEST_CLUSTER:-}" ]; then
    need_nodes || die "the tests run real pods, and $no_nodes. Run them as root in a virtual machine or a privileged container, or see docs/development.md."
    CLUSTER_DRA=all start_cluster 3
    export KUBRIDGE_TEST_CLUSTER=$cluster
  fi
  if [ -z "${KUBRIDGE_TEST_BARE_CLUSTER:-}" ]; then
    start_cluster 0
    export KUBRIDGE_TEST_BARE_CLUSTER=$cluster
  fi
}

# Leaves the kubeconfig in `demo_kubeconfig`.
start_demo() {
  need_control_plane
  local -x CLUSTER_DRA=all
  if ! need_nodes; then
    say "the demo has a control plane and no nodes, so its pods will not run: $no_nodes"
    start_cluster 0
  elif ! start_cluster 3; then
    say "the nodes did not start, so the demo has a control plane alone and its pods will not run"
    start_cluster 0
  else
    need_npm_packages end2end
    end2end/cluster/cluster driver "$cluster" gpu.example.com fpga.example.com
    # What a device plugin would report.
    kubectl --kubeconfig "$cluster/admin.kubeconfig" --cache-dir "$cluster/cache" patch node node-3 --subresource status \
      --patch '{"status": {"capacity": {"example.com/gpu": "4"}}}' >/dev/null
  fi
  demo_kubeconfig=$cluster/demo.kubeconfig
  cp "$cluster/admin.kubeconfig" "$demo_kubeconfig"
  local kubectl=(kubectl --kubeconfig "$demo_kubeconfig" --cache-dir "$cluster/cache")
  {
    "${kubectl[@]}" config rename-context test demo
    "${kubectl[@]}" label nodes --field-selector metadata.name!=node-3 example.test/pool=edge
    "${kubectl[@]}" apply --server-side -f end2end/demo
  } >/dev/null
  say "the demo cluster is up, and goes when you press Ctrl-C. To use kubectl on it: $(command -v kubectl) --kubeconfig $demo_kubeconfig"
}
