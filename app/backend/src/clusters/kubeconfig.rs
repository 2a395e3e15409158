//! Finding the user's clusters, as kubectl does. Every context is one.

use std::error::Error;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use kube::config::{KubeConfigOptions, Kubeconfig};
use kubridge_model::console::ClusterInfo;

use super::credential::Credential;

/// The id of the cluster that the console itself runs in.
const IN_CLUSTER: &str = "in-cluster";

#[derive(Default)]
pub struct Kubeconfigs {
    pub(crate) contexts: Vec<(ClusterInfo, Source)>,
    pub(crate) current: Option<String>,
}

/// Where a cluster's address and credential are read from, at each login.
#[derive(Clone, PartialEq)]
pub(crate) enum Source {
    Context {
        files: Arc<[PathBuf]>,
        name: String,
    },
    InCluster,
    /// `None` if what is stored cannot be decrypted.
    Imported(Option<Arc<Credential>>),
}

#[derive(Debug)]
pub struct KubeconfigError {
    file: PathBuf,
    cause: String,
}

impl fmt::Display for KubeconfigError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "cannot use the kubeconfig {}: {}", self.file.display(), self.cause)
    }
}

impl Error for KubeconfigError {}

impl Kubeconfigs {
    /// Reads `named`, or else the files of `KUBECONFIG` that exist, or else `~/.kube/config`, or else the pod's own
    /// service account. Finding none is no error.
    pub fn find(named: Option<PathBuf>) -> Result<Self, KubeconfigError> {
        if let Some(file) = named {
            return Self::read(&[file]);
        }
        let mut files: Vec<PathBuf> = match std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
            Some(list) => std::env::split_paths(&list).collect(),
            None => std::env::home_dir().map(|home| home.join(".kube").join("config")).into_iter().collect(),
        };
        files.retain(|file| file.exists());
        let found = Self::read(&files)?;
        Ok(if found.is_empty() { Self::in_cluster().unwrap_or(found) } else { found })
    }

    /// Where files disagree, the first one wins.
    pub fn read(files: &[PathBuf]) -> Result<Self, KubeconfigError> {
        let merged = merge(files)?;
        let files: Arc<[PathBuf]> = files.into();
        let contexts = merged.contexts.into_iter().map(|named| {
            let namespace = named.context.and_then(|context| context.namespace).filter(|name| !name.is_empty());
            (
                ClusterInfo { id: named.name.clone(), namespace, ..ClusterInfo::default() },
                Source::Context { files: files.clone(), name: named.name },
            )
        });
        let contexts: Vec<_> = contexts.collect();
        let current = contexts.iter().find(|(info, _)| Some(&info.id) == merged.current_context.as_ref());
        let current = current.or(contexts.first()).map(|(info, _)| info.id.clone());
        Ok(Self { contexts, current })
    }

    pub fn is_empty(&self) -> bool {
        self.contexts.is_empty()
    }

    fn in_cluster() -> Option<Self> {
        let namespace = Some(kube::Config::incluster().ok()?.default_namespace);
        let info = ClusterInfo { id: IN_CLUSTER.to_owned(), namespace, ..ClusterInfo::default() };
        Some(Self { contexts: vec![(info, Source::InCluster)], current: Some(IN_CLUSTER.to_owned()) })
    }
}

impl Source {
    pub fn credential(&self) -> Option<&Credential> {
        if let Self::Imported(credential) = self { credential.as_deref() } else { None }
    }

    pub async fn config(&self) -> Result<kube::Config, Box<dyn Error + Send + Sync>> {
        Ok(match self {
            Self::Imported(Some(credential)) => credential.config().await?,
            Self::Imported(None) => return Err("its stored credential cannot be decrypted; replace it".into()),
            Self::InCluster => kube::Config::incluster()?,
            Self::Context { files, name } => {
                let options = KubeConfigOptions { context: Some(name.clone()), ..Default::default() };
                kube::Config::from_custom_kubeconfig(merge(files)?, &options).await?
            }
        })
    }
}

fn merge(files: &[PathBuf]) -> Result<Kubeconfig, KubeconfigError> {
    files.iter().try_fold(Kubeconfig::default(), |merged, file| {
        Kubeconfig::read_from(file).and_then(|next| merged.merge(next)).map_err(|error| {
            // Below its first line, a YAML error quotes the file, credentials and all.
            let cause = error.to_string().lines().next().unwrap_or_default().to_owned();
            KubeconfigError { file: file.clone(), cause }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(texts: &[&str]) -> Result<Kubeconfigs, KubeconfigError> {
        let folder = tempfile::tempdir().unwrap();
        let files: Vec<_> = (0..texts.len()).map(|index| folder.path().join(index.to_string())).collect();
        files.iter().zip(texts).for_each(|(file, text)| std::fs::write(file, text).unwrap());
        Kubeconfigs::read(&files)
    }

    #[test]
    fn the_first_file_wins_and_a_missing_current_context_falls_back() {
        let found = read(&[
            "current-context: gone\ncontexts: [{name: a, context: {cluster: x, namespace: one}}]",
            "\u{feff}contexts:\r\n- {name: a, context: {cluster: x, namespace: two}}\r\n- {name: b, context: {cluster: x}}\r\n",
        ])
        .unwrap();
        let contexts: Vec<_> = found.contexts.iter().map(|(info, _)| (&*info.id, info.namespace.as_deref())).collect();
        assert_eq!(contexts, [("a", Some("one")), ("b", None)]);
        assert_eq!(found.current.as_deref(), Some("a"));
    }

    #[test]
    fn a_broken_file_is_named_without_its_credentials() {
        let error = read(&["users:\n- name: a\n  user:\n    token: hunter2\n   oops: ["]).err().unwrap().to_string();
        assert!(error.contains("line") && !error.contains("hunter2"), "{error}");
    }
}
