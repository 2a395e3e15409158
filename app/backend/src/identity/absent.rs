//! Who a user is now, for acting while they are away.

use std::sync::Arc;

use kubridge_model::base::error::Error;
use kubridge_model::identity::accounts::AccountSource;
use kubridge_model::identity::user::User;
use kubridge_model::text;

use super::users::Record;
use super::{Accounts, accounts, signed_out};
use crate::Console;
use crate::base::clock::now;

/// By a Kubernetes user name. It fails as `SignedOut` if they are disabled or gone, or
/// if their provider has not confirmed their groups for too long.
pub async fn current_user(console: &Console, name: &str) -> Result<Arc<User>, Error> {
    let (accounts, record) = account(console, name).await?;
    let user = accounts.identity(&record)?;
    if record.source != AccountSource::Local && now() - record.seen_at > accounts.policy.groups_seconds {
        return Err(signed_out(text!(
            "The groups of {name} are too old to be trusted. Signing in to Kubridge renews them.",
            "用户 {name} 的用户组信息已过期。重新登录 Kubridge 即可更新。"
        )));
    }
    Ok(user)
}

/// The same without the limit on age, for going on with what they began while signed in.
pub(crate) async fn present_identity(console: &Console, name: &str) -> Result<Arc<User>, Error> {
    let (accounts, record) = account(console, name).await?;
    accounts.identity(&record)
}

async fn account(console: &Console, name: &str) -> Result<(Accounts, Record), Error> {
    let gone = || signed_out(text!("The user {name} no longer exists.", "用户 {name} 已不存在。"));
    let accounts = accounts(console).map_err(|_| gone())?;
    let record = accounts.find(name).await?.ok_or_else(gone)?;
    Ok((accounts, record))
}
