//! How much each user holds open at once, on this replica. A personal console has one user.

use kubridge_backend::Principal;
use kubridge_model::base::error::Error;
use kubridge_model::text;

use super::counter::{Counted, Counter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quota {
    Stream,
    /// What a tab gets in the place of a stream, when there is no room for one.
    Snapshot,
    Log,
    Terminal,
    /// A download or an upload.
    Transfer,
}

impl Quota {
    fn limit(self) -> usize {
        match self {
            Self::Stream => 256,
            Self::Snapshot => 64,
            Self::Log => 32,
            Self::Terminal | Self::Transfer => 16,
        }
    }

    fn refusal(self) -> Error {
        let most = self.limit();
        Error::invalid(match self {
            Self::Stream | Self::Snapshot => text!(
                "You have too many pages open in this console. Close some, and try again.",
                "您在此控制台中打开的页面过多。请关闭一些后重试。"
            ),
            Self::Log => text!(
                "You have {most} logs open, which is the most for one user. Close one, and try again.",
                "您已打开 {most} 个日志窗口，达到每个用户的上限。请关闭一个后重试。"
            ),
            Self::Transfer => text!(
                "You have {most} downloads and uploads under way, which is the most for one user. Wait for one to end.",
                "您已有 {most} 个下载或上传正在进行，达到每个用户的上限。请等待其中一个结束。"
            ),
            Self::Terminal => text!(
                "You have {most} terminals open, which is the most for one user. Close one, and try again.",
                "您已打开 {most} 个终端，达到每个用户的上限。请关闭一个后重试。"
            ),
        })
    }
}

/// By name, so that signing in again or changing groups gives no more.
type Key = (Quota, Option<String>);

#[derive(Default)]
pub struct Quotas(Counter<Key>);

/// Given back when it is dropped.
pub type Permit = Counted<Key>;

impl Quotas {
    pub fn acquire(&self, quota: Quota, principal: &Principal) -> Result<Permit, Error> {
        let key = (quota, principal.user().map(|user| user.name.clone()));
        self.0.acquire(key, quota.limit()).ok_or_else(|| quota.refusal())
    }

    /// Over all users.
    pub fn in_use(&self, quota: Quota) -> usize {
        self.0.sum(|(kind, _)| *kind == quota)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use kubridge_model::identity::user::User;

    use super::*;

    fn user(name: &str, group: &str) -> Principal {
        Principal::User(Arc::new(User { name: name.into(), groups: vec![group.into()], administrator: false }))
    }

    #[test]
    fn a_user_at_one_limit_costs_no_other_user_and_no_other_quota() {
        let quotas = Quotas::default();
        let mut held: Vec<_> = (0..16).map(|_| quotas.acquire(Quota::Terminal, &user("one", "a")).unwrap()).collect();
        let refusal = quotas.acquire(Quota::Terminal, &user("one", "b")).err().unwrap();
        assert!(refusal.message.en.contains("16 terminals"));
        assert!(quotas.acquire(Quota::Terminal, &user("other", "a")).is_ok());
        assert!(quotas.acquire(Quota::Log, &user("one", "a")).is_ok());
        held.pop();
        assert!(quotas.acquire(Quota::Terminal, &user("one", "a")).is_ok());
        held.clear();
        assert!(quotas.0.is_empty());
    }
}
