//! The page that edits an object in a form.

use kubridge_api::review::open_object;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{ObjectPage, Query, Route};
use kubridge_model::form::{Draft, Form};
use kubridge_model::kinds::kind;
use kubridge_model::kube::views::Object;
use kubridge_model::review::{EditableObject, editable};
use kubridge_model::text;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::editor::{Editor, Previews};
use super::field::draw;
use super::page::{Frame, page};
use crate::runtime::language::Localize;
use crate::runtime::{live, router};
use crate::widgets::{ErrorScreen, Loading, Notice, Tone};

pub fn edit_object(object: ObjectRef) {
    router::go(&router::href(&Route::Object(object, ObjectPage::Edit), Query::default()));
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
        Some(Ok((form, opened))) => untrack(|| edit(form, home.get_value(), opened, load, previews)),
        Some(Err(error)) => {
            let back = router::detail_href(&home.read_value());
            view! { <ErrorScreen error><a href=back>{t!("Go to the object's page", "前往对象详情页")}</a></ErrorScreen> }
                .into_any()
        }
    }
}

async fn open(object: ObjectRef) -> Result<(&'static Form, EditableObject), Error> {
    // Asked first, since opening fetches the whole object, a Secret's values included.
    let form = kind(&object.resource).form.ok_or_else(|| {
        Error::invalid(text!(
            "There is no form for this kind. Edit it with the YAML button on its page.",
            "此类对象没有表单。请在其详情页通过 YAML 按钮编辑。"
        ))
    })?;
    let opened = open_object(object).await?;
    let version = Object::of(&opened.object).api_version();
    let Some(form) = form.in_version(version) else {
        return Err(Error::invalid(text!(
            "There is no form for this kind in {version}. Edit it with the YAML button on its page.",
            "{version} 的此类对象没有表单。请在其详情页通过 YAML 按钮编辑。"
        )));
    };
    Ok((form, opened))
}

#[derive(Clone, PartialEq)]
enum RemoteChange {
    /// Holds the new resourceVersion.
    Changed(String),
    Gone,
}

fn edit(
    form: &'static Form,
    home: ObjectRef,
    EditableObject { object, may_edit }: EditableObject,
    reload: Callback<()>,
    previews: Previews,
) -> AnyView {
    let editor = Editor::new(Draft::edit(form, object), home.clone(), draw, previews);
    let original = Memo::new(move |_| editor.draft.read().original().cloned().unwrap_or_default());
    let feed = live::follow_object(home.clone());
    let remote_change = Memo::new(move |_| {
        let (state, original) = (feed.read().ready()?, original.read());
        let metadata = Object::of(&state.object).metadata();
        if state.deleted || metadata.uid() != Object::of(&original).metadata().uid() {
            return Some(RemoteChange::Gone);
        }
        let version = metadata.resource_version().to_owned();
        (editable(&state.object) != editable(&original)).then_some(RemoteChange::Changed(version))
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
            let action = move || match editor.draft.read().is_changed() {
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
    let (noun, name) = (form.title.localize(), &home.name);
    let version = move || format!("resourceVersion {}", Object::of(&original.read()).metadata().resource_version());
    let frame = Frame {
        title: t!("Edit {noun} {name}", "编辑{noun} {name}"),
        facts: view! { <span class="badge">{version}</span> }.into_any(),
        notices: (move || remote_change.get().map(notice)).into_any(),
        cancel_href: router::detail_href(&home),
        may_save: Signal::stored(Some(may_edit)),
    };
    let view = page(editor, frame);
    let wanted = untrack(router::query).get("field").and_then(|path| editor.draft.read_untracked().locate(path));
    // Tabs and folds open for it once they are there.
    Effect::new(move || wanted.iter().for_each(|node| editor.show_field(node.id.clone())));
    view
}
