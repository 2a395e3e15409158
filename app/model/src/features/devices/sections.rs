//! The sections that need other objects: a class's devices, and the claims of a template or a workload.

use std::sync::Arc;

use super::inventory::InventorySnapshot;
use crate::base::text::{Label, Text};
use crate::cache::analysis::Gap;
use crate::cache::row::CachedRow;
use crate::cache::verdicts::Verdicts;
use crate::detail::Section;
use crate::features::devices::details::{self, CLAIM, DEVICE, NODE, POOL, STATE};
use crate::features::devices::reason::Reason;
use crate::kube::dra::{CLAIMS, SLICES, TEMPLATES};
use crate::kube::resources::{NODES, PODS};
use crate::list::row::Cell;
use crate::text;

const MAX_ROWS: usize = 100;

/// `lack` says what the rows lack. Without one, an empty table says `none`.
fn table(
    title: Label,
    head: &[Label],
    rows: impl ExactSizeIterator<Item = Vec<Cell>>,
    lack: Option<Text>,
    none: Label,
) -> Section {
    let count = rows.len();
    let cut = text!("These are the first {MAX_ROWS} of {count}.", "共 {count} 项，仅显示前 {MAX_ROWS} 项。");
    let note = lack.or((count > MAX_ROWS).then_some(cut)).or((count == 0).then(|| none.into()));
    Section { note, ..Section::table(title, head, rows.take(MAX_ROWS).collect()) }
}

pub fn of_class(class: &str, inventory: &InventorySnapshot, gaps: &[Gap]) -> Section {
    let row = |id: &usize| {
        let item = &inventory.snapshot.devices[*id];
        let holder = item.holder_links().into_iter().next().unwrap_or_default();
        let (device, pool) = (Cell::text(&item.device().name), Cell::text(&item.slice.pool));
        let (slice, state) = (Cell::link(&item.slice.name, SLICES), Cell::words(inventory.states[*id].label().into()));
        vec![device, details::reach(&item.device().reach), pool, slice, state, holder]
    };
    let (ids, lack) = match inventory.classes.get(class) {
        Some(Ok(ids)) => (&ids[..], inventory.snapshot.unseen.clone().or(Gap::note(gaps))),
        Some(Err(reason)) => (&[][..], Some(spelt_out(reason))),
        None => (&[][..], Gap::note(gaps).or(Some(Gap::STILL_READING.into()))),
    };
    let head = [DEVICE, NODE, POOL, Label("Slice", "资源切片"), STATE, Label("Held by", "占用者")];
    table(Label("Matching devices", "匹配的设备"), &head, ids.iter().map(row), lack, Label("None.", "无。"))
}

fn spelt_out(Reason { sentence, quote, .. }: &Reason) -> Text {
    sentence.clone().then(Text::verbatim(quote))
}

/// One of a pod's `resourceClaims`, or of a workload's while no pod has it. What does not apply is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClaimUse {
    pub claim: String,
    /// If the claim exists and can be read.
    pub row: Option<Arc<CachedRow>>,
    pub template: String,
    pub pod: String,
    pub node: String,
}

fn claim_row(used: &ClaimUse, verdicts: &Verdicts) -> Vec<Cell> {
    let cell = |column: usize| used.row.as_ref().and_then(|row| row.cells.get(column)).cloned().unwrap_or_default();
    let state = match (cell(0), used.row.as_ref().and_then(|row| verdicts.get(&row.uid))) {
        (Cell::Status(_, word), Some(verdict)) => Cell::Status(verdict.health, word),
        (state, _) => state,
    };
    let links = [Cell::link(&used.pod, PODS), Cell::link(&used.node, NODES)];
    [Cell::link(&used.claim, CLAIMS), state, cell(DEVICES_COLUMN)].into_iter().chain(links).collect()
}

/// Where a claim's row names its devices.
const DEVICES_COLUMN: usize = 3;
const CLAIM_HEAD: [Label; 5] = [CLAIM, STATE, Label("Devices", "设备"), Label("Pod", "容器组"), NODE];

/// A claim does not say which template it was made from. Its pod does.
pub fn generated_claims(uses: &[ClaimUse], verdicts: &Verdicts, gaps: &[Gap]) -> Section {
    let none =
        Label("None. Each pod that names this template gets one.", "暂无。每个引用此模板的容器组都会得到一个声明。");
    let rows = uses.iter().map(|used| claim_row(used, verdicts));
    table(Label("Generated claims", "生成的声明"), &CLAIM_HEAD, rows, Gap::note(gaps), none)
}

pub fn workload_claims(uses: &[ClaimUse], verdicts: &Verdicts, gaps: &[Gap]) -> Section {
    let head = [&CLAIM_HEAD[..], &[Label("Template", "模板")]].concat();
    let rows =
        uses.iter().map(|used| [claim_row(used, verdicts), vec![Cell::link(&used.template, TEMPLATES)]].concat());
    table(Label("Resource claims", "资源声明"), &head, rows, Gap::note(gaps), Label("None.", "暂无。"))
}

/// `users` are links to them, with their creation times.
pub fn workloads(users: &[Vec<Cell>], gaps: &[Gap]) -> Section {
    let (head, none) = ([Label("Workload", "工作负载"), Label("Age", "创建时间")], Label("None.", "暂无。"));
    table(Label("Workloads that use it", "使用它的工作负载"), &head, users.iter().cloned(), Gap::note(gaps), none)
}
