//! The page that edits an object in a form.

use kubridge_api::review::open_object;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{ObjectPage, Query};
use kubridge_model::form::Draft;
use kubridge_model::kinds::forms::edit_draft;
use kubridge_model::kube::access::Verdict;
use kubridge_model::kube::views::Object;
use kubridge_model::review::secret::is_secret;
use kubridge_model::review::{EditableObject, editable};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::editor::{Editor, Previews};
use super::field::draw;
use super::page::{Frame, noun, page};
use crate::runtime::{live, router, schemas};
use crate::widgets::{ErrorScreen, Loading, Notice, Tone};

/// An empty `field` opens the form at its start.
pub fn edit_field(object: ObjectRef, field: &str) {
    router::go(&router::page_href(&object, ObjectPage::Edit, Query::default().with("field", field)));
}

#[component]
pub fn EditPage(object: ObjectRef, previews: Previews) -> impl IntoView {
    let (home, opened) = (StoredValue::new(object), RwSignal::new(None));
    let load = Callback::new(move |()| {
        spawn_local(async move {
            opened.try_set(Some(open(home.get_value()).await));
        });
    });
    load.run(());
    move || match opened.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Ok((draft, may_edit))) => untrack(|| edit(draft, home.get_value(), may_edit, load, previews)),
        Some(Err(error)) => {
            let back = router::detail_href(&home.read_value());
            view! { <ErrorScreen error><a href=back>{t!("Go to the object's page", "前往对象详情页")}</a></ErrorScreen> }
                .into_any()
        }
    }
}

async fn open(home: ObjectRef) -> Result<(Draft, Verdict), Error> {
    let EditableObject { object, may_edit } = open_object(home.clone()).await?;
    let schema = schemas::get(&home.cluster, Object::of(&object).api_version(), Object::of(&object).kind(), 0.0).await;
    Ok((edit_draft(&home.resource, object, schema), may_edit))
}

#[derive(Clone, PartialEq)]
enum RemoteChange {
    /// Holds the new resourceVersion.
    Changed(String),
    Gone,
}

fn edit(draft: Draft, home: ObjectRef, may_edit: Verdict, reload: Callback<()>, previews: Previews) -> AnyView {
    let (noun, root) = (noun(&draft), draft.root());
    let editor = Editor::new(draft, home.clone(), draw, previews);
    let original = editor.layout(&root, |draft, _| draft.original().cloned().unwrap_or_default());
    let feed = live::follow_object(home.clone());
    let remote_change = Memo::new(move |_| {
        let (state, original) = (feed.read().ready()?, original.read());
        let metadata = Object::of(&state.object).metadata();
        if state.deleted || metadata.uid() != Object::of(&original).metadata().uid() {
            return Some(RemoteChange::Gone);
        }
        let version = metadata.resource_version().to_owned();
        // A Secret's values are hidden on both sides, and it has no status whose changes would not count.
        let differs = match is_secret(&original) {
            true => version != Object::of(&original).metadata().resource_version(),
            false => editable(&state.object) != editable(&original),
        };
        differs.then_some(RemoteChange::Changed(version))
    });
    let notice = move |remote_change| match remote_change {
        RemoteChange::Gone => {
            let words = t!(
                "This object was deleted from the cluster, so these edits cannot be saved.",
                "此对象已从集群中删除，这些修改无法保存。"
            );
            view! { <Notice tone=Tone::Error>{words}</Notice> }.into_any()
        }
        RemoteChange::Changed(version) => {
            let words = t!(
                "This object has changed in the cluster, to version {version}. Saving keeps those changes, and asks where they touch yours.",
                "此对象在集群中已被修改，最新版本为 {version}。保存时会保留这些修改；如与您的修改冲突，会先询问。"
            );
            let is_changed = editor.watch_all(|draft| draft.original() != Some(draft.object()));
            let action = move || match is_changed.get() {
                true => t!("Discard my edits and reload", "放弃我的修改并重新加载"),
                false => t!("Reload", "重新加载"),
            };
            view! {
                <Notice tone=Tone::Warning>
                    <p>{words}</p>
                    <button type="button" class="button small" on:click=move |_| reload.run(())>{action}</button>
                </Notice>
            }
            .into_any()
        }
    };
    let name = &home.name;
    let version = move || format!("resourceVersion {}", Object::of(&original.read()).metadata().resource_version());
    let frame = Frame {
        title: t!("Edit {noun} {name}", "编辑{noun} {name}"),
        facts: view! { <span class="badge">{version}</span> }.into_any(),
        notices: (move || remote_change.get().map(notice)).into_any(),
        cancel_href: router::detail_href(&home),
        may_save: Signal::stored(Some(may_edit)),
    };
    let view = page(editor, frame);
    let wanted = untrack(router::query).get("field").and_then(|path| editor.peek().locate(path));
    // Tabs and folds open for it once they are there.
    Effect::new(move || wanted.iter().for_each(|node| editor.show_field(node.id.clone())));
    view
}
