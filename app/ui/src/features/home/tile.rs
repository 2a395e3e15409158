//! One resource's count and health, as a link to its list.

use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::route::Route;
use kubridge_model::features::home::HealthCounts;
use kubridge_model::kinds;
use kubridge_model::kube::health::Health;
use kubridge_model::list::Freshness;
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::runtime::scope::Scope;
use crate::widgets::status;

pub fn tile(HealthCounts { resource, counts, freshness }: &HealthCounts, scope: &Scope) -> AnyView {
    let total: usize = counts.iter().map(|(_, count)| count).sum();
    let (health, words) = match (freshness, counts.first().copied()) {
        (Freshness::Failed(error), _) if error.kind == ErrorKind::Forbidden && total == 0 => {
            (Health::Neutral, t!("No access", "没有权限"))
        }
        (Freshness::Failed(_), _) => (Health::Warning, t!("Incomplete", "不完整")),
        (Freshness::Syncing(_), _) => (Health::Converging, t!("Syncing…", "同步中…")),
        (_, None) => (Health::Neutral, t!("None", "无")),
        (_, Some((Health::Failing, count))) => (Health::Failing, t!("{count} failing", "{count} 个异常")),
        (_, Some((Health::Warning, count))) => (Health::Warning, t!("{count} to check", "{count} 个需关注")),
        (_, Some((Health::Converging, count))) => (Health::Converging, t!("{count} in progress", "{count} 个进行中")),
        (_, Some((Health::Healthy, count))) => (Health::Healthy, t!("{count} healthy", "{count} 个健康")),
        (_, Some((Health::Neutral, count))) => (Health::Neutral, t!("{count} idle", "{count} 个空闲")),
    };
    let why = if let Freshness::Failed(error) = freshness { Some(error.message.localize()) } else { None };
    let known = total > 0 || matches!(freshness, Freshness::Live | Freshness::Stale { .. });
    let parts = counts.iter().map(|(health, count)| {
        view! { <i data-health=format!("{health:?}") style=format!("flex-grow:{count}")></i> }
    });
    view! {
        <a class="card tally" href=scope.href(&Route::List(resource.clone())) title=why>
            <span class="muted">{kinds::title(resource).localize()}</span>
            <strong>{if known { total.to_string() } else { "—".to_owned() }}</strong>
            <span class="tally-bar">{parts.collect_view()}</span>
            {status(health, words)}
        </a>
    }
    .into_any()
}
