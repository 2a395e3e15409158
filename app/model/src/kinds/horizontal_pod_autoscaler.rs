use super::{ColumnSpec, Kind, Table};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::kube::health::Health;
use crate::kube::resources::AUTOSCALERS;
use crate::kube::views::{HorizontalPodAutoscaler, Metric, MetricValue, NonEmpty};
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: AUTOSCALERS,
    title: Label("Autoscalers", "自动伸缩"),
    navigation: Some(NavigationGroup::Workloads),
    table: Some(Table { columns: COLUMNS, summarize: |object| summarize(HorizontalPodAutoscaler::of(object)) }),
    ..Kind::GENERIC
};

const COLUMNS: &[ColumnSpec] = &[
    ColumnSpec::new("status", "Status", "状态"),
    ColumnSpec::new("target", "Scales", "伸缩对象"),
    ColumnSpec::new("metrics", "Now / target", "当前值 / 目标值"),
    ColumnSpec::new("min", "Min", "最小副本数"),
    ColumnSpec::new("max", "Max", "最大副本数"),
    ColumnSpec::new("replicas", "Replicas", "副本数"),
];

fn summarize(autoscaler: HorizontalPodAutoscaler) -> Summary {
    let conditions = ["AbleToScale", "ScalingActive"].map(|name| autoscaler.condition(name));
    let (health, status) = match conditions.iter().find(|condition| condition.is_false()) {
        // Its target was scaled to zero, which is how one switches an autoscaler off.
        Some(off) if off.reason() == "ScalingDisabled" => (Health::Neutral, "ScalingDisabled"),
        Some(broken) => (Health::Warning, broken.reason()),
        None if !conditions[1].exists() => (Health::Converging, "Pending"),
        None => (Health::Healthy, "Active"),
    };
    let measured = |index| autoscaler.status().current_metrics().get(index).unwrap_or_default();
    let metrics = autoscaler.spec().metrics().iter().enumerate();
    let metrics: Vec<_> = metrics.map(|(index, one)| metric(one, measured(index))).collect();
    let cells = vec![
        Cell::Status(health, status.into()),
        Cell::reference(autoscaler.spec().scale_target_ref()),
        Cell::text(&metrics.join(", ")),
        Cell::Number(autoscaler.spec().min_replicas().unwrap_or(1)),
        Cell::Number(autoscaler.spec().max_replicas()),
        Cell::Number(autoscaler.status().current_replicas()),
    ];
    Summary { health, cells, ..Summary::default() }
}

/// Like `cpu: 35%/80%`. The present value is read in the unit of the target.
fn metric<'a>(wanted: Metric<'a>, measured: Metric<'a>) -> String {
    let sources = [Metric::resource, Metric::container_resource, Metric::pods, Metric::object, Metric::external];
    let source = sources.into_iter().find(|source| source(wanted).exists());
    let (wanted, measured) = source.map(|source| (source(wanted), source(measured))).unwrap_or_default();
    let in_each_unit = |side: MetricValue| {
        let percent = side.average_utilization().map(|percent| format!("{percent}%"));
        [percent, side.average_value().map(str::to_owned), side.value().map(str::to_owned)]
    };
    let mut amounts = in_each_unit(measured.current()).into_iter().zip(in_each_unit(wanted.target()));
    let (current, target) = amounts.find(|(_, target)| target.is_some()).unwrap_or_default();
    let name = wanted.name().non_empty().unwrap_or(wanted.metric().name());
    format!("{name}: {}/{}", current.as_deref().unwrap_or("?"), target.as_deref().unwrap_or("?"))
}
