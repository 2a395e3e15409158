//! Choosing the cluster and the namespace of a new object.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::Query;
use kubridge_model::form::namespace_name;
use kubridge_model::form::suggest::SuggestionQuery;
use kubridge_model::kube::access::{Permission, Verb, Verdict};
use kubridge_model::kube::resources::NAMESPACES;
use kubridge_model::text;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::runtime::console;

#[derive(Clone, Copy)]
pub struct Destination {
    pub cluster: RwSignal<String>,
    /// `None` for a kind that has none.
    namespace: Option<RwSignal<String>>,
}

impl Destination {
    pub fn new(first: &ObjectRef) -> Self {
        Self { cluster: RwSignal::new(first.cluster.clone()), namespace: first.namespace.clone().map(RwSignal::new) }
    }

    pub fn fields(self) -> AnyView {
        let cluster = self.cluster;
        let clusters = console::info().clusters.iter().map(move |known| {
            view! { <option value=known.id.clone() selected=known.id == cluster.get_untracked()>{known.name().to_owned()}</option> }
        });
        view! {
            <label class="field">
                {t!("Cluster", "集群")}
                <select data-autofocus on:change=move |event| cluster.set(event_target_value(&event))>{clusters.collect_view()}</select>
            </label>
            {self.namespace.map(|namespace| namespace_field(cluster, namespace))}
        }
        .into_any()
    }

    /// The place, without a name. With `is_final`, it is an error if nothing could be made there.
    pub fn checked(self, resource: &str, is_final: bool) -> impl Future<Output = Result<ObjectRef, Error>> + use<> {
        let (cluster, namespace) = (self.cluster.get_untracked(), self.namespace.map(|typed| typed.get_untracked()));
        check(ObjectRef { cluster, resource: resource.to_owned(), namespace, name: String::new() }, is_final)
    }
}

/// The parameters of the page that creates an object in this place.
pub fn create_query(place: &ObjectRef) -> Query {
    Query::default().with("cluster", &place.cluster).with("namespace", place.namespace.as_deref().unwrap_or_default())
}

fn namespace_field(cluster: RwSignal<String>, namespace: RwSignal<String>) -> AnyView {
    let offered = RwSignal::new(Vec::new());
    Effect::new(move || {
        let (cluster, question) = (cluster.get(), SuggestionQuery::Names { resource: NAMESPACES.to_owned() });
        spawn_local(async move {
            offered.try_set(kubridge_api::form::suggest(cluster, None, question).await.unwrap_or_default());
        });
    });
    view! {
        <label class="field">
            {t!("Namespace", "名称空间")}
            <input
                list="create-namespaces"
                autocomplete="off"
                required
                value=namespace.get_untracked()
                on:input=move |event| namespace.set(event_target_value(&event))
            />
        </label>
        <datalist id="create-namespaces">
            {move || offered.get().into_iter().map(|value| view! { <option value=value /> }).collect_view()}
        </datalist>
    }
    .into_any()
}

async fn check(mut place: ObjectRef, is_final: bool) -> Result<ObjectRef, Error> {
    if let Some(namespace) = &mut place.namespace {
        let read = namespace_name(namespace).map_err(Error::invalid)?;
        *namespace = read.unwrap_or_else(|| console::default_namespace(&place.cluster));
    }
    let (cluster, name) = (place.cluster.clone(), place.namespace.clone().unwrap_or_default());
    if is_final {
        let verdicts =
            kubridge_api::shell::verdicts(cluster.clone(), vec![Permission::new(Verb::Create, place.clone())]);
        if let Some(Verdict::Refused(why)) = verdicts.await?.pop() {
            return Err(Error::new(ErrorKind::Forbidden, why));
        }
        let namespace = ObjectRef { namespace: None, ..place.sibling(NAMESPACES, &name) };
        if !name.is_empty() && matches!(kubridge_api::form::exists(namespace).await, Ok(false)) {
            return Err(Error::invalid(text!(
                "Cluster {cluster} has no namespace “{name}”.",
                "集群 {cluster} 中没有名称空间 “{name}”。"
            )));
        }
    }
    Ok(place)
}
