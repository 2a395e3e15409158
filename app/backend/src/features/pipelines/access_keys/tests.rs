use kubridge_model::base::edit::Edit;
use kubridge_model::features::pipelines::PipelineAction;
use kubridge_model::features::pipelines::access_keys::Limits;
use kubridge_model::identity::accounts::{AccountChange, AccountSource, Profile};
use kubridge_model::identity::policy::Policy;

use super::*;
use crate::features::pipelines::access_keys;
use crate::store::Store;
use crate::{Kubeconfigs, identity};

/// Consoles on one store are replicas of each other.
fn personal(store: &Store) -> Console {
    Console::new(Kubeconfigs::default(), false, store.clone())
}

fn shared(store: &Store) -> Console {
    let prefixes = AccountSource::ALL.map(|source| (source, format!("{}:", source.key()))).into();
    personal(store).shared(Policy { prefixes, groups_seconds: 3600, ..Policy::default() })
}

async fn user(console: &Console, name: &str, administrator: bool) -> Principal {
    identity::create_account(console, &Principal::Console, name, &Profile { groups: Vec::new(), administrator })
        .await
        .unwrap();
    Principal::User(identity::current_user(console, &format!("local:{name}")).await.unwrap())
}

fn new_key() -> NewKey {
    let limits = Limits { clusters: Vec::new(), namespaces: Vec::new(), actions: PipelineAction::ALL.into() };
    NewKey { name: "nightly".into(), days: 1, limits }
}

async fn refusal(console: &Console, key: &str) -> String {
    let error = access_keys::authenticate(console, key).await.err().unwrap();
    assert_eq!(error.kind, ErrorKind::SignedOut);
    error.message.en
}

async fn run(store: &Store, sql: &'static str) {
    sqlx::query(sql).execute(store.pool()).await.unwrap();
}

#[tokio::test]
async fn a_key_is_its_owners_and_an_administrators_to_end_on_every_replica() {
    let store = Store::temporary().await.unwrap();
    let (one, two) = (shared(&store), shared(&store));
    let (dev, other, admin) =
        (user(&one, "dev", false).await, user(&one, "x", false).await, user(&one, "a", true).await);
    let key = access_keys::create(&one, &dev, &new_key()).await.unwrap();
    let id = &key[..ID_LENGTH];
    assert_eq!(access_keys::authenticate(&two, &key).await.unwrap().principal, dev);

    assert_eq!(access_keys::list(&one, &other).await.unwrap(), []);
    assert!(
        access_keys::set_disabled(&one, &other, id, true).await.is_err()
            && access_keys::revoke(&one, &other, id).await.is_err()
    );
    assert!(access_keys::list(&one, &admin).await.unwrap()[0].last_used.is_some());
    access_keys::set_disabled(&one, &admin, id, true).await.unwrap();
    assert!(access_keys::set_disabled(&one, &dev, id, false).await.is_err());
    assert!(refusal(&two, &key).await.contains("disabled"));
    access_keys::revoke(&one, &admin, id).await.unwrap();
    assert!(refusal(&two, &key).await.contains("revoked"));
}

#[tokio::test]
async fn a_key_follows_its_user() {
    let store = Store::temporary().await.unwrap();
    let console = shared(&store);
    let key = access_keys::create(&console, &user(&console, "dev", false).await, &new_key()).await.unwrap();
    let change =
        async |change| identity::change_account(&console, &Principal::Console, "local:dev", &change).await.unwrap();

    let after = Profile { groups: vec!["ops".into()], administrator: false };
    change(AccountChange::Edit(Edit { before: Profile::default(), after })).await;
    let groups = access_keys::authenticate(&console, &key).await.unwrap().principal.user().unwrap().groups.clone();
    assert!(groups.contains(&"local:ops".to_owned()));
    change(AccountChange::Disable).await;
    assert!(refusal(&console, &key).await.contains("disabled"));
    change(AccountChange::Enable).await;
    assert!(access_keys::authenticate(&console, &key).await.is_ok());

    change(AccountChange::Remove).await;
    user(&console, "dev", false).await;
    assert!(refusal(&console, &key).await.contains("revoked"), "a namesake must not inherit it");

    let key = access_keys::create(&console, &user(&console, "away", false).await, &new_key()).await.unwrap();
    run(&store, "UPDATE users SET name = 'oidc:away', source = 'oidc', seen_at = 1 WHERE name = 'local:away'").await;
    run(&store, "UPDATE access_keys SET owner = 'oidc:away'").await;
    assert!(refusal(&console, &key).await.contains("too old"));
}

#[tokio::test]
async fn a_key_expires_and_never_crosses_between_personal_and_shared_mode() {
    let store = Store::temporary().await.unwrap();
    let (alone, team) = (personal(&store), shared(&store));
    let own = access_keys::create(&alone, &Principal::Console, &new_key()).await.unwrap();
    let theirs = access_keys::create(&team, &user(&team, "dev", false).await, &new_key()).await.unwrap();
    assert!(refusal(&team, &own).await.contains("personal mode"));
    assert!(refusal(&alone, &theirs).await.contains("no longer exists"));

    run(&store, "UPDATE access_keys SET expires_at = expires_at - 86000").await;
    assert!(access_keys::authenticate(&alone, &own).await.is_ok());
    run(&store, "UPDATE access_keys SET expires_at = expires_at - 400").await;
    assert!(refusal(&alone, &own).await.contains("expired"));
    assert!(refusal(&alone, &format!("{own}0")).await.contains("wrong"));
}

#[tokio::test]
async fn a_key_past_a_limit_is_refused() {
    let console = personal(&Store::temporary().await.unwrap());
    let create = async |key: NewKey| access_keys::create(&console, &Principal::Console, &key).await;
    let elsewhere = Limits { clusters: vec!["nowhere".into()], ..new_key().limits };
    for (key, cause) in [
        (NewKey { name: " ".into(), ..new_key() }, "a name"),
        (NewKey { days: 0, ..new_key() }, "1 to 730"),
        (NewKey { days: 731, ..new_key() }, "1 to 730"),
        (NewKey { limits: elsewhere, ..new_key() }, "nowhere"),
    ] {
        assert!(create(key).await.unwrap_err().message.en.contains(cause), "{cause}");
    }
    for _ in 0..MAX_KEYS_PER_USER {
        create(new_key()).await.unwrap();
    }
    assert!(create(new_key()).await.unwrap_err().message.en.contains("the most"));
}
