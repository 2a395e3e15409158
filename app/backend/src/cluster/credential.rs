//! The address and credential of an imported cluster. It is built from known fields alone, so nothing that was
//! offered can make the console run a command or read a file.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use http::Uri;
use jiff::Timestamp;
use kubridge_model::base::encoding;
use kubridge_model::base::error::Error;
use kubridge_model::base::text::Text;
use kubridge_model::text;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::kubeconfig_files::blocking;
use super::settings::Settings;
use super::transport;
use crate::store::Secret;

/// An empty text is an absent one. Certificates and keys are base64 of PEM, as in a kubeconfig.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Credential {
    pub server: String,
    pub authority: String,
    pub insecure: bool,
    pub tls_server_name: String,
    pub proxy_url: String,
    pub disable_compression: bool,
    pub namespace: String,
    pub token: String,
    pub certificate: String,
    pub key: String,
    pub username: String,
    pub password: String,
}

impl Credential {
    pub fn seal(&self, secret: &Secret, id: &str) -> String {
        secret.seal(&format!("cluster:{id}"), json!(self).to_string().as_bytes())
    }

    pub fn open(secret: &Secret, id: &str, sealed: &str) -> Option<Self> {
        Self::from_stored(&secret.open(&format!("cluster:{id}"), sealed).ok()?)
    }

    /// Schema 5 can hold a token beside a user name or password that was never sent.
    fn from_stored(json: &[u8]) -> Option<Self> {
        let stored: Self = serde_json::from_slice(json).ok()?;
        let (username, password) = Default::default();
        Some(if stored.token.is_empty() { stored } else { Self { username, password, ..stored } })
    }

    pub(super) fn settings(&self) -> Result<Settings, Text> {
        let cluster = json!({
            "server": self.server, "certificate-authority-data": self.authority, "proxy-url": self.proxy_url,
            "insecure-skip-tls-verify": self.insecure, "tls-server-name": self.tls_server_name,
            "disable-compression": self.disable_compression,
        });
        let user = json!({
            "token": self.token, "client-certificate-data": self.certificate, "client-key-data": self.key,
            "username": self.username, "password": self.password,
        });
        Settings::new(&cluster, &user)
    }

    /// Whether its certificates, key and proxy can be used. It contacts nothing.
    pub async fn check(&self) -> Result<(), Error> {
        let credential = self.clone();
        blocking(move || transport::client(credential.settings()?)).await.map(drop).map_err(Error::invalid)
    }
}

/// What a token in the form of a JWT says of itself.
pub fn expiry(token: &str) -> Option<Timestamp> {
    let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?).ok()?;
    Timestamp::from_second(serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_f64()? as i64).ok()
}

/// An API server's address as people write it. The refusals do not quote it, since it may hold a password.
pub fn server(typed: &str) -> Result<String, Text> {
    let typed = typed.trim();
    let (scheme, rest) = typed.split_once("://").unwrap_or(("https", typed));
    if !scheme.eq_ignore_ascii_case("https") {
        return Err(text!(
            "The address must start with https://, or the credential would travel unencrypted.",
            "地址必须以 https:// 开头，否则凭据将以明文传输。"
        ));
    }
    let address = format!("https://{}", rest.trim_end_matches('/'));
    let usable = |uri: Uri| {
        let port = uri.authority().zip(uri.host()).and_then(|(whole, host)| whole.as_str().strip_prefix(host));
        uri.host() != Some("") && (port == Some("") || uri.port_u16().is_some())
    };
    if !rest.is_ascii() || rest.contains(['@', '?', '#']) || !address.parse().is_ok_and(usable) {
        return Err(text!(
            "Give the API server's address as in https://10.0.0.1:6443, with no spaces, full-width characters, user name or query.",
            "请按 https://10.0.0.1:6443 的格式填写 API Server 地址，不要包含空格、全角字符、用户名或查询参数。"
        ));
    }
    Ok(address)
}

/// A token as it is copied from a terminal or a header.
pub fn token(typed: &str) -> Result<String, Text> {
    let typed = typed.trim();
    let token = typed.strip_prefix("Bearer ").unwrap_or(typed).lines().map(str::trim).collect::<String>();
    if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(text!(
            "The token holds a space or another character that no token has. Copy it again.",
            "令牌中含有空格或其他不应出现的字符。请重新复制。"
        ));
    }
    // How base64 spells the start of every JWT.
    if token.starts_with("ZXlK") {
        return Err(text!(
            "The token is still in base64, as a Secret stores it. Decode it with base64 -d.",
            "令牌仍是 Secret 中保存的 base64 形式。请先用 base64 -d 解码。"
        ));
    }
    Ok(token)
}

/// PEM, or base64 of PEM, as base64. `tag` ends its first line, and `field` names it in a refusal.
pub fn pem(typed: &str, tag: &str, field: &str) -> Result<String, Text> {
    let typed = typed.trim();
    if typed.is_empty() {
        return Ok(String::new());
    }
    let decoded = BASE64_STANDARD.decode(typed.split_whitespace().collect::<String>()).unwrap_or_else(|_| typed.into());
    let lines: String =
        encoding::decode(&decoded).unwrap_or_default().lines().map(|line| format!("{}\n", line.trim())).collect();
    let marks = |edge: &str| lines.lines().any(|line| line.contains(edge) && line.ends_with(&format!("{tag}-----")));
    if !(marks("-----BEGIN ") && marks("-----END ")) {
        return Err(text!(
            "{field} is not a whole {tag} in PEM, or in base64 of PEM. Copy it again.",
            "{field} 不是完整的 {tag}（PEM 格式或其 base64 编码）。请重新复制。"
        ));
    }
    Ok(BASE64_STANDARD.encode(lines))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_token_beside_an_unused_user_name_still_connects() {
        let opened = Credential::from_stored(br#"{"server":"https://a.test","token":"t","username":"admin"}"#).unwrap();
        assert!(opened.token == "t" && opened.settings().is_ok());
    }
}
