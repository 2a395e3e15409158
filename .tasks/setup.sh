# Finds or installs what the commands need. What is on the machine comes first, then .tools/, which Git ignores.
# shellcheck shell=bash
declare root

MINIMUM_RUST=$(sed -n 's/^rust-version = "1\.\([0-9]*\)"/\1/p' Cargo.toml)
CONDA_RUST=1.96.0
KUBERNETES=1.34.3
# One for each earlier version of the API for devices. app/backend/tests/devices/versions.rs names the same.
OLD_KUBERNETES=(1.31.4 1.32.3 1.33.4)
HELM=3.19.0
# Releases are tested as each of these writes them. app/backend/tests/changes/helm.rs names the same.
HELMS=("$HELM" 4.2.0)
WASM=wasm32-unknown-unknown

say() { echo "x: $*" >&2; }
die() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }

# Puts .tools/NAME on PATH, if its installation finished.
use_tools() { # NAME
  [ -f "$root/.tools/$1/.complete" ] && export PATH=$root/.tools/$1/bin:$PATH
}

conda_tools() { # NAME REMEDY PACKAGE...
  local name=$1 remedy=$2 prefix=$root/.tools/$1 installer
  shift 2
  if use_tools "$name"; then return; fi
  for installer in micromamba mamba conda ""; do
    if have "$installer"; then break; fi
  done
  [ -n "$installer" ] ||
    die "cannot set up $name. Install micromamba (or mamba or conda), which will fetch it from conda-forge${remedy:+; or $remedy}."
  say "installing $* from conda-forge into .tools/$name"
  rm -rf "$prefix"
  "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 ||
    die "$installer could not install $name. Check the network and try again${remedy:+; or $remedy}."
  touch "$prefix/.complete"
  use_tools "$name"
}

# For what cannot live in .tools/. Fails, having said nothing, when this user or this system cannot install it.
system_packages() { # PACKAGE...
  ((EUID == 0)) && have apt-get || return 1
  say "installing the system packages $*"
  if [ -z "${apt_updated:-}" ]; then apt-get update -qq >&2 || true; fi
  apt_updated=1
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

need_system() { # PROGRAM PACKAGE
  have "$1" || system_packages "$2" || die "$1 is missing. On Debian or Ubuntu: sudo apt-get install $2"
}

rust_is_recent() {
  have cargo && (($(rustc --version 2>/dev/null | cut -d. -f2) + 0 >= MINIMUM_RUST))
}

# With `lints`, clippy and rustfmt must be there too.
rust_is_complete() { # [lints]
  rust_is_recent && [ -d "$(rustc --print target-libdir --target $WASM)" ] &&
    { [ -z "$1" ] || { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1; }
}

need_rust() { # [lints]
  local lints=${1:-}
  need_system cc build-essential
  if rust_is_complete "$lints" || use_tools rust; then return; fi
  if have rustup && rust_is_recent; then
    say "adding the $WASM target${lints:+, clippy and rustfmt} with rustup"
    if rustup target add $WASM && { [ -z "$lints" ] || rustup component add clippy rustfmt; } && rust_is_complete "$lints"; then
      return
    fi
    say "rustup could not; trying conda-forge"
  fi
  conda_tools rust "install Rust 1.$MINIMUM_RUST or newer with rustup and run 'rustup target add $WASM'" \
    rust=$CONDA_RUST rust-std-$WASM=$CONDA_RUST
}

need_node() {
  if have npm && have node && (($(node -p 'parseInt(process.versions.node)') >= 20)); then return; fi
  conda_tools node "install Node.js 20 or newer with npm" nodejs=22
}

# server/build/npm.rs keeps the same record of which lock file is installed.
need_npm_packages() { # FOLDER
  need_node
  if cmp -s "$1/package-lock.json" "$1/node_modules/.installed-lock.json"; then return; fi
  say "installing npm packages into $1/node_modules"
  (cd "$1" && npm ci --include=dev --ignore-scripts --loglevel=error >&2) ||
    die "npm could not install the packages of $1. Check the network and try again."
  cp "$1/package-lock.json" "$1/node_modules/.installed-lock.json"
}

need_shellcheck() {
  have shellcheck || system_packages shellcheck || conda_tools shellcheck "install ShellCheck" shellcheck
}

need_browser() {
  need_npm_packages end2end
  # A test runs the commands that the CI/CD dialog gives.
  need_system curl curl
  [ -z "${CHROMIUM:-}" ] || return 0
  # Without it the tests run in the full browser, more slowly.
  have chromium-headless-shell || system_packages chromium-headless-shell || true
  if have chromium || have google-chrome; then return; fi
  # Ubuntu's package of this name is a snap's installer, and may leave no program.
  if system_packages chromium fonts-noto-cjk && have chromium; then return; fi
  export PLAYWRIGHT_BROWSERS_PATH=$root/.tools/browsers
  say "installing Playwright's Chromium into .tools/browsers, unless it is there"
  end2end/node_modules/.bin/playwright install chromium ||
    die "Chromium is missing. Install it (on Debian: sudo apt-get install chromium fonts-noto-cjk), or set CHROMIUM to its path."
}

need_firefox() {
  [ -z "${FIREFOX:-}" ] || return 0
  have firefox-esr || have firefox || system_packages firefox-esr ||
    conda_tools firefox "install Firefox (on Debian: sudo apt-get install firefox-esr), or set FIREFOX to its path" firefox
}

# Debian keeps the server's programs off PATH.
use_postgres() {
  local folder
  if have postgres && have initdb && have psql; then return; fi
  for folder in /usr/lib/postgresql/*/bin; do
    if [ -x "$folder/initdb" ] && [ -x "$folder/psql" ]; then export PATH=$PATH:$folder && return; fi
  done
  return 1
}

# What the deployment's tests run Kubridge with. As root they run PostgreSQL as nobody, who may not reach .tools/.
need_hosting_tools() {
  have helm || conda_tools "helm-$HELM" "install Helm" kubernetes-helm=$HELM
  need_system buildah buildah
  [ -x /usr/sbin/nginx ] || need_system nginx nginx
  use_postgres || { system_packages postgresql && use_postgres; } || conda_tools postgresql "install PostgreSQL" postgresql
}

# Fails, with the reason in `no_image`, when this machine cannot make an image.
need_image_tools() {
  no_image="an image needs a binary that was built on Linux"
  [ "$(uname -s)" = Linux ] || return 1
  no_image="buildah is missing (on Debian or Ubuntu: sudo apt-get install buildah uidmap)"
  have buildah || system_packages buildah
}

need_control_plane() {
  [ "$(uname -s)" = Linux ] || die "the throw-away cluster needs Linux. Start another (kind, minikube) and run './x run' with its kubeconfig."
  need_system openssl openssl
  conda_tools "kubernetes-$KUBERNETES" "" kubernetes-{server,node,client}=$KUBERNETES etcd runc cni-plugins
}

# They stay off PATH: the test that starts one finds it in .tools/.
need_old_control_planes() {
  local PATH=$PATH version
  for version in "${OLD_KUBERNETES[@]}"; do
    conda_tools "kubernetes-server-$version" "" "kubernetes-server=$version"
  done
}

# They stay off PATH too.
need_helms() {
  local PATH=$PATH version
  for version in "${HELMS[@]}"; do
    conda_tools "helm-$version" "" "kubernetes-helm=$version"
  done
}

# Fails, with the reason in `no_nodes`, when this machine cannot run nodes.
need_nodes() {
  local PATH=$PATH:/usr/sbin:/sbin missing=() pair
  no_nodes="nodes need root"
  ((EUID == 0)) || return 1
  no_nodes="nodes need the right to make namespaces, which a container has only with --privileged"
  unshare --net --mount true 2>/dev/null || return 1
  for pair in containerd:containerd bash-static:bash-static ip:iproute2 iptables:iptables socat:socat; do
    have "${pair%:*}" || missing+=("${pair#*:}")
  done
  # It is the whole of the nodes' image, so it can use no shared library.
  if ! have busybox || ldd "$(command -v busybox)" >/dev/null 2>&1; then missing+=(busybox-static); fi
  ((${#missing[@]} > 0)) || return 0
  no_nodes="nodes need these packages, by their Debian names: ${missing[*]}"
  system_packages "${missing[@]}"
}
