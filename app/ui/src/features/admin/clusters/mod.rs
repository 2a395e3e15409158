//! The console's clusters, with their health and version.

mod connection_test;
mod credential;
mod import;
mod marks;
mod remove;
mod state;

use kubridge_model::base::cluster::ManagedCluster;
use kubridge_model::base::pages::PageId;
use kubridge_model::base::route::Route;
use leptos::prelude::*;

use self::state::{ClustersState, ConnectionTest};
use crate::runtime::console;
use crate::runtime::language::Localize;
use crate::runtime::scope::Scope;
use crate::widgets::{EmptyState, ErrorScreen, Icon, Loading, icon, mark_badges};

const PULSE: Icon = Icon("M1.5 8h3l2-5 3 10 2-5h3");
const KEY: Icon = Icon("M5.5 7.5a3 3 0 100 6 3 3 0 000-6M7.7 8.3l5.8-5.8M11 5l2 2");

pub fn page() -> AnyView {
    let list = ClustersState::default();
    Effect::watch(console::clusters, move |_, _, _| list.read(), true);
    let clusters = move || list.clusters.get().and_then(Result::ok).unwrap_or_default();
    let count = Memo::new(move |_| list.clusters.get().map(|read| read.map(|all| all.len().min(1))));
    let content = move || match count.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorScreen error=error /> }.into_any(),
        Some(Ok(0)) => view! {
            <EmptyState shape=Icon::CLUSTER title=t!("No clusters yet", "还没有集群")>
                <p>{t!(
                    "Kubridge found no kubeconfig. Import a cluster, or start it again with --kubeconfig.",
                    "Kubridge 没有找到 kubeconfig。请导入集群，或使用 --kubeconfig 重新启动。"
                )}</p>
            </EmptyState>
        }
        .into_any(),
        Some(Ok(_)) => {
            let heads = [
                t!("Cluster", "集群"),
                t!("API server", "API Server"),
                t!("Health", "健康状态"),
                t!("Version", "版本"),
            ];
            view! {
                <div class="table-scroll">
                    <table class="table clusters-table">
                        <thead>
                            <tr>
                                {heads.map(|words| view! { <th scope="col">{words}</th> })}
                                <th scope="col"><span class="visually-hidden">{t!("Actions", "操作")}</span></th>
                            </tr>
                        </thead>
                        <tbody><For each=clusters key=|one| one.info.id.clone() children=move |one| row(list, one) /></tbody>
                    </table>
                </div>
            }
            .into_any()
        }
    };
    view! {
        <div class="page">
            <header class="page-header">
                <h1>{PageId::Clusters.title().localize()}</h1>
                <span class="spacer"></span>
                <button type="button" class="button primary" on:click=move |_| import::open(list, None)>
                    {icon(Icon::PLUS)}{t!("Import a cluster", "导入集群")}
                </button>
            </header>
            <div class="card">{content}</div>
        </div>
    }
    .into_any()
}

/// The row outlives changes to its cluster, so that a dialog can hand the focus back to its button.
fn row(list: ClustersState, first: ManagedCluster) -> AnyView {
    let (id, imported) = (StoredValue::new(first.info.id.clone()), first.info.imported);
    let cluster = Memo::new(move |_| {
        let all = list.clusters.get().and_then(Result::ok).unwrap_or_default();
        all.into_iter().find(|one| one.info.id == first.info.id).unwrap_or_else(|| first.clone())
    });
    let test = Memo::new(move |_| list.test_of(&id.get_value()));
    let name = move || {
        let info = cluster.get().info;
        let home = Scope { clusters: vec![info.id.clone()], namespaces: Vec::new() }.href(&Route::Home);
        view! {
            <div class="row"><a href=home>{info.name().to_owned()}</a>{mark_badges(&info.marks, "")}</div>
            <code class="hint" hidden=info.marks.label.is_empty()>{info.id.clone()}</code>
        }
    };
    let source = move || match cluster.get().info.imported {
        true => t!("Imported", "导入"),
        false => t!("Found at launch", "启动时发现"),
    };
    let version = move || match test.get() {
        Some(ConnectionTest::Finished(Ok(connection_report))) => connection_report.version,
        _ => "—".to_owned(),
    };
    let action = move |shape, words: String, open: fn(ClustersState, ManagedCluster)| {
        let press = move |_| open(list, cluster.get_untracked());
        view! { <button type="button" class="icon-button" aria-label=words.clone() title=words on:click=press>{icon(shape)}</button> }
    };
    let of_imports = imported.then(|| {
        let replace =
            action(KEY, t!("Replace the credential", "更换凭据"), |list, one| import::open(list, Some(one)));
        [replace, action(Icon::TRASH, t!("Remove", "移除"), remove::open)]
    });
    view! {
        <tr>
            <td class="wrap">{name}</td>
            <td class="wrap"><code>{move || cluster.get().server}</code><div class="hint">{source}</div></td>
            <td>{move || connection_test::health(test.get())}</td>
            <td>{version}</td>
            <td>
                <div class="action-buttons compact">
                    {action(PULSE, t!("Test the connection", "测试连接"), connection_test::open)}
                    {action(Icon::PENCIL, t!("Label and marks", "显示名称与标记"), |_, one| marks::open(one.info))}
                    {of_imports}
                </div>
            </td>
        </tr>
    }
    .into_any()
}
