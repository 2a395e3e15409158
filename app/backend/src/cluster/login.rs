//! Turning a context's exec plugin or OIDC provider into a credential. kube would run a plugin three times, on the
//! caller's thread, with no way to stop it.

use std::process::{Output, Stdio};
use std::time::Duration;

use jiff::Timestamp;
use kube::config::ExecConfig;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::text::Text;
use kubridge_model::kube::views::{ExecCredential, NonEmpty};
use kubridge_model::text;
use serde_json::{Value, json};
use tokio::process::Command;

use super::kubeconfig::CredentialSource;
use super::settings::{AuthMethod, ClientCertificate, Settings};
use super::{credential, oidc_refresh};

/// Leaves time for a login in the browser, as kubelogin starts.
const TIMEOUT: Duration = Duration::from_secs(30);

/// Puts a credential in the place of the plugin or provider, and says when it expires.
pub async fn log_in(
    cluster: &str,
    source: &CredentialSource,
    settings: &mut Settings,
) -> Result<Option<Timestamp>, Error> {
    match std::mem::take(&mut settings.auth) {
        AuthMethod::Plugin(plugin) => run_plugin(cluster, &plugin, settings).await,
        AuthMethod::Oidc(config) => {
            let token = oidc_refresh::id_token(cluster, source, &config).await?;
            let expires = credential::expiry(&token);
            settings.auth = AuthMethod::Token(token);
            Ok(expires)
        }
        ready => {
            settings.auth = ready;
            Ok(None)
        }
    }
}

async fn run_plugin(cluster: &str, plugin: &ExecConfig, settings: &mut Settings) -> Result<Option<Timestamp>, Error> {
    let program = plugin.command.as_deref().unwrap_or_default();
    let output = wait_for_plugin(cluster, plugin).await?;
    let reply: Value = serde_saphyr::from_slice(&output.stdout).unwrap_or_default();
    let status = ExecCredential::of(&reply).status();
    let certificate = status.client_certificate_data().non_empty().zip(status.client_key_data().non_empty());
    if !output.status.success() || (status.token().is_empty() && certificate.is_none()) {
        let message = text!(
            "The login plugin of cluster {cluster}, {program}, gave no credential. Log in again; this page then recovers.",
            "集群 {cluster} 的登录插件 {program} 没有返回凭据。请重新登录，本页面随后会自动恢复。"
        );
        let complaint = format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
        return Err(failed(message).with_detail(complaint.trim()));
    }
    settings.auth = status.token().non_empty().map_or(AuthMethod::None, |token| AuthMethod::Token(token.to_owned()));
    settings.certificate = certificate.map(|(chain, key)| ClientCertificate { chain: chain.into(), key: key.into() });
    Ok(status.expiration_timestamp().parse().ok())
}

async fn wait_for_plugin(cluster: &str, plugin: &ExecConfig) -> Result<Output, Error> {
    let program = plugin.command.as_deref().unwrap_or_default();
    let seconds = TIMEOUT.as_secs();
    let output = tokio::time::timeout(TIMEOUT, command(program, plugin).output()).await.map_err(|_| {
        failed(text!(
            "The login plugin of cluster {cluster}, {program}, did not answer in {seconds} seconds. Log in with kubectl first.",
            "集群 {cluster} 的登录插件 {program} 在 {seconds} 秒内没有响应。请先用 kubectl 登录。"
        ))
    })?;
    output.map_err(|error| {
        let message = text!(
            "The login plugin of cluster {cluster}, {program}, could not be started. Install it, or put it on PATH.",
            "无法启动集群 {cluster} 的登录插件 {program}。请安装它，或将其加入 PATH。"
        );
        failed(message).with_detail(format!("{error}\n{}", plugin.install_hint.as_deref().unwrap_or_default()).trim())
    })
}

fn failed(message: Text) -> Error {
    Error::new(ErrorKind::Credentials, message)
}

fn command(program: &str, plugin: &ExecConfig) -> Command {
    let mut info = json!({"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": {"interactive": false}});
    if plugin.provide_cluster_info {
        info["spec"]["cluster"] = json!(plugin.cluster);
    }
    let variables = plugin.env.iter().flatten();
    let variables = variables.filter_map(|one| Some((one.get("name")?, one.get("value").map_or("", String::as_str))));
    let mut command = Command::new(program);
    command.args(plugin.args.iter().flatten()).envs(variables).env("KUBERNETES_EXEC_INFO", info.to_string());
    command.stdin(Stdio::null()).kill_on_drop(true);
    command
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_plugin_that_hangs_is_named_and_ended() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let plugin = json!({"command": "sh", "args": ["-c", r#"exec sleep 86400 3>"$0""#, pipe]});
        let (plugin, began) = (serde_json::from_value(plugin).unwrap(), tokio::time::Instant::now());
        // The clock stands still while a blocking task runs, so it waits until the plugin holds the pipe.
        let opened = tokio::task::spawn_blocking(|| std::fs::File::open(pipe));

        let error = wait_for_plugin("hanging", &plugin).await.unwrap_err();
        assert!(error.message.en.contains("login plugin of cluster hanging, sh, did not answer"), "{error}");
        assert_eq!((error.kind, began.elapsed()), (ErrorKind::Credentials, TIMEOUT));
        // The pipe ends when the plugin does.
        assert_eq!(opened.await.unwrap().unwrap().read(&mut [0]).unwrap(), 0);
    }
}
