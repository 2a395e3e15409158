//! The review of an import: what each document will do, and then what it did.

use kubridge_model::features::manifests::{Effect as Outcome, Step, Write};
use kubridge_model::kube::views::Object;
use kubridge_model::operations::ItemState;
use leptos::prelude::*;

use super::details;
use super::import::Import;
use super::run::{ImportRun, Row, Stage};
use crate::operations::Launch;
use crate::review::{reveal_button, target};
use crate::runtime::language::Localize;
use crate::widgets::{Dialog, Icon, Notice, Tone, icon};

pub(super) fn dialog(import: Import, steps: Vec<Step>) -> AnyView {
    let row = |step| Row { step, result: RwSignal::default(), forced: RwSignal::default() };
    let rows: Vec<_> = steps.into_iter().map(row).collect();
    let most_telling: [fn(&Row) -> bool; 4] = [
        Row::conflicts,
        |row| !row.step.removed.is_empty(),
        |row| row.step.effect == Outcome::Change,
        |row| row.step.effect.writes(),
    ];
    let first = most_telling.into_iter().find_map(|test| rows.iter().position(test));
    let run = ImportRun {
        import,
        launch: Launch::showing(rows.len()),
        rows: StoredValue::new(rows),
        selected: RwSignal::new(first.unwrap_or_default()),
    };
    run.follow();
    let stage = Memo::new(move |_| run.stage());
    let title = match run.count(|row| row.step.effect.changes()) {
        0 => t!("Preview YAML", "预览 YAML"),
        _ => t!("Compare YAML", "对比 YAML"),
    };
    let total = Memo::new(move |_| run.count(Row::is_written));
    let cluster = import.cluster.get();
    let target = move || {
        let changes = run.count(|row| row.is_written() && row.step.effect.changes());
        let creates = total.get() - changes;
        target(&cluster, &t!("{creates} to create, {changes} to change", "创建 {creates} 个，修改 {changes} 个"))
    };
    let refused = run.count(|row| row.step.effect == Outcome::Refused);
    let refusals = (refused > 0).then(|| {
        let words = t!(
            "Refused documents are left out: {refused}. Cancel to mend them first.",
            "有 {refused} 个文档被拒绝，将被跳过。如需先修正，请取消。"
        );
        view! { <Notice tone=Tone::Warning>{words}</Notice> }
    });
    let close = Callback::new(move |()| import.steps.set(None));
    let previewing = move || stage.get() == Stage::Preview;
    let state = move || {
        let (written, total, unforced) = (
            run.launch.detail().map_or(0, |detail| detail.operation.count(ItemState::Done)),
            total.get(),
            run.count(Row::lacks_consent),
        );
        let saved = (!previewing()).then(|| t!("Saved {written} of {total}. ", "已保存 {written} 个，共 {total} 个。"));
        let left_out = (unforced > 0).then(|| {
            t!(
                "Documents with conflicts that are not forced are left out: {unforced}.",
                "有 {unforced} 个文档存在冲突且未选择强制解决，将被跳过。"
            )
        });
        let going_on =
            (stage.get() == Stage::Writing).then(|| t!("It goes on if you close this. ", "关闭后它仍会继续。"));
        let stopped = run.launch.detail().and_then(|detail| Some(detail.operation.note.as_ref()?.localize() + " "));
        saved.into_iter().chain(going_on).chain(stopped).chain(left_out).collect::<String>()
    };
    // The server has not kept the manifests, and the cluster has moved on, so a retry is a new plan.
    let has_failed = Memo::new(move |_| stage.get() == Stage::Done && !run.launch.has_succeeded());
    let retry = move || {
        let again = move |_| {
            import.steps.set(None);
            import.plan(false);
        };
        has_failed.get().then(
            || view! { <button type="button" class="button" on:click=again>{icon(Icon::RESTART)}{t!("Retry these", "重试这些")}</button> },
        )
    };
    let hidden = run.count(|row| row.step.sides.as_ref().is_some_and(|sides| sides.hidden)) > 0;
    let items = (0..run.count(|_| true)).map(|index| item(run, stage, index)).collect_view();
    view! {
        <Dialog title=title class="full review" on_close=close>
            <div class="dialog-body">
                {target} {refusals} {run.launch.notice()}
                <div class="import-plan"><ul class="import-steps">{items}</ul>{details::view(run)}</div>
            </div>
            <footer>
                {run.launch.controls()}
                {retry}
                <span class="review-state" role="status">{state}</span>
                {move || (hidden && previewing()).then(|| reveal_button(Callback::new(move |()| import.plan(true))))}
                <button type="button" class="button leave" on:click=move |_| close.run(())>
                    {move || run.launch.leave_label()}
                </button>
                <button
                    type="button"
                    class="button primary"
                    disabled=move || !previewing() || total.get() == 0 || import.planning.get()
                    on:click=move |_| run.write()
                >
                    {t!("Confirm", "确定")}
                </button>
            </footer>
        </Dialog>
    }
    .into_any()
}

fn status(row: &Row, stage: Stage) -> AnyView {
    let (effect, removed) = (row.step.effect, row.step.removed.len());
    let warns = !row.step.notices.is_empty() || !row.step.findings.is_empty();
    let (health, shape, word) = match (effect, row.result.with(|result| Some(result.as_ref()?.state))) {
        (_, Some(state)) if state != ItemState::Done => {
            let (health, word) = state.status(stage == Stage::Writing);
            return crate::widgets::status(health, word.localize());
        }
        (Outcome::Record, Some(_)) => ("healthy", Icon::CHECK, t!("Recorded", "已记录")),
        (_, Some(_)) if effect.changes() => ("healthy", Icon::CHECK, t!("Changed", "已修改")),
        (_, Some(_)) => ("healthy", Icon::CHECK, t!("Created", "已创建")),
        (Outcome::Refused, _) => ("failing", Icon::CROSS, t!("Refused", "被拒绝")),
        (Outcome::Unchanged, _) => ("neutral", Icon::DASH, t!("Unchanged", "无变化")),
        (Outcome::SentBefore, _) => ("warning", Icon::WARNING, t!("Sent before", "之前已发送")),
        (Outcome::Record, _) => ("neutral", Icon::PENCIL, t!("Will record", "将记录")),
        _ if row.lacks_consent() && stage == Stage::Preview => ("warning", Icon::LOCK, t!("Conflict", "有冲突")),
        _ if row.lacks_consent() => ("neutral", Icon::DASH, t!("Left out", "已跳过")),
        _ if removed > 0 => {
            ("warning", Icon::WARNING, t!("Will change, removes {removed}", "将修改，删除 {removed} 项"))
        }
        _ if effect.changes() && warns => ("warning", Icon::WARNING, t!("Will change", "将修改")),
        _ if effect.changes() => ("", Icon::PENCIL, t!("Will change", "将修改")),
        _ if warns => ("warning", Icon::WARNING, t!("Will create", "将创建")),
        _ => ("", Icon::PLUS, t!("Will create", "将创建")),
    };
    view! { <span class="status" data-health=health>{icon(shape)}{word}</span> }.into_any()
}

/// The server has yet to complete a `generateName`.
fn name(Write { object, manifest, .. }: &Write) -> String {
    let name = object.qualified_name();
    if object.name.is_empty() { format!("{name}{}…", Object::of(manifest).metadata().generate_name()) } else { name }
}

fn item(run: ImportRun, stage: Memo<Stage>, index: usize) -> AnyView {
    let (kind, name) = run.rows.with_value(|rows| (rows[index].step.kind.clone(), name(&rows[index].step.write)));
    view! {
        <li>
            <button type="button" aria-current=move || (run.selected.get() == index).then_some("true") on:click=move |_| run.selected.set(index)>
                <span class="import-kind">{kind}</span>" "
                <span class="import-name">{name}</span>" "
                {move || run.rows.with_value(|rows| status(&rows[index], stage.get()))}
            </button>
        </li>
    }
    .into_any()
}
