//! Menu items: a checkbox tree of the navigation's entries.

use kubridge_api::shell::read_menu;
use kubridge_model::base::edit::Edit;
use kubridge_model::base::navigation::NavigationGroup;
use kubridge_model::base::pages::PageId;
use kubridge_model::shell::menu;
use kubridge_model::shell::menu::{Menu, MenuEntry};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::shell::menu::save;
use crate::widgets::{ErrorNotice, ErrorScreen, Loading, toast};

pub fn page() -> AnyView {
    // Read anew, as another administrator may have saved it since this tab opened.
    let loaded = RwSignal::new(None);
    spawn_local(async move { _ = loaded.try_set(Some(read_menu().await.map_err(|error| error.0))) });
    let content = move || match loaded.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorScreen error=error /> }.into_any(),
        Some(Ok(menu)) => editor(menu),
    };
    view! {
        <div class="page">
            <header class="page-header"><h1>{PageId::Menu.title().localize()}</h1></header>
            <p class="muted">{t!(
                "Choose what the navigation shows, for everyone. A hidden page still opens by its URL; only RBAC takes rights away.",
                "选择导航中对所有人显示的菜单项。隐藏的页面仍可通过 URL 打开；权限只由 RBAC 决定。"
            )}</p>
            {content}
        </div>
    }
    .into_any()
}

fn editor(menu: Menu) -> AnyView {
    let (saved, draft) = (RwSignal::new(menu.clone()), RwSignal::new(menu));
    let error = RwSignal::new(None);
    let unsaved = Signal::derive(move || saved.get() != draft.get());
    router::guard_leaving(unsaved);
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let (before, sent) = (saved.get_untracked(), draft.get_untracked());
        spawn_local(async move {
            let outcome = save(Edit { before, after: sent.clone() }).await;
            if let Ok(menu) = &outcome {
                saved.try_set(menu.clone());
                // A box that was ticked while the request was under way stays ticked.
                draft.try_update(|draft| *draft = menu.clone().merge(&Edit { before: sent, after: draft.clone() }));
                toast::success(t!("The menu is saved.", "菜单已保存。"));
            }
            error.try_set(outcome.err());
        });
    };
    let groups = NavigationGroup::ALL.iter().map(|group| view! { <li class="card">{branch(*group, draft)}</li> });
    view! {
        <form class="menu-items" on:submit=submit>
            <ul class="menu-sections">{groups.collect_view()}</ul>
            {move || error.get().map(|error| view! { <ErrorNotice error=error /> })}
            <div class="row">
                <button type="submit" class="button primary">{t!("Save", "保存")}</button>
                <button type="button" class="button" on:click=move |_| draft.set(Menu::default())>
                    {t!("Reset to the defaults", "重置为默认值")}
                </button>
                <span class="hint" role="status">{move || unsaved.get().then(|| t!("Not saved yet", "尚未保存"))}</span>
            </div>
        </form>
    }
    .into_any()
}

fn branch(group: NavigationGroup, draft: RwSignal<Menu>) -> AnyView {
    let leaves = menu::entries(group).into_iter().map(|entry| checkbox(entry.title.localize(), vec![entry], draft));
    let children = leaves.chain(group.children().iter().map(|child| branch(*child, draft)));
    view! {
        <strong>{checkbox(group.title().localize(), menu::entries_within(group), draft)}</strong>
        <ul>{children.map(|child| view! { <li>{child}</li> }).collect_view()}</ul>
    }
    .into_any()
}

fn checkbox(words: String, entries: Vec<MenuEntry>, draft: RwSignal<Menu>) -> AnyView {
    let (total, counted) = (entries.len(), entries.clone());
    let shown = Memo::new(move |_| draft.with(|menu| counted.iter().filter(|entry| menu.shows(entry)).count()));
    let toggle = move |event| {
        let on = event_target_checked(&event);
        draft.update(|menu| entries.iter().for_each(|entry| menu.set(entry, on)));
    };
    let (all, some) = (move || shown.get() == total, move || (1..total).contains(&shown.get()));
    view! { <label><input type="checkbox" prop:checked=all prop:indeterminate=some on:change=toggle />{words}</label> }
        .into_any()
}
