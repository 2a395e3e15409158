//! What a kubeconfig's cluster and user mean, by kubectl's rules. kube reads them otherwise: it prefers `token` to
//! `tokenFile`, a password or a provider to both, and takes an empty text for a value.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use http::Uri;
use kube::config::{AuthInfo, ExecAuthCluster, ExecConfig};
use kubridge_model::base::text::Text;
use kubridge_model::kube::views::{KubeconfigCluster, KubeconfigUser};
use kubridge_model::text;
use rustls::RootCertStore;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::kubeconfig_files::unreadable;
use super::proxy::Proxy;

/// A cluster's extension of this name is passed on to its login plugin.
const PLUGIN_EXTENSION: &str = "client.authentication.k8s.io/exec";

pub struct Settings {
    /// The address, whom to trust and whom to act as. It holds no credential and no proxy.
    pub config: kube::Config,
    pub proxy: Option<Proxy>,
    /// Shown beside `auth`. An API server believes the certificate first.
    pub certificate: Option<ClientCertificate>,
    pub auth: AuthMethod,
}

/// Both in PEM.
pub struct ClientCertificate {
    pub chain: Vec<u8>,
    pub key: Vec<u8>,
}

/// What goes into the `Authorization` header.
#[derive(Default)]
pub enum AuthMethod {
    #[default]
    None,
    Token(String),
    /// `fallback` holds until the file has given a token.
    TokenFile {
        file: PathBuf,
        fallback: String,
    },
    Password {
        username: String,
        password: String,
    },
    /// Logging in turns this and the next into one of the above.
    Plugin(Box<ExecConfig>),
    Oidc(BTreeMap<String, String>),
}

impl Settings {
    pub fn new(cluster: &Value, user: &Value) -> Result<Self, Text> {
        let mut config = kube::Config::new(server(&get::<String>(cluster, "server")?)?);
        config.disable_compression = get(cluster, "disable-compression")?;
        config.auth_info = impersonation(user)?;
        let proxy = match filled::<String>(cluster, "proxy-url")? {
            Some(address) => Some(Proxy::named(&address)?),
            None => Proxy::from_environment(&config.cluster_url),
        };
        // No credential travels unencrypted.
        if config.cluster_url.scheme_str() == Some("http") {
            return Ok(Self { config, proxy, certificate: None, auth: AuthMethod::None });
        }

        let authority = pem(cluster, "certificate-authority")?;
        config.root_cert = authority.as_deref().map(authorities).transpose()?;
        config.tls_server_name = filled(cluster, "tls-server-name")?;
        config.accept_invalid_certs = get(cluster, "insecure-skip-tls-verify")?;
        if config.accept_invalid_certs && authority.is_some() {
            return Err(contradiction("insecure-skip-tls-verify", "certificate-authority"));
        }
        let certificate = client_certificate(user)?;
        let mut auth = auth(user, certificate.is_some())?;
        if let AuthMethod::Plugin(plugin) = &mut auth {
            let extension =
                KubeconfigCluster::of(cluster).extensions().iter().find(|one| one.name() == PLUGIN_EXTENSION);
            plugin.cluster = Some(ExecAuthCluster {
                server: filled(cluster, "server")?,
                insecure_skip_tls_verify: config.accept_invalid_certs.then_some(true),
                certificate_authority_data: authority,
                proxy_url: filled(cluster, "proxy-url")?,
                tls_server_name: config.tls_server_name.clone(),
                config: extension.map(|one| one.extension().raw().clone()),
            });
        }
        Ok(Self { config, proxy, certificate, auth })
    }

    /// The pod's service account. Its API server is within the cluster, so no proxy is asked.
    pub fn in_cluster() -> Result<Self, Text> {
        let mut config = kube::Config::incluster().map_err(|cause| Text::verbatim(&cause.to_string()))?;
        let file = config.auth_info.token_file.take().unwrap_or_default().into();
        Ok(Self {
            config,
            proxy: None,
            certificate: None,
            auth: AuthMethod::TokenFile { file, fallback: String::new() },
        })
    }

    pub fn needs_login(&self) -> bool {
        matches!(self.auth, AuthMethod::Plugin(_) | AuthMethod::Oidc(_))
    }
}

/// The refusal does not quote the address, which may hold a password.
fn server(written: &str) -> Result<Uri, Text> {
    let address = if written.contains("://") { written.parse() } else { format!("http://{written}").parse() };
    let usable = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.host() != Some("");
    address.ok().filter(usable).ok_or_else(|| {
        text!(
            "“server” must be an address such as https://10.0.0.1:6443.",
            "“server” 必须是形如 https://10.0.0.1:6443 的地址。"
        )
    })
}

fn impersonation(user: &Value) -> Result<AuthInfo, Text> {
    let impersonation = AuthInfo {
        impersonate: filled(user, "as")?,
        impersonate_uid: filled(user, "as-uid")?,
        impersonate_groups: filled(user, "as-groups")?,
        impersonate_user_extra: filled(user, "as-user-extra")?,
        ..AuthInfo::default()
    };
    let AuthInfo { impersonate_uid: uid, impersonate_groups: groups, impersonate_user_extra: extra, .. } =
        &impersonation;
    if impersonation.impersonate.is_none() && (uid.is_some() || groups.is_some() || extra.is_some()) {
        return Err(text!(
            "“as-uid”, “as-groups” and “as-user-extra” need “as”.",
            "“as-uid”、“as-groups” 和 “as-user-extra” 必须与 “as” 一起使用。"
        ));
    }
    Ok(impersonation)
}

/// A key without a certificate means nothing.
fn client_certificate(user: &Value) -> Result<Option<ClientCertificate>, Text> {
    let Some(chain) = pem(user, "client-certificate")? else { return Ok(None) };
    let keyless = || text!("The client certificate comes without its key.", "客户端证书缺少对应的私钥。");
    Ok(Some(ClientCertificate { chain, key: pem(user, "client-key")?.ok_or_else(keyless)? }))
}

fn auth(user: &Value, certified: bool) -> Result<AuthMethod, Text> {
    let (token, file): (String, String) = (get(user, "token")?, get(user, "tokenFile")?);
    let (username, password): (String, String) = (get(user, "username")?, get(user, "password")?);
    let (plugin, provider) = (KubeconfigUser::of(user).exec(), KubeconfigUser::of(user).auth_provider());
    if !(token.is_empty() && file.is_empty() || username.is_empty() && password.is_empty()) {
        return Err(contradiction("token", "username"));
    }
    if plugin.exists() && provider.exists() {
        return Err(contradiction("exec", "auth-provider"));
    }
    let name = provider.name();
    if provider.exists() && name != "oidc" {
        return Err(text!(
            "kubectl has no auth-provider “{name}” any more. Use the cloud's exec plugin, such as gke-gcloud-auth-plugin or kubelogin.",
            "kubectl 已不再支持 auth-provider “{name}”。请改用云厂商的 exec 插件，例如 gke-gcloud-auth-plugin 或 kubelogin。"
        ));
    }
    Ok(if !file.is_empty() {
        AuthMethod::TokenFile { file: file.into(), fallback: token }
    } else if !token.is_empty() {
        AuthMethod::Token(token)
    } else if !username.is_empty() {
        AuthMethod::Password { username, password }
    } else if provider.exists() {
        let config: BTreeMap<String, Option<String>> = get(provider.raw(), "config")?;
        AuthMethod::Oidc(config.into_iter().map(|(key, value)| (key, value.unwrap_or_default())).collect())
    } else if plugin.exists() && !certified {
        AuthMethod::Plugin(Box::new(exec(plugin.raw())?))
    } else {
        AuthMethod::None
    })
}

fn exec(plugin: &Value) -> Result<ExecConfig, Text> {
    let variables: Vec<BTreeMap<String, Option<String>>> = get(plugin, "env")?;
    let variables = variables.into_iter().map(|one| one.into_iter().filter_map(|(key, value)| Some((key, value?))));
    let nameless = || text!("“exec” names no command.", "“exec” 没有指定 command。");
    Ok(ExecConfig {
        api_version: filled(plugin, "apiVersion")?,
        command: Some(filled(plugin, "command")?.ok_or_else(nameless)?),
        args: filled(plugin, "args")?,
        env: Some(variables.map(Iterator::collect).collect()),
        install_hint: filled(plugin, "installHint")?,
        provide_cluster_info: get(plugin, "provideClusterInfo")?,
        ..ExecConfig::default()
    })
}

/// What the file `field` holds, or else `field`-data.
pub fn pem(entry: &Value, field: &str) -> Result<Option<Vec<u8>>, Text> {
    let inline = format!("{field}-data");
    match (filled::<String>(entry, field)?, filled::<String>(entry, &inline)?) {
        (None, None) => Ok(None),
        (Some(_), Some(_)) => Err(contradiction(field, &inline)),
        (Some(file), None) => std::fs::read(&file).map(Some).map_err(|cause| unreadable(Path::new(&file), cause)),
        (None, Some(data)) => match BASE64_STANDARD.decode(data.split_whitespace().collect::<String>()) {
            Ok(decoded) => Ok(Some(decoded)),
            Err(_) => Err(text!("“{inline}” is not base64.", "“{inline}” 不是 base64 编码。")),
        },
    }
}

/// One certificate of a bundle that cannot be read does not spoil the rest.
pub fn authorities(pem: &[u8]) -> Result<Vec<Vec<u8>>, Text> {
    let readable = CertificateDer::pem_slice_iter(pem).flatten();
    let usable = readable.filter(|one| RootCertStore::empty().add(one.clone()).is_ok());
    let usable: Vec<_> = usable.map(|one| one.to_vec()).collect();
    if usable.is_empty() {
        return Err(text!("The CA holds no certificate in PEM.", "CA 中没有 PEM 格式的证书。"));
    }
    Ok(usable)
}

/// Null is Go's zero value. serde's own complaint would quote the value, which may be a secret.
fn get<T: DeserializeOwned + Default>(entry: &Value, field: &str) -> Result<T, Text> {
    serde_json::from_value::<Option<T>>(entry[field].clone()).map(Option::unwrap_or_default).map_err(|_| {
        text!(
            "“{field}” has a value of the wrong type. A number that is meant as text needs quotes.",
            "“{field}” 的值类型不正确。用作文本的数字需要加引号。"
        )
    })
}

fn filled<T: DeserializeOwned + Default + PartialEq>(entry: &Value, field: &str) -> Result<Option<T>, Text> {
    Ok(Some(get(entry, field)?).filter(|value| *value != T::default()))
}

fn contradiction(one: &str, other: &str) -> Text {
    text!("“{one}” and “{other}” contradict each other. Remove one.", "“{one}” 与 “{other}” 互相矛盾。请删除其中一个。")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_refusal_names_its_field_but_no_secret() {
        let cases = [
            (json!({"server": "ftp://me:hunter2@a.test"}), json!({}), "“server”"),
            (json!({}), json!({}), "“server”"),
            (json!({"server": "https://a.test", "proxy-url": "me:hunter2@b.test"}), json!({}), "“proxy-url”"),
            (json!({"server": "https://a.test"}), json!({"token": ["hunter2"]}), "“token”"),
            (json!({"server": "https://a.test"}), json!({"token": "hunter2", "as": ["viewer"]}), "“as”"),
            (json!({"server": "https://a.test"}), json!({"client-certificate-data": "hunter2!"}), "not base64"),
        ];
        for (cluster, user, words) in cases {
            let refusal = Settings::new(&cluster, &user).err().unwrap().en;
            assert!(refusal.contains(words) && !refusal.contains("hunter2"), "{refusal}");
        }
    }
}
