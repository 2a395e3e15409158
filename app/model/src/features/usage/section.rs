//! Use beside what was asked for, on the page of a pod or a node.

use serde_json::Value;

use super::share;
use crate::base::text::Label;
use crate::detail::Section;
use crate::kube::measure::{ContainerUsage, Measure};
use crate::kube::pod;
use crate::kube::resources::NODES;
use crate::kube::views::{Node, Pod, StringMap};
use crate::list::row::Cell;

const TITLE: Label = Label("CPU and memory use", "CPU 与内存用量");

/// Nothing without a measurement.
pub fn section(resource: &str, object: &Value, parts: &[ContainerUsage]) -> Option<Section> {
    (!parts.is_empty())
        .then(|| if resource == NODES { of_node(Node::of(object), parts) } else { of_pod(Pod::of(object), parts) })
}

fn of_node(node: Node, parts: &[ContainerUsage]) -> Section {
    let row = |measure: Measure| {
        let (used, whole) = (measure.sum(parts), measure.allocatable(node));
        vec![
            Cell::words(measure.title().into()),
            whole.and_then(|whole| share(used, whole)).map_or(Cell::Empty, Cell::Percent),
            Cell::text(&measure.show(used)),
            whole.map_or(Cell::Empty, |whole| Cell::text(&measure.show(whole.unsigned_abs()))),
        ]
    };
    let head = [
        Label("Resource", "资源"),
        Label("Share used", "使用占比"),
        Label("Used", "用量"),
        Label("Allocatable", "可分配"),
    ];
    Section::table(TITLE, &head, Measure::ALL.map(row).to_vec())
}

/// In the order of the spec, as the metrics API has none.
fn of_pod(pod: Pod, parts: &[ContainerUsage]) -> Section {
    let rows = pod::containers(pod.spec()).into_iter().filter_map(|container| {
        let part = parts.iter().find(|part| part.name == container.name())?;
        let cells = Measure::ALL.into_iter().flat_map(|measure| {
            let bound = |amounts: StringMap| Cell::text(amounts.get(measure.name()).unwrap_or_default());
            let used = measure.show(measure.sum(std::slice::from_ref(part)));
            [Cell::text(&used), bound(container.resources().requests()), bound(container.resources().limits())]
        });
        Some([Cell::text(&part.name)].into_iter().chain(cells).collect())
    });
    let head = [
        Label("Container", "容器"),
        Label("CPU used", "CPU 用量"),
        Label("CPU request", "CPU 请求"),
        Label("CPU limit", "CPU 限制"),
        Label("Memory used", "内存用量"),
        Label("Memory request", "内存请求"),
        Label("Memory limit", "内存限制"),
    ];
    Section::table(TITLE, &head, rows.collect())
}
