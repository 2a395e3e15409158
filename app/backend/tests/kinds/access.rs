//! "Who can", held against the API server's SubjectAccessReviews.

use fastrand::Rng;
use kubridge_backend::features::access::follow;
use kubridge_backend::{Call, Connection};
use kubridge_model::features::access::{Access, AccessQuery, Question};
use kubridge_model::kube::access::Verb;
use kubridge_model::list::row::Cell;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::until::until;

const RBAC: &str = "rbac.authorization.k8s.io";
const VERBS: [&str; 4] = ["get", "list", "create", "delete"];
/// As typed, and as the API server hears of it: group, resource, subresource, and whether it has namespaces.
const RESOURCES: [(&str, [&str; 3], bool); 6] = [
    ("po", ["", "pods", ""], true),
    ("pods/log", ["", "pods", "log"], true),
    ("Deployment", ["apps", "deployments", ""], true),
    ("deployments.apps/scale", ["apps", "deployments", "scale"], true),
    ("nodes", ["", "nodes", ""], false),
    ("namespaces", ["", "namespaces", ""], false),
];

fn some(rng: &mut Rng, words: &[&str]) -> Value {
    let count = rng.usize(1..=2);
    json!(rng.choose_multiple(words.iter(), count))
}

/// Everything is named after the namespace, so that it concerns no other test.
fn random_rbac(own: &str, rng: &mut Rng) -> Vec<Value> {
    let object = |kind: &str, name: &str, mut rest: Value| {
        (rest["apiVersion"], rest["kind"], rest["metadata"]["name"]) =
            (json!(format!("{RBAC}/v1")), json!(kind), json!(format!("{own}-{name}")));
        rest
    };
    let mut all = vec![object(
        "ClusterRole",
        "0",
        json!({"aggregationRule": {"clusterRoleSelectors": [{"matchLabels": {own: "yes"}}]}}),
    )];
    for (index, kind) in ["ClusterRole", "Role"].into_iter().cycle().take(12).enumerate() {
        let mut rule = || {
            let resources = ["pods", "pods/log", "deployments", "*/scale", "pods/*", "nodes", "namespaces", "*"];
            let names = if rng.u8(..3) == 0 { some(rng, &["a", "b", own]) } else { json!([]) };
            let verbs = some(rng, &[&VERBS[..], &["*"]].concat());
            json!({"verbs": verbs, "apiGroups": some(rng, &["", "apps", "*"]), "resources": some(rng, &resources), "resourceNames": names})
        };
        let labels = json!({own: if index < 4 { "yes" } else { "no" }});
        all.push(object(
            kind,
            &(index / 2 + 1).to_string(),
            json!({"metadata": {"labels": labels}, "rules": [rule(), rule()]}),
        ));
    }
    for index in 0..20 {
        let is_wide = index % 4 == 1;
        let subject = match rng.u8(..8) {
            0 => json!({"kind": "Group", "name": format!("system:serviceaccounts:{own}")}),
            1 => json!({"kind": "User", "name": format!("system:serviceaccount:{own}:robot-0")}),
            2 | 3 => {
                json!({"kind": "ServiceAccount", "name": format!("robot-{}", rng.u8(..2)), "namespace": if is_wide { own } else { "" }})
            }
            4 => json!({"kind": "Group", "name": format!("{own}-team")}),
            _ => json!({"kind": "User", "name": format!("{own}-{}", rng.u8(..3))}),
        };
        // The first is of the aggregated role. Role 7 does not exist.
        let (kind, role) = if index == 0 {
            ("ClusterRole", 0)
        } else {
            (if is_wide || rng.bool() { "ClusterRole" } else { "Role" }, rng.u8(..8))
        };
        let binding = json!({"subjects": [subject], "roleRef": {"apiGroup": RBAC, "kind": kind, "name": format!("{own}-{role}")}});
        all.push(object(if is_wide { "ClusterRoleBinding" } else { "RoleBinding" }, &index.to_string(), binding));
    }
    // The authorizer and our cache each learn of it last.
    let last = json!({"verbs": ["last"], "apiGroups": [""], "resources": ["pods"]});
    all.push(object("ClusterRole", "last", json!({"metadata": {"labels": {own: "yes"}}, "rules": [last]})));
    all.push(object("Role", "last", json!({"rules": [last]})));
    for (kind, name, of, role) in
        [("RoleBinding", "near", "Role", "last"), ("ClusterRoleBinding", "far", "ClusterRole", "0")]
    {
        let binding = json!({"subjects": [{"kind": "User", "name": format!("{own}-{name}")}], "roleRef": {"apiGroup": RBAC, "kind": of, "name": format!("{own}-{role}")}});
        all.push(object(kind, name, binding));
    }
    all
}

async fn is_allowed(
    admin: &Connection,
    user: &str,
    groups: &[String],
    attributes: &Value,
) -> Result<bool, kubridge_model::base::error::Error> {
    let review = json!({"spec": {"user": user, "groups": groups, "resourceAttributes": attributes}});
    let place = admin.collection("subjectaccessreviews.authorization.k8s.io", None);
    Ok(admin.send(Call::new(Verb::Create, &place).body(&review)).await?.body["status"]["allowed"] == true)
}

async fn answer(sandbox: &Sandbox, question: Question, wanted: impl Fn(&Access) -> bool) -> Access {
    let query = AccessQuery { cluster: "test".into(), namespace: Some(sandbox.namespace.clone()), question };
    until(follow(sandbox.admin.clone(), query), |access| access.warnings.is_empty() && wanted(access)).await
}

fn who_can(verb: &str, resource: &str, name: &str) -> Question {
    Question::WhoCan { verb: verb.into(), resource: resource.into(), name: name.into() }
}

#[tokio::test]
async fn who_can_agrees_with_subject_access_reviews_on_random_roles() {
    let mut verdicts = [0, 0];
    for seed in 0..3 {
        let mut sandbox = Sandbox::new().await;
        let own = sandbox.namespace.clone();
        let made = sandbox.feed(
            "create -o name -f -",
            &json!({"apiVersion": "v1", "kind": "List", "items": random_rbac(&own, &mut Rng::with_seed(seed))})
                .to_string(),
        );
        sandbox.leftovers.extend(made.lines().filter(|name| name.starts_with("cluster")).map(str::to_owned));
        for name in ["near", "far"] {
            let (user, attributes) =
                (format!("{own}-{name}"), json!({"namespace": own, "verb": "last", "resource": "pods"}));
            until(
                futures::stream::unfold((), |()| async {
                    Some((is_allowed(&sandbox.admin, &user, &[], &attributes).await, ()))
                }),
                |yes| *yes,
            )
            .await;
            answer(&sandbox, who_can("last", "pods", ""), |access| {
                access.grants.rows.iter().any(|row| row[0] == Cell::text(&format!("User {user}")))
            })
            .await;
        }

        // Each with its groups, and the subjects that stand for it.
        let mut askers = Vec::new();
        for number in 0..3 {
            let groups = Vec::from_iter((number == 0).then(|| format!("{own}-team")));
            askers.push((format!("{own}-{number}"), groups, format!("User {own}-{number}")));
        }
        for number in 0..2 {
            let groups = vec!["system:serviceaccounts".to_owned(), format!("system:serviceaccounts:{own}")];
            askers.push((
                format!("system:serviceaccount:{own}:robot-{number}"),
                groups,
                format!("ServiceAccount {own}/robot-{number}"),
            ));
        }
        for (verb, (typed, [group, resource, part], is_namespaced)) in
            VERBS.iter().flat_map(|verb| RESOURCES.map(|one| (*verb, one)))
        {
            let of_any_name = answer(&sandbox, who_can(verb, typed, ""), |_| true).await.grants.rows;
            for name in ["", "a", &own] {
                let rows = answer(&sandbox, who_can(verb, typed, name), |_| true).await.grants.rows;
                // The API server takes a namespace's own name as the namespace of a request about it.
                let namespace = if is_namespaced {
                    &own
                } else if resource == "namespaces" && ["get", "delete"].contains(&verb) {
                    name
                } else {
                    ""
                };
                let attributes = json!({"namespace": namespace, "verb": verb, "group": group, "resource": resource, "subresource": part, "name": name});
                for (user, groups, own_subject) in &askers {
                    let subjects: Vec<_> = groups
                        .iter()
                        .map(|group| format!("Group {group}"))
                        .chain([format!("User {user}"), own_subject.clone()])
                        .collect();
                    let is_listed = rows.iter().any(|row| {
                        subjects.iter().any(|subject| row[0] == Cell::text(subject)) && row[2] == Cell::Empty
                    });
                    let expected = is_allowed(&sandbox.admin, user, groups, &attributes).await.unwrap();
                    assert_eq!(is_listed, expected, "seed {seed}: {user} {attributes}");
                    let has_name = |row: &&Vec<Cell>| {
                        row[2] == Cell::Empty
                            || matches!(&row[2], Cell::Text(names) if names.split(", ").any(|one| one == name))
                    };
                    let is_named = of_any_name
                        .iter()
                        .filter(has_name)
                        .any(|row| subjects.iter().any(|subject| row[0] == Cell::text(subject)));
                    assert_eq!(is_named, expected, "seed {seed}, among all names: {user} {attributes}");
                    verdicts[usize::from(expected)] += 1;
                }
            }
        }

        // What an account can do comes from the same bindings as its rights.
        let rules = answer(&sandbox, Question::Account { namespace: own.clone(), name: "robot-0".into() }, |_| true)
            .await
            .grants
            .rows;
        let has = |cell: &Cell, word: &str| matches!(cell, Cell::Text(words) if words.split(", ").any(|one| one == word || one == "*"));
        for verb in VERBS {
            let is_listed = rules
                .iter()
                .any(|row| has(&row[0], verb) && has(&row[1], "pods") && has(&row[2], "core") && row[3] == Cell::Empty);
            let attributes = json!({"namespace": own, "verb": verb, "resource": "pods"});
            assert_eq!(
                is_listed,
                is_allowed(&sandbox.admin, &askers[3].0, &askers[3].1, &attributes).await.unwrap(),
                "seed {seed}: {verb}"
            );
        }
    }
    assert!(verdicts.iter().all(|count| *count > 150), "{verdicts:?}");
}

#[tokio::test]
async fn who_may_not_list_cluster_bindings_is_told_so_and_sees_none() {
    let sandbox = Sandbox::new().await;
    let query = AccessQuery {
        cluster: "test".into(),
        namespace: Some(sandbox.namespace.clone()),
        question: who_can("get", "pods", ""),
    };
    let is_settled = |access: &Access| access.warnings.iter().all(|warning| !warning.en.starts_with("Still reading"));
    let access = until(follow(sandbox.signed_in_user("admin"), query), is_settled).await;
    assert!(access.warnings[0].en.starts_with("This may be incomplete."), "{access:?}");
    assert_eq!((access.grants.rows, access.grants.note), (vec![], None));
}

#[tokio::test]
async fn urls_are_matched_and_a_name_after_a_slash_is_doubted() {
    let sandbox = Sandbox::new().await;
    let anyone = Cell::text("Group system:unauthenticated");
    for (url, is_open) in [("/healthz", true), ("/metrics", false)] {
        let rows = answer(&sandbox, who_can("get", url, ""), |_| true).await.grants.rows;
        assert_eq!(rows.iter().any(|row| row[0] == anyone), is_open, "{url}");
    }
    let query = AccessQuery { cluster: "test".into(), namespace: None, question: who_can("get", "secrets/db", "") };
    let doubts = |access: &Access| {
        access.warnings.iter().any(|warning| warning.en.starts_with("“db” is taken as a subresource"))
    };
    until(follow(sandbox.admin.clone(), query), doubts).await;

    sandbox.run("create rolebinding node --clusterrole=system:node --user=somebody");
    let has = |access: &Access, word| {
        access
            .grants
            .rows
            .iter()
            .any(|row| matches!(&row[1], Cell::Text(all) if all.split(", ").any(|one| one == word)))
    };
    let access =
        answer(&sandbox, Question::User { name: "somebody".into(), groups: vec![] }, |access| has(access, "pods"))
            .await;
    assert!(!has(&access, "nodes"));
}
