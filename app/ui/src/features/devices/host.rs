//! One node's card in the inventory: its pools, and a tile for each device.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::devices::report::{
    ClassTotal, DeviceState, DeviceTile, Holder, Meter, NodeDevices, Partitioned, Pool,
};
use kubridge_model::kube::dra::{CLAIMS, SLICES};
use kubridge_model::kube::resources::{NODES, PODS};
use kubridge_model::kube::views::NonEmpty;
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::{Icon, icon, log_link};

pub fn object(cluster: &str, resource: &str, namespace: Option<&str>, name: &str) -> ObjectRef {
    let (cluster, resource, namespace) = (cluster.to_owned(), resource.to_owned(), namespace.map(str::to_owned));
    ObjectRef { cluster, resource, namespace, name: name.to_owned() }
}

/// Of an object without a namespace.
pub fn href(cluster: &str, resource: &str, name: &str) -> String {
    router::detail_href(&object(cluster, resource, None, name))
}

pub fn host(
    cluster: &str,
    NodeDevices { node, closed, total, pools, more_devices, resources }: &NodeDevices,
) -> AnyView {
    let name = node.clone().unwrap_or_else(|| t!("Reached from several nodes", "多个节点可用"));
    let link = node.as_ref().map(|node| href(cluster, NODES, node));
    let ClassTotal { devices, free, .. } = total;
    let count = free.filter(|_| *devices > 0).map(|free| t!("{free} of {devices} free", "{free}/{devices} 空闲"));
    let closed = closed.as_ref().map(|why| view! { <span class="badge warning">{why.localize()}</span> });
    let pools: Vec<_> = pools.iter().map(|one| pool(cluster, one)).collect();
    let more = (*more_devices > 0).then(|| {
        t!("And {more_devices} more. Search, or pick a class.", "另有 {more_devices} 个。请搜索或选择设备类。")
    });
    let resources = (!resources.is_empty()).then(|| {
        let tiles = resources.iter().map(|one| tile(cluster, one, None)).collect();
        row(t!("Device plugins", "设备插件"), t!("Extended resources", "扩展资源"), None, tiles)
    });
    view! {
        <section class="card device-host" aria-label=name.clone()>
            <header><h3>{icon(Icon::CLUSTER)}<a href=link>{name.clone()}</a>{closed}</h3><span class="muted">{count}</span></header>
            {pools}
            {resources}
            {more.map(|words| view! { <footer class="hint">{words}</footer> })}
        </section>
    }
    .into_any()
}

fn row(title: String, label: String, fault: Option<String>, tiles: Vec<AnyView>) -> AnyView {
    let fault =
        fault.map(|fault| view! { <span class="device-fault">{icon(Icon::WARNING)}<span>{fault}</span></span> });
    view! {
        <div class="device-pool">
            <div><strong>{title}</strong><span class="hint">{label.clone()}</span>{fault}</div>
            <ul class="device-tiles" aria-label=label.clone()>{tiles}</ul>
        </div>
    }
    .into_any()
}

fn pool(cluster: &str, Pool { driver, name, fault, devices, partitioned }: &Pool) -> AnyView {
    let tiles = devices
        .iter()
        .map(|one| tile(cluster, one, None))
        .chain(partitioned.iter().map(|one| with_partitions(cluster, one)));
    row(driver.clone(), t!("Pool {name}", "设备池 {name}"), fault.as_ref().map(Localize::localize), tiles.collect())
}

/// Without a device that stands for the whole, the partitions are framed by their counter set.
fn with_partitions(cluster: &str, Partitioned { set, whole, partitions }: &Partitioned) -> AnyView {
    let tiles: Vec<_> = partitions.iter().map(|one| tile(cluster, one, None)).collect();
    let inside = (!tiles.is_empty())
        .then(|| view! { <ul class="device-tiles" aria-label=t!("Partitions", "分区")>{tiles}</ul> }.into_any());
    match whole {
        Some(whole) => tile(cluster, whole, inside),
        None => view! {
            <li aria-label=set.clone()><div><strong>{set.clone()}</strong></div><span class="hint">{t!("Counter set", "计数器集")}</span>{inside}</li>
        }
        .into_any(),
    }
}

fn tile(cluster: &str, device: &DeviceTile, inside: Option<AnyView>) -> AnyView {
    let DeviceTile { name, slice, traits, about, state, note, meters, holders, more_holders } = device;
    let (shade, shape) = match state {
        DeviceState::Free => ("free", Icon::CHECK),
        DeviceState::Allocated | DeviceState::Shared | DeviceState::PartlyFree => ("held", Icon::CUBE),
        DeviceState::Tainted => ("tainted", Icon::WARNING),
        DeviceState::Unavailable | DeviceState::Unknown => ("unknown", Icon::DASH),
    };
    let more = (*more_holders > 0).then(|| t!("And {more_holders} more", "另有 {more_holders} 个"));
    let hint = |words: String| view! { <span class="hint">{words}</span> };
    view! {
        <li data-state=shade aria-label=name.clone()>
            <div>
                <a href=slice.non_empty().map(|slice| href(cluster, SLICES, slice)) title=traits.join("\n")>{name.clone()}</a>
                <span class="status">{icon(shape)}{state.label().localize()}</span>
            </div>
            {hint(about.clone())}
            {note.as_ref().map(|note| hint(note.localize()))}
            {meters.iter().map(meter).collect_view()}
            {holders.iter().map(|one| holder(cluster, one)).collect_view()}
            {more.map(hint)}
            {inside}
        </li>
    }
    .into_any()
}

fn meter(Meter { name, used, total, percent }: &Meter) -> AnyView {
    let (name, words) = (
        name.non_empty().map_or_else(|| t!("In use", "已占用"), str::to_owned),
        t!("{used} of {total}", "{used}/{total}"),
    );
    view! {
        <div class="device-meter" role="meter" aria-label=name.clone() aria-valuenow=*percent aria-valuetext=words.clone()>
            <span>{name.clone()}</span>
            <span>{words.clone()}</span>
            <span><i style=format!("width:{percent}%")></i></span>
        </div>
    }
    .into_any()
}

/// A share names its claim only while that has no pod.
fn holder(cluster: &str, Holder { namespace, claim, pods, share }: &Holder) -> AnyView {
    let link = |resource, name: &str, words: String| {
        let object = object(cluster, resource, Some(namespace), name);
        view! { <span><a href=router::detail_href(&object) title=words.clone()>{words.clone()}</a>{log_link(&object)}</span> }
    };
    let mut links: Vec<_> = pods.iter().map(|pod| link(PODS, pod, format!("{namespace}/{pod}"))).collect();
    links.extend(
        (share.is_empty() || pods.is_empty()).then(|| link(CLAIMS, claim, t!("Claim {claim}", "声明 {claim}"))),
    );
    view! { <div class="device-holder"><span>{links}</span><span>{share.clone()}</span></div> }.into_any()
}
