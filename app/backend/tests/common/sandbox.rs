//! A namespace of a test's own in the cluster without kubelets.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use kubridge_backend::store::Store;
use kubridge_backend::{Connection, Console, Kubeconfigs, Principal};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::identity::user::User;
use serde_json::Value;

fn run_kubectl(arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new("kubectl");
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("kubectl should be on PATH, where `./x test` puts it");
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

pub fn kubectl(arguments: &[&str], input: &[u8]) -> String {
    let output = run_kubectl(arguments, input);
    assert!(output.status.success(), "kubectl {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn admin_kubeconfig() -> PathBuf {
    let folder = std::env::var_os("KUBRIDGE_TEST_BARE_CLUSTER").expect("`./x test` starts the cluster for this test");
    PathBuf::from(folder).join("admin.kubeconfig")
}

fn console(kubeconfig: PathBuf, read_only: bool, store: &Store) -> Console {
    Console::new(Kubeconfigs::read(&[kubeconfig]).unwrap(), read_only, store.clone())
}

fn connect(kubeconfig: PathBuf, read_only: bool, store: &Store) -> Connection {
    console(kubeconfig, read_only, store).connect(&Principal::Console, "test").unwrap()
}

pub struct Sandbox {
    pub namespace: String,
    pub admin: Connection,
    /// What to delete afterwards, as `kind/name`.
    pub leftovers: Vec<String>,
    pub console: Console,
    folder: tempfile::TempDir,
    store: Store,
    kubeconfig: PathBuf,
}

impl Sandbox {
    pub async fn new() -> Self {
        Self::in_cluster(admin_kubeconfig()).await
    }

    pub async fn in_cluster(kubeconfig: PathBuf) -> Self {
        let store = Store::temporary().await.unwrap();
        let namespace = format!("yaml-{:08x}", fastrand::u32(..));
        let console = console(kubeconfig.clone(), false, &store);
        let (admin, leftovers) =
            (console.connect(&Principal::Console, "test").unwrap(), vec![format!("namespace/{namespace}")]);
        let sandbox =
            Self { namespace, admin, leftovers, console, folder: tempfile::tempdir().unwrap(), store, kubeconfig };
        sandbox.run(&format!("create namespace {}", sandbox.namespace));
        sandbox
    }

    /// Runs kubectl as the administrator, with arguments that hold no spaces.
    pub fn run(&self, arguments: &str) -> String {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: &str) -> String {
        kubectl(&self.arguments(arguments), input.as_bytes())
    }

    /// Gives whether there was none.
    pub fn feed_allowing_refusals(&self, arguments: &str, input: &str) -> bool {
        run_kubectl(&self.arguments(arguments), input.as_bytes()).status.success()
    }

    fn arguments<'a>(&'a self, arguments: &'a str) -> Vec<&'a str> {
        let fixed = ["--kubeconfig", self.kubeconfig.to_str().unwrap(), "--namespace", &self.namespace];
        fixed.into_iter().chain(arguments.split(' ')).collect()
    }

    pub fn get(&self, what: &str) -> Value {
        serde_json::from_str(&self.run(&format!("get {what} -o json"))).unwrap()
    }

    pub fn object(&self, resource: &str, name: &str) -> ObjectRef {
        ObjectRef { name: name.to_owned(), ..self.admin.collection(resource, Some(&self.namespace)) }
    }

    pub fn read_only_console(&self) -> Console {
        console(self.kubeconfig.clone(), true, &self.store)
    }

    pub fn read_only(&self) -> Connection {
        connect(self.kubeconfig.clone(), true, &self.store)
    }

    /// A user of the administrator's own console, who has a ClusterRole in this namespace alone.
    pub fn signed_in_user(&self, role: &str) -> Connection {
        self.run(&format!("create rolebinding {role} --clusterrole={role} --user={}", self.namespace));
        let user = User { name: self.namespace.clone(), groups: Vec::new(), administrator: false };
        self.console.connect(&Principal::User(user.into()), "test").unwrap()
    }

    /// Someone who holds only these verbs, on ConfigMaps and Secrets.
    pub fn user(&self, verbs: &str) -> Connection {
        self.user_of(verbs, "configmaps,secrets")
    }

    /// Their service account is named after the verbs, with hyphens for commas.
    pub fn user_of(&self, verbs: &str, resources: &str) -> Connection {
        let name = verbs.replace(',', "-");
        self.run(&format!("create role {name} --verb={verbs} --resource={resources}"));
        self.run(&format!("create rolebinding {name} --role={name} --serviceaccount={}:{name}", self.namespace));
        self.run(&format!("create serviceaccount {name}"));
        let mut config: Value = serde_json::from_str(&self.run("config view --flatten --minify -o json")).unwrap();
        config["users"][0]["user"] = serde_json::json!({"token": self.run(&format!("create token {name}")).trim()});
        let file = self.folder.path().join(name);
        std::fs::write(&file, config.to_string()).unwrap();
        connect(file, false, &self.store)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.run(&format!("delete --wait=false --ignore-not-found {}", self.leftovers.join(" ")));
    }
}

pub const DAEMON_SET: &str = "apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
      - name: agent
        image: local.test/box:1
";
