//! Why a rollout is stuck.

use kubridge_model::features::rollouts::stuck::Obstacle;
use kubridge_model::kube::health::Health;
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::widgets::{Icon, icon, link_view};

pub fn obstacle_list(obstacles: Memo<Option<Vec<Obstacle>>>) -> AnyView {
    let list = move || {
        let items: Vec<_> = obstacles.get().filter(|all| !all.is_empty())?.iter().map(obstacle).collect();
        Some(view! { <ul class="obstacles" aria-label=t!("Why it is stuck", "受阻原因")>{items}</ul> })
    };
    list.into_any()
}

fn obstacle(obstacle: &Obstacle) -> AnyView {
    let failing = obstacle.health == Health::Failing;
    let quote = (!obstacle.quote.is_empty()).then(|| view! { <pre tabindex="0">{obstacle.quote.clone()}</pre> });
    let evidence: Vec<_> = obstacle.evidence.iter().map(link_view).collect();
    view! {
        <li class=if failing { "notice error" } else { "notice warning" }>
            {icon(if failing { Icon::CROSS } else { Icon::WARNING })}
            <div><strong>{obstacle.sentence.localize()}</strong>{quote}<div class="row">{evidence}</div></div>
        </li>
    }
    .into_any()
}
