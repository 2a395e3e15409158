//! The sections of the four kinds' pages that follow from the object alone, and a pod's claims.

use super::claim::{self, RequestedDevices};
use super::facts::{Consumer, PodClaim};
use super::slice::{Device, NodeAccess, Slice};
use crate::base::text::{Label, Text};
use crate::detail::Section;
use crate::kube::dra::{CLAIMS, CLASSES, TEMPLATES};
use crate::kube::pod;
use crate::kube::resources::{NODES, PODS};
use crate::kube::views::{
    DeviceClaim, DeviceClass, DeviceConfiguration, DeviceConstraint, DeviceRequestAllocationResult, List, NonEmpty,
    Pod, ResourceClaim, ResourceClaimTemplate, ResourceSlice,
};
use crate::list::row::Cell;
use crate::text;

const SPEC: Label = Label("Spec", "规约");
const REQUESTS: Label = Label("Requests", "设备请求");
const REQUEST: Label = Label("Request", "请求");
const DRIVER: Label = Label("Driver", "驱动");
const SELECTORS: Label = Label("Selectors", "选择器");
pub const POOL: Label = Label("Pool", "设备池");
pub const NODE: Label = Label("Node", "节点");
pub const DEVICE: Label = Label("Device", "设备");
pub const STATE: Label = Label("State", "状态");
pub const CLAIM: Label = Label("Claim", "资源声明");

pub fn of_claim(object: ResourceClaim) -> Vec<Section> {
    let mut sections = demanded(object.spec().devices(), node_state(object));
    sections.insert(1, allocation(object));
    sections
}

pub fn of_template(object: ResourceClaimTemplate) -> Vec<Section> {
    demanded(object.spec().spec().devices(), Vec::new())
}

fn demanded(demands: DeviceClaim, mut facts: Vec<(Label, Vec<Cell>)>) -> Vec<Section> {
    let count = demands.requests().len();
    let en = if count == 1 { "request" } else { "requests" };
    facts.insert(0, (REQUESTS, vec![Cell::words(text!("{count} {en}", "{count} 个请求"))]));
    vec![Section::facts(SPEC, facts), requests(demands), constraints(demands), config(demands.config())]
}

pub fn of_class(object: DeviceClass) -> Vec<Section> {
    let spec = object.spec();
    let mut selectors: Vec<_> = super::expressions(spec.selectors()).iter().map(|one| Cell::text(one.trim())).collect();
    if selectors.is_empty() {
        selectors.push(Cell::words(text!("None, so every device matches", "无，因此匹配所有设备")));
    }
    let extended = vec![Cell::text(spec.extended_resource_name())];
    let facts = vec![(SELECTORS, selectors), (Label("Extended resource", "扩展资源"), extended)];
    vec![Section::facts(SPEC, facts), config(spec.config())]
}

fn lines(lines: &[String]) -> Cell {
    Cell::text(&lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n"))
}

fn node_state(object: ResourceClaim) -> Vec<(Label, Vec<Cell>)> {
    let node = if claim::is_allocated(object) { reach(&claim::reach(object)) } else { Cell::Empty };
    let holders = object.status().reserved_for().iter().map(|holder| match holder.resource() {
        PODS => Cell::link(holder.name(), PODS),
        other => Cell::text(&format!("{other}/{}", holder.name())),
    });
    vec![
        (STATE, vec![Cell::text(&claim::state(object))]),
        (NODE, vec![node]),
        (Label("Held by", "占用者"), holders.collect()),
    ]
}

pub fn reach(reach: &NodeAccess) -> Cell {
    match reach {
        NodeAccess::Node(node) => Cell::link(node, NODES),
        NodeAccess::SomeNodes(_) => Cell::words(text!("Selected nodes", "部分节点")),
        NodeAccess::AllNodes => Cell::words(text!("All nodes", "所有节点")),
    }
}

fn allocation(object: ResourceClaim) -> Section {
    let results = object.status().allocation().devices().results();
    let is_shared = results.iter().any(|one| !one.share_id().is_empty());
    let row = |one: DeviceRequestAllocationResult| {
        let mut row = [one.request(), one.device(), one.driver(), one.pool()].map(Cell::text).to_vec();
        let share = one.consumed_capacity().iter().map(|(name, amount)| format!("{name}={amount}"));
        row.extend(is_shared.then(|| lines(&share.collect::<Vec<_>>())));
        row
    };
    let mut head = vec![REQUEST, DEVICE, DRIVER, POOL];
    head.extend(is_shared.then_some(Label("Share", "份额")));
    Section::table(Label("Allocated devices", "已分配的设备"), &head, results.iter().map(row).collect())
}

fn requests(demands: DeviceClaim) -> Section {
    let mut rows = Vec::new();
    for request in claim::requests(demands) {
        for (index, requested) in request.alternatives.iter().enumerate() {
            let count =
                requested.count.map_or_else(|| Cell::words(text!("All", "全部")), |count| Cell::Number(count as i64));
            let rank = (requested.name != request.name).then_some(index + 1);
            let class = Cell::link(&requested.class, CLASSES);
            rows.push(vec![
                Cell::text(&requested.name),
                class,
                count,
                lines(&requested.selectors),
                notes(requested, rank),
            ]);
        }
    }
    let head = [REQUEST, Label("Device class", "设备类"), Label("Count", "数量"), SELECTORS, Label("Notes", "备注")];
    Section::table(REQUESTS, &head, rows)
}

fn notes(requested: &RequestedDevices, rank: Option<usize>) -> Cell {
    let mut notes: Vec<_> = rank.map(|rank| text!("Choice {rank}", "第 {rank} 选择")).into_iter().collect();
    notes.extend(requested.admin.then(|| text!("Admin access", "管理员访问")));
    notes
        .extend(requested.capacity.iter().map(|(name, amount)| text!("Takes {name}={amount}", "占用 {name}={amount}")));
    let keys = requested.tolerations.iter().map(|toleration| toleration.key.non_empty().unwrap_or("*"));
    notes.extend(keys.map(|key| text!("Tolerates {key}", "容忍 {key}")));
    let joined =
        |above: Text, note: Text| Text { en: [above.en, note.en].join("\n"), zh: [above.zh, note.zh].join("\n") };
    notes.into_iter().reduce(joined).map(Cell::words).unwrap_or_default()
}

fn covered<'a>(requests: List<'a, &'a str>) -> Cell {
    if requests.is_empty() { Cell::words(text!("All", "全部")) } else { Cell::list(requests.iter()) }
}

fn constraints(demands: DeviceClaim) -> Section {
    let row = |one: DeviceConstraint| {
        let rule = match (one.match_attribute(), one.distinct_attribute()) {
            ("", name) => text!("Each has a different {name}", "{name} 各不相同"),
            (name, _) => text!("All have the same {name}", "{name} 全部相同"),
        };
        vec![covered(one.requests()), Cell::words(rule)]
    };
    let rows = demands.constraints().iter().map(row).collect();
    Section::table(Label("Constraints", "约束"), &[REQUESTS, Label("Rule", "规则")], rows)
}

fn config<'a>(entries: List<'a, DeviceConfiguration<'a>>) -> Section {
    let row = |one: DeviceConfiguration| {
        let parameters = one.opaque().parameters().raw().to_string().replace("\":", "\": ").replace(",\"", ", \"");
        vec![covered(one.requests()), Cell::text(one.opaque().driver()), Cell::text(&parameters)]
    };
    let rows = entries.iter().map(row).collect();
    Section::table(Label("Driver configuration", "驱动配置"), &[REQUESTS, DRIVER, Label("Parameters", "参数")], rows)
}

pub fn of_slice(object: ResourceSlice) -> Vec<Section> {
    let slice = Slice::of(object);
    let (per_device, counters) = (slice.reach.is_none(), slice.counters.iter().map(|one| Cell::text(&one.set)));
    let facts = vec![
        (DRIVER, vec![Cell::text(&slice.driver)]),
        (POOL, vec![Cell::text(&slice.pool)]),
        (NODE, slice.reach.iter().map(reach).collect()),
        (Label("Pool generation", "设备池代数"), vec![Cell::Number(slice.generation)]),
        (Label("Slices in the pool", "设备池的切片数"), vec![Cell::Number(slice.pool_size)]),
        (Label("Shared counters", "共享计数器"), counters.collect()),
    ];
    let tainted = slice.devices.iter().any(|device| !device.taints.is_empty());
    let mut head = vec![DEVICE, Label("Attributes", "属性"), Label("Capacity", "容量")];
    head.extend(per_device.then_some(NODE).into_iter().chain(tainted.then_some(Label("Taints", "污点"))));
    let row = |device: &Device| {
        let mut row = vec![Cell::text(&device.name), lines(&device.attribute_words()), lines(&device.capacity_words())];
        row.extend(per_device.then(|| reach(&device.reach)));
        row.extend(tainted.then(|| lines(&device.taints.iter().map(ToString::to_string).collect::<Vec<_>>())));
        row
    };
    let devices = Section::table(Label("Devices", "设备"), &head, slice.devices.iter().map(row).collect());
    vec![Section::facts(SPEC, facts), devices]
}

/// Nothing for a pod without claims.
pub fn of_pod(object: Pod) -> Option<Section> {
    let containers = pod::containers(object.spec());
    let row = |PodClaim { name, claim, template }: PodClaim| {
        let cites = |container: &&pod::Container| container.resources().claims().iter().any(|one| one.name() == name);
        let users = containers.iter().filter(cites).map(pod::Container::name);
        vec![Cell::text(&name), Cell::link(&claim, CLAIMS), Cell::link(&template, TEMPLATES), Cell::list(users)]
    };
    let head = [Label("Name", "名称"), CLAIM, Label("Template", "模板"), Label("Containers", "容器")];
    let rows = Consumer::of(object)?.uses.into_iter().map(row).collect();
    Some(Section::table(Label("Resource claims", "资源声明"), &head, rows))
}
