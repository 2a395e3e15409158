# Lints and tests.
# shellcheck shell=bash
declare root target caller_folder

# The two sides are always named with -p: built together, the browser's and the server's features would mix.
NATIVE=(-p kubridge-model -p kubridge-backend -p kubridge)
BROWSER=(-p kubridge-api -p kubridge-ui -p kubridge-frontend)
# A whole run lints in the profiles that it then builds in, so that macros and build scripts are compiled once.
profile=dev web_profile=dev
# Tests spend most of their time waiting for clusters, so more run at once than a small machine has cores.
TESTS_AT_ONCE=4

lint_shell() {
  need_shellcheck
  say "shellcheck"
  shellcheck --external-sources --check-sourced x .ci/run end2end/cluster/cluster deploy/image-{root,archive}
  shellcheck --shell sh app/backend/src/features/containers/files/scripts/*.sh
}

lint_typescript() {
  need_npm_packages frontend
  need_npm_packages end2end
  say "tsc and ESLint"
  end2end/node_modules/.bin/tsc -p frontend
  end2end/node_modules/.bin/eslint --config end2end/eslint.config.js --max-warnings 0 frontend end2end
}

lint_rust() {
  need_rust lints
  say "rustfmt and clippy"
  cargo fmt --all --check
  cargo clippy --locked "${NATIVE[@]}" --profile $profile --all-targets -- -D warnings
  cargo clippy --locked "${BROWSER[@]}" --profile $web_profile --all-targets --target "$WASM" --target-dir "$target/web" -- -D warnings
}

task_lint() {
  case ${1:-all} in
    all) lint_shell; lint_typescript; lint_rust ;;
    shell | typescript | rust) "lint_$1" ;;
    *) die "lint takes rust, typescript or shell, not '$1'" ;;
  esac
}

cargo_test() {
  KUBRIDGE_KEEP_ASSETS=1 RUST_TEST_THREADS=${RUST_TEST_THREADS:-$TESTS_AT_ONCE} cargo test --locked "${NATIVE[@]}" --profile $profile "$@"
}

test_rust() {
  need_rust
  need_old_control_planes
  need_helms
  need_npm_packages end2end
  need_test_clusters
  say "Rust tests"
  cargo_test "$@"
}

playwright() {
  need_browser
  need_firefox
  need_hosting_tools
  need_test_clusters
  say "browser tests"
  end2end/node_modules/.bin/playwright test --config end2end "$@"
}

# A server with a release's assets. It is built with the tests' features, so it shares their libraries.
build_for_browser_tests() {
  build_web wasm && build_server suite "${NATIVE[@]}" --bin kubridge --test layout
}

test_all() {
  profile=suite web_profile=wasm
  task_lint all
  need_build_tools
  # No cluster runs until the tests are built. The browser's side is then built while they wait for clusters.
  cargo_test --no-run
  in_background build_for_browser_tests
  test_rust
  join_background
  KUBRIDGE_BINARY=$target/suite/kubridge playwright --workers $TESTS_AT_ONCE
}

task_test() {
  local part=${1:-all}
  # kubectl and the clusters otherwise spend about a quarter of their time on collecting small heaps.
  export GOGC=400
  shift || true
  case $part in
    all) test_all ;;
    rust) test_rust "$@" ;;
    browser)
      [ -n "${KUBRIDGE_BINARY:-}" ] || { need_build_tools; build_dev; }
      playwright "$@"
      ;;
    *) die "test takes rust or browser, not '$part'" ;;
  esac
}

task_screenshot() {
  need_build_tools
  build_dev
  need_browser
  need_test_clusters
  (cd "$caller_folder" && "$root/end2end/node_modules/.bin/tsx" "$root/end2end/screenshot.ts" "$@")
}
