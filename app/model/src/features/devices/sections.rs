//! The sections that need other objects: a class's devices, and a template's claims and workloads.

use kubridge_model::base::error::Error;
use kubridge_model::base::natural;
use kubridge_model::base::text::{Label, Text};
use kubridge_model::detail::Section;
use kubridge_model::features::devices;
use kubridge_model::features::devices::details::{CLAIM, DEVICE, NODE, POOL, STATE};
use kubridge_model::features::devices::facts::{DeviceFacts, WORKLOADS};
use kubridge_model::features::devices::report::Reason;
use kubridge_model::features::devices::{CLAIMS, SLICES, details};
use kubridge_model::kube::health::Health;
use kubridge_model::kube::json::Fields;
use kubridge_model::list::Freshness;
use kubridge_model::list::row::Cell;
use kubridge_model::text;
use serde_json::Value;

use super::inventory::unseen_claims;
use super::matching::SelectorCache;
use super::snapshot::{DeviceSnapshot, PublishedDevice};
use super::sources::{Place, Sources, consumer, facts};

const MAX_ROWS: usize = 100;

pub fn template_places(namespace: Option<String>) -> Vec<Place> {
    let resources = ["pods", CLAIMS].into_iter().chain(WORKLOADS.map(|(resource, ..)| resource));
    resources.map(|resource| (resource, namespace.clone())).collect()
}

/// `gap` says what the rows lack. Without one, an empty table says `none`.
fn table(title: Label, head: &[Label], mut rows: Vec<Vec<Cell>>, gap: Option<Text>, none: Label) -> Section {
    let count = rows.len();
    rows.truncate(MAX_ROWS);
    let cut = text!("These are the first {MAX_ROWS} of {count}.", "共 {count} 项，仅显示前 {MAX_ROWS} 项。");
    let note = gap.or((count > MAX_ROWS).then_some(cut)).or((count == 0).then(|| none.into()));
    Section { note, ..Section::table(title, head, rows) }
}

pub fn mark_stale(sections: &mut [Section], sources: &Sources) {
    if let Some(Freshness::Stale { error: Error { message: Text { en, zh }, .. }, .. }) = sources.stale() {
        let note = text!("This may be out of date. {en}", "这些内容可能已过时。{zh}");
        sections.iter_mut().for_each(|section| section.note = Some(note.clone()));
    }
}

pub fn of_class(class: &Value, snapshot: &DeviceSnapshot, cache: &mut SelectorCache) -> Section {
    let row = |item: &PublishedDevice| {
        let state = snapshot.state(item);
        let holder = item.holder_links().into_iter().next().unwrap_or_default();
        let (device, pool) = (Cell::text(&item.device.name), Cell::text(&item.slice.pool));
        let slice = Cell::link(&item.slice.name, SLICES);
        vec![device, details::reach(&item.device.reach), pool, slice, Cell::words(state.label().into()), holder]
    };
    let (rows, gap) =
        match cache.of_class(snapshot, class.string("metadata.name"), &devices::selectors(class.at("spec"))) {
            Ok(items) => (items.iter().map(row).collect(), unseen_claims(snapshot)),
            Err(reason) => (Vec::new(), Some(spelt_out(*reason))),
        };
    let head = [DEVICE, NODE, POOL, Label("Slice", "资源切片"), STATE, Label("Held by", "占用者")];
    table(Label("Matching devices", "匹配的设备"), &head, rows, gap, Label("None.", "无。"))
}

fn spelt_out(Reason { sentence: Text { en, zh }, quote, .. }: Reason) -> Text {
    text!("{en} {quote}", "{zh}{quote}")
}

pub fn of_template(template: &Value, sources: &Sources) -> Vec<Section> {
    let name = template.string("metadata.name");
    vec![generated(name, sources), workloads(name, sources)]
}

/// A claim does not say which template it was made from. Its pod does.
fn generated(template: &str, sources: &Sources) -> Section {
    let (pods, claims) = (sources.entries("pods"), sources.entries(CLAIMS));
    let mut rows = Vec::new();
    for pod in pods.iter().flatten() {
        let uses = consumer(pod).into_iter().flat_map(|(_, pod)| &pod.uses);
        for used in uses.filter(|used| used.template == template) {
            let found =
                claims.as_ref().map(|all| all.binary_search_by(|claim| natural::compare(&claim.name, &used.claim)));
            let state = match (&claims, found) {
                (Ok(all), Ok(Ok(index))) => all[index].cells.first().cloned().unwrap_or_default(),
                // Not made yet, or deleted when its pod ended.
                (Ok(_), _) => continue,
                (Err(_), _) => Cell::Status(Health::Neutral, "?".into()),
            };
            let node = Cell::link(pod.node.as_deref().unwrap_or_default(), "nodes");
            rows.push(vec![Cell::link(&used.claim, CLAIMS), state, Cell::link(&pod.name, "pods"), node]);
        }
    }
    let gap = pods.err().or(claims.err()).map(incomplete);
    let none =
        Label("None. Each pod that names this template gets one.", "暂无。每个引用此模板的容器组都会得到一个声明。");
    table(Label("Generated claims", "生成的声明"), &[CLAIM, STATE, Label("Pod", "容器组"), NODE], rows, gap, none)
}

fn workloads(template: &str, sources: &Sources) -> Section {
    let (mut rows, mut gap) = (Vec::new(), None);
    for (resource, group, kind, _) in WORKLOADS {
        let entries = sources.entries(resource).unwrap_or_else(|error| {
            gap.get_or_insert(incomplete(error));
            Vec::new()
        });
        for entry in entries {
            if matches!(facts(&entry), Some(DeviceFacts::Workload(names)) if names.iter().any(|name| name == template))
            {
                rows.push(vec![Cell::object(group, kind, "", &entry.name), Cell::time(&entry.created)]);
            }
        }
    }
    let (head, none) = ([Label("Workload", "工作负载"), Label("Age", "创建时间")], Label("None.", "暂无。"));
    table(Label("Workloads that use it", "使用它的工作负载"), &head, rows, gap, none)
}

fn incomplete(Error { message: Text { en, zh }, .. }: Error) -> Text {
    text!("This may be incomplete. {en}", "此列表可能不完整。{zh}")
}
