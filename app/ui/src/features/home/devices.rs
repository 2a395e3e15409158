//! The offer to turn the DRA entries on, where a cluster has devices.

use kubridge_api::devices::has_devices;
use kubridge_model::base::edit::Edit;
use kubridge_model::base::navigation::NavigationGroup;
use kubridge_model::shell::menu::Menu;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::runtime::language::Localize;
use crate::runtime::{console, preferences};
use crate::shell::menu;
use crate::widgets::{Notice, toast};

const DECLINED: &str = "devices-declined";

pub fn offer(clusters: Vec<String>) -> AnyView {
    let off = || !menu::current().shows_any(NavigationGroup::Devices);
    if !console::info().administrator() || !untrack(off) || preferences::get(DECLINED).is_some() {
        return ().into_any();
    }
    let found = RwSignal::new(None);
    for cluster in clusters {
        spawn_local(async move {
            if has_devices(cluster.clone()).await.unwrap_or_default() {
                found.try_set(Some(cluster));
            }
        });
    }
    let accept = |_| {
        spawn_local(async {
            let edit = Edit { before: Menu::default(), after: Menu::default().showing(NavigationGroup::Devices) };
            if let Err(error) = menu::save(edit).await {
                toast::failure(error.message.localize());
            }
        });
    };
    let decline = move |_| {
        preferences::set(DECLINED, "1");
        found.set(None);
    };
    let notice = move |cluster: String| {
        let words = t!(
            "Cluster {cluster} offers devices through dynamic resource allocation.",
            "集群 {cluster} 通过动态资源分配（DRA）提供设备。"
        );
        view! {
            <Notice>
                <div class="row">
                    <span>{words}</span>
                    <button type="button" class="button primary" on:click=accept>{t!("Show DRA in the menu", "在菜单中显示 DRA")}</button>
                    <button type="button" class="button" on:click=decline>{t!("No, thanks", "不用了")}</button>
                </div>
            </Notice>
        }
    };
    (move || found.get().filter(|_| off()).map(notice)).into_any()
}
