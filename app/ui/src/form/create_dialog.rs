//! A list's Create button, and the dialog that asks where and how.

use kubridge_model::actions::Rights;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::Route;
use kubridge_model::base::text::Label;
use kubridge_model::kinds;
use kubridge_model::kube::access::{Permission, Verb};
use kubridge_model::list::ListQuery;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::destination::{Destination, create_query};
use crate::runtime::console::default_namespace;
use crate::runtime::language::Localize;
use crate::runtime::{console, discovery, router, scope};
use crate::widgets::deferred::Deferred;
use crate::widgets::{Dialog, GuardedButton, Icon, dialog, icon};

/// A key and a value for the create page's URL.
type Parameter = Option<(&'static str, String)>;

pub static CREATE_DIALOG: Deferred<fn(ObjectRef, Parameter)> = Deferred::empty();

/// Lets a filtered list create an object that would appear in it.
#[derive(Clone, Copy)]
pub struct CreatePreset {
    pub button: Label,
    /// The key and the value that the create page gets in its URL.
    pub parameter: (&'static str, &'static str),
}

/// Works if the user may create in one of the places that the list shows.
#[component]
pub fn CreateButton(list: Memo<ListQuery>, preset: Option<CreatePreset>) -> impl IntoView {
    let places = Memo::new(move |_| (places(&list.read()), list.read().namespaces.is_empty()));
    move || {
        let (places, all_namespaces) = places.get();
        (!places.is_empty()).then(|| button(places, all_namespaces, preset))
    }
}

fn places(list: &ListQuery) -> Vec<ObjectRef> {
    let mut places = Vec::new();
    for cluster in list.clusters.iter().filter(|_| kinds::kind(&list.resource).view_only.is_none()) {
        let all = discovery::resources(cluster).read().ready().unwrap_or_default();
        let Some(kind) = all.iter().find(|kind| kind.resource == list.resource && kind.supports("create")) else {
            continue;
        };
        let mut namespaces = list.namespaces.clone();
        if namespaces.is_empty() {
            namespaces.push(proposed_namespace(cluster));
        }
        for namespace in namespaces {
            let (cluster, resource) = (cluster.clone(), list.resource.clone());
            places.push(ObjectRef {
                cluster,
                resource,
                namespace: kind.namespaced.then_some(namespace),
                name: String::new(),
            });
        }
    }
    places
}

fn button(places: Vec<ObjectRef>, all_namespaces: bool, preset: Option<CreatePreset>) -> AnyView {
    let first = places.first().cloned().unwrap_or_default();
    // The user may hold the right in any one namespace, so the dialog asks about the one that is chosen.
    let anywhere = all_namespaces && first.namespace.is_some() && places.iter().any(|one| writable(&one.cluster));
    let on_press = Callback::new(move |()| {
        let first = first.clone();
        CREATE_DIALOG
            .run(move |open| open(first, preset.map(|preset| (preset.parameter.0, preset.parameter.1.to_owned()))));
    });
    let words = preset.map_or(Label("Create", "创建"), |preset| preset.button).localize();
    if anywhere {
        let press = move |_| on_press.run(());
        return view! { <button type="button" class="button primary" on:click=press>{icon(Icon::PLUS)}{words}</button> }.into_any();
    }
    let needs = Rights::any_of(places.into_iter().map(|place| Permission::new(Verb::Create, place)).collect());
    view! { <GuardedButton needs on_press class="button primary">{icon(Icon::PLUS)}{words}</GuardedButton> }.into_any()
}

fn writable(cluster: &str) -> bool {
    !console::info().read_only && console::cluster(cluster).is_some_and(|cluster| !cluster.marks.read_only)
}

fn proposed_namespace(cluster: &str) -> String {
    scope::last_namespace(cluster).unwrap_or_else(|| default_namespace(cluster))
}

/// Asks where to create one, starting from the present scope.
pub fn ask_to_create(cluster: &str, resource: &str, parameter: Parameter) {
    let namespace = Some(untrack(scope::current).namespaces.pop().unwrap_or_else(|| proposed_namespace(cluster)));
    open_create_dialog(
        ObjectRef { cluster: cluster.to_owned(), resource: resource.to_owned(), namespace, name: String::new() },
        parameter,
    );
}

pub fn open_create_dialog(first: ObjectRef, parameter: Parameter) {
    dialog::open(move |on_close| create_dialog(first.clone(), parameter.clone(), on_close));
}

fn create_dialog(first: ObjectRef, parameter: Parameter, on_close: Callback<()>) -> AnyView {
    let served = discovery::resources(&first.cluster).get_untracked().ready().unwrap_or_default();
    let kind = served
        .iter()
        .find(|served| served.resource == first.resource)
        .map(|served| served.kind.clone())
        .unwrap_or_default();
    // Chinese has no plural, so the list's title will do.
    let title = untrack(|| discovery::title(&first.resource));
    let (destination, from_yaml, objection) = (Destination::new(&first), RwSignal::new(false), RwSignal::new(None));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let mode = if from_yaml.get_untracked() { "yaml" } else { "" };
        // Manifests can bring their own namespace.
        let checked = destination.checked(&first.resource, mode.is_empty());
        let (key, value) = parameter.clone().unwrap_or_default();
        spawn_local(async move {
            match checked.await {
                Ok(place) => {
                    let query = create_query(&place).with("mode", mode).with(key, &value);
                    router::go(&router::href(&Route::Create(place.resource), query));
                }
                Err(why) => drop(objection.try_set(Some(why.message.localize()))),
            }
        });
    };
    let way = move |yaml: bool, name: String, hint: String| {
        view! {
            <label class="check">
                <input
                    type="radio"
                    name="way"
                    checked=yaml == from_yaml.get_untracked()
                    on:change=move |_| from_yaml.set(yaml)
                />
                <span>{name}<span class="hint">{hint}</span></span>
            </label>
        }
    };
    let form_hint = t!("Field by field, with a preview of the YAML at the end.", "逐项填写，最后预览 YAML。");
    view! {
        <Dialog title=t!("Create {kind}", "创建{title}") clusters=Signal::derive(move || vec![destination.cluster.get()]) on_close>
            <form on:submit=submit on:input=move |_| objection.set(None)>
                <div class="dialog-body">
                    {destination.fields()}
                    {way(false, t!("From form", "从表单创建"), form_hint)}
                    {way(true, t!("From YAML", "从 YAML 创建"), t!("Paste or upload one or more manifests.", "粘贴或上传一个或多个清单。"))}
                    <p class="error-text" role="alert" hidden=move || objection.read().is_none()>{objection}</p>
                </div>
                <footer>
                    {dialog::cancel_button(on_close)}
                    <button class="button primary">{t!("Continue", "继续")}</button>
                </footer>
            </form>
        </Dialog>
    }
    .into_any()
}
