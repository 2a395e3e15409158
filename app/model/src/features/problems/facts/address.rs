//! The Services that a container's variables seem to address. The values themselves, which can hold passwords, are not kept.

use arcstr::ArcStr;

use crate::cache::interner::Interner;
use crate::kube::pod::Container;

/// A variable with one of these words in its name holds an address, even without a scheme.
const NAMES: [&str; 9] = ["ADDR", "ADDRESS", "HOST", "HOSTNAME", "URL", "URI", "ENDPOINT", "SERVER", "SERVERS"];
/// What follows these schemes is a host, and not a bucket or a file.
const SCHEMES: [&str; 15] = [
    "http",
    "https",
    "ws",
    "wss",
    "grpc",
    "tcp",
    "redis",
    "rediss",
    "postgres",
    "postgresql",
    "mysql",
    "mongodb",
    "amqp",
    "amqps",
    "nats",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub container: ArcStr,
    pub variable: ArcStr,
    /// The variable's place in the container's `env`.
    pub index: usize,
    pub service: ArcStr,
    /// Empty for the pod's own.
    pub namespace: ArcStr,
    pub port: Option<u16>,
}

impl Address {
    pub fn all_of(container: &Container, interner: &mut Interner) -> Vec<Self> {
        let variables = container.env().iter().enumerate();
        let address = |(index, variable): (usize, crate::kube::views::EnvVar)| {
            let (service, namespace, port) = read(variable.name(), variable.value())?;
            let [container, variable, service, namespace] =
                [container.name(), variable.name(), service, namespace].map(|word| interner.word(word));
            Some(Self { container, variable, index, service, namespace, port })
        };
        variables.filter_map(address).collect()
    }
}

/// The Service, its namespace and the port.
fn read<'a>(variable: &str, value: &'a str) -> Option<(&'a str, &'a str, Option<u16>)> {
    let (scheme, rest) = value.split_once("://").unwrap_or(("", value));
    let is_named_so =
        variable.rsplit('_').next().is_some_and(|word| NAMES.iter().any(|name| name.eq_ignore_ascii_case(word)));
    let is_address = match scheme {
        "" => is_named_so,
        _ => SCHEMES.contains(&scheme.trim_start_matches("jdbc:")),
    };
    let authority = rest.rsplit('@').next()?.split(['/', '?', ',']).next()?;
    let (host, port) = match authority.split_once(':') {
        Some((host, port)) => (host, Some(port.parse().ok()?)),
        None => (authority, None),
    };
    let (service, namespace) = match host.split('.').collect::<Vec<_>>()[..] {
        [service, namespace, "svc", ..] | [_, service, namespace, "svc", ..] => (service, namespace),
        [service] if is_address && service != "localhost" => (service, ""),
        _ => return None,
    };
    let is_label =
        |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
    let is_name = service.starts_with(|first: char| first.is_ascii_lowercase()) && !matches!(service, "true" | "false");
    (is_name && is_label(service) && is_label(namespace)).then_some((service, namespace, port))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_told_by_its_scheme_its_suffix_or_the_variables_name() {
        let cases = [
            ("CART_ADDR", "cart:7070", Some(("cart", "", Some(7070)))),
            ("DB", "postgres://app:p@ss/word@db:5432/shop", Some(("db", "", Some(5432)))),
            ("X", "db-0.db.data.svc.cluster.local", Some(("db", "data", None))),
            ("REDIS_HOST", "redis", Some(("redis", "", None))),
            ("IMAGE", "redis:7", None),
            ("BUCKET_URL", "s3://backups", None),
            ("API_URL", "https://example.com", None),
            ("LISTEN_ADDR", ":8080", None),
            ("OTEL_ENDPOINT", "http://$(NODE):4317", None),
            ("PROXY_HOST", "localhost", None),
            ("ENABLE_SERVER", "true", None),
        ];
        for (variable, value, expected) in cases {
            assert_eq!(read(variable, value), expected, "{variable}={value}");
        }
    }
}
