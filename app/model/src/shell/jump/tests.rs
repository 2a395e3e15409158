use super::*;
use crate::base::pages::PageId;
use crate::base::resource::ApiResource;
use crate::kube::health::Health;
use crate::list::row::{Column, Row};

fn jump() -> Jump {
    let served = [
        ("pods.metrics.k8s.io", "PodMetrics", "", "list"),
        ("geese.zoo.test", "Goose", "gs", "list watch"),
        ("webhooks.zoo.test", "Hook", "", "list watch"),
        ("cobwebs.zoo.test", "Cobweb", "", "list watch"),
        ("pods", "Pod", "po", "list watch"),
        ("deployments.apps", "Deployment", "deploy", "list watch"),
        ("persistentvolumeclaims", "PersistentVolumeClaim", "pvc", "list watch"),
    ];
    let words = |text: &str| text.split_whitespace().map(str::to_owned).collect();
    let served = served.map(|(resource, kind, short_names, verbs)| ApiResource {
        resource: resource.into(),
        kind: kind.into(),
        short_names: words(short_names),
        verbs: words(verbs),
        ..ApiResource::default()
    });
    let places = Destination::all(|page| page.is_scoped() || page == PageId::Audit, &served);
    Jump {
        places,
        clusters: vec!["prod".into()],
        namespaces: Vec::new(),
        here: None,
        recent: Vec::new(),
        is_discovering: false,
        room: 20,
    }
}

fn searched(jump: &Jump, text: &str) -> Vec<String> {
    searched_in(jump, text, NAME)
}

fn searched_in(jump: &Jump, text: &str, column: &str) -> Vec<String> {
    let queries = jump.queries(text).into_iter().filter(|query| query.search_in.as_deref() == Some(column));
    queries.map(|query| format!("{} {}", query.resource, query.search)).collect()
}

fn titles(text: &str, answers: &[Answer]) -> Vec<String> {
    jump().outcome(text, answers).hits.into_iter().map(|hit| hit.title.en).collect()
}

fn answer(query: &ListQuery, names: &[&str]) -> Answer {
    let row = |name: &&str| Row {
        cluster: "prod".into(),
        namespace: Some("shop".into()),
        name: (*name).into(),
        uid: String::new(),
        created: String::new(),
        deleting: false,
        health: Health::Neutral,
        problem: None,
        cells: Vec::new(),
    };
    (query.clone(), Ok(Arc::new(Page { rows: names.iter().map(row).collect(), total: names.len(), ..Page::default() })))
}

#[test]
fn a_place_answers_to_each_of_its_names() {
    for (text, title) in
        [("PO", "Pods"), ("容器组", "Pods"), ("gs", "Geese"), ("geese", "Geese"), ("log aud", "Audit log")]
    {
        assert_eq!(titles(text, &[])[0], title, "{text}");
    }
}

#[test]
fn a_kind_that_cannot_be_followed_is_not_offered() {
    assert!(titles("podmetrics", &[]).is_empty());
    assert!(titles("daemonsets", &[]).is_empty());
}

#[test]
fn nothing_is_searched_before_a_name_is_typed() {
    for text in ["", "  ", "w"] {
        assert!(jump().queries(text).is_empty(), "{text}");
    }
    assert!(Jump { clusters: Vec::new(), ..jump() }.queries("web").is_empty());
}

#[test]
fn a_kind_before_the_name_narrows_the_search() {
    for text in ["deploy/web", " Deployment  web ", "deployment.apps/web", "部署／ｗｅｂ"] {
        assert_eq!(searched(&jump(), text), ["deployments.apps web"], "{text}");
    }
    assert_eq!(searched(&jump(), "volume claims/"), ["persistentvolumeclaims "]);
    assert_eq!(titles("gs mother", &[]), ["All Geese with “mother”"]);
    assert_eq!(titles("gs ", &[]), ["Geese"]);
}

#[test]
fn all_pods_are_not_read_on_the_way_to_a_kind() {
    assert_eq!(searched(&jump(), "dep"), ["deployments.apps dep"]);
    assert_eq!(searched(&jump(), "depot"), ["deployments.apps depot", "pods depot"]);
    assert_eq!(searched(&Jump { here: Some("pods".into()), ..jump() }, "dep"), ["pods dep", "deployments.apps dep"]);
    assert_eq!(searched(&Jump { namespaces: vec!["shop".into()], ..jump() }, "dep").len(), 2);
}

#[test]
fn a_wide_scope_or_a_full_stream_searches_fewer_kinds() {
    let namespaces = (0..40).map(|number| number.to_string()).collect();
    let wide = Jump { namespaces, ..jump() };
    assert_eq!([NAME, IMAGES].map(|column| searched_in(&wide, "depot", column)), [["deployments.apps depot"]; 2]);
    let namespaces = (0..8).map(|number| number.to_string()).collect();
    let all_kinds = Jump { namespaces, places: Destination::all(|_| true, &[]), ..jump() };
    assert_eq!(searched(&all_kinds, "depot")[6..], ["cronjobs.batch depot", "pods depot"]);
    assert!(Jump { room: 0, ..jump() }.queries("depot").is_empty());
}

#[test]
fn objects_stand_between_close_and_loose_places_and_a_whole_name_leads() {
    let names = ["a-web", "b-web", "c-web", "d-web", "web", "web-2"];
    assert_eq!(
        titles("web", &[answer(&jump().queries("web")[0], &names)]),
        ["Hook", "web", "web-2", "a-web", "b-web", "c-web", "All Deployments with “web”", "Cobwebs"]
    );
}

#[test]
fn an_earlier_answer_shows_only_what_still_fits() {
    let queries = jump().queries("po/a");
    let earlier = [answer(&queries[0], &["agent", "api"]), answer(&queries[1], &[])];
    assert_eq!(titles("po/ap", &earlier), ["api", "All Pods with “ap”"]);
    assert!(jump().outcome("po/ap", &earlier).searching);
    assert!(!jump().outcome("po/a", &earlier).searching);
}

#[test]
fn a_refusal_is_told_only_if_nothing_could_be_searched() {
    let refused = |query: &ListQuery| (query.clone(), Err(Error::new(ErrorKind::Forbidden, Text::verbatim("no"))));
    let queries = jump().queries("depot");
    assert_eq!(jump().outcome("depot", &[refused(&queries[0]), answer(&queries[1], &[])]).error, None);
    assert!(jump().outcome("depot", &queries.iter().map(refused).collect::<Vec<_>>()).error.is_some());
}

#[test]
fn an_image_finds_what_runs_it_after_what_bears_its_name() {
    assert_eq!(searched_in(&jump(), "nginx", IMAGES), ["deployments.apps nginx"]);
    assert_eq!(searched_in(&jump(), "team/box:2", IMAGES), ["deployments.apps team/box:2", "pods team/box:2"]);
    assert!(searched(&jump(), "team/box:2").is_empty());

    let queries = jump().queries("nginx");
    let (asked, Ok(page)) = answer(queries.last().unwrap(), &["front", "my-nginx"]) else { unreachable!() };
    let rows = page.rows.iter().map(|row| Row { cells: vec![Cell::text("proxy:1, nginx:2")], ..row.clone() }).collect();
    let columns = vec![Column { id: IMAGES.into(), title: Text::verbatim(""), hidden: false }];
    let by_image = (asked, Ok(Arc::new(Page { rows, columns, ..Page::default() })));
    let hits = jump().outcome("nginx", &[by_image, answer(&queries[0], &["my-nginx"])]).hits;
    let hits: Vec<_> = hits.into_iter().map(|hit| (hit.title.en, hit.found_by)).collect();
    assert_eq!(hits, [("my-nginx".into(), FoundBy::Name), ("front".into(), FoundBy::Image("nginx:2".into()))]);
}

#[test]
fn the_first_hit_is_decided_once_no_awaited_answer_could_pass_it() {
    let queries = jump().queries("depot");
    let is_decided = |answers: &[Answer]| jump().outcome("depot", answers).is_decided;
    assert!(!is_decided(&[]));
    assert!(!is_decided(&[answer(&queries[1], &["depot"])]), "a Deployment of that name would come first");
    assert!(!is_decided(&[answer(&queries[0], &["depot-2"])]));
    assert!(is_decided(&[answer(&queries[0], &["depot"])]));
    let discovering = Jump { is_discovering: true, ..jump() };
    assert_eq!(["deploy", "apps"].map(|text| discovering.outcome(text, &[]).is_decided), [true, false]);
}

#[test]
fn recent_objects_come_first_until_something_is_typed() {
    let web = ObjectRef { cluster: "prod".into(), resource: "pods".into(), namespace: None, name: "web".into() };
    let jump = Jump { recent: vec![web.clone()], ..jump() };
    assert_eq!(jump.outcome("", &[]).hits[0].route, Route::detail(&web));
    assert!(jump.outcome("p", &[]).hits.iter().all(|hit| hit.found_by == FoundBy::Name));
}

#[test]
fn a_scope_too_wide_for_all_usual_kinds_names_those_that_it_leaves_out() {
    let wide = Jump { namespaces: (0..40).map(|number| format!("team-{number}")).collect(), ..jump() };
    let unsearched =
        |jump: &Jump, text| Vec::from_iter(jump.outcome(text, &[]).unsearched.into_iter().map(|title| title.en));
    assert_eq!(unsearched(&wide, "ledger"), ["Pods"]);
    assert!(unsearched(&wide, "po ledger").is_empty() && unsearched(&jump(), "ledger").is_empty());
}
