//! The `sign-in` section of the configuration, which makes a console a shared one.

use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use axum::http::HeaderName;
use ipnet::IpNet;
use jiff::{Span, SpanRelativeTo};
use kubridge_model::identity::accounts::AccountSource;
use kubridge_model::identity::policy::Policy;
use openidconnect::url::Url;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// Where an OIDC provider sends the browser back to, below the base path.
pub const CALLBACK: &str = "/sign-in/oidc/callback";
const HOUR: i64 = 60 * 60;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    #[serde(deserialize_with = "section")]
    local: Option<Local>,
    #[serde(deserialize_with = "section")]
    pub oidc: Option<Oidc>,
    #[serde(deserialize_with = "section")]
    pub proxy: Option<Proxy>,
    administrators: Administrators,
    lifetime: Option<Seconds>,
    groups_lifetime: Option<Seconds>,
    /// Whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<Network>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Local {
    prefix: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Oidc {
    prefix: Option<String>,
    pub issuer: String,
    pub client_id: String,
    pub client_secret_file: Option<PathBuf>,
    pub ca_file: Option<PathBuf>,
    pub redirect_url: Option<String>,
    pub scopes: Option<Vec<String>>,
    pub username_claim: Option<String>,
    pub groups_claim: Option<String>,
    pub label: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Proxy {
    prefix: Option<String>,
    pub addresses: Vec<Network>,
    pub user_header: String,
    /// Without it there are no groups: a header that the proxy does not set is one that the browser can.
    pub groups_header: Option<String>,
    pub sign_out_url: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Administrators {
    users: Vec<String>,
    groups: Vec<String>,
}

/// A key with nothing after it, such as `local:`, still switches its section on.
pub fn section<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    Ok(Some(Option::deserialize(from)?.unwrap_or_default()))
}

#[derive(Clone, Copy, Debug)]
struct Seconds(i64);

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        let span = text.trim().parse::<Span>().and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
        let seconds = span.ok().map(|span| span.as_secs()).filter(|seconds| (1..=366 * 24 * HOUR).contains(seconds));
        let mistake = || D::Error::custom(format!("{text:?} is not a time of 1s to 366d, such as 90m, 12h or 30d"));
        seconds.map(Self).ok_or_else(mistake)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Network(IpNet);

impl<'de> Deserialize<'de> for Network {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        let network = text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
        network
            .map(Self)
            .map_err(|_| D::Error::custom(format!("{text:?} is not an IP address or a range like 10.0.0.0/24")))
    }
}

pub fn within(networks: &[Network], address: IpAddr) -> bool {
    networks.iter().any(|network| network.0.contains(&address.to_canonical()))
}

impl Config {
    /// It fails for a configuration that cannot work, or that would let the wrong people in.
    pub fn policy(&self) -> anyhow::Result<Policy> {
        let given = [
            self.local.as_ref().map(|local| &local.prefix),
            self.oidc.as_ref().map(|oidc| &oidc.prefix),
            self.proxy.as_ref().map(|proxy| &proxy.prefix),
        ];
        let mut prefixes = Vec::<(AccountSource, String)>::new();
        for (source, given) in AccountSource::ALL.into_iter().zip(given) {
            let (Some(given), key) = (given, source.key()) else { continue };
            let prefix = given.clone().unwrap_or_else(|| format!("{key}:"));
            ensure!(
                prefix.chars().all(|letter| letter.is_ascii_graphic()) && !prefix.to_lowercase().starts_with("system:"),
                "sign-in.{key}.prefix must be ASCII without spaces, and cannot begin with system:"
            );
            if let Some((other, _)) = prefixes.iter().find(|(_, other)| *other == prefix) {
                bail!("sign-in.{key} and sign-in.{} have the same prefix, so their names could collide", other.key());
            }
            prefixes.push((source, prefix));
        }
        ensure!(!prefixes.is_empty(), "sign-in needs at least one of local, oidc and proxy");
        let Administrators { users, groups } = self.administrators.clone();
        if self.local.is_none() && users.is_empty() && groups.is_empty() {
            tracing::warn!("nobody can manage users or clusters here; name someone in sign-in.administrators");
        }
        for name in users.iter().chain(&groups) {
            ensure!(
                prefixes.iter().any(|(_, prefix)| name.starts_with(prefix)),
                "the administrator {name:?} lacks its source's prefix; write it as Kubernetes sees it, as in {}{name}",
                prefixes[prefixes.len() - 1].1
            );
        }
        self.oidc.iter().try_for_each(Oidc::check)?;
        self.proxy.iter().try_for_each(Proxy::check)?;
        Ok(Policy {
            prefixes,
            administrator_users: users,
            administrator_groups: groups,
            sign_in_seconds: self.lifetime.map_or(12 * HOUR, |given| given.0),
            groups_seconds: self.groups_lifetime.map_or(30 * 24 * HOUR, |given| given.0),
        })
    }
}

impl Oidc {
    fn check(&self) -> anyhow::Result<()> {
        let loopback = |host: &str| {
            host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
        };
        let safe = |url: Url| url.scheme() == "https" || url.scheme() == "http" && url.host_str().is_some_and(loopback);
        ensure!(Url::parse(&self.issuer).is_ok_and(safe), "sign-in.oidc.issuer must be an https:// URL");
        ensure!(!self.client_id.is_empty(), "sign-in.oidc.client-id is missing");
        let callback = |url: &String| Url::parse(url).is_ok_and(|url| url.path().ends_with(CALLBACK));
        ensure!(
            self.redirect_url.iter().all(callback),
            "sign-in.oidc.redirect-url must be a URL that ends in {}",
            CALLBACK
        );
        Ok(())
    }
}

impl Proxy {
    fn check(&self) -> anyhow::Result<()> {
        ensure!(!self.addresses.is_empty(), "sign-in.proxy.addresses must name the proxy, or anyone could be anyone");
        let everyone = self.addresses.iter().any(|network| network.0.prefix_len() == 0);
        ensure!(!everyone, "sign-in.proxy.addresses cannot hold every address, or anyone could be anyone");
        for (key, name) in [("user-header", Some(&self.user_header)), ("groups-header", self.groups_header.as_ref())] {
            let valid = name.is_none_or(|name| HeaderName::try_from(name).is_ok());
            ensure!(valid, "sign-in.proxy.{key} must be a header's name, such as X-Forwarded-User");
        }
        let web = |url: &String| ["/", "https://", "http://"].iter().any(|start| url.starts_with(start));
        ensure!(self.sign_out_url.iter().all(web), "sign-in.proxy.sign-out-url must be a path or an http(s) URL");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn policy(yaml: &str) -> anyhow::Result<Policy> {
        serde_yaml::from_str::<Config>(yaml)?.policy()
    }

    #[test]
    fn a_bare_key_switches_a_source_on() {
        let policy = policy("local:\nlifetime: 1d 2h").unwrap();
        assert_eq!(
            (policy.prefixes, policy.sign_in_seconds),
            (vec![(AccountSource::Local, "local:".into())], 26 * HOUR)
        );
    }

    #[test]
    fn a_mistake_is_named() {
        for (yaml, cause) in [
            ("lifetime: 1h", "at least one of"),
            ("local: {prefx: a}", "unknown field `prefx`"),
            ("local:\nlifetime: 12", "such as 90m"),
            ("local: {prefix: 'system:x'}", "cannot begin with system:"),
            ("local: {prefix: 'oidc:'}\noidc:", "the same prefix"),
            ("local:\nadministrators: {groups: [ops]}", "as in local:ops"),
            ("oidc: {issuer: 'http://id.example.test', client-id: a}", "https://"),
            ("oidc: {issuer: 'https://id.example.test'}", "client-id is missing"),
            ("proxy: {user-header: X-User}", "must name the proxy"),
            ("proxy: {user-header: X-User, addresses: [0.0.0.0/0]}", "every address"),
            ("proxy: {user-header: X-User, addresses: [ingress]}", "not an IP address"),
            ("proxy: {addresses: [10.0.0.1]}", "user-header"),
        ] {
            let mistake = policy(yaml).unwrap_err().to_string();
            assert!(mistake.contains(cause), "{yaml}: {mistake}");
        }
    }
}
