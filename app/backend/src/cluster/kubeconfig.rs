//! Finding the user's clusters, as kubectl does. Every context is one.

use std::path::PathBuf;
use std::sync::Arc;

use kubridge_model::base::cluster::ClusterInfo;
use kubridge_model::base::text::Text;
use kubridge_model::text;

use super::credential::Credential;
pub use super::kubeconfig_files::KubeconfigError;
use super::kubeconfig_files::{Files, blocking};
use super::settings::Settings;

/// The id of the cluster that the console itself runs in.
const IN_CLUSTER: &str = "in-cluster";

#[derive(Default)]
pub struct Kubeconfigs {
    pub(super) contexts: Vec<(ClusterInfo, CredentialSource)>,
    pub(super) current: Option<String>,
}

/// Where a cluster's address and credential are read from, at each login.
#[derive(Clone, PartialEq)]
pub(super) enum CredentialSource {
    Context {
        files: Arc<[PathBuf]>,
        name: String,
    },
    InCluster,
    /// `None` if what is stored cannot be decrypted.
    Imported(Option<Arc<Credential>>),
}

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
        let merged = Files::read(files)?;
        let files: Arc<[PathBuf]> = files.into();
        let contexts = merged.contexts().into_iter().map(|(name, namespace)| {
            let namespace = Some(namespace).filter(|name| !name.is_empty());
            let info = ClusterInfo { id: name.clone(), namespace, ..ClusterInfo::default() };
            (info, CredentialSource::Context { files: files.clone(), name })
        });
        let (contexts, current): (Vec<_>, _) = (contexts.collect(), merged.current_context());
        let current = contexts.iter().find(|(info, _)| Some(&info.id) == current.as_ref());
        let current = current.or(contexts.first()).map(|(info, _)| info.id.clone());
        Ok(Self { contexts, current })
    }

    pub fn is_empty(&self) -> bool {
        self.contexts.is_empty()
    }

    fn in_cluster() -> Option<Self> {
        let namespace = Some(kube::Config::incluster().ok()?.default_namespace);
        let info = ClusterInfo { id: IN_CLUSTER.to_owned(), namespace, ..ClusterInfo::default() };
        Some(Self { contexts: vec![(info, CredentialSource::InCluster)], current: Some(IN_CLUSTER.to_owned()) })
    }
}

impl CredentialSource {
    pub fn credential(&self) -> Option<&Credential> {
        if let Self::Imported(credential) = self { credential.as_deref() } else { None }
    }

    pub async fn settings(&self) -> Result<Settings, Text> {
        let source = self.clone();
        blocking(move || match source {
            Self::Imported(Some(credential)) => credential.settings(),
            Self::Imported(None) => Err(text!(
                "Its stored credential cannot be decrypted. Replace it.",
                "无法解密已保存的凭据。请更换凭据。"
            )),
            Self::InCluster => Settings::in_cluster(),
            Self::Context { files, name } => {
                let (cluster, user) = Files::read(&files)?.cluster_and_user(&name)?;
                Settings::new(&cluster, &user)
            }
        })
        .await
    }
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
    fn an_empty_file_or_current_context_yields_to_the_next() {
        let contexts = "contexts: [{name: a, context: null}, {name: 12345}, {name: a}, {}]";
        let found =
            read(&["", "current-context: ''\nusers: null", &format!("current-context: 12345\n{contexts}")]).unwrap();
        assert_eq!((found.contexts.len(), found.current.as_deref()), (2, Some("12345")));
        assert!(read(&["some notes"]).is_err() && read(&["contexts: {name: a}"]).is_err());
    }

    #[test]
    fn a_broken_file_is_named_without_its_credentials() {
        let error = read(&["users:\n- name: a\n  user:\n    token: hunter2\n   oops: ["]).err().unwrap().to_string();
        assert!(error.contains("line") && !error.contains("hunter2"), "{error}");
    }
}
