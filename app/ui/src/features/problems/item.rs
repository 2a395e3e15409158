//! A list of problems. Each keeps its elements while others come and go.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::problems::{Detail, ObjectLink, Problem, Severity};
use kubridge_model::list::row::Cell;
use leptos::prelude::*;

use super::log::log_excerpt;
use super::steps::steps;
use crate::features::changes;
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::{Age, Icon, cell_view, icon, log_link, place_badges};

/// Nothing while there are none. On an object's page, `here` is that object.
pub fn problem_list(label: String, problems: Signal<Vec<Problem>>, here: Option<ObjectRef>) -> AnyView {
    let (ids, here) = (
        Memo::new(move |_| problems.with(|all| all.iter().map(|one| one.id.clone()).collect::<Vec<_>>())),
        StoredValue::new(here),
    );
    let child = move |id: String| {
        let find = move |last: Option<&Option<Problem>>| {
            problems.with(|all| all.iter().find(|one| one.id == id).cloned()).or_else(|| last.cloned().flatten())
        };
        item(Memo::new(find), here.get_value())
    };
    let has_any = Memo::new(move |_| !ids.read().is_empty());
    let list = move || {
        has_any.get().then(|| view! { <ul class="problems" aria-label=label.clone()><For each=move || ids.get() key=String::clone children=child /></ul> })
    };
    list.into_any()
}

fn item(problem: Memo<Option<Problem>>, here: Option<ObjectRef>) -> AnyView {
    let severity = move || {
        Some(match problem.read().as_ref()?.severity {
            Severity::Failing => "failing",
            Severity::Warning => "warning",
            Severity::Hint | Severity::Note => "hint",
        })
    };
    let text = |draw: fn(&Problem) -> AnyView| move || problem.read().as_ref().map(draw);
    let log = Memo::new(move |_| problem.read().as_ref()?.log.clone());
    let actions = Memo::new(move |_| problem.read().as_ref().map(|one| one.steps.clone()).unwrap_or_default());
    view! {
        <li class="problem" data-severity=severity>
            {text(head)}
            {text(evidence)}
            {log_excerpt(log)}
            {changes::before(problem)}
            {text(affects)}
            <div class="problem-next">
                <p>{move || problem.read().as_ref().map(|one| one.advice.localize())}</p>
                {steps(actions, log, here)}
            </div>
        </li>
    }
    .into_any()
}

fn object_link(ObjectLink { kind, object }: &ObjectLink) -> AnyView {
    let name = object.name.clone();
    view! { <span><a class="object-link" href=router::detail_href(object) title=format!("{kind}/{}", object.qualified_name())><span class="muted">{format!("{kind}/")}</span>{name}</a>{log_link(object)}</span> }.into_any()
}

fn head(Problem { code, severity, title, object, since, may_be_older, .. }: &Problem) -> AnyView {
    let (shape, word) = match severity {
        Severity::Failing => (Icon::CROSS, t!("Failing", "异常")),
        Severity::Warning => (Icon::WARNING, t!("Needs attention", "需关注")),
        Severity::Hint | Severity::Note => (Icon::INFO, t!("Hint", "提示")),
    };
    let lasting = if *may_be_older { t!("for at least ", "至少已持续 ") } else { t!("for ", "已持续 ") };
    let since = since.clone().map(|time| view! { <span>{lasting}<Age time=time /></span> });
    view! {
        <div class="problem-head">
            <span class="problem-mark" role="img" aria-label=word.clone() title=word>{icon(shape)}</span>
            <strong>{title.localize()}</strong>
            {object_link(object)}
            {place_badges(&object.object)}
            <span class="problem-meta hint">{since}<code>{code.id()}</code></span>
        </div>
    }
    .into_any()
}

fn links(links: &[Cell], within: &ObjectRef) -> AnyView {
    links.iter().map(|link| view! { " "{cell_view(link, within)} }).collect_view().into_any()
}

pub fn evidence(Problem { sentence, quote, links: own, details, object, .. }: &Problem) -> AnyView {
    let detail = |Detail { sentence, links: own }: &Detail| view! { <p class="problem-detail">{sentence.localize()}{links(own, &object.object)}</p> };
    let quote = (!quote.is_empty()).then(|| view! { <pre class="problem-quote" tabindex="0">{quote.clone()}</pre> });
    view! {
        <p class="problem-sentence">{sentence.localize()}{links(own, &object.object)}</p>
        {details.iter().map(detail).collect_view()}
        {quote}
    }
    .into_any()
}

fn affects(Problem { affects, more_affected: more, .. }: &Problem) -> AnyView {
    let rest = (*more > 0).then(|| view! { <span class="muted">{t!("and {more} more", "另有 {more} 个")}</span> });
    let all = affects.iter().map(object_link).collect_view();
    (!affects.is_empty()).then(|| view! { <div class="problem-affects"><span class="muted">{t!("Affects", "影响")}</span>{all}{rest}</div> }).into_any()
}
