# Lints and tests.
# shellcheck shell=bash
declare root target caller_folder

# The two sides are always named with -p: built together, the browser's and the server's features would mix.
NATIVE=(-p kubridge-model -p kubridge-backend -p kubridge)
BROWSER=(-p kubridge-api -p kubridge-ui -p kubridge-frontend)

lint_shell() {
  need_shellcheck
  say "shellcheck"
  shellcheck --external-sources --check-sourced x .ci/run end2end/cluster/cluster deploy/image-root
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
  cargo clippy --locked "${NATIVE[@]}" --all-targets -- -D warnings
  cargo clippy --locked "${BROWSER[@]}" --all-targets --target "$WASM" --target-dir "$target/web" -- -D warnings
}

task_lint() {
  case ${1:-all} in
    all) lint_shell; lint_typescript; lint_rust ;;
    shell | typescript | rust) "lint_$1" ;;
    *) die "lint takes rust, typescript or shell, not '$1'" ;;
  esac
}

test_rust() {
  need_rust
  need_old_control_planes
  need_test_clusters
  say "Rust tests"
  KUBRIDGE_KEEP_ASSETS=1 cargo test --locked "${NATIVE[@]}" "$@"
}

playwright() {
  need_browser
  need_hosting_tools
  need_test_clusters
  say "browser tests"
  end2end/node_modules/.bin/playwright test --config end2end "$@"
}

task_test() {
  local part=${1:-all}
  shift || true
  case $part in
    all)
      task_lint all
      test_rust
      build_release
      KUBRIDGE_BINARY=$target/release/kubridge playwright --workers 2
      ;;
    rust) test_rust "$@" ;;
    browser)
      [ -n "${KUBRIDGE_BINARY:-}" ] || { need_build_tools; build dev; }
      playwright "$@"
      ;;
    *) die "test takes rust or browser, not '$part'" ;;
  esac
}

task_screenshot() {
  need_build_tools
  build dev
  need_browser
  need_test_clusters
  (cd "$caller_folder" && "$root/end2end/node_modules/.bin/tsx" "$root/end2end/screenshot.ts" "$@")
}
