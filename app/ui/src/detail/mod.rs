//! The one detail page, for every kind: its state and problems, the panels of the kind's registry entry, and last
//! the metadata.

mod data;
mod events;
mod metadata;
mod sections;
mod subject;
mod summary;
pub mod tabs;

use std::sync::Arc;

use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::kinds;
use kubridge_model::kinds::Panel;
use kubridge_model::kube::health::Health;
use kubridge_model::kube::views::Object;
use kubridge_model::list::Freshness;
use kubridge_model::topics::ObjectState;
use leptos::prelude::*;
use serde_json::Value;

pub use self::data::Data;
use self::events::Events;
use self::metadata::Metadata;
pub use self::sections::sections_panel;
pub use self::subject::Subject;
pub use self::tabs::Tab;
use crate::actions::{ActionButtons, MenuItem, more_menu};
use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::runtime::{live, recent};
use crate::widgets::{ErrorScreen, FreshnessBadge, Loading, Notice, StaleNotice, Tone, copy_button, status};

/// What features add to a detail page.
#[derive(Clone, Copy)]
pub struct DetailParts {
    /// The object's health, given that which it suggests by itself.
    pub verdict: fn(&Target, Signal<Health>) -> Signal<Health>,
    /// What the page opens with, given whether the object is live.
    pub banner: fn(&Target, Signal<bool>) -> AnyView,
    /// One more fact for the summary.
    pub manager: summary::Fact,
    pub panel: fn(Panel, Subject) -> AnyView,
    pub place: fn(Panel) -> Place,
    pub menu_items: fn(&ObjectRef) -> Vec<MenuItem>,
}

/// Where a panel stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Above the tabs. It tells the object's state, in the place of the list's columns.
    Top,
    /// First on the first tab, with the events beside it. Without one, they stand beside the metadata.
    Lead,
    Below,
    Tab(Tab),
}

#[component]
pub fn DetailPage(object: ObjectRef, parts: DetailParts) -> impl IntoView {
    let feed = live::follow_object(object.clone());
    let uid = Memo::new(move |_| match feed.get() {
        Feed::Loading => None,
        Feed::Failed(error) => Some(Err(error)),
        Feed::Ready(state) => Some(Ok(Object::of(&state.object).metadata().uid().to_owned())),
    });
    let exists = Memo::new(move |_| match feed.get() {
        Feed::Ready(state) => Some(!state.deleted),
        other => other.error().filter(|error| error.kind == ErrorKind::NotFound).map(|_| false),
    });
    let seen = object.clone();
    Effect::new(move |_| exists.try_get().flatten().map(|exists| recent::note(&seen, exists)));
    move || match uid.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorScreen error=error /> }.into_any(),
        Some(Ok(uid)) => {
            view! { <Detail target=Target { object: object.clone(), uid } feed=feed parts=parts /> }.into_any()
        }
    }
}

#[component]
fn Detail(target: Target, feed: Memo<Feed<ObjectState>>, parts: DetailParts) -> impl IntoView {
    let kind = kinds::kind(&target.object.resource);
    let object = Memo::new(move |last: Option<&Arc<Value>>| {
        feed.get().ready().map(|state| Arc::new(state.object.clone())).or(last.cloned()).unwrap_or_default()
    });
    let freshness = Memo::new(move |_| feed.get().ready().map_or(Freshness::Live, |state| state.freshness.clone()));
    let deleted = Memo::new(move |_| feed.get().ready().is_some_and(|state| state.deleted));
    let row = Memo::new(move |_| kind.table.map(|table| (table.summarize)(&object.get())).unwrap_or_default());
    let own = Memo::new(move |_| row.read().health);
    let verdict = (parts.verdict)(&target, own.into());
    let banner = (parts.banner)(&target, Signal::derive(move || freshness.get() == Freshness::Live));
    let operations = crate::operations::banner(&target);
    let health = move || {
        let health = Some(verdict.get()).filter(|health| *health != Health::Neutral && !deleted.get())?;
        Some(status(health, health.label().localize()))
    };
    let ending = Memo::new(move |_| {
        let object = object.get();
        let metadata = Object::of(&object).metadata();
        let finalizers = metadata.finalizers().iter().collect::<Vec<_>>().join(", ");
        match (deleted.get(), metadata.is_deleting()) {
            (true, _) => Some(t!(
                "This object has been deleted. It is shown as it last was.",
                "此对象已被删除，以下是它最后的状态。"
            )),
            (_, true) if finalizers.is_empty() => Some(t!("This object is being deleted.", "此对象正在删除中。")),
            (_, true) => Some(t!(
                "This object is being deleted, and waits for: {finalizers}",
                "此对象正在删除中，等待：{finalizers}"
            )),
            _ => None,
        }
    });
    let subject = Subject { target: target.clone(), object };
    let tab_of = |panel: &Panel| if let Place::Tab(tab) = (parts.place)(*panel) { Some(tab) } else { None };
    let all_tabs: Vec<_> = kind.panels.iter().filter_map(tab_of).collect();
    let (tab, top) = (tabs::current(all_tabs.clone()), panels(parts, &subject, Place::Top));
    let columns = kind.table.filter(|_| top.is_empty()).map(|table| table.columns).unwrap_or_default();
    let summary = summary::summary(subject.clone(), columns, row, verdict, parts.manager);
    let content = move || match tab.get() {
        tab if tab == Tab::OVERVIEW => untrack(|| overview(parts, &subject)),
        tab => untrack(|| panels(parts, &subject, Place::Tab(tab))).into_any(),
    };
    let name = target.object.name.clone();
    let actions = move || {
        (!deleted.get()).then(|| {
            let more = more_menu(target.object.clone(), object, (parts.menu_items)(&target.object));
            view! { <ActionButtons target=target.clone() actions=kind.detail_actions object=object more=more /> }
        })
    };
    view! {
        <div class="page">
            <header class="page-header">
                <div class="copyable"><h1>{name.clone()}</h1>{copy_button(name.clone(), name)}</div>
                <span class="badge">{Object::of(&object.get_untracked()).kind().to_owned()}</span>
                {health}
                <FreshnessBadge sources=Signal::derive(move || vec![freshness.get()]) />
                <span class="spacer"></span>
                {actions}
            </header>
            {move || view! { <StaleNotice freshness=freshness.get() /> }}
            {move || ending.get().map(|words| view! { <Notice tone=Tone::Warning>{words}</Notice> })}
            {operations}
            {banner}
            {summary}
            {top}
            {tabs::bar(&all_tabs, tab)}
            {content}
        </div>
    }
}

fn panels(parts: DetailParts, subject: &Subject, place: Place) -> Vec<AnyView> {
    let placed = kinds::kind(&subject.target.object.resource).panels.iter().filter(|one| (parts.place)(**one) == place);
    placed.map(|one| (parts.panel)(*one, subject.clone())).collect()
}

fn overview(parts: DetailParts, subject: &Subject) -> AnyView {
    let (lead, below) = (panels(parts, subject, Place::Lead), panels(parts, subject, Place::Below));
    let (metadata, events) =
        (view! { <Metadata subject=subject.clone() /> }, view! { <Events target=subject.target.clone() /> });
    match lead.is_empty() {
        true => view! { {below}<div class="detail-columns">{metadata}{events}</div> }.into_any(),
        false => view! { <div class="detail-columns lead">{lead}{events}</div>{below}{metadata} }.into_any(),
    }
}
