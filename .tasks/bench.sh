# The benchmark.
# shellcheck shell=bash
declare target cluster

task_bench() {
  [ -n "${KUBRIDGE_BINARY:-}" ] || build_release
  need_browser
  need_control_plane
  need_system tmux tmux
  have k9s || conda_tools k9s "install k9s" k9s
  # Controllers would give the Deployments pods of their own. Unbounded, the API server takes twice the memory that it uses.
  # With a much lower bound, its garbage collector takes a core from the console.
  GOMEMLIMIT=15GiB CLUSTER_CONTROLLERS=0 start_cluster 0
  KUBRIDGE_BENCH_CLUSTER=$cluster KUBRIDGE_BINARY=${KUBRIDGE_BINARY:-$target/release/kubridge} \
    end2end/node_modules/.bin/tsx end2end/bench/main.ts "$@"
}
