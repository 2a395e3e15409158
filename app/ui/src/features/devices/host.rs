//! One node's card in the inventory: its pools, and a tile for each device.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::devices::report::{DeviceState, DeviceTile, Holder, NodeDevices, Pool};
use kubridge_model::kube::dra::{CLAIMS, SLICES};
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::{Icon, icon};

fn href(cluster: &str, resource: &str, namespace: Option<&str>, name: &str) -> String {
    let (cluster, resource, namespace) = (cluster.to_owned(), resource.to_owned(), namespace.map(str::to_owned));
    router::detail_href(&ObjectRef { cluster, resource, namespace, name: name.to_owned() })
}

pub fn host(cluster: &str, NodeDevices { node, pools }: &NodeDevices) -> AnyView {
    let name = node.clone().unwrap_or_else(|| t!("Reached from several nodes", "多个节点可用"));
    let link = node.as_ref().map(|node| href(cluster, "nodes", None, node));
    let states = || pools.iter().flat_map(|pool| &pool.devices).map(|device| device.state);
    let (total, free) = (states().count(), states().filter(|state| *state == DeviceState::Free).count());
    let count = states()
        .all(|state| state != DeviceState::Unknown)
        .then(|| t!("{free} of {total} free", "{free}/{total} 空闲"));
    let pools: Vec<_> = pools.iter().map(|one| pool(cluster, one)).collect();
    view! {
        <section class="card device-host" aria-label=name.clone()>
            <header><h3>{icon(Icon::CLUSTER)}<a href=link>{name.clone()}</a></h3><span class="muted">{count}</span></header>
            {pools}
        </section>
    }
    .into_any()
}

fn pool(cluster: &str, Pool { driver, name, whole, devices }: &Pool) -> AnyView {
    let why = t!("Not all of this pool's slices are published.", "此设备池的切片尚未全部发布。");
    let partial = (!whole).then(|| view! { <span class="badge warning" title=why>{t!("Incomplete", "不完整")}</span> });
    let label = t!("Pool {name}", "设备池 {name}");
    view! {
        <div class="device-pool">
            <div><strong>{driver.clone()}</strong><span class="hint">{label.clone()}</span>{partial}</div>
            <ul class="device-tiles" aria-label=label.clone()>{devices.iter().map(|one| tile(cluster, one)).collect_view()}</ul>
        </div>
    }
    .into_any()
}

fn tile(cluster: &str, DeviceTile { name, slice, traits, about, state, holders }: &DeviceTile) -> AnyView {
    let (shade, shape) = match state {
        DeviceState::Free => ("free", Icon::CHECK),
        DeviceState::Allocated | DeviceState::Shared => ("held", Icon::CUBE),
        DeviceState::Tainted => ("tainted", Icon::WARNING),
        DeviceState::Unknown => ("unknown", Icon::DASH),
    };
    let mut links = Vec::new();
    for Holder { namespace, claim, pods } in holders {
        let link = |resource, name: &str, words| (href(cluster, resource, Some(namespace), name), words);
        links.extend(pods.iter().map(|pod| link("pods", pod, format!("{namespace}/{pod}"))));
        links.push(link(CLAIMS, claim, t!("Claim {claim}", "声明 {claim}")));
    }
    let links = links.into_iter().map(|(href, words)| view! { <a href=href title=words.clone()>{words.clone()}</a> });
    view! {
        <li data-state=shade aria-label=name.clone()>
            <div>
                <a href=href(cluster, SLICES, None, slice) title=traits.join("\n")>{name.clone()}</a>
                <span class="status">{icon(shape)}{state.label().localize()}</span>
            </div>
            <span class="hint">{about.clone()}</span>
            {links.collect_view()}
        </li>
    }
    .into_any()
}
