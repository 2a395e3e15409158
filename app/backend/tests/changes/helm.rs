//! Releases as Helm 3 and Helm 4 write them, with each as the judge.

use std::process::Command;

use futures::StreamExt;
use jiff::Timestamp;
use kubridge_backend::features::{helm, problems};
use kubridge_backend::{Connection, Principal};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::changes::Changes;
use kubridge_model::features::helm::{ReleaseRevision, ReleaseText, Releases, ReleasesQuery, RevisionRef};
use kubridge_model::features::problems::{Code, PAGE_SIZE, Problems, ProblemsQuery};
use kubridge_model::yaml;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, admin_kubeconfig};
use crate::until::until;
use crate::{follow, lines, user};

/// `./x` installs the same.
const VERSIONS: [&str; 2] = ["3.19.0", "4.2.0"];
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

struct Helm {
    version: &'static str,
    sandbox: Sandbox,
}

impl Helm {
    async fn new(version: &'static str) -> Self {
        Self { version, sandbox: Sandbox::new().await }
    }

    /// `CHART` stands for the test chart. It gives what Helm prints, or its complaint.
    fn attempt(&self, arguments: &str) -> Result<String, String> {
        let (mut command, chart) =
            (Command::new(format!("{ROOT}/.tools/helm-{}/bin/helm", self.version)), format!("{ROOT}/end2end/chart"));
        command.args(arguments.split(' ').map(|word| if word == "CHART" { &chart } else { word }));
        let output = command
            .env("KUBECONFIG", admin_kubeconfig())
            .env("HELM_NAMESPACE", &self.sandbox.namespace)
            .output()
            .unwrap();
        let [said, complaint] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if output.status.success() { Ok(said) } else { Err(complaint) }
    }

    fn run(&self, arguments: &str) -> String {
        self.attempt(arguments).unwrap()
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} -o json"))).unwrap()
    }

    fn release(&self) -> ObjectRef {
        self.sandbox.object("", "shop")
    }

    fn revision(&self, number: i64) -> RevisionRef {
        RevisionRef { release: self.release(), number }
    }

    fn list(&self, who: &Connection) -> impl futures::Stream<Item = Result<Releases, Error>> + use<> {
        let query = ReleasesQuery {
            clusters: vec!["test".to_owned()],
            namespaces: vec![self.sandbox.namespace.clone()],
            ..Default::default()
        };
        helm::follow(query, &|_| Ok(who.clone())).unwrap()
    }

    async fn text(&self, number: i64, wanted: ReleaseText) -> String {
        helm::texts(&self.sandbox.admin, &self.release(), None, number, wanted).await.unwrap()[1].clone()
    }

    async fn drift(&self, number: i64) -> Vec<String> {
        let drift = helm::drift(&self.sandbox.admin, &self.revision(number)).await.unwrap();
        assert_eq!(drift.gaps, []);
        let told = drift.objects.iter().flat_map(|object| {
            let fields = object
                .fields
                .iter()
                .map(|one| format!("{} {:?} {:?} {}", one.field, one.wanted, one.live, one.managers.join(",")));
            fields.chain(object.fields.is_empty().then(|| "missing".to_owned())).collect::<Vec<_>>()
        });
        told.map(|line| line.replace("Some", "").replace(['(', ')', '"', '\\'], "")).collect()
    }
}

fn columns(revision: &ReleaseRevision) -> Value {
    let chart = revision.chart.as_ref().unwrap();
    json!([revision.number.to_string(), revision.status, chart.to_string(), chart.app_version])
}

fn printed_columns(printed: &Value) -> Value {
    json!([
        printed["revision"].to_string().trim_matches('"'),
        printed["status"],
        printed["chart"],
        printed["app_version"]
    ])
}

#[tokio::test(flavor = "multi_thread")]
async fn releases_match_what_helm_prints() {
    for version in VERSIONS {
        let helm = Helm::new(version).await;
        let admin = &helm.sandbox.admin;
        helm.run("install shop CHART");
        helm.run("upgrade shop CHART --set password=hunter2,image=local.test/box:2,extra.list={1,a},extra.on=true");
        helm.run("rollback shop 1");
        helm.run("install another CHART --description hunter3");

        let listed = until(helm.list(admin), |found| found.total == 2 && found.unchecked.is_empty()).await;
        let printed = helm
            .json("list")
            .as_array()
            .unwrap()
            .iter()
            .map(|one| (one["name"].clone(), printed_columns(one)))
            .collect::<Vec<_>>();
        assert_eq!(
            listed.items.iter().map(|(release, one)| (json!(release.name), columns(one))).collect::<Vec<_>>(),
            printed
        );

        let history =
            until(helm::follow_release(helm.release(), &|_| Ok(admin.clone())).unwrap(), |found| found.total == 3)
                .await;
        let printed = helm.json("history shop");
        for ((_, own), printed) in history.items.iter().rev().zip(printed.as_array().unwrap()) {
            let (number, second) = (own.number, |time: &str| time.parse::<Timestamp>().unwrap().as_second());
            assert_eq!(
                (columns(own), json!(own.description)),
                (printed_columns(printed), printed["description"].clone())
            );
            assert_eq!(second(&own.updated), second(printed["updated"].as_str().unwrap()));
            let manifest = helm.run(&format!("get manifest shop --revision {number}"));
            assert_eq!(helm.text(number, ReleaseText::Manifest).await.trim(), manifest.trim());
            let values =
                yaml::read_one(&helm.text(number, ReleaseText::Values).await, || false).map(|read| read.0.value);
            assert_eq!(values.unwrap_or_default(), helm.json(&format!("get values shop --revision {number}")));
            let notes = helm.run(&format!("get notes shop --revision {number}"));
            assert_eq!(format!("NOTES:\n{}", helm.text(number, ReleaseText::Notes).await.trim()), notes.trim());
        }

        let [before, after] =
            helm::texts(admin, &helm.release(), Some(1), 2, ReleaseText::MaskedManifest).await.unwrap();
        assert!(
            before.contains("password: (hidden)")
                && after.contains("password: (hidden, changed)")
                && after.contains("box:2"),
            "{after}"
        );
        let is_whole = |found: &Changes| {
            lines(&found.items).iter().filter(|line| line.contains("| chart") || line.contains("; chart")).count() == 4
        };
        let feed = until(follow(&helm.sandbox, &Principal::Console), is_whole).await;
        assert!(
            lines(&feed.items).contains(&"shop | Revision(3) | back to revision 1; chart shop-1.2.0 | Helm".to_owned()),
            "{feed:#?}"
        );
        assert!(!lines(&feed.items).iter().any(|line| line.starts_with("sh.helm")));
        let unasked = format!("{listed:?} {history:?} {before} {after} {feed:?}");
        assert!(!unasked.contains("hunter") && !unasked.contains("first-password"), "{unasked}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn only_what_someone_changed_is_drift() {
    for version in VERSIONS {
        let helm = Helm::new(version).await;
        helm.run("install shop CHART");
        helm.run("upgrade shop CHART --set image=local.test/box:2");
        helm.sandbox.run("wait --for=jsonpath={.status.observedGeneration}=2 deployment/shop --timeout=60s");
        assert_eq!(helm.drift(2).await, [] as [&str; 0], "{version}");
        let mut objects = helm::follow_objects(helm.sandbox.admin.clone(), helm.revision(2)).boxed();
        let found = until(&mut objects, |found| !found.unchecked.is_syncing).await;
        assert!(found.items.len() == 5 && found.items.iter().all(|one| one.state.en != "Does not exist"), "{found:#?}");

        helm.sandbox.run("set env deployment/shop VERSION=1 DEBUG=on");
        helm.sandbox.run("scale deployment/shop --replicas=2");
        helm.sandbox.run(r#"patch secret shop -p {"stringData":{"password":"hunter2"}}"#);
        helm.sandbox.run(r#"patch configmap shop --type=json -p [{"op":"remove","path":"/data/mode"}]"#);
        helm.sandbox.run("delete service shop");
        let context = json!([{"op": "replace", "path": "/spec/template/spec/containers/0/securityContext", "value": {"runAsUser": 0}}]);
        helm.sandbox.run(&format!("patch deployment shop --type=json -p {context}"));
        let zeros = json!({"spec": {"template": {"spec": {"terminationGracePeriodSeconds": null, "setHostnameAsFQDN": false}}}});
        helm.sandbox.run(&format!("patch deployment shop --type=merge -p {zeros}"));
        let peers = json!([{"op": "add", "path": "/spec/ingress/0/from", "value": [{"podSelector": {}}]}]);
        helm.sandbox.run(&format!("patch networkpolicy shop --type=json -p {peers}"));
        let mut drift = helm.drift(2).await;
        drift.sort();
        let expected = [
            "data.mode calm None ",
            "data.password hidden hidden kubectl-patch",
            "missing",
            "spec.ingress [{ports:[{port:8080}]}] [{from:[{podSelector:{}}],ports:[{port:8080,protocol:TCP}]}] kubectl-patch",
            "spec.replicas 0 2 kubectl",
            "spec.template.spec.containers[name=main].env[name=DEBUG] None {name:DEBUG,value:on} kubectl-set",
            "spec.template.spec.containers[name=main].env[name=VERSION].value 1.0 1 kubectl-set",
            "spec.template.spec.containers[name=main].securityContext.allowPrivilegeEscalation false None ",
            "spec.template.spec.containers[name=main].securityContext.runAsUser None 0 kubectl-patch",
            "spec.template.spec.setHostnameAsFQDN None false kubectl-patch",
            "spec.template.spec.terminationGracePeriodSeconds 0 30 kubectl-patch",
        ];
        assert_eq!(drift, expected, "{version}");
        until(&mut objects, |found| found.items.iter().any(|one| one.state.en == "Does not exist")).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_release_that_is_left_failed_or_pending_is_a_problem() {
    for version in VERSIONS {
        let helm = Helm::new(version).await;
        let query = ProblemsQuery {
            clusters: vec!["test".to_owned()],
            namespaces: vec![helm.sandbox.namespace.clone()],
            search: "helm".to_owned(),
            size: PAGE_SIZE,
            ..Default::default()
        };
        let mut all = problems::follow(query, &|_| Ok(helm.sandbox.admin.clone())).unwrap().boxed();
        let codes = |found: &Problems| found.problems.items.iter().map(|one| one.code).collect::<Vec<_>>();
        helm.run("install shop CHART");
        // Helm copies this label to each later revision.
        helm.sandbox.run("label --overwrite secret sh.helm.release.v1.shop.v1 modifiedAt=1000");
        let upgraded = Timestamp::now().as_second();
        let complaint = helm.attempt("upgrade shop CHART --set replicas=-31337").unwrap_err();
        let failed = until(&mut all, |found| codes(found) == [Code::HelmFailed]).await;
        assert_eq!(failed.problems.items[0].sentence.en, "Revision 2 of Helm release shop has failed.");
        assert!(failed.problems.items[0].since.as_ref().unwrap().parse::<Timestamp>().unwrap().as_second() >= upgraded);
        // Helm's message quotes the value.
        let listed = until(helm.list(&helm.sandbox.admin), |found| found.total == 1).await;
        assert!(complaint.contains("-31337") && helm.text(2, ReleaseText::Description).await.contains("-31337"));
        assert!(!format!("{failed:?} {listed:?}").contains("-31337"));

        helm.run("rollback shop 1");
        until(&mut all, |found| codes(found).is_empty()).await;
        // As a helm that was killed leaves it, three seconds short of the limit.
        let (began, secret) = (Timestamp::now().as_second() - 297, "secret sh.helm.release.v1.shop.v3");
        let mut record =
            helm.sandbox.get(&format!("{secret} --show-managed-fields"))["metadata"]["managedFields"].take();
        record[0]["time"] = json!(Timestamp::from_second(began).unwrap().to_string());
        helm.sandbox.run(&format!("label --overwrite {secret} status=pending-upgrade"));
        helm.sandbox.run(&format!("patch {secret} --type=merge -p {}", json!({"metadata": {"managedFields": record}})));
        // A time that moves back is nothing that the rules look out for.
        helm.sandbox.run("create configmap any-change");
        until(&mut all, |found| codes(found) == [Code::HelmPending]).await;
        assert!(Timestamp::now().as_second() >= began + 300);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn who_may_not_read_secrets_sees_no_release_and_a_damaged_one_costs_no_other() {
    let helm = Helm::new(VERSIONS[0]).await;
    helm.run("install shop CHART");
    helm.sandbox.run(
        "create secret generic sh.helm.release.v1.bad.v1 --type=helm.sh/release.v1 --from-literal=release=hunter2",
    );
    helm.sandbox.run("label secret sh.helm.release.v1.bad.v1 owner=helm name=bad version=1 status=deployed");
    let listed = until(helm.list(&helm.sandbox.admin), |found| found.total == 2).await;
    assert_eq!(listed.items.iter().map(|(_, one)| one.chart.is_some()).collect::<Vec<_>>(), [false, true]);
    assert_eq!(
        listed.unchecked.gaps[0].en,
        "Revision 1 of Helm release bad cannot be read. Its Secret is not in Helm's format."
    );

    let viewer = helm.sandbox.signed_in_user("view");
    let refusals = [
        helm.list(&viewer)
            .filter_map(async |found| found.inspect(|found| assert_eq!(found.total, 0)).err())
            .boxed_local()
            .next()
            .await,
        helm::follow_objects(viewer.clone(), helm.revision(1)).boxed().next().await.unwrap().err(),
        helm::texts(&viewer, &helm.release(), None, 1, ReleaseText::Values).await.err(),
        helm::drift(&viewer, &helm.revision(1)).await.err(),
    ];
    assert_eq!(refusals.map(|error| error.map(|error| error.kind)), [Some(ErrorKind::Forbidden); 4]);
    let feed = until(follow(&helm.sandbox, &user(&helm.sandbox, false)), |found| !found.unchecked.is_syncing).await;
    let resources: std::collections::BTreeSet<_> = feed.items.iter().map(|one| one.object.resource.as_str()).collect();
    assert_eq!(
        Vec::from_iter(resources),
        ["configmaps", "deployments.apps", "networkpolicies.networking.k8s.io", "services"]
    );
}
