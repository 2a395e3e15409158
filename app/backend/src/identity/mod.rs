//! The users of a shared console and their sign-ins. All of it is in the database, so every replica agrees.

mod absent;
mod administration;
mod attempts;
mod authentication;
mod codes;
mod hashing;
mod passwords;
mod sign_ins;
#[cfg(test)]
mod tests;
mod users;

use std::net::IpAddr;
use std::sync::Arc;

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::text::Text;
use kubridge_model::identity::accounts::AccountSource;
use kubridge_model::identity::policy::Policy;
use kubridge_model::text;

pub use self::absent::current_user;
pub(crate) use self::absent::present_identity;
pub use self::administration::{change_account, create_account, directory, revoke_sign_in};
pub use self::attempts::Denial;
pub use self::authentication::{change_password, sign_in_by_password, sign_in_by_provider, sign_in_by_proxy, sign_out};
pub use self::sign_ins::SignedIn;
use crate::Console;
use crate::store::Store;

#[derive(Clone)]
pub struct Accounts {
    store: Store,
    policy: Arc<Policy>,
}

/// Where a request came from.
#[derive(Clone, Debug)]
pub struct Visitor {
    pub address: IpAddr,
    pub agent: String,
}

impl Accounts {
    pub fn local_prefix(&self) -> Option<String> {
        self.policy.prefix(AccountSource::Local).map(str::to_owned)
    }
}

pub fn accounts(console: &Console) -> Result<Accounts, Error> {
    let accounts = console.policy.clone().map(|policy| Accounts { store: console.store().clone(), policy });
    accounts.ok_or_else(|| {
        let message = text!(
            "This console is a personal one, and has no users. Configure sign-in to share it.",
            "此控制台运行在个人模式下，没有用户。配置 sign-in 后即可与团队共用。"
        );
        Error::new(ErrorKind::NotFound, message)
    })
}

fn signed_out(message: Text) -> Error {
    Error::new(ErrorKind::SignedOut, message)
}
