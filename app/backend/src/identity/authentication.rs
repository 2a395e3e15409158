//! The three ways in and the way out, each with its record in the audit log. What a stranger can repeat without
//! limit is not recorded, so that nobody can flood the log.

use std::sync::Arc;

use kubridge_model::base::error::Error;
use kubridge_model::identity::accounts::{AccountSource, Credentials};
use kubridge_model::identity::claims::Claim;
use kubridge_model::identity::user::User;

use super::{Denial, SignedIn, Visitor, accounts};
use crate::store::audit::AuditEntry;
use crate::{Console, Principal};

/// Stands for a name that no account has. It may well be a password, typed into the wrong field.
const UNKNOWN: &str = "(unknown)";

/// `None` if the password is a generated one and no new one came with it.
pub async fn sign_in_by_password(
    console: &Console,
    given: &Credentials,
    from: &Visitor,
) -> Result<Option<SignedIn>, Denial> {
    let accounts = accounts(console)?;
    let name = accounts.local_name(&given.name)?;
    let result = match accounts.sign_in(given, from).await {
        Ok(Some(signed_in)) => Ok(signed_in),
        Err(Denial::Refused(error)) => Err(error),
        unrecorded => return unrecorded,
    };
    if let (Ok(SignedIn { user, .. }), Some(_)) = (&result, &given.new_password) {
        console.audit(&Principal::User(user.clone()), AuditEntry::new("change-password", &name)).await;
    }
    let name = if result.is_ok() || accounts.find(&name).await?.is_some() { &name } else { UNKNOWN };
    Ok(Some(note_sign_in(console, name, AccountSource::Local, from, result).await?))
}

/// For a claim whose signature has been checked.
pub async fn sign_in_by_provider(console: &Console, claim: Claim, from: &Visitor) -> Result<SignedIn, Error> {
    let (accounts, source) = (accounts(console)?, claim.source);
    let name = format!("{}{}", accounts.policy.prefix(source).unwrap_or_default(), claim.name);
    let result = async { accounts.begin(accounts.accept_claim(claim).await?, from).await };
    note_sign_in(console, &name, source, from, result.await).await
}

/// For each request that the proxy puts a name on.
pub async fn sign_in_by_proxy(console: &Console, claim: Claim, from: &Visitor) -> Result<SignedIn, Error> {
    let accounts = accounts(console)?;
    let user = accounts.accept_claim(claim).await?;
    match accounts.shared_sign_in(&user).await? {
        Some(signed_in) => Ok(signed_in),
        None => {
            note_sign_in(console, &user.name, AccountSource::Proxy, from, accounts.begin(user.clone(), from).await)
                .await
        }
    }
}

/// Ends the user's other sign-ins.
pub async fn change_password(
    console: &Console,
    own: &SignedIn,
    old: &str,
    new: &str,
    from: &Visitor,
) -> Result<(), Denial> {
    let result = match accounts(console)?.change_password(own, old, new, from).await {
        Ok(()) => Ok(()),
        Err(Denial::Refused(error)) => Err(error),
        throttled => return throttled,
    };
    let entry = AuditEntry::new("change-password", &own.user.name).outcome(&result);
    console.audit(&Principal::User(own.user.clone()), entry).await;
    Ok(result?)
}

/// `others` are the ids of whatever else the browser could go on with.
pub async fn sign_out(console: &Console, own: &SignedIn, others: &[String]) -> Result<(), Error> {
    for id in others.iter().chain([&own.id]) {
        accounts(console)?.end(id).await?;
    }
    console.audit(&Principal::User(own.user.clone()), AuditEntry::new("sign-out", &own.user.name)).await;
    Ok(())
}

async fn note_sign_in(
    console: &Console,
    name: &str,
    source: AccountSource,
    from: &Visitor,
    result: Result<SignedIn, Error>,
) -> Result<SignedIn, Error> {
    let who = Principal::User(Arc::new(User { name: name.to_owned(), groups: Vec::new(), administrator: false }));
    let detail = format!("source={} address={}", source.key(), from.address);
    console.audit(&who, AuditEntry::new("sign-in", name).detail(&detail).outcome(&result)).await;
    result
}
