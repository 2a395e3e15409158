//! What a proxy says of a request: where it came from, and who sent it. Only configured addresses are believed.

use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;
use kubridge_backend::identity::Visitor;
use kubridge_model::base::error::Error;
use kubridge_model::identity::accounts::AccountSource;
use kubridge_model::identity::claims::Claim;
use kubridge_model::text;

use crate::guard::header_text;
use crate::settings::sign_in::{Config, within};

impl Config {
    /// Each proxy appends its caller to `X-Forwarded-For`. What stands before the last untrusted address could be made up.
    pub fn visitor(&self, peer: IpAddr, headers: &HeaderMap) -> Visitor {
        let identifying = self.proxy.as_ref().map_or(&[][..], |proxy| &proxy.addresses);
        let lines = headers.get_all("x-forwarded-for").iter().map(|line| line.to_str().unwrap_or_default());
        let mut hops = lines.flat_map(|line| line.split(',')).map(str::trim).rev();
        let mut address = peer;
        while (within(&self.trusted_proxies, address) || within(identifying, address))
            && let Some(hop) = hops.next()
            && let Ok(earlier) = hop.parse().or_else(|_| hop.parse().map(|hop: SocketAddr| hop.ip()))
        {
            address = earlier;
        }
        let agent = header_text(headers, "user-agent").unwrap_or_default().to_owned();
        Visitor { address: address.to_canonical(), agent }
    }

    /// `peer` is the connection's own address, never a forwarded one.
    pub fn claim(&self, peer: IpAddr, headers: &HeaderMap) -> Result<Option<Claim>, Error> {
        let Some(proxy) = self.proxy.as_ref().filter(|proxy| within(&proxy.addresses, peer)) else { return Ok(None) };
        let unreadable = |header: &str| {
            Error::invalid(text!(
                "The proxy's header {header} is not UTF-8, or names several users.",
                "代理发送的请求头 {header} 不是 UTF-8 文本，或包含多个用户。"
            ))
        };
        let lines = |header: &str| {
            let lines = headers.get_all(header).iter().map(|line| str::from_utf8(line.as_bytes()));
            lines.collect::<Result<Vec<_>, _>>().map_err(|_| unreadable(header))
        };
        let name = match lines(&proxy.user_header)?[..] {
            [] | [""] => return Ok(None),
            [name] => name.to_owned(),
            // A proxy that appends has left the browser's own value in.
            _ => return Err(unreadable(&proxy.user_header)),
        };
        let groups = proxy.groups_header.as_deref().map(lines).transpose()?.unwrap_or_default();
        let groups = groups.iter().flat_map(|line| line.split(',')).map(str::trim).filter(|group| !group.is_empty());
        let groups = groups.map(str::to_owned).collect();
        Ok(Some(Claim { source: AccountSource::Proxy, subject: String::new(), name, groups }))
    }
}

#[cfg(test)]
mod tests {
    use axum::http::{HeaderName, HeaderValue};

    use super::*;

    fn config() -> Config {
        let proxy = "{addresses: [10.0.0.1], user-header: X-User, groups-header: X-Groups}";
        serde_yaml::from_str(&format!("trusted-proxies: [10.1.0.0/16]\nproxy: {proxy}")).unwrap()
    }

    fn headers(lines: &[(&'static str, &str)]) -> HeaderMap {
        let line = |(name, value): &(&'static str, &str)| {
            (HeaderName::from_static(name), HeaderValue::from_bytes(value.as_bytes()).unwrap())
        };
        lines.iter().map(line).collect()
    }

    #[test]
    fn only_the_proxy_itself_says_who_is_asking() {
        let claim = |peer: &str, lines| config().claim(peer.parse().unwrap(), &headers(lines));
        let lines = [("x-user", "运维"), ("x-groups", "a, b,"), ("x-groups", "c"), ("x-forwarded-for", "10.0.0.1")];
        let believed = claim("::ffff:10.0.0.1", &lines).unwrap().unwrap();
        assert_eq!((believed.name.as_str(), believed.groups.join("|").as_str()), ("运维", "a|b|c"));
        assert_eq!(claim("10.0.0.2", &lines), Ok(None));
        assert_eq!(claim("10.1.0.1", &lines), Ok(None));
        assert!(claim("10.0.0.1", &[("x-user", "one"), ("x-user", "two")]).is_err());
    }

    #[test]
    fn a_caller_cannot_choose_its_own_address() {
        for (peer, forwarded, expected) in [
            ("192.0.2.1", "192.0.2.9", "192.0.2.1"),
            ("10.1.0.1", "192.0.2.9, 192.0.2.1", "192.0.2.1"),
            ("10.0.0.1", "192.0.2.9, 192.0.2.1:4000, 10.1.0.1", "192.0.2.1"),
            ("10.1.0.1", "192.0.2.9, unknown", "10.1.0.1"),
        ] {
            let visitor = config().visitor(peer.parse().unwrap(), &headers(&[("x-forwarded-for", forwarded)]));
            assert_eq!(visitor.address.to_string(), expected);
        }
    }
}
