//! How much each user holds open at once, on this replica. A personal console has one user.

use std::collections::HashMap;
use std::sync::Arc;

use kubridge_backend::Principal;
use kubridge_model::base::error::Error;
use kubridge_model::text;
use parking_lot::Mutex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Use {
    Stream,
    /// What a tab gets in the place of a stream, when there is no room for one.
    Snapshot,
    Log,
    Terminal,
    /// A download or an upload.
    Transfer,
}

impl Use {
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
type Holder = (Use, Option<String>);

#[derive(Clone, Default)]
pub struct Seats(Arc<Mutex<HashMap<Holder, usize>>>);

/// Given back when it is dropped.
pub struct Seat(Seats, Holder);

impl Seats {
    pub fn take(&self, what: Use, who: &Principal) -> Result<Seat, Error> {
        let holder = (what, who.user().map(|user| user.name.clone()));
        let mut seats = self.0.lock();
        let held = seats.entry(holder.clone()).or_default();
        if *held >= what.limit() {
            return Err(what.refusal());
        }
        *held += 1;
        Ok(Seat(self.clone(), holder))
    }

    /// Over all users.
    pub fn count(&self, what: Use) -> usize {
        self.0.lock().iter().filter(|((kind, _), _)| *kind == what).map(|(_, held)| held).sum()
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.0.0.lock().retain(|holder, held| {
            *held -= usize::from(*holder == self.1);
            *held > 0
        });
    }
}

#[cfg(test)]
mod tests {
    use kubridge_model::identity::user::User;

    use super::*;

    fn user(name: &str, group: &str) -> Principal {
        Principal::User(Arc::new(User { name: name.into(), groups: vec![group.into()], administrator: false }))
    }

    #[test]
    fn a_user_at_one_limit_costs_no_other_user_and_no_other_use() {
        let seats = Seats::default();
        let mut held: Vec<_> = (0..16).map(|_| seats.take(Use::Terminal, &user("one", "a")).unwrap()).collect();
        let refusal = seats.take(Use::Terminal, &user("one", "b")).err().unwrap();
        assert!(refusal.message.en.contains("16 terminals"));
        assert!(seats.take(Use::Terminal, &user("other", "a")).is_ok());
        assert!(seats.take(Use::Log, &user("one", "a")).is_ok());
        held.pop();
        assert!(seats.take(Use::Terminal, &user("one", "a")).is_ok());
        held.clear();
        assert!(seats.0.lock().is_empty());
    }
}
