use kubridge_model::base::edit::Edit;
use kubridge_model::identity::accounts::{AccountChange, Credentials, Profile, split_groups};
use kubridge_model::identity::claims::Claim;

use super::*;
use crate::{Kubeconfigs, Principal, identity};

const PASSWORD: &str = "correct horse 电池";
const OWNER: &Principal = &Principal::Console;

/// Consoles on one store are replicas of each other.
fn replica(store: &Store) -> Console {
    Console::new(Kubeconfigs::default(), false, store.clone()).shared(Policy {
        prefixes: AccountSource::ALL.map(|source| (source, format!("{}:", source.key()))).into(),
        administrator_groups: vec!["oidc:platform".into()],
        sign_in_seconds: 3600,
        groups_seconds: 3600,
        ..Policy::default()
    })
}

async fn console() -> Console {
    replica(&Store::temporary().await.unwrap())
}

fn from(host: u8) -> Visitor {
    Visitor { address: [192, 0, 2, host].into(), agent: String::new() }
}

async fn attempt(console: &Console, password: &str, new: Option<&str>, host: u8) -> Result<Option<SignedIn>, Denial> {
    let credentials =
        Credentials { name: " Dev ".into(), password: password.into(), new_password: new.map(Into::into) };
    identity::sign_in_by_password(console, &credentials, &from(host)).await
}

async fn dev(console: &Console) -> SignedIn {
    let profile = Profile { groups: vec!["ops".into()], administrator: false };
    let generated = identity::create_account(console, OWNER, "dev", &profile).await.unwrap();
    attempt(console, &generated, Some(PASSWORD), 1).await.unwrap().unwrap()
}

/// Each side is the groups as they are typed, and the Administrator box.
fn edit(before: (&str, bool), after: (&str, bool)) -> AccountChange {
    let profile = |(groups, administrator)| Profile { groups: split_groups(groups), administrator };
    AccountChange::Edit(Edit { before: profile(before), after: profile(after) })
}

async fn alive(console: &Console, sign_in: &SignedIn) -> bool {
    identity::accounts(console).unwrap().resume(&sign_in.id).await.unwrap().is_some()
}

async fn run(console: &Console, sql: &'static str) {
    sqlx::query(sql).execute(console.store().pool()).await.unwrap();
}

fn claim(subject: &str, groups: &[&str]) -> Claim {
    let groups = groups.iter().map(|group| (*group).to_owned()).collect();
    Claim { source: AccountSource::Oidc, subject: subject.into(), name: "dev".into(), groups }
}

#[tokio::test]
async fn one_replica_makes_the_first_administrator_with_a_password_of_its_own() {
    let (one, elsewhere) = (console().await, console().await);
    let first = async |console: &Console| identity::accounts(console).unwrap().first_administrator().await.unwrap();
    let two = replica(one.store());
    let (a, b, other) = tokio::join!(first(&one), first(&two), first(&elsewhere));
    assert_ne!(a.xor(b).unwrap().1, other.unwrap().1);
    assert_eq!(first(&one).await, None);
    assert!(identity::current_user(&one, "local:admin").await.unwrap().administrator);
}

#[tokio::test]
async fn a_generated_password_is_good_only_for_choosing_another() {
    let console = console().await;
    let generated = identity::create_account(&console, OWNER, "dev", &Profile::default()).await.unwrap();
    assert_eq!(attempt(&console, &format!("{generated}\n"), None, 1).await.unwrap(), None);
    for (new, cause) in [("short", "12 to 256"), (&generated, "the old one")] {
        let refusal = attempt(&console, &generated, Some(new), 1).await.unwrap_err().error();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
    attempt(&console, &generated, Some(PASSWORD), 1).await.unwrap().unwrap();
    assert!(attempt(&console, &generated, None, 1).await.is_err());
    let stored = identity::accounts(&console).unwrap().find("local:dev").await.unwrap().unwrap();
    assert!(stored.password_hash.starts_with("$argon2id$"));
}

#[tokio::test]
async fn parallel_guesses_on_two_replicas_share_one_limit_that_spares_other_addresses() {
    let one = console().await;
    let two = replica(one.store());
    dev(&one).await;
    let guesses = (0..12).map(|index| attempt([&one, &two][index % 2], "guess", None, 2));
    let outcomes = futures::future::join_all(guesses).await;
    assert_eq!(outcomes.iter().filter(|outcome| matches!(outcome, Err(Denial::Throttled(1..=300)))).count(), 7);
    assert!(matches!(attempt(&two, PASSWORD, None, 2).await, Err(Denial::Throttled(_))));
    assert!(attempt(&two, PASSWORD, None, 3).await.is_ok());
    run(&one, "UPDATE sign_in_attempts SET expires_at = expires_at - 300").await;
    assert!(attempt(&two, PASSWORD, None, 2).await.is_ok());
}

#[tokio::test]
async fn guesses_spread_over_addresses_or_names_are_limited_too() {
    let console = console().await;
    let accounts = identity::accounts(&console).unwrap();
    for index in 0..=50 {
        assert_eq!(accounts.count_attempt("one", from(index).address).await.is_ok(), index < 50);
        assert_eq!(accounts.count_attempt(&index.to_string(), from(200).address).await.is_ok(), index < 50);
    }
}

#[tokio::test]
async fn a_sign_in_ends_for_good_on_every_replica() {
    use AccountChange::{Disable, Enable, Remove, ResetPassword, SignOut};
    for change in [Disable, Remove, ResetPassword, SignOut] {
        let one = console().await;
        let (two, sign_in) = (replica(one.store()), dev(&one).await);
        assert!(alive(&two, &sign_in).await);
        identity::change_account(&one, OWNER, "local:dev", &change).await.unwrap();
        assert_eq!(identity::current_user(&two, "local:dev").await.is_err(), [Disable, Remove].contains(&change));
        let _ = identity::change_account(&one, OWNER, "local:dev", &Enable).await;
        assert!(!alive(&two, &sign_in).await, "{change:?}");
    }
}

#[tokio::test]
async fn a_new_password_ends_the_other_sign_ins_and_time_ends_the_last() {
    let console = console().await;
    let (own, other) = (dev(&console).await, attempt(&console, PASSWORD, None, 1).await.unwrap().unwrap());
    let accounts = identity::accounts(&console).unwrap();
    assert!(accounts.change_password(&own, "guess", "another long phrase", &from(1)).await.is_err());
    accounts.change_password(&own, PASSWORD, "another long phrase", &from(1)).await.unwrap();
    assert_eq!((alive(&console, &own).await, alive(&console, &other).await), (true, false));
    run(&console, "UPDATE sign_ins SET expires_at = expires_at - 3600").await;
    assert!(!alive(&console, &own).await);
}

#[tokio::test]
async fn a_provider_s_user_is_another_than_the_local_one_and_their_groups_age() {
    let console = console().await;
    let (accounts, local) = (identity::accounts(&console).unwrap(), dev(&console).await.user);
    let user = accounts.accept_claim(claim("1", &["platform", "ops"])).await.unwrap();
    assert_eq!((local.name.as_str(), local.groups.join(" ").as_str()), ("local:dev", "local:ops"));
    assert_eq!((user.name.as_str(), user.groups.join(" ").as_str()), ("oidc:dev", "oidc:ops oidc:platform"));
    assert!(user.administrator);
    assert!(accounts.accept_claim(claim("2", &[])).await.unwrap_err().to_string().contains("someone else"));
    assert!(accounts.accept_claim(claim("1", &["system:masters"])).await.is_err());

    run(&console, "UPDATE users SET seen_at = seen_at - 3601").await;
    assert!(identity::current_user(&console, "oidc:dev").await.unwrap_err().to_string().contains("too old"));
    assert!(identity::current_user(&console, "local:dev").await.is_ok());
    accounts.accept_claim(claim("1", &[])).await.unwrap();
    assert!(!identity::current_user(&console, "oidc:dev").await.unwrap().administrator);

    identity::change_account(&console, OWNER, "oidc:dev", &AccountChange::Disable).await.unwrap();
    assert!(accounts.accept_claim(claim("1", &[])).await.unwrap_err().to_string().contains("disabled"));
}

#[tokio::test]
async fn only_administrators_manage_users_and_none_locks_themselves_out() {
    let console = console().await;
    let (accounts, sign_in) = (identity::accounts(&console).unwrap(), dev(&console).await);
    let admin =
        accounts.begin(accounts.accept_claim(claim("1", &["platform"])).await.unwrap(), &from(1)).await.unwrap();
    let (member, promote) = (Principal::User(sign_in.user), edit(("", false), ("", true)));
    for refusal in [
        identity::directory(&console, &member).await.map(drop),
        identity::create_account(&console, &member, "new", &Profile::default()).await.map(drop),
        identity::change_account(&console, &member, "local:dev", &promote).await.map(drop),
        identity::revoke_sign_in(&console, &member, "oidc:dev", &admin.id).await,
    ] {
        assert_eq!(refusal.unwrap_err().kind, ErrorKind::Forbidden);
    }
    identity::revoke_sign_in(&console, &member, "local:dev", &admin.id).await.unwrap();
    assert!(alive(&console, &admin).await);

    identity::change_account(&console, &Principal::User(admin.user), "local:dev", &promote).await.unwrap();
    let promoted = Principal::User(identity::current_user(&console, "local:dev").await.unwrap());
    for change in [AccountChange::Disable, AccountChange::Remove, edit(("", true), ("", false))] {
        let refusal = identity::change_account(&console, &promoted, "local:dev", &change).await.unwrap_err();
        assert!(refusal.to_string().contains("lock you out"));
    }
}

#[tokio::test]
async fn an_edit_from_an_older_page_changes_only_what_it_touched() {
    let console = console().await;
    let profile = Profile { groups: split_groups("ops, prod"), administrator: true };
    identity::create_account(&console, OWNER, "dev", &profile).await.unwrap();
    let save = async |groups: &str, administrator| {
        let change = edit(("ops, prod", true), (groups, administrator));
        identity::change_account(&console, OWNER, "local:dev", &change).await.unwrap();
    };
    save("ops", false).await;
    tokio::join!(save("ops, prod, a", true), save("ops, prod, b", true), save("ops, prod, c", true));
    let user = identity::current_user(&console, "local:dev").await.unwrap();
    assert_eq!((user.groups.join(" ").as_str(), user.administrator), ("local:a local:b local:c local:ops", false));
}

#[tokio::test]
async fn a_code_works_once_and_only_for_a_minute() {
    let console = console().await;
    let store = console.store();
    let (code, late) = (store.issue_code("ticket").await.unwrap(), store.issue_code("ticket").await.unwrap());
    let (one, two) = tokio::join!(store.redeem_code(&code), store.redeem_code(&code));
    assert_eq!(one.unwrap().xor(two.unwrap()).as_deref(), Some("ticket"));
    run(&console, "UPDATE sign_in_codes SET expires_at = expires_at - 60").await;
    assert_eq!(store.redeem_code(&late).await.unwrap(), None);
}
