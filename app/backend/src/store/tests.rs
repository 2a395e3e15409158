use sqlx::Executor;

use super::sqlite::DATABASE_FILE;
use super::*;

async fn open(folder: &Path) -> Result<Store, StoreError> {
    Store::open(Location { folder: folder.to_owned(), ..Location::default() }).await
}

async fn refusal(location: Location) -> String {
    Store::open(location).await.err().unwrap().to_string()
}

#[tokio::test]
async fn settings_and_the_key_outlive_a_restart_in_any_folder() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("数据 a?b#c%20");
    let first = open(&folder).await.unwrap();
    first.set_setting("size", &1).await.unwrap();
    first.set_setting("size", &2).await.unwrap();
    first.seed_setting("size", &3).await.unwrap();
    let sealed = first.secret().seal("cluster a", b"token");
    first.pool().close().await;

    let second = open(&folder).await.unwrap();
    assert_eq!(second.setting("size").await.unwrap(), Some(2));
    assert_eq!(second.setting::<i32>("other").await.unwrap(), None);
    assert_eq!(second.secret().open("cluster a", &sealed).unwrap(), b"token");
    assert!(second.secret().open("cluster b", &sealed).is_err());
    assert!(Store::temporary().await.unwrap().secret().open("cluster a", &sealed).is_err());
}

#[tokio::test]
async fn stores_that_open_together_in_a_new_folder_all_start() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("data");
    let stores = futures::future::try_join_all((0..4).map(|_| open(&folder))).await.unwrap();
    stores[0].set_setting("size", &1).await.unwrap();
    assert_eq!(stores[3].setting("size").await.unwrap(), Some(1));

    let _stuck = sqlite::lock(&folder, Duration::ZERO).await.unwrap();
    assert!(sqlite::lock(&folder, Duration::ZERO).await.unwrap_err().to_string().contains("in use by another"));
}

#[cfg(unix)]
#[tokio::test]
async fn every_file_is_private_to_the_user() {
    use std::os::unix::fs::PermissionsExt;
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("data");
    let _store = open(&folder).await.unwrap();
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(&folder), 0o700);
    for name in [KEY_FILE, DATABASE_FILE, "kubridge.db-wal"] {
        assert_eq!(mode(&folder.join(name)), 0o600, "{name}");
    }
}

#[tokio::test]
async fn a_store_that_cannot_be_used_says_why() {
    let parent = tempfile::tempdir().unwrap();
    let (folder, key) = (parent.path().join("data"), parent.path().join("key"));
    let store = open(&folder).await.unwrap();
    let here = || Location { folder: folder.clone(), ..Location::default() };
    let with_key = |text: &str| {
        std::fs::write(&key, text).unwrap();
        Location { key_file: Some(key.clone()), ..here() }
    };
    assert!(refusal(with_key("short\n")).await.contains("shorter than 32 bytes"));
    assert!(refusal(with_key(&random_word())).await.contains("belongs to another key"));
    let own = std::fs::read_to_string(folder.join(KEY_FILE)).unwrap();
    assert!(Store::open(with_key(&format!("\u{feff}{}\r\n", own.trim()))).await.is_ok());

    let said = refusal(Location { database_url: Some("mysql://me:hunter2@db/x".into()), ..here() }).await;
    assert!(said.contains("postgres://") && !said.contains("hunter2"), "{said}");

    store.pool().execute("UPDATE _sqlx_migrations SET version = 999 WHERE version = 1").await.unwrap();
    assert!(refusal(here()).await.contains("newer Kubridge"));
}

/// A store that was made with schema 5 and one setting, and is then opened.
async fn upgraded(folder: &Path, name: &str, value: &str) -> Store {
    let url = format!("sqlite:{}?mode=rwc", folder.join(DATABASE_FILE).display());
    let old = pool::pool_options().connect(&url).await.unwrap();
    migrations::migrator(5).run(&old).await.unwrap();
    sqlx::query("INSERT INTO settings VALUES ($1, $2)").bind(name).bind(value).execute(&old).await.unwrap();
    assert!(old.execute("SELECT * FROM operations").await.is_err());
    old.close().await;
    open(folder).await.unwrap()
}

#[tokio::test]
async fn a_database_of_schema_5_keeps_its_rows_and_gains_the_operations() {
    let folder = tempfile::tempdir().unwrap();
    let store = upgraded(folder.path(), "size", "7").await;
    assert_eq!(store.setting("size").await.unwrap(), Some(7));
    store.pool().execute("SELECT * FROM operations, operation_items").await.unwrap();
}

#[tokio::test]
async fn a_group_that_a_saved_menu_hid_stays_hidden_though_it_gains_entries() {
    use kubridge_model::base::navigation::NavigationGroup::{Access, Cluster, Configuration, Network, Workloads};
    use kubridge_model::shell::menu::{Menu, entries_within};

    let workloads = "daemonsets.apps deployments.apps statefulsets.apps replicasets.apps jobs.batch cronjobs.batch pods \
        horizontalpodautoscalers.autoscaling";
    let access = "serviceaccounts roles.rbac.authorization.k8s.io rolebindings.rbac.authorization.k8s.io \
        clusterroles.rbac.authorization.k8s.io clusterrolebindings.rbac.authorization.k8s.io";
    let groups = [
        (Access, access),
        (Workloads, workloads),
        (Network, "services ingresses.networking.k8s.io"),
        (Configuration, "configmaps secrets persistentvolumeclaims"),
        (Cluster, "nodes namespaces events"),
    ];
    for (group, resources) in groups {
        for spared in [0, 1] {
            let hidden = resources.split(' ').skip(spared).map(|resource| format!(r#""/resources/{resource}":false"#));
            let saved = format!(r#"{{"shown":{{{}}}}}"#, hidden.collect::<Vec<_>>().join(","));
            let folder = tempfile::tempdir().unwrap();
            let menu: Menu = upgraded(folder.path(), "menu", &saved).await.setting("menu").await.unwrap().unwrap();
            menu.check().unwrap();
            let shown = entries_within(group).iter().filter(|entry| menu.shows(entry)).count();
            assert!(if spared == 0 { shown == 0 } else { shown > 1 }, "{group:?} {shown}");
        }
    }
}
