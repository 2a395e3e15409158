//! What `kubectl describe` tells about a workload.

use kubridge_model::features::rollouts::describe::{Fact, Section};
use leptos::prelude::*;

use super::feed::RolloutFeed;
use super::link::link_view;
use crate::detail::Subject;
use crate::runtime::language::Localize;
use crate::widgets::{Card, fact};

#[component]
pub fn DescriptionPanel(subject: Subject) -> impl IntoView {
    let sections = RolloutFeed::new(&subject).part(|all| all.description.clone());
    let drawn = move || sections.get().unwrap_or_default().iter().map(section).collect::<Vec<_>>();
    view! {
        <div hidden=move || sections.with(Option::is_none)>
            <Card title=t!("Description", "详细描述")><div class="card-body description">{drawn}</div></Card>
        </div>
    }
}

fn section(section: &Section) -> AnyView {
    let line = |Fact { name, lines }: &Fact| {
        let none = lines.is_empty().then(|| view! { <span class="muted">"—"</span> });
        fact(name.localize(), (none, lines.iter().map(|line| view! { <div>{link_view(line)}</div> }).collect_view()))
    };
    let facts: Vec<_> = section.facts.iter().map(line).collect();
    view! { <div><h3>{section.title.localize()}</h3><dl class="facts">{facts}</dl></div> }.into_any()
}
