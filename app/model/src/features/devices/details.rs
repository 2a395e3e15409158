//! The sections of the four kinds' pages that follow from the object alone, and a pod's claims.

use serde_json::Value;

use super::claim::{self, Wish};
use super::facts::{Consumer, Use};
use super::slice::{Device, Reach, Slice};
use super::{CLAIMS, CLASSES, TEMPLATES};
use crate::base::text::{Label, Text};
use crate::detail::Section;
use crate::kube::json::Fields;
use crate::kube::pod;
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

pub fn of_claim(object: &Value) -> Vec<Section> {
    demanded(object, standing(object))
}

pub fn of_template(object: &Value) -> Vec<Section> {
    demanded(object, Vec::new())
}

fn demanded(object: &Value, mut facts: Vec<(Label, Vec<Cell>)>) -> Vec<Section> {
    let demands = claim::demands(object);
    let count = demands.items("requests").len();
    let en = if count == 1 { "request" } else { "requests" };
    facts.insert(0, (REQUESTS, vec![Cell::words(text!("{count} {en}", "{count} 个请求"))]));
    vec![Section::facts(SPEC, facts), allocation(object), requests(object), constraints(demands), config(demands)]
}

pub fn of_class(object: &Value) -> Vec<Section> {
    let spec = object.at("spec");
    let mut selectors: Vec<_> = super::selectors(spec).iter().map(|one| Cell::text(one.trim())).collect();
    if selectors.is_empty() {
        selectors.push(Cell::words(text!("None, so every device matches", "无，因此匹配所有设备")));
    }
    let extended = vec![Cell::text(spec.string("extendedResourceName"))];
    let facts = vec![(SELECTORS, selectors), (Label("Extended resource", "扩展资源"), extended)];
    vec![Section::facts(SPEC, facts), config(spec)]
}

fn lines(lines: &[String]) -> Cell {
    Cell::text(&lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n"))
}

fn standing(object: &Value) -> Vec<(Label, Vec<Cell>)> {
    let node = match claim::node(object) {
        Some(node) => Cell::link(node, "nodes"),
        None if !claim::is_allocated(object) => Cell::Empty,
        None if object.at("status.allocation.nodeSelector").is_null() => reach(&Reach::AllNodes),
        None => reach(&Reach::SomeNodes),
    };
    let holders = object.items("status.reservedFor").iter().map(|holder| match holder.string("resource") {
        "pods" => Cell::link(holder.string("name"), "pods"),
        other => Cell::text(&format!("{other}/{}", holder.string("name"))),
    });
    vec![(STATE, vec![claim::state_cell(object)]), (NODE, vec![node]), (Label("Held by", "占用者"), holders.collect())]
}

pub fn reach(reach: &Reach) -> Cell {
    match reach {
        Reach::Node(node) => Cell::link(node, "nodes"),
        Reach::SomeNodes => Cell::words(text!("Selected nodes", "部分节点")),
        Reach::AllNodes => Cell::words(text!("All nodes", "所有节点")),
    }
}

fn allocation(object: &Value) -> Section {
    let row = |one: &Value| ["request", "device", "driver", "pool"].map(|part| Cell::text(one.string(part))).to_vec();
    let rows = claim::results(object).iter().map(row).collect();
    Section::table(Label("Allocated devices", "已分配的设备"), &[REQUEST, DEVICE, DRIVER, POOL], rows)
}

fn requests(object: &Value) -> Section {
    let mut rows = Vec::new();
    for request in claim::requests(object) {
        for (index, wish) in request.wishes.iter().enumerate() {
            let count =
                wish.count.map_or_else(|| Cell::words(text!("All", "全部")), |count| Cell::Number(count as i64));
            let rank = (wish.name != request.name).then_some(index + 1);
            let class = Cell::link(&wish.class, CLASSES);
            rows.push(vec![Cell::text(&wish.name), class, count, lines(&wish.selectors), notes(wish, rank)]);
        }
    }
    let head = [REQUEST, Label("Device class", "设备类"), Label("Count", "数量"), SELECTORS, Label("Notes", "备注")];
    Section::table(REQUESTS, &head, rows)
}

fn notes(wish: &Wish, rank: Option<usize>) -> Cell {
    let mut notes: Vec<_> = rank.map(|rank| text!("Choice {rank}", "第 {rank} 选择")).into_iter().collect();
    notes.extend(wish.admin.then(|| text!("Admin access", "管理员访问")));
    notes.extend(wish.capacity.iter().map(|share| text!("Takes {share}", "占用 {share}")));
    let keys = wish.tolerations.iter().map(|toleration| toleration.filled("key").unwrap_or("*"));
    notes.extend(keys.map(|key| text!("Tolerates {key}", "容忍 {key}")));
    let joined =
        |above: Text, note: Text| Text { en: [above.en, note.en].join("\n"), zh: [above.zh, note.zh].join("\n") };
    notes.into_iter().reduce(joined).map(Cell::words).unwrap_or_default()
}

fn covered(entry: &Value) -> Cell {
    match entry.items("requests") {
        [] => Cell::words(text!("All", "全部")),
        named => Cell::list(named.iter().filter_map(Value::as_str)),
    }
}

fn constraints(demands: &Value) -> Section {
    let row = |one: &Value| {
        let rule = match (one.string("matchAttribute"), one.string("distinctAttribute")) {
            ("", name) => text!("Each has a different {name}", "{name} 各不相同"),
            (name, _) => text!("All have the same {name}", "{name} 全部相同"),
        };
        vec![covered(one), Cell::words(rule)]
    };
    let rows = demands.items("constraints").iter().map(row).collect();
    Section::table(Label("Constraints", "约束"), &[REQUESTS, Label("Rule", "规则")], rows)
}

fn config(owner: &Value) -> Section {
    let row = |one: &Value| {
        let parameters = one.at("opaque.parameters").to_string().replace("\":", "\": ").replace(",\"", ", \"");
        vec![covered(one), Cell::text(one.string("opaque.driver")), Cell::text(&parameters)]
    };
    let rows = owner.items("config").iter().map(row).collect();
    Section::table(Label("Driver configuration", "驱动配置"), &[REQUESTS, DRIVER, Label("Parameters", "参数")], rows)
}

pub fn of_slice(object: &Value) -> Vec<Section> {
    let (slice, per_device) = (Slice::of(object), object.flag("spec.perDeviceNodeSelection"));
    let counters = object.items("spec.sharedCounters").iter().map(|set| Cell::text(set.string("name")));
    let facts = vec![
        (DRIVER, vec![Cell::text(&slice.driver)]),
        (POOL, vec![Cell::text(&slice.pool)]),
        (NODE, (!per_device).then(|| reach(&Reach::of(object.at("spec")))).into_iter().collect()),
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
pub fn of_pod(object: &Value) -> Option<Section> {
    let containers = pod::containers(object.at("spec"));
    let row = |Use { name, claim, template }: Use| {
        let cites = |spec: &&Value| spec.items("resources.claims").iter().any(|one| one.string("name") == name);
        let users = containers.iter().map(|one| one.spec).filter(cites).map(|spec| spec.string("name"));
        vec![Cell::text(&name), Cell::link(&claim, CLAIMS), Cell::link(&template, TEMPLATES), Cell::list(users)]
    };
    let head = [Label("Name", "名称"), CLAIM, Label("Template", "模板"), Label("Containers", "容器")];
    let rows = Consumer::of(object)?.uses.into_iter().map(row).collect();
    Some(Section::table(Label("Resource claims", "资源声明"), &head, rows))
}
