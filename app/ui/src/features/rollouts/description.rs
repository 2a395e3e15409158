//! What `kubectl describe` tells about a workload.

use kubridge_model::detail::Section;
use leptos::prelude::*;

use super::feed::RolloutFeed;
use crate::detail::Subject;
use crate::runtime::language::Localize;
use crate::widgets::{Card, SectionLayout, section_body};

#[component]
pub fn DescriptionPanel(subject: Subject) -> impl IntoView {
    let sections = RolloutFeed::new(&subject).part(|all| all.description.clone());
    let section = move |section: &Section| {
        let body = section_body(section, &subject.target.object, SectionLayout::Compact);
        view! { <div><h3>{section.title.localize()}</h3>{body}</div> }.into_any()
    };
    let drawn = move || sections.get().unwrap_or_default().iter().map(&section).collect::<Vec<_>>();
    view! {
        <div hidden=move || sections.with(Option::is_none)>
            <Card title=t!("Description", "详细描述")><div class="card-body description">{drawn}</div></Card>
        </div>
    }
}
