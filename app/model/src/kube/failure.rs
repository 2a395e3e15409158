//! Putting a cluster's refusals and silences into words.

use std::fmt::Display;
use std::time::Duration;

use serde_json::{Value, json};

use super::dra;
use crate::base::error::{Error, ErrorKind, FieldError, changed_meanwhile};
use crate::base::text::Text;
use crate::kube::access::Permission;
use crate::kube::views::Status;
use crate::text;

/// Of a reply that is no Status, such as a proxy's error page.
const QUOTED_CHARACTERS: usize = 500;

pub fn from_reply(cluster: &str, code: u16, body: &[u8], about: Option<&Permission>) -> Error {
    let status = serde_json::from_slice::<Value>(body).ok().filter(|status| Status::of(status).kind() == "Status");
    let status = status.unwrap_or_else(|| {
        let quoted: String = String::from_utf8_lossy(body).chars().take(QUOTED_CHARACTERS).collect();
        json!({"code": code, "message": format!("HTTP {code}: {quoted}")})
    });
    from_status(cluster, Status::of(&status), about)
}

pub fn from_status(cluster: &str, status: Status, about: Option<&Permission>) -> Error {
    let said = status.message();
    let refused = || text!("Cluster {cluster} refused this: {said}", "集群 {cluster} 拒绝了此操作：{said}");
    let name = about.map(|about| about.object.qualified_name()).unwrap_or_default();
    let (kind, message) = match (status.code(), about) {
        (401, _) => (
            ErrorKind::Credentials,
            text!(
                "Cluster {cluster} does not accept the credential. Log in to it again; this page then recovers.",
                "集群 {cluster} 不接受当前凭据。请重新登录该集群，本页面随后会自动恢复。"
            ),
        ),
        (403, _) if said.contains("\" cannot impersonate ") => (
            ErrorKind::Forbidden,
            text!(
                "Cluster {cluster} does not let this console act in your name. Ask whoever runs it to allow that.",
                "集群 {cluster} 不允许此控制台以您的身份执行操作。请联系控制台的管理员授权。"
            ),
        ),
        // Quotas and admission policies answer 403 too, and their words are the cause.
        (403, Some(about)) if said.contains("\" cannot ") => (ErrorKind::Forbidden, about.refusal()),
        (403, _) => (ErrorKind::Forbidden, refused()),
        (404, Some(about)) if about.object.name.is_empty() && status.details().name().is_empty() => {
            return not_served(cluster, &about.object.resource).with_detail(said);
        }
        (404, Some(about)) if status.details().name() == about.object.name => (
            ErrorKind::NotFound,
            text!("{name} does not exist in cluster {cluster}.", "集群 {cluster} 中不存在 {name}。"),
        ),
        (404, _) => (ErrorKind::NotFound, refused()),
        (409, _) if status.reason() == "AlreadyExists" => (ErrorKind::AlreadyExists, refused()),
        (409, _) => (ErrorKind::Conflict, changed_meanwhile(&name)),
        (410, _) => (
            ErrorKind::Expired,
            text!(
                "The watch fell behind cluster {cluster}. The list is being read again.",
                "监听已落后于集群 {cluster}，正在重新读取列表。"
            ),
        ),
        (429 | 500.., _) => (
            ErrorKind::Unreachable,
            text!("Cluster {cluster} cannot do this now: {said}", "集群 {cluster} 目前无法处理此请求：{said}"),
        ),
        _ => (ErrorKind::Invalid, refused()),
    };
    let causes = status
        .details()
        .causes()
        .iter()
        .map(|cause| FieldError { field: cause.field().to_owned(), message: cause.message().to_owned() });
    Error {
        kind,
        message,
        detail: Some(said.to_owned()),
        causes: causes.collect(),
        status: status.code().try_into().ok(),
    }
}

/// Whether it is the user or the cluster's mark that is refused, and not the one object, as by a quota.
pub fn is_loss_of_access(error: &Error) -> bool {
    match error.kind {
        ErrorKind::Forbidden => error.detail.as_ref().is_none_or(|said| said.contains("\" cannot ")),
        kind => matches!(kind, ErrorKind::ReadOnly | ErrorKind::Credentials),
    }
}

/// Names the proxy, if there is one, since a variable may have chosen it unnoticed.
pub fn through(proxy: Option<&str>, error: Error) -> Error {
    let (Some(proxy), Text { en, zh }) = (proxy, &error.message) else { return error };
    let message = text!("{en} The connection goes through the proxy {proxy}.", "{zh}该连接经由代理 {proxy}。");
    Error { message, ..error }
}

pub fn silent(cluster: &str, waited: Duration, about: Option<&Permission>) -> Error {
    unreachable(cluster, format!("no answer in {} s", waited.as_secs()), about)
}

pub fn unreachable(cluster: &str, cause: impl Display, about: Option<&Permission>) -> Error {
    let message = if about.is_some_and(|about| about.verb.writes()) {
        text!(
            "Cluster {cluster} did not answer, so the change may or may not have been made. Check before you repeat it.",
            "集群 {cluster} 没有响应，无法确定修改是否已生效。请先确认再重试。"
        )
    } else {
        text!(
            "Cluster {cluster} cannot be reached. Check the network or VPN, and that its API server runs.",
            "无法连接集群 {cluster}。请检查网络或 VPN，并确认其 API Server 正在运行。"
        )
    };
    Error::new(ErrorKind::Unreachable, message).with_detail(cause)
}

pub fn garbled(cluster: &str, cause: &serde_json::Error) -> Error {
    let message = text!(
        "The address of cluster {cluster} does not answer as Kubernetes does. Check the address and any proxy before it.",
        "集群 {cluster} 的地址返回的不是 Kubernetes 的响应。请检查该地址及其前面的代理。"
    );
    Error::new(ErrorKind::Unreachable, message).with_detail(cause)
}

pub fn unusable_context(cluster: &str, Text { en, zh }: Text) -> Error {
    let message = text!(
        "The kubeconfig entry of cluster {cluster} cannot be used. {en}",
        "无法使用集群 {cluster} 的 kubeconfig 条目。{zh}"
    );
    Error::new(ErrorKind::Credentials, message)
}

pub fn not_served(cluster: &str, resource: &str) -> Error {
    if dra::RESOURCES.contains(&resource) {
        return Error::new(ErrorKind::NotServed, dra::not_served(cluster));
    }
    let message = text!(
        "Cluster {cluster} does not serve {resource}. Check the spelling, or install the API that provides it.",
        "集群 {cluster} 不提供 {resource}。请检查拼写，或安装提供该资源的 API。"
    );
    Error::new(ErrorKind::NotServed, message)
}

pub fn no_such_cluster(cluster: &str) -> Error {
    let message = text!(
        "This console has no cluster named “{cluster}”. Pick one from the cluster menu.",
        "此控制台没有名为 “{cluster}” 的集群。请从集群菜单中选择。"
    );
    Error::new(ErrorKind::NotFound, message)
}

pub fn import_refused(cluster: &str) -> Text {
    text!(
        "Cluster {cluster} does not accept the credential. It may have expired; an administrator can give a new one under System settings, Clusters.",
        "集群 {cluster} 不接受该凭据，它可能已过期。管理员可以在“系统配置 → 集群”中提供新的凭据。"
    )
}

pub fn retired(cluster: &str) -> Error {
    let message = text!(
        "Cluster {cluster} was removed from this console, or was given a new credential.",
        "集群 {cluster} 已从此控制台移除，或已更换凭据。"
    );
    Error::new(ErrorKind::NotFound, message)
}

pub fn marked_read_only(cluster: &str) -> Error {
    let message =
        text!("An administrator has marked cluster {cluster} read-only.", "管理员已将集群 {cluster} 标记为只读。");
    Error::new(ErrorKind::ReadOnly, message)
}

pub fn read_only() -> Error {
    let message = text!(
        "This console is read-only: it was started with --read-only.",
        "此控制台为只读模式：启动时指定了 --read-only。"
    );
    Error::new(ErrorKind::ReadOnly, message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::resource::ObjectRef;
    use crate::kube::access::Verb;

    fn refusal(said: &str) -> String {
        let object = ObjectRef { cluster: "prod".into(), resource: "pods".into(), ..Default::default() };
        from_status(
            "prod",
            Status::of(&json!({"code": 403, "message": said})),
            Some(&Permission::new(Verb::Create, object)),
        )
        .message
        .en
    }

    #[test]
    fn a_quota_is_not_mistaken_for_a_missing_right() {
        assert!(
            refusal(r#"pods is forbidden: User "a" cannot create resource "pods""#).starts_with("You lack the right")
        );
        assert!(refusal(r#"pods "web" is forbidden: exceeded quota: small"#).ends_with("exceeded quota: small"));
    }

    #[test]
    fn an_error_page_of_a_proxy_is_quoted_in_part() {
        let error = from_reply("prod", 502, "<html>".repeat(1000).as_bytes(), None);
        assert_eq!(error.kind, ErrorKind::Unreachable);
        assert_eq!(error.detail.unwrap().len(), "HTTP 502: ".len() + QUOTED_CHARACTERS);
    }
}
