//! A fault, what must be said about it, and its fix. Many are staged together, so that their waits overlap.

use std::path::{Path, PathBuf};

use futures::{Stream, StreamExt};
use kubridge_backend::Connection;
use kubridge_backend::features::problems;
use kubridge_model::base::error::Error;
use kubridge_model::features::problems::{Code, PAGE_SIZE, Problem, Problems, ProblemsQuery, Step};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::until::until;

/// The cluster with three real nodes.
pub fn with_kubelets() -> PathBuf {
    let folder = std::env::var_os("KUBRIDGE_TEST_CLUSTER").expect("`./x test` starts the cluster for this test");
    PathBuf::from(folder).join("admin.kubeconfig")
}

/// In each, `NS` stands for the case's namespace.
pub enum Change {
    Apply(Value),
    /// Arguments of kubectl, which hold no spaces.
    Run(String),
    /// In the place of a program that the test clusters lack, such as a provisioner.
    Event {
        about: &'static str,
        type_: &'static str,
        reason: &'static str,
        message: &'static str,
    },
}

impl From<Value> for Change {
    fn from(object: Value) -> Self {
        Self::Apply(object)
    }
}

impl From<&str> for Change {
    fn from(arguments: &str) -> Self {
        Self::Run(arguments.to_owned())
    }
}

pub fn patch_status(what: &str, status: Value) -> Change {
    Change::Run(format!("patch {what} --subresource=status -p {}", json!({"status": status})))
}

#[macro_export]
macro_rules! changes {
    ($($change:expr),* $(,)?) => { Vec::from([$($crate::case::Change::from($change)),*]) };
}

pub fn make(sandbox: &Sandbox, changes: &[Change]) {
    let own = |text: &str| text.replace("NS", &sandbox.namespace);
    for together in changes.chunk_by(|one, next| matches!((one, next), (Change::Apply(_), Change::Apply(_)))) {
        let objects: Vec<_> = together
            .iter()
            .filter_map(|one| if let Change::Apply(object) = one { Some(object) } else { None })
            .collect();
        match &together[0] {
            Change::Run(arguments) => sandbox.run(&own(arguments)),
            Change::Event { about, type_, reason, message } => {
                let object = sandbox.get(about);
                let (kind, metadata) = (&object["kind"], &object["metadata"]);
                let event = json!({
                    "apiVersion": "v1", "kind": "Event", "metadata": {"generateName": "staged."},
                    "involvedObject": {"kind": kind, "namespace": metadata["namespace"], "name": metadata["name"], "uid": metadata["uid"]},
                    "type": type_, "reason": reason, "message": message, "lastTimestamp": jiff::Timestamp::now().to_string(),
                });
                sandbox.feed("create -f -", &event.to_string())
            }
            Change::Apply(_) => {
                let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
                sandbox.feed("apply --server-side --force-conflicts --validate=false -f -", &own(&list.to_string()))
            }
        };
    }
}

pub async fn sandbox(kubeconfig: &Path) -> Sandbox {
    let sandbox = Sandbox::in_cluster(kubeconfig.to_owned()).await;
    sandbox.run("wait --for=create serviceaccount/default --timeout=60s");
    sandbox
}

pub fn follow(
    user: &Connection,
    namespace: Option<&str>,
    search: &str,
) -> impl Stream<Item = Result<Problems, Error>> + use<> {
    let (clusters, namespaces) = (vec!["test".to_owned()], namespace.map(str::to_owned).into_iter().collect());
    let query =
        ProblemsQuery { clusters, namespaces, search: search.to_owned(), size: PAGE_SIZE, ..Default::default() };
    problems::follow(query, &|_| Ok(user.clone())).unwrap()
}

/// The problems, and then the hints.
pub fn all(found: &Problems) -> Vec<&Problem> {
    found.problems.items.iter().chain(&found.hints.items).collect()
}

pub fn words(problem: &Problem) -> String {
    let details = problem.details.iter().map(|detail| &detail.sentence.en);
    let affected =
        problem.affects.iter().chain([&problem.object]).map(|one| format!("{}/{}", one.kind, one.object.name));
    let fields =
        problem.steps.iter().filter_map(|step| if let Step::Edit { field, .. } = step { Some(field) } else { None });
    let sentences = [&problem.sentence.en, &problem.advice.en].into_iter().chain(details).chain(fields);
    sentences.cloned().chain(affected).collect::<Vec<_>>().join("\n")
}

/// Those of a case. Its nodes and classes can be evidence in the problems of other cases.
fn about<'a>(found: &'a Problems, sandbox: &Sandbox) -> Vec<&'a Problem> {
    all(found)
        .into_iter()
        .filter(|one| one.object.object.namespace.iter().all(|own| *own == sandbox.namespace))
        .collect()
}

pub struct Case {
    /// `None` for a state that is no fault.
    pub code: Option<Code>,
    /// Parts of its sentences, the fields that its buttons open, or what it affects as `Kind/name`.
    pub says: &'static [&'static str],
    pub fault: Vec<Change>,
    pub fix: Vec<Change>,
}

pub fn case(code: Code, says: &'static [&'static str], fault: Vec<Change>, fix: Vec<Change>) -> Case {
    Case { code: Some(code), says, fault, fix }
}

/// It raises nothing. It goes after the faults, whose waits are then its own too.
pub fn sound(state: Vec<Change>) -> Case {
    Case { code: None, says: &[], fault: state, fix: Vec::new() }
}

/// Each fault is the one problem or hint that names its namespace, and then there is none.
pub async fn check(kubeconfig: &Path, cases: Vec<Case>) {
    let mut staged = Vec::new();
    for case in cases {
        let sandbox = sandbox(kubeconfig).await;
        make(&sandbox, &case.fault);
        staged.push((case, sandbox));
    }
    let admin = &staged[0].1.admin;
    let viewer = tokio::spawn(follow(admin, None, "").for_each(|_| async {}));
    for (case, sandbox) in &staged {
        let Some(code) = case.code else {
            let found = until(follow(admin, None, &sandbox.namespace), |found| !found.unchecked.is_syncing).await;
            assert_eq!(about(&found, sandbox), [] as [&Problem; 0]);
            continue;
        };
        let is_named = |found: &Problems| {
            let [one] = about(found, sandbox)[..] else { return false };
            one.code == code
                && case.says.iter().all(|part| words(one).contains(&part.replace("NS", &sandbox.namespace)))
        };
        eprintln!("waiting for {:?} {:?}", case.code, case.says);
        let found = until(follow(admin, None, &sandbox.namespace), is_named).await;
        // A namespace's own report says the same as the cluster's.
        if about(&found, sandbox)[0].object.object.namespace.is_some() {
            until(follow(admin, Some(&sandbox.namespace), ""), |own| matches!(all(own)[..], [one] if one.code == code))
                .await;
        }
        make(sandbox, &case.fix);
    }
    for (case, sandbox) in staged.iter().filter(|(case, _)| case.code.is_some()) {
        eprintln!("waiting for the end of {:?} {:?}", case.code, case.says);
        until(follow(admin, None, &sandbox.namespace), |found| {
            !found.unchecked.is_syncing && about(found, sandbox).is_empty()
        })
        .await;
    }
    viewer.abort();
}
