//! Changing the tags of a workload's images.

use futures::FutureExt;
use kubridge_api::{actions, client};
use kubridge_model::actions::{ActionSpec, WriteAction};
use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Text;
use kubridge_model::features::workloads::actions::set_images::SetImages;
use kubridge_model::features::workloads::summary::partial_rollout_reason;
use kubridge_model::kube::image;
use kubridge_model::kube::image::{Image, ImageChange};
use kubridge_model::kube::views::RollingWorkload;
use kubridge_model::kube::views::{Object, Workload};
use kubridge_model::review;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use serde_json::Value;

use crate::actions::notices;
use crate::runtime::language::Localize;
use crate::runtime::live;
use crate::widgets::{Dialog, ErrorNotice, Loading, Request, as_kubectl, dialog, toast};

/// One container, and the change that its typed tag makes, if any.
#[derive(Clone)]
struct ImageRow {
    seen: ImageChange,
    typed: RwSignal<String>,
}

impl ImageRow {
    fn change(&self) -> Result<Option<ImageChange>, Text> {
        let typed = self.typed.get();
        if typed.trim().is_empty() {
            return Ok(None);
        }
        let to = Image::parse(&self.seen.from).with_tag(&typed)?;
        Ok((to != self.seen.from).then(|| ImageChange { to, ..self.seen.clone() }))
    }
}

pub fn open(target: Target) {
    dialog::open(move |close| view! { <ImagesDialog target=target.clone() close=close /> }.into_any());
}

#[component]
fn ImagesDialog(target: Target, close: Callback<()>) -> impl IntoView {
    let clusters = vec![target.object.cluster.clone()];
    let feed = live::follow_object(target.object.clone());
    // The form keeps to the object as it was first seen; the patch fails if the containers have changed since.
    let seen = Memo::new(move |first: Option<&Option<_>>| first.cloned().flatten().or_else(|| feed.get().ready()));
    let content = move || match seen.get() {
        Some(state) => untrack(|| form(target.clone(), &state.object, close)),
        None => match feed.get().error() {
            Some(error) => view! { <div class="dialog-body"><ErrorNotice error=error /></div> }.into_any(),
            None => view! { <Loading /> }.into_any(),
        },
    };
    view! { <Dialog title=SetImages::LABEL.localize() class="wide" clusters=clusters on_close=close>{content}</Dialog> }
}

fn form(target: Target, object: &Value, close: Callback<()>) -> AnyView {
    let lines =
        image::in_use(Workload::of(object)).into_iter().map(|seen| ImageRow { seen, typed: RwSignal::default() });
    let lines: Vec<_> = lines.collect();
    let rows = lines.iter().cloned().map(row).collect_view();
    let changes = Memo::new(move |_| {
        lines.iter().filter_map(|line| line.change().transpose()).collect::<Result<Vec<_>, _>>().unwrap_or_default()
    });
    let (request, id) = (Request::default(), StoredValue::new(client::new_id()));
    let (name, cluster) = (target.object.qualified_name(), target.object.cluster.clone());
    let own = target.clone();
    let commands = Signal::derive(move || {
        changes.with(|changes| (!changes.is_empty()).then(|| SetImages(changes.clone()).kubectl(&own)))
    });
    let submit = move |event: SubmitEvent| {
        let sent = actions::run(id.get_value(), target.clone(), SetImages(changes.get_untracked()).into());
        let work = async move {
            // After an answer, another press is another operation. Without one, it asks for the same.
            sent.await.inspect_err(|error| {
                _ = (error.0.kind != ErrorKind::Offline).then(|| id.try_set_value(client::new_id()))
            })?;
            toast::success(t!("The images were changed.", "镜像版本已调整。"));
            close.try_run(());
            Ok(())
        };
        request.submit(&event, work.boxed_local());
    };
    let headings = [
        t!("Type", "容器类型"),
        t!("Name", "名称"),
        t!("Image", "镜像"),
        t!("Current tag", "当前版本"),
        t!("New tag", "新版本"),
    ];
    let hold = partial_rollout_reason(RollingWorkload::of(object));
    let consequences =
        notices::warnings(&hold.into_iter().chain(review::managers(Object::of(object))).collect::<Vec<_>>());
    view! {
        <form on:submit=submit>
            <div class="dialog-body">
                <p>{t!("A new tag starts an update of {name} in cluster {cluster}.", "新的版本将触发集群 {cluster} 中 {name} 的更新。")}</p>
                <div class="table-scroll">
                    <table class="table image-table">
                        <thead><tr>{headings.into_iter().map(|words| view! { <th>{words}</th> }).collect_view()}</tr></thead>
                        <tbody>{rows}</tbody>
                    </table>
                </div>
                {consequences}
                {as_kubectl(commands)}
                {request.notice()}
            </div>
            <footer>
                {dialog::cancel_button(close)}
                <button type="submit" class="button primary" disabled=move || request.is_busy() || changes.with(Vec::is_empty)>{t!("Confirm", "确定")}</button>
            </footer>
        </form>
    }
    .into_any()
}

fn row(line: ImageRow) -> AnyView {
    let ImageRow { seen, typed } = line.clone();
    let (image, name) = (Image::parse(&seen.from), &seen.name);
    let pinned = image.digest.is_some();
    let change = Memo::new(move |_| line.change());
    let outcome = move || match change.get() {
        Err(why) => Some(("error-text", why.localize())),
        Ok(Some(ImageChange { to, .. })) if pinned => Some((
            "hint",
            t!(
                "{to}. The digest is dropped, as it would override the tag.",
                "{to}。摘要会覆盖版本标签，因此将被去除。"
            ),
        )),
        Ok(change) => change.map(|change| ("hint", change.to)),
    };
    let digest = image.digest.map(
        |digest| view! { <span class="hint cell-text" title=digest.to_owned()>{format!("@{digest:.19}…")}</span> },
    );
    let current = image.tag.unwrap_or(if pinned { "" } else { "latest" }).to_owned();
    view! {
        <tr>
            <td class="muted">{seen.role.label().localize()}</td>
            <td>{name.clone()}</td>
            <td class="wrap"><code>{image.repository.to_owned()}</code></td>
            <td><code>{current.clone()}</code>{digest}</td>
            <td>
                <input
                    type="text"
                    data-autofocus
                    spellcheck="false"
                    aria-label=t!("New tag of {name}", "{name} 的新版本")
                    aria-invalid=move || change.with(Result::is_err).to_string()
                    placeholder=current.clone()
                    bind:value=typed
                />
                {move || outcome().map(|(class, words)| view! { <span class=class>{words}</span> })}
            </td>
        </tr>
    }
    .into_any()
}
