//! Which proxy leads to a server, by Go's rules. kube and hyper each read the same variables in other ways.

use std::fmt;
use std::net::IpAddr;

use http::Uri;
use ipnet::IpNet;
use kubridge_model::base::text::Text;
use kubridge_model::text;
use percent_encoding::percent_decode_str;
use url::Url;

const SOCKS_PORT: u16 = 1080;

/// It is shown without its password.
#[derive(Clone)]
pub struct Proxy {
    /// The scheme, which is `http`, `https` or `socks5`, the host and the port.
    pub address: Uri,
    /// A user name and a password.
    pub account: Option<(String, String)>,
}

impl Proxy {
    /// A cluster's `proxy-url`, which holds whatever the variables say.
    pub fn named(address: &str) -> Result<Self, Text> {
        let known = |url: &Url| matches!(url.scheme(), "http" | "https" | "socks5" | "socks5h");
        Url::parse(address).ok().filter(known).and_then(|url| Self::of(&url)).ok_or_else(|| {
            text!(
                "“proxy-url” must be an address that starts with http://, https:// or socks5://.",
                "“proxy-url” 必须是以 http://、https:// 或 socks5:// 开头的地址。"
            )
        })
    }

    pub fn from_environment(server: &Uri) -> Option<Self> {
        Self::choose(server, |name| std::env::var(name).ok())
    }

    fn choose(server: &Uri, variable: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let read = |name: &str| [name, &name.to_lowercase()].into_iter().filter_map(&variable).find(|v| !v.is_empty());
        let (name, port) = if server.scheme_str() == Some("http") { ("HTTP_PROXY", 80) } else { ("HTTPS_PROXY", 443) };
        let (address, exemptions) = (read(name)?, read("NO_PROXY").unwrap_or_default().to_lowercase());
        let (host, port) = (server.host()?.trim_matches(['[', ']']).to_lowercase(), server.port_u16().unwrap_or(port));
        let local = host == "localhost" || ip(&host).is_some_and(|ip| ip.is_loopback());
        if local || exemptions.split(',').any(|entry| exempts(entry.trim(), &host, port)) {
            return None;
        }
        let address = if address.contains("://") { address } else { format!("http://{address}") };
        let proxy = Url::parse(&address).ok().and_then(|url| Self::of(&url));
        if proxy.is_none() {
            tracing::warn!("{name} is not an address, so it is ignored, as kubectl ignores it");
        }
        proxy
    }

    fn of(url: &Url) -> Option<Self> {
        let (scheme, port) = match url.scheme() {
            "socks5" | "socks5h" => ("socks5", SOCKS_PORT),
            "https" => ("https", 443),
            _ => ("http", 80),
        };
        let address = format!("{scheme}://{}:{}", url.host_str()?, url.port().unwrap_or(port)).parse().ok()?;
        let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let account = (decoded(url.username()), decoded(url.password().unwrap_or_default()));
        Some(Self { address, account: Some(account).filter(|account| *account != Default::default()) })
    }
}

impl fmt::Display for Proxy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.address.to_string().trim_end_matches('/'))
    }
}

/// Whether one entry of `NO_PROXY` covers a server. No name is resolved.
fn exempts(entry: &str, host: &str, port: u16) -> bool {
    if let Ok(range) = entry.parse::<IpNet>() {
        return ip(host).is_some_and(|ip| range.contains(&ip));
    }
    // The colons of an IPv6 address with no brackets start no port.
    let with_port = entry.rsplit_once(':').filter(|(name, _)| !name.contains(':') || name.ends_with(']'));
    let (name, only_port) = with_port.map_or((entry, ""), |(name, port)| (name.trim_matches(['[', ']']), port));
    let covered = match (ip(name), ip(host)) {
        (None, None) if name.starts_with('.') || name.starts_with("*.") => host.ends_with(name.trim_start_matches('*')),
        (None, None) => !name.is_empty() && (host == name || host.ends_with(&format!(".{name}"))),
        (listed, own) => listed == own,
    };
    entry == "*" || covered && (only_port.is_empty() || only_port == port.to_string())
}

fn ip(host: &str) -> Option<IpAddr> {
    host.parse::<IpAddr>().ok().map(|ip| ip.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(server: &str, proxy: &str, exemptions: &str) -> Option<Proxy> {
        Proxy::choose(&server.parse().unwrap(), |name| match name {
            "https_proxy" => Some(proxy.to_owned()),
            "NO_PROXY" => Some(exemptions.to_owned()),
            _ => Some(String::new()),
        })
    }

    /// The browser tests put what a test machine can reach to kubectl itself.
    #[test]
    fn ipv6_and_default_ports_are_exempt_as_in_go() {
        let cases = [
            ("https://[::1]:6443", "", true),
            ("https://[::ffff:127.0.0.1]", "", true),
            ("https://[fd00::1]", "fd00:0::1", true),
            ("https://[fd00::1]", "[FD00::1]:443", true),
            ("https://[fd00::1]", "fd00::/8", true),
            ("https://[fd00::1]:6443", "[fd00::1]:443,10.0.0.0/8,[fd00::1]", false),
            ("https://API.corp.test", "corp.test:443", true),
            ("https://api.corp.test.", ",:443,https://api.corp.test,*corp.test", false),
        ];
        for (server, exemptions, direct) in cases {
            assert_eq!(chosen(server, "proxy.test", exemptions).is_none(), direct, "{server} with {exemptions}");
        }
    }

    #[test]
    fn a_proxy_is_shown_with_its_port_and_without_its_password() {
        for (written, shown) in [
            ("me:p%40ss@proxy.test", "http://proxy.test:80"),
            ("https://me:p@ss@proxy.test/", "https://proxy.test:443"),
            ("socks5h://me:p%40ss@[fd00::1]", "socks5://[fd00::1]:1080"),
        ] {
            let proxy = chosen("https://api.test", written, "").unwrap();
            assert_eq!((proxy.to_string(), proxy.account), (shown.into(), Some(("me".into(), "p@ss".into()))));
        }
    }
}
