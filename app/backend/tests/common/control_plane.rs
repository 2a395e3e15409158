//! A real control plane that lasts for one test alone.

use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

pub struct ControlPlane(pub PathBuf);

impl ControlPlane {
    /// Of an earlier Kubernetes.
    pub fn start(kubernetes: &str, settings: &[(&str, &str)]) -> Self {
        let programs = Path::new(ROOT).join(format!(".tools/kubernetes-server-{kubernetes}/bin"));
        assert!(programs.is_dir(), "`./x test` installs {}", programs.display());
        let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
        Self::current(&[settings, &[("PATH", &path)]].concat())
    }

    pub fn current(settings: &[(&str, &str)]) -> Self {
        Self::with_nodes(0, settings)
    }

    /// With DRA's partitions, shared devices and taints.
    pub fn with_all_of_dra() -> Self {
        Self::current(&[("CLUSTER_DRA", "all")])
    }

    /// With real kubelets.
    pub fn with_nodes(nodes: usize, settings: &[(&str, &str)]) -> Self {
        // Not TMPDIR, which can be too long for the unix sockets inside.
        let plane = Self(format!("/tmp/kubridge-{:08x}", fastrand::u32(..)).into());
        let mut up = plane.command("up");
        up.arg(nodes.to_string());
        assert!(
            up.env("CLUSTER_OWNER", std::process::id().to_string()).envs(settings.to_vec()).status().unwrap().success()
        );
        plane
    }

    /// Names of drivers, and perhaps `--fault` with its words.
    pub fn run_drivers(&self, arguments: &[&str]) {
        assert!(self.command("driver").args(arguments).status().unwrap().success());
    }

    fn command(&self, verb: &str) -> Command {
        let mut command = Command::new(Path::new(ROOT).join("end2end/cluster/cluster"));
        command.arg(verb).arg(&self.0);
        command
    }
}

impl Drop for ControlPlane {
    fn drop(&mut self) {
        self.command("down").status().unwrap();
    }
}
