//! The connection test: whether a cluster answers, and what the console's credential may do there.

use std::sync::Arc;

use futures::future::try_join_all;
use http::Request;
use http::header::CONTENT_TYPE;
use kubridge_model::base::cluster::ClusterInfo;
use kubridge_model::base::cluster::{ConnectionReport, Impersonation};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::identity::user::User;
use kubridge_model::kube::failure;
use kubridge_model::kube::views::{NonEmpty, SelfSubjectAccessReview, SelfSubjectReview, VersionInfo};
use kubridge_model::text;
use serde_json::{Value, json};

use super::credential::Credential;
use super::kubeconfig::CredentialSource;
use super::transport::SHORT_TIMEOUT;
use crate::Principal;
use crate::cluster::{Cluster, credential};

/// Tests a credential that no cluster of the console has yet.
pub async fn of_credential(credential: Credential, asker: Option<&User>) -> Result<ConnectionReport, Error> {
    let info = ClusterInfo { id: credential.server.clone(), ..ClusterInfo::default() };
    of_cluster(&Cluster::new(info, CredentialSource::Imported(Some(Arc::new(credential)))), asker).await
}

/// `asker` is who would be impersonated.
pub async fn of_cluster(cluster: &Cluster, asker: Option<&User>) -> Result<ConnectionReport, Error> {
    let login = cluster.login().await?;
    let version = cluster.ask::<Value>(Request::get("/version").body(Vec::new())).await;
    let version = version.map_err(|error| explained(error, login.proxy.as_deref()))?;
    let reads = |verb: &str| may(cluster, json!({"verb": verb, "group": "*", "resource": "*"}));
    let impersonation = async {
        Ok::<_, Error>(match asker {
            Some(user) => Some(impersonation(cluster, user).await?),
            None => None,
        })
    };
    let rights = async { tokio::try_join!(reads("list"), reads("watch"), impersonation) };
    let identity = preview(cluster, "authentication.k8s.io", "SelfSubjectReview", Value::Null);
    let (rights, identity, ready) = tokio::join!(rights, identity, ready(cluster));
    let (lists, watches, impersonation) = rights?;
    Ok(ConnectionReport {
        version: VersionInfo::of(&version).git_version().to_owned(),
        ready,
        identity: identity.ok().and_then(|reply| {
            SelfSubjectReview::of(&reply).status().user_info().username().non_empty().map(str::to_owned)
        }),
        expires: cluster.source.credential().and_then(|own| credential::expiry(&own.token)).map(|at| at.to_string()),
        reads_all: lists && watches,
        impersonation,
        verifies_server: login.verifies_server,
    })
}

async fn ready(cluster: &Cluster) -> Option<bool> {
    let request = Request::get("/readyz").body(Vec::new()).ok()?;
    match cluster.exchange(&Principal::Console, request, None, SHORT_TIMEOUT).await {
        Ok(_) => Some(true),
        Err(error) => (error.kind == ErrorKind::Unreachable).then_some(false),
    }
}

async fn impersonation(cluster: &Cluster, user: &User) -> Result<Impersonation, Error> {
    let may =
        |resource: &str, name: &str| may(cluster, json!({"verb": "impersonate", "resource": resource, "name": name}));
    if tokio::try_join!(may("users", ""), may("groups", ""))? == (true, true) {
        return Ok(Impersonation::Anyone);
    }
    let mut own = vec![may("users", &user.name)];
    own.extend(user.groups.iter().map(|group| may("groups", group)));
    Ok(if try_join_all(own).await?.contains(&false) { Impersonation::NotYou } else { Impersonation::ListedWithYou })
}

async fn may(cluster: &Cluster, attributes: Value) -> Result<bool, Error> {
    let spec = json!({"resourceAttributes": attributes});
    let review = preview(cluster, "authorization.k8s.io", "SelfSubjectAccessReview", spec).await?;
    Ok(SelfSubjectAccessReview::of(&review).status().allowed())
}

async fn preview(cluster: &Cluster, group: &str, kind: &str, spec: Value) -> Result<Value, Error> {
    let mut question = json!({"apiVersion": format!("{group}/v1"), "kind": kind});
    if !spec.is_null() {
        question["spec"] = spec;
    }
    let request = Request::post(format!("/apis/{group}/v1/{}s", kind.to_lowercase()));
    cluster.ask(request.header(CONTENT_TYPE, "application/json").body(question.to_string().into_bytes())).await
}

/// A certificate that fails is the commonest mistake of an import, and no fault of the network.
fn explained(error: Error, proxy: Option<&str>) -> Error {
    let said = error.detail.as_deref().unwrap_or_default();
    let message = if !said.contains("invalid peer certificate") {
        return error;
    } else if said.contains("not valid for name") || said.contains("NotValidForName") {
        text!(
            "The API server's certificate is not for this address. Use a name that it lists, or set tls-server-name.",
            "API Server 的证书不适用于此地址。请使用证书中列出的名称，或设置 tls-server-name。"
        )
    } else if said.to_lowercase().contains("expired") {
        text!("The API server's certificate has expired.", "API Server 的证书已过期。")
    } else {
        text!(
            "The API server's certificate is not trusted. Give the cluster's CA certificate.",
            "API Server 的证书不受信任。请提供该集群的 CA 证书。"
        )
    };
    failure::through(proxy, Error { message, ..error })
}
