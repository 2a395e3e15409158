# etcd, the API server, the controllers and the scheduler. Part of `cluster`, which sets:
# shellcheck shell=bash
declare dir net gates

# Three free ports in a row, below the range that the kernel hands to outgoing connections.
pick_ports() {
  local taken offset
  while :; do
    port=$((20000 + RANDOM % 4000 * 3)) taken=
    for offset in 0 1 2; do
      if (: <"/dev/tcp/127.0.0.1/$((port + offset))") 2>/dev/null; then taken=1; fi
    done
    [ -n "$taken" ] || return 0
  done
}

kubeconfig() { # FILE USER SERVER
  cat >"$1" <<END
apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: "$3", certificate-authority: "$dir/pki/ca.crt"}}]
users: [{name: $2, user: {token: "$(awk -F, -v u="$2" '$2 == u {print $1}' "$dir/pki/tokens.csv")"}}]
contexts: [{name: test, context: {cluster: test, user: $2}}]
END
}

credentials() (
  cd "$dir/pki" || exit
  local user key=(-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30)
  openssl req -x509 "${key[@]}" -subj /CN=cluster-ca -keyout ca.key -out ca.crt 2>/dev/null
  openssl req -x509 "${key[@]}" -subj /CN=apiserver -keyout api.key -out api.crt -CA ca.crt -CAkey ca.key \
    -addext basicConstraints=CA:FALSE \
    -addext "subjectAltName=IP:127.0.0.1,IP:10.$net.0.1,DNS:localhost" 2>/dev/null
  openssl genrsa -out sa.key 2048 2>/dev/null
  echo "$(openssl rand -hex 16),admin,admin,system:masters" >tokens.csv
  for user in viewer editor; do echo "$(openssl rand -hex 16),$user,$user" >>tokens.csv; done
  for user in admin viewer editor; do kubeconfig "$dir/$user.kubeconfig" $user "https://127.0.0.1:$port"; done
)

start_api() {
  local flags
  mapfile -t flags <"$dir/apiserver.flags"
  spawn apiserver kube-apiserver "${flags[@]}"
  await "the API server" kubectl get --raw /readyz
}

kill_named() { # NAME
  stop "$(awk -v name="$1" '$2 == name {print $1}' "$dir/pids")"
  sed -i "/ $1\$/d" "$dir/pids"
}

kill_api() { kill_named apiserver; }

# Sets $etcd and $peer, its addresses for clients and for peers.
find_etcd() { read -r etcd peer <"$dir/etcd.urls"; }

start_etcd() {
  spawn etcd etcd --data-dir "$dir/etcd" --listen-client-urls "$etcd" --advertise-client-urls "$etcd" \
    --listen-peer-urls "$peer" --initial-advertise-peer-urls "$peer" --initial-cluster "default=$peer" \
    --unsafe-no-fsync --quota-backend-bytes $((8 << 30))
}

compact() {
  local revision
  find_etcd
  revision=$(etcdctl --endpoints "$etcd" get / --write-out fields | awk '$1 == "\"Revision\"" {print $3}')
  etcdctl --endpoints "$etcd" compact --physical "$revision"
}

snapshot() {
  find_etcd
  etcdctl --endpoints "$etcd" snapshot save "$dir/snapshot.db"
}

restore() {
  [ -f "$dir/snapshot.db" ] || fail "$dir has no backup; make one with 'cluster snapshot'"
  find_etcd
  kill_api
  kill_named etcd
  rm -rf "$dir/etcd"
  # From etcd 3.6, only etcdutl restores.
  "$(command -v etcdutl || echo etcdctl)" snapshot restore "$dir/snapshot.db" --data-dir "$dir/etcd" \
    --initial-advertise-peer-urls "$peer" --initial-cluster "default=$peer"
  start_etcd
  start_api
}

control_plane() {
  pick_ports
  credentials
  echo "http://127.0.0.1:$((port + 1)) http://127.0.0.1:$((port + 2))" >"$dir/etcd.urls"
  find_etcd
  start_etcd
  printf '%s\n' --etcd-servers "$etcd" --bind-address 127.0.0.1 --secure-port "$port" \
    --advertise-address "10.$net.0.1" --endpoint-reconciler-type none --service-cluster-ip-range 10.96.0.0/16 \
    --tls-cert-file "$dir/pki/api.crt" --tls-private-key-file "$dir/pki/api.key" \
    --client-ca-file "$dir/pki/ca.crt" --token-auth-file "$dir/pki/tokens.csv" --authorization-mode RBAC \
    --service-account-issuer https://kubernetes.default.svc --service-account-key-file "$dir/pki/sa.key" \
    --service-account-signing-key-file "$dir/pki/sa.key" --kubelet-preferred-address-types InternalIP \
    --kubelet-client-certificate "$dir/pki/api.crt" --kubelet-client-key "$dir/pki/api.key" \
    --allow-privileged ${gates:+"$gates"} ${CLUSTER_APIS:+"--runtime-config=$CLUSTER_APIS"} \
    ${CLUSTER_UNCACHED:+"--watch-cache-sizes=$CLUSTER_UNCACHED#0"} >"$dir/apiserver.flags"
  start_api
  [ "${CLUSTER_CONTROLLERS:-1}" = 1 ] || return 0

  local client=(--kubeconfig "$KUBECONFIG" --secure-port 0 --leader-elect=false --kube-api-qps 200 --kube-api-burst 400)
  # The long grace periods keep a Node as a test made it, though no kubelet reports for it.
  spawn controller-manager kube-controller-manager "${client[@]}" \
    --service-account-private-key-file "$dir/pki/sa.key" --root-ca-file "$dir/pki/ca.crt" \
    --node-monitor-grace-period 720h --node-startup-grace-period 720h \
    --flex-volume-plugin-dir "$dir/flex" ${gates:+"$gates"}
  spawn scheduler kube-scheduler "${client[@]}" ${gates:+"$gates"} \
    --pod-max-in-unschedulable-pods-duration "${CLUSTER_PATIENCE:-5m}"
  await "the controllers" kubectl get serviceaccount default
}
