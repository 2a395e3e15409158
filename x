#!/usr/bin/env bash
# Kubridge's commands. Each one first sets up whatever it needs.
#
#   ./x run [--demo] [flags]  build and start the console; with --demo or no kubeconfig, on a throw-away cluster
#   ./x dev [--demo] [flags]  the same with a debug build, which is rebuilt and restarted after each edit
#   ./x test                  the following three, with a release's assets in the browser
#   ./x lint [rust|typescript|shell]
#   ./x test rust [cargo test arguments]
#   ./x test browser [Playwright arguments]
#   ./x dist                  build target/release/kubridge, and its archive and container image in target/dist
#   ./x bench [--large]       measure the release binary, kubectl and k9s at 10,000 and 20,000 pods, or also 100,000
#   ./x screenshot PATH FILE  save a picture of a page on the test clusters
#
# `./x run --help` lists the console's flags. docs/development.md has the rest.
set -euo pipefail

caller_folder=$PWD caller_path=$PATH
cd "$(dirname "${BASH_SOURCE[0]}")"
root=$PWD
target=${CARGO_TARGET_DIR:-$root/target}

. .tasks/setup.sh
. .tasks/clusters.sh
. .tasks/build.sh
. .tasks/run.sh
. .tasks/test.sh
. .tasks/bench.sh

usage() { sed -n '2,14s/^# \{0,1\}//p' x; }

task=${1:-help}
shift || true
case $task in
  run | dev | test | lint | dist | bench | screenshot) "task_$task" "$@" ;;
  help | -h | --help) usage ;;
  *) usage >&2; die "there is no command '$task'" ;;
esac
