//! The path that requests take through an Ingress, a Service or a workload, with its broken link marked.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::network::{Hop, Interruption, Path, Stage, Traffic, TrafficQuery};
use kubridge_model::kube::health::Health;
use kubridge_model::list::Freshness;
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::runtime::live;
use crate::runtime::live::Feed;
use crate::widgets::{Card, EmptyState, ErrorNotice, Icon, Loading, StaleNotice, cell_view, icon};

fn follow(object: &ObjectRef) -> Memo<Feed<Traffic>> {
    let query = TrafficQuery(object.clone());
    live::follow(move || Some(query.clone()))
}

/// It has a tab to itself, so it also says why there is no path.
pub fn workload_traffic(object: ObjectRef) -> AnyView {
    let feed = follow(&object);
    (move || absence(feed.get()), card(feed, object)).into_any()
}

fn absence(feed: Feed<Traffic>) -> AnyView {
    let title = t!("No Service selects its pods", "没有服务选中它的容器组");
    match feed {
        Feed::Failed(error) => view! { <ErrorNotice error=error /> }.into_any(),
        Feed::Ready(traffic) if !traffic.paths.is_empty() => ().into_any(),
        Feed::Ready(traffic) => match traffic.gaps.iter().find(|gap| **gap != Freshness::Live) {
            None => view! { <div class="card"><EmptyState shape=Icon::DASH title=title /></div> }.into_any(),
            Some(Freshness::Syncing(_)) => view! { <Loading /> }.into_any(),
            Some(gap) => view! { <StaleNotice freshness=gap.clone() /> }.into_any(),
        },
        Feed::Loading => view! { <Loading /> }.into_any(),
    }
}

/// Nothing while there is no path.
pub fn traffic(object: ObjectRef) -> AnyView {
    card(follow(&object), object)
}

fn card(feed: Memo<Feed<Traffic>>, object: ObjectRef) -> AnyView {
    let traffic = Memo::new(move |_| feed.get().ready().filter(|traffic| !traffic.paths.is_empty()));
    let card = move || {
        let traffic = traffic.get()?;
        let paths = traffic.paths.iter().map(|one| path(one, &object)).collect_view();
        let more = traffic.more;
        let gap = traffic.gaps.first().and_then(|gap| match gap {
            Freshness::Failed(error) => {
                Some(t!("This may be incomplete. ", "此路径可能不完整。") + &error.message.localize())
            }
            Freshness::Stale { .. } => Some(t!("This may be out of date.", "此路径可能已过时。")),
            _ => None,
        });
        let notes = (more > 0).then(|| t!("And {more} more Services.", "另有 {more} 个服务。")).into_iter().chain(gap);
        let notes = notes.map(|note| view! { <p class="section-note">{note}</p> }).collect_view();
        Some(view! { <Card title=t!("Traffic", "流量路径") class="traffic">{paths}{notes}</Card> })
    };
    card.into_any()
}

fn path(Path { stages }: &Path, within: &ObjectRef) -> AnyView {
    let titles = [t!("Ingress", "应用路由"), t!("Service", "服务"), t!("Endpoints", "端点"), t!("Pods", "容器组")];
    let shown = stages.iter().zip(titles).filter(|(stage, _)| !stage.hops.is_empty());
    view! { <ol class="path" aria-label=t!("Path of a request", "请求的路径")>{shown.map(|(one, title)| stage(one, title, within)).collect_view()}</ol> }.into_any()
}

fn stage(Stage { hops, more, interruption }: &Stage, title: String, within: &ObjectRef) -> AnyView {
    let hop = |Hop { name, detail }: &Hop| {
        let detail =
            (*detail != Default::default()).then(|| view! { <span class="hint">{cell_view(detail, within)}</span> });
        view! { <div class="hop">{cell_view(name, within)}{detail}</div> }
    };
    let (state, mark) = match interruption {
        None => ("open", None),
        Some(Interruption { reason, health: None, .. }) => ("idle", Some((Icon::DASH, reason.localize()))),
        Some(Interruption { reason, health, .. }) => {
            let reason = reason.localize();
            let (state, shape) =
                if *health == Some(Health::Failing) { ("failing", Icon::CROSS) } else { ("warning", Icon::WARNING) };
            (state, Some((shape, t!("Broken: {reason}", "中断：{reason}"))))
        }
    };
    let mark = mark.map(|(shape, words)| view! { <p class="path-break">{icon(shape)}<span>{words}</span></p> });
    let rest = (*more > 0).then(|| view! { <span class="hint">{t!("and {more} more", "另有 {more} 个")}</span> });
    view! { <li class="path-stage" data-link=state><h3>{title}</h3><div class="path-box">{hops.iter().map(hop).collect_view()}{rest}{mark}</div></li> }.into_any()
}
