//! A kubeconfig. It is no API object, so no schema checks these. Fields that refuse a wrong type are read through serde.

use super::{Json, List};

views! {
    Kubeconfig as [] {
        clusters: List<'a, Json<'a>>,
        users: List<'a, Json<'a>>,
        contexts: List<'a, Json<'a>>,
    }

    KubeconfigCluster as [] {
        insecure_skip_tls_verify = "insecure-skip-tls-verify": bool,
        disable_compression = "disable-compression": bool,
        extensions: List<'a, KubeconfigExtension<'a>>,
    }

    KubeconfigExtension as [] {
        name: &'a str,
        extension: Json<'a>,
    }

    KubeconfigUser as [] {
        exec: KubeconfigExec<'a>,
        auth_provider = "auth-provider": KubeconfigAuthProvider<'a>,
    }

    KubeconfigExec as [] {
        command: &'a str,
    }

    KubeconfigAuthProvider as [] {
        name: &'a str,
    }
}
