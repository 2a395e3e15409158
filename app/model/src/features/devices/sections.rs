//! The sections that need other objects: a class's devices, and a template's claims and workloads.

use std::collections::HashMap;

use super::expressions;
use super::inventory::unseen_claims;
use super::matching::SelectorCache;
use super::snapshot::ConsumerPods;
use super::snapshot::{DeviceSnapshot, PublishedDevice};
use crate::base::error::Error;
use crate::base::text::{Label, Text};
use crate::detail::Section;
use crate::features::devices::details;
use crate::features::devices::details::{CLAIM, DEVICE, NODE, POOL, STATE};
use crate::features::devices::facts::WORKLOADS;
use crate::features::devices::report::Reason;
use crate::kube::dra::{CLAIMS, SLICES};
use crate::kube::health::Health;
use crate::kube::views::DeviceClass;
use crate::list::Freshness;
use crate::list::row::Cell;
use crate::text;

const MAX_ROWS: usize = 100;

/// `gap` says what the rows lack. Without one, an empty table says `none`.
fn table(title: Label, head: &[Label], mut rows: Vec<Vec<Cell>>, gap: Option<Text>, none: Label) -> Section {
    let count = rows.len();
    rows.truncate(MAX_ROWS);
    let cut = text!("These are the first {MAX_ROWS} of {count}.", "共 {count} 项，仅显示前 {MAX_ROWS} 项。");
    let note = gap.or((count > MAX_ROWS).then_some(cut)).or((count == 0).then(|| none.into()));
    Section { note, ..Section::table(title, head, rows) }
}

pub fn mark_stale(sections: &mut [Section], stale: Option<Freshness>) {
    if let Some(Freshness::Stale { error: Error { message: Text { en, zh }, .. }, .. }) = stale {
        let note = text!("This may be out of date. {en}", "这些内容可能已过时。{zh}");
        sections.iter_mut().for_each(|section| section.note = Some(note.clone()));
    }
}

pub fn of_class(class: DeviceClass, snapshot: &DeviceSnapshot, cache: &mut SelectorCache) -> Section {
    let row = |item: &PublishedDevice| {
        let state = snapshot.state(item);
        let holder = item.holder_links().into_iter().next().unwrap_or_default();
        let (device, pool) = (Cell::text(&item.device.name), Cell::text(&item.slice.pool));
        let slice = Cell::link(&item.slice.name, SLICES);
        vec![device, details::reach(&item.device.reach), pool, slice, Cell::words(state.label().into()), holder]
    };
    let (rows, gap) = match cache.of_class(snapshot, class.metadata().name(), &expressions(class.spec().selectors())) {
        Ok(items) => (items.iter().map(row).collect(), unseen_claims(snapshot)),
        Err(reason) => (Vec::new(), Some(spelt_out(*reason))),
    };
    let head = [DEVICE, NODE, POOL, Label("Slice", "资源切片"), STATE, Label("Held by", "占用者")];
    table(Label("Matching devices", "匹配的设备"), &head, rows, gap, Label("None.", "无。"))
}

fn spelt_out(Reason { sentence: Text { en, zh }, quote, .. }: Reason) -> Text {
    text!("{en} {quote}", "{zh}{quote}")
}

/// A claim does not say which template it was made from. Its pod does.
/// `claims` has the state of each claim of the namespace, by name.
pub fn generated_claims(template: &str, pods: ConsumerPods, claims: Result<HashMap<String, Cell>, Error>) -> Section {
    let mut rows = Vec::new();
    for pod in pods.iter().flatten() {
        for used in pod.consumer.uses.iter().filter(|used| used.template == template) {
            let state = match claims.as_ref().map(|all| all.get(&used.claim)) {
                Ok(Some(state)) => state.clone(),
                // Not made yet, or deleted when its pod ended.
                Ok(None) => continue,
                Err(_) => Cell::Status(Health::Neutral, "?".into()),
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

/// `users` gives the name and creation time of each object of a resource that uses the template.
pub fn workloads(users: impl Fn(&str) -> Result<Vec<[String; 2]>, Error>) -> Section {
    let (mut rows, mut gap) = (Vec::new(), None);
    for (resource, group, kind) in WORKLOADS {
        let row = |[name, created]: [String; 2]| vec![Cell::object(group, kind, "", &name), Cell::time(&created)];
        match users(resource) {
            Ok(found) => rows.extend(found.into_iter().map(row)),
            Err(error) => _ = gap.get_or_insert(incomplete(error)),
        }
    }
    let (head, none) = ([Label("Workload", "工作负载"), Label("Age", "创建时间")], Label("None.", "暂无。"));
    table(Label("Workloads that use it", "使用它的工作负载"), &head, rows, gap, none)
}

fn incomplete(Error { message: Text { en, zh }, .. }: Error) -> Text {
    text!("This may be incomplete. {en}", "此列表可能不完整。{zh}")
}
