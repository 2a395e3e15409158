//! New tags for the images that several workloads use.

use kubridge_model::actions::{ActionSpec, WriteAction};
use kubridge_model::base::resource::Target;
use kubridge_model::features::workloads::actions::set_images::SetImages;
use kubridge_model::features::workloads::summary::WorkloadSummary;
use kubridge_model::kube::image::{Image, ImageChange};
use leptos::prelude::*;

use super::summaries;
use crate::actions::{Confirmation, Selection, target_list};
use crate::runtime::language::Localize;
use crate::widgets::{Loading, dialog};

/// Each repository that a tag was typed for, and that tag.
type Typed = RwSignal<Vec<(String, String)>>;

pub fn open(targets: Vec<Target>, selection: Option<Selection>) {
    dialog::open(move |close| confirmation(targets.clone()).show(selection, close));
}

/// The changes to one workload; `None` while a tag is not valid.
fn changes(summary: &WorkloadSummary, typed: &[(String, String)]) -> Option<Vec<ImageChange>> {
    let mut changes = Vec::new();
    for seen in &summary.containers {
        let image = Image::parse(&seen.from);
        if let Some((_, tag)) = typed.iter().find(|(repository, _)| repository == image.repository) {
            changes.push(ImageChange { to: image.with_tag(tag).ok()?, ..seen.clone() });
        }
    }
    changes.retain(|change| change.to != change.from);
    Some(changes)
}

fn confirmation(targets: Vec<Target>) -> Confirmation {
    let (summaries, typed) = (summaries::load(targets, false), Typed::default());
    let plan = Memo::new(move |_| {
        let each =
            summaries.get()?.into_iter().map(|(target, summary)| Some((target, changes(&summary, &typed.read())?)));
        let mut plan = each.collect::<Option<Vec<_>>>()?;
        plan.retain(|(_, changes)| !changes.is_empty());
        Some(plan).filter(|plan| !plan.is_empty())
    });
    let targets = Memo::new(move |_| Some(plan.get()?.into_iter().map(|(target, _)| target).collect::<Vec<_>>()));
    let form =
        move || summaries.get().map_or_else(|| view! { <Loading /> }.into_any(), |summaries| form(&summaries, typed));
    let affected = move || targets.get().map(|targets| target_list(&targets));
    let explanation = t!(
        "A new tag starts an update of each selected workload that uses the image. Those are listed below.",
        "新的版本将触发所选工作负载中使用该镜像者的更新，它们会列在下方。"
    );
    Confirmation {
        title: SetImages::LABEL,
        wide: true,
        plan: Signal::derive(move || {
            Some(plan.get()?.into_iter().map(|(target, changes)| (target, SetImages(changes).into())).collect())
        }),
        ready: Signal::stored(true),
        body: view! { <p>{explanation}</p>{form}{affected} }.into_any(),
        outcome: SetImages::DONE,
    }
}

fn form(summaries: &[(Target, WorkloadSummary)], typed: Typed) -> AnyView {
    let mut used = Vec::<(&str, Vec<Image>)>::new();
    for image in summaries.iter().flat_map(|(_, summary)| &summary.containers).map(|seen| Image::parse(&seen.from)) {
        match used.iter_mut().find(|(repository, _)| *repository == image.repository) {
            Some((_, known)) if known.contains(&image) => {}
            Some((_, known)) => known.push(image),
            None => used.push((image.repository, vec![image])),
        }
    }
    let headings = [t!("Image", "镜像"), t!("Current tags", "当前版本"), t!("New tag", "新版本")];
    view! {
        <div class="table-scroll">
            <table class="table image-table">
                <thead><tr>{headings.into_iter().map(|words| view! { <th>{words}</th> }).collect_view()}</tr></thead>
                <tbody>{used.iter().map(|(repository, images)| row(repository, images, typed)).collect_view()}</tbody>
            </table>
        </div>
        {summaries::notices(summaries)}
    }
    .into_any()
}

fn row(repository: &str, images: &[Image], typed: Typed) -> AnyView {
    let tags = images.iter().map(|image| match image.digest {
        Some(digest) => format!("{}@{digest:.19}…", image.tag.unwrap_or_default()),
        None => image.tag.unwrap_or("latest").to_owned(),
    });
    let pinned = images.iter().any(|image| image.digest.is_some());
    let (own, remark) = (repository.to_owned(), RwSignal::new(None));
    let input = move |event| {
        let tag = Some(event_target_value(&event)).filter(|tag| !tag.trim().is_empty());
        remark.set(tag.as_ref().and_then(|tag| match Image::parse(&own).with_tag(tag) {
            Err(why) => Some(("error-text", why.localize())),
            Ok(_) => pinned.then(|| {
                (
                    "hint",
                    t!("The digest is dropped, as it would override the tag.", "摘要会覆盖版本标签，因此将被去除。"),
                )
            }),
        }));
        typed.update(|all| {
            all.retain(|(repository, _)| *repository != own);
            all.extend(tag.map(|tag| (own.clone(), tag)));
        });
    };
    view! {
        <tr>
            <td class="wrap"><code>{repository.to_owned()}</code></td>
            <td class="wrap"><code>{tags.collect::<Vec<_>>().join(", ")}</code></td>
            <td>
                <input type="text" spellcheck="false" aria-label=t!("New tag of {repository}", "{repository} 的新版本") on:input=input />
                {move || remark.get().map(|(class, words)| view! { <span class=class>{words}</span> })}
            </td>
        </tr>
    }
    .into_any()
}
