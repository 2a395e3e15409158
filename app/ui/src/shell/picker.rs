//! The cluster and namespace menus. A name picks that one alone; its checkbox adds it to the others.

use leptos::prelude::*;
use leptos::{ev, html};

use crate::runtime::namespaces::{Namespaces, follow_namespaces};
use crate::runtime::scope::Scope;
use crate::runtime::{console, scope};
use crate::widgets::{Icon, close_on_outside_press, icon};

#[component]
pub fn ClusterPicker() -> impl IntoView {
    let picker = Picker {
        name: t!("Cluster", "集群"),
        shape: Icon::CLUSTER,
        chosen: Signal::derive(|| scope::current().clusters),
        offered: Signal::derive(|| console::clusters().iter().map(|cluster| cluster.id.clone()).collect()),
        words: console::cluster_name,
        everything: None,
        caveat: Signal::stored(None),
        choose: |clusters| Scope { clusters, ..untrack(scope::current) }.choose(),
        open: RwSignal::new(false),
        search: RwSignal::default(),
    };
    picker.view()
}

#[component]
pub fn NamespacePicker() -> impl IntoView {
    let (open, search) = (RwSignal::new(false), RwSignal::new(String::new()));
    let clusters = Signal::derive(move || if open.get() { scope::current().clusters } else { Vec::new() });
    let known = follow_namespaces(clusters, search.into());
    let offered = Signal::derive(move || {
        let Namespaces { mut names, caveat } = known.get();
        let typed = caveat.map(|_| search.get().trim().to_lowercase()).filter(|typed| !typed.is_empty());
        for name in scope::current().namespaces.into_iter().chain(typed) {
            if !names.contains(&name) {
                names.insert(0, name);
            }
        }
        names
    });
    let picker = Picker {
        name: t!("Namespace", "名称空间"),
        shape: Icon::FOLDER,
        chosen: Signal::derive(|| scope::current().namespaces),
        everything: Some(t!("All namespaces", "全部名称空间")),
        caveat: Signal::derive(move || known.get().caveat),
        choose: |namespaces| Scope { namespaces, ..untrack(scope::current) }.choose(),
        offered,
        words: str::to_owned,
        open,
        search,
    };
    picker.view()
}

struct Picker {
    name: String,
    shape: Icon,
    chosen: Signal<Vec<String>>,
    offered: Signal<Vec<String>>,
    /// How a name is shown.
    words: fn(&str) -> String,
    /// The words for choosing none, where that means all. Such a picker also takes a name that it does not offer.
    everything: Option<String>,
    caveat: Signal<Option<String>>,
    choose: fn(Vec<String>),
    open: RwSignal<bool>,
    search: RwSignal<String>,
}

impl Picker {
    fn view(self) -> AnyView {
        let Self { chosen, open, search, words, .. } = self;
        let (root, button) = (NodeRef::<html::Div>::new(), NodeRef::<html::Button>::new());
        let close_if_outside = close_on_outside_press(root, open);
        let focus = window_event_listener(ev::focusin, move |event| close_if_outside(event.target()));
        on_cleanup(move || focus.remove());
        let close = Callback::new(move |()| {
            open.set(false);
            button.get_untracked().map(|button| button.focus());
        });
        let toggle = move |_| {
            search.set(String::new());
            open.update(|open| *open = !*open);
        };
        let everything = self.everything.clone().unwrap_or_default();
        let summary = move || match &chosen.get()[..] {
            [] => everything.clone(),
            [one] => words(one),
            [first, rest @ ..] => format!("{} +{}", words(first), rest.len()),
        };
        view! {
            <div class="picker" node_ref=root on:keydown=move |event| if event.key() == "Escape" { close.run(()) }>
                <button type="button" class="button" node_ref=button aria-expanded=move || open.get().to_string() on:click=toggle>
                    {icon(self.shape)}
                    <span class="visually-hidden">{format!("{}: ", self.name)}</span>
                    <span class="picker-value">{summary}</span>
                    {icon(Icon::CHEVRON_DOWN)}
                </button>
                {move || open.get().then(|| self.menu(close))}
            </div>
        }
        .into_any()
    }

    fn menu(&self, close: Callback<()>) -> AnyView {
        let Self { chosen, offered, caveat, choose, search, words: spell, .. } = *self;
        let takes_any = self.everything.is_some();
        let input = NodeRef::<html::Input>::new();
        Effect::new(move || drop(input.get().map(|input| input.focus())));
        let typed = move || search.get().trim().to_lowercase();
        let shown = move || {
            offered
                .get()
                .into_iter()
                .filter(|name| format!("{name}\n{}", spell(name)).to_lowercase().contains(&typed()))
                .collect::<Vec<_>>()
        };
        let pick = move |names: Vec<String>| {
            close.run(());
            choose(names);
        };
        let submit = move |event: ev::SubmitEvent| {
            event.prevent_default();
            let (typed, shown) = (typed(), shown());
            let found = shown.iter().find(|name| name.to_lowercase() == typed).or(shown.first()).cloned();
            if let Some(name) = found.or(takes_any.then(|| typed.clone())).filter(|_| !typed.is_empty()) {
                pick(vec![name]);
            }
        };
        let option = move |name: String| {
            let name = StoredValue::new(name);
            let checked = move || chosen.get().contains(&name.get_value());
            let toggle = move |_| {
                let mut names = chosen.get_untracked();
                if names.extract_if(.., |other| *other == name.get_value()).count() == 0 {
                    names.push(name.get_value());
                }
                choose(names);
            };
            let (id, words) = (name.get_value(), spell(&name.get_value()));
            let id = (id != words).then(|| view! { " "<code class="hint">{id}</code> });
            view! {
                <li>
                    <input
                        type="checkbox"
                        aria-label=t!("Include {words}", "包含 {words}")
                        prop:checked=checked
                        disabled=move || !takes_any && chosen.get() == [name.get_value()]
                        on:change=toggle
                    />
                    <button type="button" on:click=move |_| pick(vec![name.get_value()])>{words.clone()}{id}</button>
                </li>
            }
        };
        let everything =
            |words| view! { <li><button type="button" on:click=move |_| pick(Vec::new())>{words}</button></li> };
        view! {
            <form class="picker-menu" aria-label=self.name.clone() on:submit=submit>
                <input type="text" node_ref=input aria-label=t!("Filter", "筛选") placeholder=t!("Type a name", "输入名称") bind:value=search />
                <ul>{self.everything.clone().map(everything)}<For each=shown key=String::clone children=option /></ul>
                {move || caveat.get().map(|words| view! { <p class="hint">{words}</p> })}
            </form>
        }
        .into_any()
    }
}
