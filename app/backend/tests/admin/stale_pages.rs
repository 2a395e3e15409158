use futures::future::join_all;
use kubridge_backend::features::admin::{audit, clusters};
use kubridge_backend::shell;
use kubridge_model::base::cluster::ClusterMarks;
use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::navigation::NavigationGroup;
use kubridge_model::features::admin::audit::AuditSearch;

use kubridge_model::shell::menu::{Menu, entries};

use crate::{OWNER, offer, setup};

#[tokio::test]
async fn a_label_from_an_older_page_keeps_the_newer_marks_and_two_labels_conflict() {
    let (sandbox, console) = setup().await;
    clusters::import(&console, OWNER, "imported", &ClusterMarks::default(), offer(&sandbox, |_| ())).await.unwrap();
    for id in ["test", "imported"] {
        let save = async |label: &str, read_only, production| {
            let after = ClusterMarks { label: label.into(), read_only, production };
            clusters::mark(&console, OWNER, id, &Edit { before: ClusterMarks::default(), after }).await
        };
        tokio::try_join!(save("", true, false), save("", false, true)).unwrap();
        save("Shop", false, false).await.unwrap();
        let conflict = save("Store", false, false).await.unwrap_err();
        assert!(conflict.kind == ErrorKind::Conflict && conflict.message.en.contains("“Shop”"), "{conflict:?}");

        let cluster = console.info().clusters.into_iter().find(|cluster| cluster.id == id).unwrap();
        assert_eq!(cluster.marks, ClusterMarks { label: "Shop".into(), read_only: true, production: true });
        let records = audit::search(&console, OWNER, &AuditSearch::default()).await.unwrap().records;
        assert_eq!(records[1].detail, "label=Shop");
    }
}

#[tokio::test]
async fn menus_that_are_saved_together_from_one_starting_point_all_count() {
    let (_sandbox, console) = setup().await;
    let entries = entries(NavigationGroup::Workloads);
    let saves = entries.iter().map(async |entry| {
        let mut after = Menu::default();
        after.set(entry, false);
        shell::edit_menu(&console, OWNER, &Edit { before: Menu::default(), after }).await.unwrap()
    });
    assert!(join_all(saves).await.len() > 2);
    let menu = shell::read_menu(&console).await.unwrap();
    assert!(entries.iter().all(|entry| !menu.shows(entry)), "{menu:?}");
}

#[tokio::test]
async fn an_older_page_does_not_shorten_a_newer_retention() {
    let (_sandbox, console) = setup().await;
    let save = |after| audit::set_retention(&console, OWNER, Edit { before: 90, after });
    save(365).await.unwrap();
    save(90).await.unwrap();
    assert_eq!(save(120).await.unwrap_err().kind, ErrorKind::Conflict);
    assert_eq!(audit::retention_days(&console, OWNER).await.unwrap(), 365);
}
