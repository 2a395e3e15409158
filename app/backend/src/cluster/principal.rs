//! Who is asking, and how Kubernetes is told.

use std::sync::Arc;

use http::{HeaderMap, HeaderValue};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::identity::user::User;
use kubridge_model::text;

/// On whose behalf a request goes to a cluster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Principal {
    /// The console's own credential, which is also that of the person who launched it.
    Console,
    /// Someone who signed in to a shared console, and whom its credential impersonates.
    User(Arc<User>),
}

impl Principal {
    pub fn user(&self) -> Option<&User> {
        match self {
            Self::Console => None,
            Self::User(user) => Some(user),
        }
    }

    /// For the console's own settings, accounts and clusters. It gives no right in any cluster.
    pub fn require_administrator(&self) -> Result<(), Error> {
        if self.user().is_none_or(|user| user.administrator) {
            return Ok(());
        }
        let message =
            text!("Only an administrator of this console can do this.", "只有此控制台的管理员才能执行此操作。");
        Err(Error::new(ErrorKind::Forbidden, message))
    }

    /// The headers that make a request this principal's.
    pub(super) fn headers(&self) -> Result<HeaderMap, Error> {
        let mut headers = HeaderMap::new();
        if let Some(user) = self.user() {
            headers.insert("impersonate-user", header(&user.name)?);
            for group in &user.groups {
                headers.append("impersonate-group", header(group)?);
            }
        }
        Ok(headers)
    }
}

/// The API server trims a header, and takes an empty user for none, which would leave the console's own rights.
fn header(name: &str) -> Result<HeaderValue, Error> {
    let plain = !name.is_empty() && name.trim() == name && !name.starts_with("system:");
    HeaderValue::from_bytes(name.as_bytes()).ok().filter(|_| plain).ok_or_else(|| {
        let message =
            text!("Kubridge does not act under the name {name:?}.", "Kubridge 不会以 {name:?} 的身份执行操作。");
        Error::new(ErrorKind::Forbidden, message)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(name: &str, group: &str) -> Option<HeaderMap> {
        let user = User { name: name.into(), groups: vec!["a".into(), group.into()], administrator: true };
        Principal::User(Arc::new(user)).headers().ok()
    }

    #[test]
    fn a_name_reaches_kubernetes_as_it_is_or_not_at_all() {
        let sent = headers("oidc:张三", "ops, dev").unwrap();
        assert_eq!(sent["impersonate-user"].as_bytes(), "oidc:张三".as_bytes());
        assert_eq!(sent.get_all("impersonate-group").iter().collect::<Vec<_>>(), ["a", "ops, dev"]);
        for bad in ["", " ", " system:masters", "system:masters", "a\r\nb: c", "admin\t"] {
            assert!(headers(bad, "b").is_none() && headers("b", bad).is_none(), "{bad:?}");
        }
    }
}
