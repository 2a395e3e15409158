//! One document of an import's review: what it removes, whose fields it takes, and its diff.

use kubridge_model::features::manifests::{Effect as Outcome, Takeover};
use kubridge_model::operations::{Item, ItemState};
use leptos::prelude::*;

use super::run::{ImportRun, Row, Stage};
use crate::review::{notices, side_names};
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::editor::{CodeEditor, DiffEditor, finding_items};
use crate::widgets::{Notice, Tone};

pub(super) fn view(run: ImportRun) -> AnyView {
    let selected = move || {
        let index = run.selected.get();
        run.rows.with_value(|rows| rows[index].clone())
    };
    let editor = move || {
        let sides = selected().step.sides?;
        let (label, after) = (t!("YAML to be saved", "将要保存的 YAML"), RwSignal::new(sides.after));
        Some(untrack(|| match sides.before.is_empty() {
            true => view! { <CodeEditor text=after label=label read_only=true /> }.into_any(),
            false => view! { {side_names()} <DiffEditor before=sides.before after=after label=label read_only=true /> }
                .into_any(),
        }))
    };
    view! { <div class="import-details">{move || remarks(run, selected())}{editor}</div> }.into_any()
}

fn remarks(run: ImportRun, Row { mut step, result, forced }: Row) -> AnyView {
    let told = |words: String| view! { <Notice>{words}</Notice> }.into_any();
    let pending = result.with(Option::is_none);
    let result = match (result.get(), step.effect) {
        (Some(Item { state: ItemState::Done, target, note, .. }), _) => {
            step.findings.clear();
            let (name, warning) = (target.object.qualified_name(), note.map(|note| note.localize()));
            view! {
                <p><a href=router::detail_href(&target.object)>{t!("Open {name}", "打开 {name}")}</a></p>
                {warning.map(|words| view! { <Notice tone=Tone::Warning>{words}</Notice> })}
            }
            .into_any()
        }
        (Some(Item { note: Some(why), .. }), _) => {
            view! { <Notice tone=Tone::Error>{why.localize()}</Notice> }.into_any()
        }
        (None, Outcome::CreateLater | Outcome::ChangeLater) => told(t!(
            "It needs an earlier document, so the cluster can check it only when its turn comes.",
            "它依赖前面的文档，因此集群要到写入它时才能检查。"
        )),
        (None, Outcome::Record) => told(t!(
            "The cluster already has these values. Only its record of the applied file changes, which tells the next import or kubectl apply what to remove.",
            "集群中的对象已经是这些值。只会更新它对已应用文件的记录，下一次导入或 kubectl apply 据此判断要删除什么。"
        )),
        (None, Outcome::Unchanged) if step.notices.is_empty() => {
            told(t!("The cluster already has it like this.", "集群中的对象已经与它一致。"))
        }
        _ => ().into_any(),
    };
    let consent = (pending && !step.write.takeovers.is_empty()).then(|| consent(run, &step.write.takeovers, forced));
    let removed = (pending && !step.removed.is_empty()).then(|| removed(&step.removed));
    view! {
        {result} {consent} {removed} {notices(&step.notices)}
        <ul class="findings">{finding_items(&step.findings, None)}</ul>
    }
    .into_any()
}

fn removed(fields: &[String]) -> AnyView {
    let title = t!("Will be removed", "将被删除");
    let items = fields.iter().map(|field| view! { <li><code>{field.clone()}</code></li> }).collect_view();
    view! {
        <Notice tone=Tone::Warning>
            <strong>{title.clone()}</strong>
            <ul class="import-fields" aria-label=title tabindex="0">{items}</ul>
        </Notice>
    }
    .into_any()
}

fn consent(run: ImportRun, takeovers: &[Takeover], forced: RwSignal<bool>) -> AnyView {
    let item = |Takeover { field, manager }: &Takeover| {
        view! { <li><code>{field.clone()}</code>{t!(" is managed by {manager}.", " 由 {manager} 管理。")}</li> }
    };
    let items = takeovers.iter().map(item).collect_view();
    view! {
        <Notice tone=Tone::Warning>
            <ul class="import-fields" aria-label=t!("Conflicts", "冲突") tabindex="0">{items}</ul>
            <label class="check">
                <input
                    type="checkbox"
                    disabled=move || run.stage() != Stage::Preview
                    prop:checked=move || forced.get()
                    on:change=move |event| forced.set(event_target_checked(&event))
                />
                {t!("Force the conflicts: overwrite these fields and take them over", "强制解决冲突：覆盖并接管这些字段")}
            </label>
        </Notice>
    }
    .into_any()
}
