//! What forms refuse, held against the API server's dry runs.

use std::collections::BTreeSet;

use futures::StreamExt;
use kubridge_backend::Call;
use kubridge_model::base::error::Error;
use kubridge_model::form::{Draft, Field, Form, Format, Node, Widget};
use kubridge_model::kinds::forms::FORMS;
use kubridge_model::kinds::kind;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::json::Fields;
use serde_json::{Value, json};

use crate::create;
use crate::sandbox::Sandbox;
use crate::sessions::nodes;

const NUMBERS: &[&str] = &["-1", "0", "101", "1801", "3601", "65536", "2147483648"];
const AMOUNTS: &[&str] = &["+1", "-1", "1K", "1e3", "128m", "Mi"];
const WORDS: &[&str] = &["A", "a b", "a_b", "a.b", "-1", "80", "a--b", "a/b", "Example.com/x"];
const LENGTHS: [usize; 4] = [16, 53, 64, 254];

/// An edit that the form refuses, and the object that it would have made.
struct Refusal {
    /// Without the indexes of rows.
    path: String,
    input: String,
    widget: Widget,
    object: Value,
}

impl Refusal {
    /// The table "Mistakes that Kubernetes accepts" of docs/forms.md, row by row.
    fn is_documented_mistake(&self, kind: &str) -> bool {
        let (path, input) = (self.path.as_str(), self.input.as_str());
        let format = if let Widget::Text(format) = self.widget { Some(format) } else { None };
        let typed = !input.is_empty();
        let unchecked_labels = ["preferredDuringScheduling", "topologySpreadConstraints", "metric.selector"];
        (format == Some(Format::Image) && typed)
            || (format == Some(Format::Bytes) && input == "128m")
            || (matches!(format, Some(Format::Bytes | Format::Quantity)) && input == "Mi")
            || (matches!(format, Some(Format::LabelKey | Format::LabelValue))
                && unchecked_labels.iter().any(|part| path.contains(part)))
            || (kind == "StatefulSet" && path == "metadata.name")
            || (kind == "StatefulSet" && path.starts_with("spec.volumeClaimTemplates"))
            || (matches!(self.widget, Widget::OneOf(_)) && (path.ends_with("volumes") || path.ends_with("sources")))
            || (path.contains("volumeAttributes") && !typed)
            || (path.ends_with("devices.requests") && !typed)
            || (path.contains("capacity.requests") && matches!(input, "" | "-1"))
            || (path.contains("devices.requests") && path.ends_with("tolerations.key") && !typed)
            || (path.ends_with(".count") && input == "0")
            || ((path.ends_with("targetPort") || path.ends_with("port.number")) && input == "0")
            || (kind.ends_with("Role") && format.is_some() && matches!(input, "" | "a b"))
            // Only a real write allocates a node port, and refuses these.
            || (path.ends_with("nodePort") && matches!(input, "-1" | "65536"))
    }
}

struct Example {
    resource: &'static str,
    form: &'static Form,
    object: Value,
}

impl Example {
    fn all(sandbox: &Sandbox) -> Vec<Self> {
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/kinds/forms.yaml");
        let json = sandbox
            .feed("create --dry-run=client --validate=false -o json -f -", &std::fs::read_to_string(file).unwrap());
        let objects: Vec<Value> = serde_json::Deserializer::from_str(&json).into_iter().map(Result::unwrap).collect();
        let examples = |resource, form: &'static Form| {
            let own = objects.iter().filter(|object| object["kind"] == form.kind);
            let own: Vec<_> = own.map(|object| Self { resource, form, object: object.clone() }).collect();
            assert!(!own.is_empty(), "forms.yaml has no {}", form.kind);
            own
        };
        FORMS.iter().flat_map(|(resource, form)| examples(resource, form)).collect()
    }

    fn of(sandbox: &Sandbox, kind: &str) -> Self {
        Self::all(sandbox).into_iter().find(|example| example.form.kind == kind).unwrap()
    }

    /// As a new object's, in which nothing is locked.
    fn draft(&self) -> Draft {
        let mut draft = Draft::create(self.form, None);
        draft.replace(self.object.clone(), None);
        draft
    }

    async fn dry_run(&self, sandbox: &Sandbox, verb: Verb, object: &Value) -> Result<(), Error> {
        let mut place = sandbox.object(self.resource, "all");
        place.namespace.take_if(|_| kind(self.resource).cluster_scoped);
        sandbox.admin.send(Call::new(verb, &place).body(object).parameter("dryRun", "All")).await.map(drop)
    }
}

/// In a map it finds the value, not the key.
fn field_at(draft: &Draft, path: &str) -> Node {
    let is_field = |node: &Node| !matches!(node.field.widget, Widget::Group(_) | Widget::Section(_));
    nodes(draft).into_iter().rfind(|node| is_field(node) && draft.path(node) == path).expect(path)
}

fn add_entry(draft: &mut Draft, map: &str, key: &str) {
    let row = draft.add(&field_at(draft, map), 0).expect(map);
    draft.enter(&draft.children(&row)[0], key);
}

/// Texts around the edges of a format, each with the JSON that a manifest would hold for it.
fn inputs(format: Format) -> Vec<(String, Value)> {
    let text = |text: &&str| ((*text).to_owned(), json!(text));
    let numbers = NUMBERS.iter().map(|number| ((*number).to_owned(), number.parse().unwrap()));
    let words = WORDS.iter().map(text).chain(LENGTHS.map(|length| text(&"a".repeat(length).as_str())));
    match format {
        Format::Range(..) | Format::AtLeast(_) => numbers.collect(),
        Format::Mode => vec![("-1".into(), json!(-1)), ("1000".into(), json!(0o1000))],
        Format::CountOrPercent => numbers.chain(["-1%", "1.5%", "a"].iter().map(text)).collect(),
        Format::Port => numbers.chain(words).collect(),
        Format::Quantity | Format::Bytes => AMOUNTS.iter().map(text).collect(),
        Format::Yaml => Vec::new(),
        _ => words.collect(),
    }
}

/// The object with a field's value set, whatever the form thinks of it.
fn forced(draft: &Draft, node: &Node, value: Value) -> Value {
    let (mut object, path) = (draft.object().clone(), draft.path(node));
    // The keys of these two maps hold dots.
    let dotted = ["data.", "spec.hard."].into_iter().find(|map| path.starts_with(map));
    let (above, last) = match dotted {
        Some(map) => (map.trim_end_matches('.'), &path[map.len()..]),
        None => path.rsplit_once('.').unwrap_or(("", &path)),
    };
    fn step<'a>(parent: &'a mut Value, step: &str) -> &'a mut Value {
        match step.parse::<usize>() {
            Ok(index) => &mut parent[index],
            Err(_) => &mut parent[step],
        }
    }
    let parent = above.split_terminator('.').fold(&mut object, step);
    // The halves of a map's row have the whole map as their value.
    if node.field.path == "key" && draft.value(node).is_object() {
        let moved = parent.as_object_mut().unwrap().remove(last).unwrap();
        parent[value.as_str().unwrap()] = moved;
    } else {
        *step(parent, last) = value;
    }
    object
}

/// What the form refuses of typing each input into a field, and of emptying the field or the list.
fn refusals(draft: &Draft, node: &Node) -> Vec<Refusal> {
    let path = draft.path(node);
    let path = path.split('.').filter(|step| step.parse::<usize>().is_err()).collect::<Vec<_>>().join(".");
    let refusal =
        |input: &str, object| Refusal { path: path.clone(), input: input.into(), widget: node.field.widget, object };
    let refused = |edit: &dyn Fn(&mut Draft)| {
        let mut edited = draft.clone();
        edit(&mut edited);
        (!edited.faults().is_empty()).then(|| edited.object().clone())
    };
    let emptied = || refused(&|draft| _ = draft.enter(node, ""));
    let mut found = Vec::new();
    match node.field.widget {
        Widget::Text(format) => {
            for (input, value) in inputs(format) {
                let checked =
                    || node.field.check.is_some() && refused(&|draft| _ = draft.enter(node, &input)).is_some();
                if format.parse(&input).is_err() || checked() {
                    found.push(refusal(&input, forced(draft, node, value)));
                }
            }
            if !draft.text(node).is_empty() {
                let in_map = draft.value(node).is_object() && format != Format::Yaml;
                found.extend(
                    emptied().map(|object| refusal("", if in_map { forced(draft, node, json!("")) } else { object })),
                );
            }
        }
        Widget::Choice(_) | Widget::OneOf(_) if !draft.text(node).is_empty() => {
            found.extend(emptied().map(|object| refusal("", object)));
        }
        Widget::Rows(..) | Widget::Cards(..) if !draft.children(node).is_empty() => {
            let cleared = refused(&|draft| draft.children(node).iter().for_each(|row| draft.remove(node, row)));
            found.extend(cleared.map(|object| refusal("", object)));
        }
        _ => {}
    }
    found
}

type TextField = (&'static str, &'static str);

fn text_fields(field: &Field, found: &mut BTreeSet<TextField>) {
    found.extend(matches!(field.widget, Widget::Text(_)).then_some((field.path, field.label.0)));
    field.fields().iter().for_each(|field| text_fields(field, found));
}

#[tokio::test]
async fn a_form_refuses_nothing_that_the_api_server_accepts_but_the_documented_mistakes() {
    let sandbox = Sandbox::new().await;
    sandbox.run("wait --for=create serviceaccount/default --timeout=60s");
    let (mut unvisited, mut wrong, mut checked) = (BTreeSet::new(), Vec::new(), 0);
    let examples = Example::all(&sandbox);
    examples.iter().for_each(|example| text_fields(&example.form.root, &mut unvisited));
    for example in &examples {
        let (draft, kind) = (example.draft(), example.form.kind);
        assert_eq!(draft.faults(), [], "{kind}");
        example.dry_run(&sandbox, Verb::Create, draft.object()).await.expect(kind);
        let mut cases = Vec::new();
        for node in nodes(&draft) {
            // All kinds share one pod template, which the Deployment has in full.
            let first = unvisited.remove(&(node.field.path, node.field.label.0));
            let shared = draft.path(&node).contains("template.spec.") || kind == "Pod";
            if first || !shared || kind == "Deployment" {
                cases.extend(refusals(&draft, &node).into_iter().filter(|case| !case.is_documented_mistake(kind)));
            }
        }
        checked += cases.len();
        let check = async |case: &Refusal| {
            let accepted = example.dry_run(&sandbox, Verb::Create, &case.object).await.is_ok();
            accepted.then(|| format!("{kind} {}: {:?}", case.path, case.input))
        };
        let verdicts: Vec<_> = futures::stream::iter(&cases).map(check).buffered(4).collect().await;
        wrong.extend(verdicts.into_iter().flatten());
    }
    assert!(wrong.is_empty(), "the API server accepts {wrong:#?}");
    assert!(unvisited.is_empty() && checked > 500, "{checked} cases, and forms.yaml does not show {unvisited:?}");
}

#[tokio::test]
async fn an_annotation_with_capitals_and_an_empty_value_to_match_are_saved() {
    let sandbox = Sandbox::new().await;
    let example = Example::of(&sandbox, "Deployment");
    let mut draft = Draft::edit(example.form, example.object.clone());
    add_entry(&mut draft, "metadata.annotations", "Example.com/x");
    let terms =
        "spec.template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";
    draft.enter(&field_at(&draft, &format!("{terms}.0.matchExpressions.0.values.0")), "");
    assert_eq!(draft.faults(), []);
    assert_eq!(draft.object()["metadata"]["annotations"]["Example.com/x"], "");
    assert_eq!(draft.object().at(terms)[0]["matchExpressions"][0]["values"], json!([""]));
    example.dry_run(&sandbox, Verb::Create, draft.object()).await.unwrap();
}

/// Whether or not its gate is on, the API server refuses what `maxUnavailable` would leave of `rollingUpdate`.
#[tokio::test]
async fn a_stateful_set_with_max_unavailable_is_switched_to_on_delete() {
    let sandbox = Sandbox::new().await;
    let example = Example::of(&sandbox, "StatefulSet");
    let mut draft = Draft::edit(example.form, example.object.clone());
    let strategy = field_at(&draft, "spec.updateStrategy.type");
    draft.enter(&strategy, "OnDelete");
    example.dry_run(&sandbox, Verb::Create, draft.object()).await.unwrap();
    draft.enter(&strategy, "RollingUpdate");
    assert_eq!(draft.object(), &example.object);
}

#[tokio::test]
async fn what_kubernetes_lets_change_in_a_suspended_job_or_a_gated_pod_is_not_locked() {
    let sandbox = Sandbox::new().await;
    sandbox.run("wait --for=create serviceaccount/default --timeout=60s");
    for (kind, spec) in [("Job", "spec.template.spec"), ("Pod", "spec")] {
        let example = Example::of(&sandbox, kind);
        let made = create(&sandbox, example.resource, "all", example.object.clone()).await;
        let mut stored = sandbox.admin.get(&made.object).await.unwrap();
        // Controllers write the status meanwhile.
        stored["metadata"]["resourceVersion"].take();
        let mut draft = Draft::edit(example.form, stored);
        add_entry(&mut draft, &format!("{spec}.nodeSelector"), "disk");
        if kind == "Job" {
            ["spec.completions", "spec.parallelism"]
                .iter()
                .for_each(|path| _ = draft.enter(&field_at(&draft, path), "3"));
            assert_eq!(draft.object().integer("spec.completions"), 3);
        } else {
            let gates = field_at(&draft, "spec.schedulingGates");
            draft.remove(&gates, &draft.children(&gates)[0]);
            assert_eq!(draft.object().at("spec.schedulingGates"), &json!([{"name": "b"}]));
        }
        assert!(field_at(&draft, &format!("{spec}.hostname")).locked);
        example.dry_run(&sandbox, Verb::Update, draft.object()).await.expect(kind);
    }
}
