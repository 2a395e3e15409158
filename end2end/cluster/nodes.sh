# Kubelets with containerd, each in namespaces of its own. Part of `cluster`, which sets:
# shellcheck shell=bash
declare self dir net port gates

# Chromium drops its pending requests, even to loopback, whenever the machine gains or loses an address.
# So links on the machine's side get none, not even IPv6's own.
link_up() { # LINK
  [ ! -d /proc/sys/net/ipv6 ] || ip link set "$1" addrgenmode none
  ip link set "$1" up
}

# Takes a 10.NET.0.0/16 that this machine has no route into. Making the bridge is the atomic claim.
claim_network() {
  local refusal="every network from 10.200.0.0 to 10.250.0.0 is in use"
  for net in $(seq 200 250); do
    [ -z "$(ip -4 route show root "10.$net.0.0/16")" ] || continue
    refusal=$(ip link add "kubridge$net" type bridge 2>&1) || continue
    echo "$net" >"$dir/net"
    link_up "kubridge$net"
    # A local route does the work of an address.
    ip route add local "10.$net.0.1" dev "kubridge$net"
    ip route add "10.$net.0.0/24" dev "kubridge$net" src "10.$net.0.1"
    return
  done
  fail "cannot make a network for the nodes: $refusal"
}

# One busybox image (plus bash) under several names, so that changing a tag starts a real rollout.
build_image() (
  local root=$dir/image/root applet architecture=amd64
  [ "$(uname -m)" != aarch64 ] || architecture=arm64
  mkdir -p "$root"/{bin,etc,tmp}
  chmod 1777 "$root/tmp"
  cd "$dir/image" || exit
  cp "$(command -v busybox)" "$root/bin/"
  for applet in $(busybox --list); do [ -e "$root/bin/$applet" ] || ln -s busybox "$root/bin/$applet"; done
  [ ! -x /bin/bash-static ] || cp /bin/bash-static "$root/bin/bash"
  tar -C "$root" -cf layer.tar .
  cat >config.json <<END
{"architecture": "$architecture", "os": "linux",
 "config": {"Env": ["PATH=/bin"], "Cmd": ["sh", "-c", "trap exit TERM; sleep 2147483647 & wait"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum <layer.tar | cut -c1-64)"]}}
END
  cat >manifest.json <<END
[{"Config": "config.json", "Layers": ["layer.tar"], "RepoTags": ["local.test/pause:1",
  "local.test/box:1", "local.test/box:2", "local.test/box:3", "local.test:5000/team/box:1", "local.test:5000/team/box:2"]}]
END
  tar -cf image.tar manifest.json config.json layer.tar
)

node_files() { # NUMBER HOME
  mkdir -p "$2"/{cni,sysctl}
  cat >"$2/cni/10-pods.conflist" <<END
{"cniVersion": "0.4.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "cni0", "isGateway": true,
  "ipam": {"type": "host-local", "subnet": "10.$net.$1.0/24", "dataDir": "$2/ipam"}}]}
END
  cat >"$2/containerd.toml" <<END
version = 2
root = "$2/containerd"
state = "/run/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt"]
[grpc]
  address = "$2/containerd.sock"
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "local.test/pause:1"
  restrict_oom_score_adj = true
  disable_apparmor = true
  disable_hugetlb_controller = true
  stats_collect_period = 3600
  cni = { bin_dir = "$(dirname "$(command -v kubelet)")/../lib/cni", conf_dir = "$2/cni" }
END
  cat >"$2/kubelet.yaml" <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://$2/containerd.sock
authentication: {x509: {clientCAFile: $dir/pki/ca.crt}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
oomScoreAdj: $(cat /proc/self/oom_score_adj)
maxOpenFiles: $(ulimit -Hn)
maxPods: 250
makeIPTablesUtilChains: false
resolvConf: ""
clusterDNS: [10.96.0.10]
podLogsDir: $2/pod-logs
volumePluginDir: $2/flex
serializeImagePulls: false
registryPullQPS: 0
localStorageCapacityIsolation: false
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: "0%", nodefs.available: "0%", imagefs.available: "0%"}
END
}

# Runs as process 1 of a node's own mount, network, host-name and process namespaces.
node_main() { # NUMBER
  local home=$dir/n$1 private setting
  hostname "node-$1"
  for private in /run /var/lib /var/log; do mount -t tmpfs tmpfs $private; done
  # The kubelet writes these machine-wide settings at start: give it copies.
  for setting in vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops kernel/keys/root_max{keys,bytes}; do
    cat "/proc/sys/$setting" >"$home/sysctl/${setting##*/}"
    mount --bind "$home/sysctl/${setting##*/}" "/proc/sys/$setting"
  done
  mount --make-rshared /
  containerd --config "$home/containerd.toml" >"$dir/log/containerd-$1.log" 2>&1 &
  until ctr -a "$home/containerd.sock" -n k8s.io images import "$dir/image/image.tar"; do
    kill -0 $! || fail "containerd stopped: $(tail -n 4 "$dir/log/containerd-$1.log")"
    sleep 0.5
  done
  # Nothing reads container statistics here, and gathering them is most of an idle kubelet's work.
  kubelet --config "$home/kubelet.yaml" --kubeconfig "$dir/node.kubeconfig" --root-dir "$home/kubelet" \
    --cert-dir "$home/pki" --node-ip "10.$(<"$dir/net").0.$((10 + $1))" --housekeeping-interval 1m ${gates:+"$gates"} &
  wait $!
}

# Nodes have no default route: nothing leaves the machine, and any other image fails to pull at once.
start_nodes() { # COUNT
  local n space
  build_image
  spawn api-relay socat "TCP-LISTEN:$port,bind=10.$net.0.1,fork,reuseaddr,nodelay" "TCP:127.0.0.1:$port,nodelay"
  kubeconfig "$dir/node.kubeconfig" admin "https://10.$net.0.1:$port"
  for n in $(seq "$1"); do
    space=kubridge$net-$n
    ip netns add "$space"
    ip link add "$space" type veth peer name eth0 netns "$space"
    ip link set "$space" master "kubridge$net"
    link_up "$space"
    ip -n "$space" addr add "10.$net.0.$((10 + n))/24" dev eth0
    ip -n "$space" link set eth0 up
    ip -n "$space" link set lo up
    node_files "$n" "$dir/n$n"
    spawn "kubelet-$n" nsenter "--net=/run/netns/$space" unshare --mount --uts --pid --mount-proc --kill-child \
      "$self" node-main "$dir" "$n"
  done
  for n in $(seq "$1"); do await "node-$n" kubectl wait --for=condition=Ready --timeout=5s "node/node-$n"; done
}

# After the nodes' processes are killed: their control groups and networks.
remove_nodes() {
  local net space container group deadline=$((SECONDS + 30))
  net=$(<"$dir/net")
  # Other clusters keep groups under the same parent, so only those of our containers go.
  for container in "$dir"/n?/containerd/io.containerd.grpc.v1.cri/{containers,sandboxes}/*; do
    for group in /sys/fs/cgroup/{,*/}k8s.io/"${container##*/}"; do
      while [ -d "$group" ] && ! rmdir "$group" 2>/dev/null && ((SECONDS < deadline)); do sleep 0.1; done
    done
  done
  rmdir /sys/fs/cgroup/{,*/}k8s.io 2>/dev/null || true
  for space in /run/netns/"kubridge$net"-*; do
    [ -e "$space" ] || continue
    # The kernel frees a namespace's links late, and the next cluster may want the name at once.
    ip link del "${space##*/}" 2>/dev/null || true
    ip netns del "${space##*/}"
  done
  ip link del "kubridge$net" 2>/dev/null || true
}
