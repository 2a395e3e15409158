//! Reading what an administrator offers for import: a kubeconfig, or an address and a token.

use kubridge_model::base::error::Error;
use kubridge_model::base::text::Text;
use kubridge_model::features::admin::clusters;
use kubridge_model::features::admin::clusters::{ContextChoice, CredentialInput, MAX_CREDENTIAL_BYTES};
use kubridge_model::kube::views::{Kubeconfig, KubeconfigCluster};
use kubridge_model::text;
use kubridge_model::yaml;
use serde_json::{Value, json};

use crate::base::pool;
use crate::cluster::credential;
use crate::cluster::credential::Credential;
use crate::cluster::kubeconfig_files::{PATHS, entry, string_field};

const PROGRAMS: [&str; 2] = ["exec", "auth-provider"];
const IMPERSONATION: [&str; 4] = ["as", "as-uid", "as-groups", "as-user-extra"];
const MAX_CONTEXTS: usize = 500;

/// A new token for the address of the `stored` credential keeps that one's other settings.
pub async fn read(offer: CredentialInput, stored: Option<&Credential>) -> Result<Credential, Error> {
    let credential = match offer {
        CredentialInput::Kubeconfig { text, context } => {
            pool::run_blocking(move || of_context(&parse(&text)?, &context)).await?
        }
        CredentialInput::Token { server, token, authority } => of_token(&server, &token, &authority, stored),
    };
    let credential = credential.map_err(Error::invalid)?;
    credential.check().await?;
    Ok(credential)
}

pub fn contexts(text: &str) -> Result<Vec<ContextChoice>, Text> {
    let file = parse(text)?;
    let choices =
        Kubeconfig::of(&file).contexts().raw_items().iter().take_while(|_| !pool::is_cancelled()).map(|entry| {
            let name = string_field(entry, "name");
            let server = of_context(&file, &name).map(|credential| credential.server);
            ContextChoice { current: name == string_field(&file, "current-context"), name, server }
        });
    Ok(choices.collect())
}

fn of_token(server: &str, token: &str, authority: &str, stored: Option<&Credential>) -> Result<Credential, Text> {
    if server.len() + token.len() + authority.len() > MAX_CREDENTIAL_BYTES {
        return Err(clusters::too_large());
    }
    let (server, token) = (credential::server(server)?, credential::token(token)?);
    if token.is_empty() {
        return Err(text!("Give a token.", "请填写令牌。"));
    }
    let authority = credential::pem(authority, "CERTIFICATE", "CA")?;
    let kept = stored.filter(|stored| stored.server == server).cloned().unwrap_or_default();
    let (authority, insecure) = if authority.is_empty() { (kept.authority, kept.insecure) } else { (authority, false) };
    let Credential { tls_server_name, proxy_url, disable_compression, namespace, .. } = kept;
    let route = Credential { tls_server_name, proxy_url, disable_compression, namespace, ..Default::default() };
    Ok(Credential { server, token, authority, insecure, ..route })
}

fn parse(text: &str) -> Result<Value, Text> {
    if text.len() > MAX_CREDENTIAL_BYTES {
        return Err(clusters::too_large());
    }
    let (document, _) =
        yaml::read_one(text, pool::is_cancelled).map_err(|finding| match (finding.place, finding.message) {
            (Some(place), Text { en, zh }) => {
                let line = place.line;
                text!("Line {line}: {en}", "第 {line} 行：{zh}")
            }
            (None, message) => message,
        })?;
    // Each context is checked with all that it names, so aliases must not multiply that.
    if document.value.to_string().len() > 2 * MAX_CREDENTIAL_BYTES {
        return Err(clusters::too_large());
    }
    match Kubeconfig::of(&document.value).contexts().len() {
        0 => Err(text!(
            "This is not a kubeconfig: it has no contexts. Paste the output of: kubectl config view --minify --flatten",
            "这不是 kubeconfig：其中没有 contexts。请粘贴此命令的输出：kubectl config view --minify --flatten"
        )),
        1..=MAX_CONTEXTS => Ok(document.value),
        _ => Err(text!(
            "This holds more than {MAX_CONTEXTS} contexts. Export one: kubectl config view --minify --flatten",
            "其中的上下文超过了 {MAX_CONTEXTS} 个。请只导出一个：kubectl config view --minify --flatten"
        )),
    }
}

fn of_context(file: &Value, name: &str) -> Result<Credential, Text> {
    let name = match (name, Kubeconfig::of(file).contexts().raw_items(), string_field(file, "current-context")) {
        ("", [only], _) => string_field(only, "name"),
        ("", _, current) if current.is_empty() => return Err(text!("Choose a context.", "请选择一个上下文。")),
        ("", _, current) => current,
        _ => name.to_owned(),
    };
    let context = entry(file, "context", &name)?;
    let cluster = entry(file, "cluster", &string_field(context, "cluster"))?;
    let user = entry(file, "user", &string_field(context, "user"))?;
    refuse_what_is_not_inline(cluster, user)?;

    let pem = |of: &Value, field: &str, tag: &str| credential::pem(string(of, field)?, tag, field);
    let credential = Credential {
        server: credential::server(string(cluster, "server")?)?,
        authority: pem(cluster, "certificate-authority-data", "CERTIFICATE")?,
        insecure: KubeconfigCluster::of(cluster).insecure_skip_tls_verify(),
        tls_server_name: string(cluster, "tls-server-name")?.trim().to_owned(),
        proxy_url: string(cluster, "proxy-url")?.trim().to_owned(),
        disable_compression: KubeconfigCluster::of(cluster).disable_compression(),
        namespace: string_field(context, "namespace"),
        token: credential::token(string(user, "token")?)?,
        certificate: pem(user, "client-certificate-data", "CERTIFICATE")?,
        key: pem(user, "client-key-data", "PRIVATE KEY")?,
        username: string(user, "username")?.to_owned(),
        password: string(user, "password")?.to_owned(),
    };
    let Credential { token, certificate, key, username, password, authority, insecure, .. } = &credential;
    if certificate.is_empty() != key.is_empty() {
        return Err(text!(
            "client-certificate-data and client-key-data go together, and one is missing.",
            "client-certificate-data 和 client-key-data 必须同时提供，但缺少其中一个。"
        ));
    }
    if token.is_empty() && key.is_empty() && (username.is_empty() || password.is_empty()) {
        return Err(text!(
            "The user of context “{name}” has no token and no client certificate.",
            "上下文 “{name}” 的用户既没有令牌，也没有客户端证书。"
        ));
    }
    if *insecure && !authority.is_empty() {
        return Err(text!(
            "insecure-skip-tls-verify and certificate-authority-data contradict each other. Remove one.",
            "insecure-skip-tls-verify 与 certificate-authority-data 互相矛盾。请删除其中一个。"
        ));
    }
    Ok(credential)
}

fn refuse_what_is_not_inline(cluster: &Value, user: &Value) -> Result<(), Text> {
    let blanks = [Value::Null, json!(""), json!([]), json!({})];
    let is_set = |field: &&str| [cluster, user].iter().any(|entry| !blanks.contains(&entry[*field]));
    if let Some(field) = PROGRAMS.into_iter().find(is_set) {
        return Err(text!(
            "This context logs in through “{field}”, which Kubridge does not run for an imported cluster. Use a ServiceAccount's token.",
            "此上下文通过 “{field}” 登录，而 Kubridge 不会为导入的集群运行它。请改用 ServiceAccount 的令牌。"
        ));
    }
    if let Some(field) = PATHS.into_iter().find(is_set) {
        return Err(text!(
            "“{field}” names a file, and only inline credentials are imported. Inline them: kubectl config view --minify --flatten",
            "“{field}” 指向文件，而导入只接受内联凭据。请用此命令将其内联：kubectl config view --minify --flatten"
        ));
    }
    IMPERSONATION.into_iter().find(is_set).map_or(Ok(()), |field| {
        Err(text!(
            "This context acts as someone else through “{field}”. Import a credential of its own.",
            "此上下文通过 “{field}” 模拟其他用户。请导入该用户自己的凭据。"
        ))
    })
}

fn string<'a>(of: &'a Value, field: &str) -> Result<&'a str, Text> {
    match &of[field] {
        Value::Null => Ok(""),
        Value::String(blank) if matches!(blank.as_str(), "REDACTED" | "DATA+OMITTED") => Err(text!(
            "kubectl left “{field}” out of this text. Export it whole: kubectl config view --minify --flatten",
            "kubectl 在此文本中隐去了 “{field}”。请完整导出：kubectl config view --minify --flatten"
        )),
        Value::String(value) => Ok(value),
        _ => Err(text!("“{field}” must be text. Put it in quotes.", "“{field}” 必须是文本。请为其加上引号。")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(cluster: &str, user: &str) -> String {
        format!(
            "clusters: [{{name: c, cluster: {{server: 'https://127.0.0.1:1/', {cluster}}}}}]
users: [{{name: 12345, user: {{{user}}}}}, {{name: other, user: {{exec: {{command: unused}}}}}}]
contexts: [{{name: a, context: {{cluster: c, user: 12345, namespace: shop}}}}]"
        )
    }

    #[test]
    fn only_inline_credentials_pass_and_a_refusal_names_its_field_but_no_secret() {
        let cases = [
            ("", "token: hunter2, exec: {command: login}", "“exec”"),
            ("", "auth-provider: {name: oidc, config: {id-token: hunter2}}", "“auth-provider”"),
            ("", "tokenFile: token.txt", "“tokenFile” names a file"),
            ("", "token: hunter2, client-key: key.pem", "“client-key” names a file"),
            ("", "client-certificate: cert.pem", "“client-certificate” names a file"),
            ("certificate-authority: ca.pem", "token: hunter2", "“certificate-authority” names a file"),
            ("", "token: hunter2, as-groups: [admins]", "“as-groups”"),
            ("", "token: REDACTED", "kubectl left “token” out"),
            ("certificate-authority-data: DATA+OMITTED", "token: hunter2", "kubectl left"),
            ("", "client-key-data: hunter2", "client-key-data is not a whole PRIVATE KEY"),
            ("", "token: [hunter2]", "must be text"),
            ("", "token: 'hunter2", "Line "),
            ("", "", "no token"),
        ];
        for (cluster, user, words) in cases {
            let refusal = parse(&file(cluster, user)).and_then(|file| of_context(&file, "")).err().unwrap().en;
            assert!(refusal.contains(words) && !refusal.contains("hunter2"), "{refusal}");
        }
    }

    #[test]
    fn a_file_from_windows_is_read_and_its_other_users_do_not_matter() {
        let text =
            format!("\u{feff}---\n{}\n", file("", "token: abc, exec: null, as-user-extra: {}")).replace('\n', "\r\n");
        let Credential { server, token, namespace, .. } = of_context(&parse(&text).unwrap(), "a").unwrap();
        assert_eq!([server, token, namespace], ["https://127.0.0.1:1", "abc", "shop"]);
    }

    #[test]
    fn an_address_and_a_token_are_read_as_people_paste_them() {
        for (typed, server) in
            [(" api.test:6443/ ", "https://api.test:6443"), ("HTTPS://[::1]/k8s/c-1", "https://[::1]/k8s/c-1")]
        {
            let read = of_token(typed, " Bearer abc\r\n def\n", "", None).unwrap();
            assert_eq!([read.server, read.token], [server, "abcdef"]);
        }
        for bad in
            ["", "http://a.test", "https://u:p@a.test", "a.test:99999", "a.test：6443", "a b", "https://:1", "a.test?x"]
        {
            assert!(of_token(bad, "abc", "", None).is_err(), "{bad}");
        }
        for bad in ["", "a b", "令牌", "ZXlKhbGci"] {
            assert!(of_token("a.test", bad, "", None).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_new_token_keeps_the_authority_of_the_same_address_only() {
        let stored = Credential {
            server: "https://a.test".into(),
            authority: "ca".into(),
            key: "key".into(),
            ..Default::default()
        };
        let renewed =
            |server| of_token(server, "new", "", Some(&stored)).map(|read| [read.authority, read.key]).unwrap();
        assert_eq!([renewed("a.test/"), renewed("b.test")], [["ca", ""], ["", ""]]);
    }
}
