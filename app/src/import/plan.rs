//! The review of an import: what each document will do, and then what it did.

use kubridge_model::import::{Effect as Outcome, Step, Takeover, Written};
use kubridge_model::problem::Problem;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Import;
use crate::editor::{CodeEditor, DiffEditor, finding_items};
use crate::review::{notices, reveal_button, side_names, target};
use crate::router;
use crate::widgets::{Dialog, Icon, Notice, ProblemNotice, Tone, icon, toast};

type StepResult = RwSignal<Option<Result<Written, Problem>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Preview,
    Writing,
    Done,
}

#[derive(Clone, Copy)]
struct Run {
    import: Import,
    steps: StoredValue<Vec<(Step, StepResult)>>,
    selected: RwSignal<usize>,
    stage: RwSignal<Stage>,
    written: RwSignal<usize>,
}

impl Run {
    fn count(self, test: fn(&Step) -> bool) -> usize {
        self.steps.with_value(|steps| steps.iter().filter(|(step, _)| test(step)).count())
    }

    /// One after the other, since a document may need those before it.
    async fn write(self) -> Option<()> {
        self.stage.set(Stage::Writing);
        let steps = self.steps.get_value();
        let mut failed = None;
        for (index, (step, result)) in steps.iter().enumerate().filter(|(_, (step, _))| step.effect.writes()) {
            let answer = kubridge_api::yaml::import(step.write.clone()).await.map_err(Problem::from);
            self.written.try_update(|written| *written += usize::from(answer.is_ok()))?;
            failed = failed.or(answer.is_err().then_some(index));
            result.set(Some(answer));
        }
        self.stage.set(Stage::Done);
        if let Some(index) = failed {
            self.selected.set(index);
        } else if self.count(|step| step.effect == Outcome::Refused) == 0 {
            self.import.kept.set(self.import.planned.get_value());
        }
        if let [(_, result)] = &steps[..] {
            let object = result.get_untracked()?.ok()?.object;
            let name = object.qualified_name();
            toast::success(t!("Saved {name}.", "已保存 {name}。"));
            router::go(&router::detail_href(&object));
        }
        Some(())
    }
}

pub(super) fn dialog(import: Import, steps: Vec<Step>) -> AnyView {
    let first =
        steps.iter().position(|step| step.effect.changes()).or(steps.iter().position(|step| step.effect.writes()));
    let takeovers: Vec<_> =
        steps.iter().flat_map(|step| step.write.takeovers.iter().map(|one| takeover(step, one))).collect();
    let rows: Vec<_> = steps.into_iter().map(|step| (step, StepResult::default())).collect();
    let run = Run {
        import,
        steps: StoredValue::new(rows),
        selected: RwSignal::new(first.unwrap_or_default()),
        stage: RwSignal::new(Stage::Preview),
        written: RwSignal::new(0),
    };
    router::guard_leaving(Signal::derive(move || run.stage.get() == Stage::Writing));
    let (total, refused) = (run.count(|step| step.effect.writes()), run.count(|step| step.effect == Outcome::Refused));
    let changes = run.count(|step| step.effect.changes());
    let (title, creates) =
        (if changes > 0 { t!("Compare YAML", "对比 YAML") } else { t!("Preview YAML", "预览 YAML") }, total - changes);
    let target = target(
        &import.cluster.get(),
        &t!("{creates} to create, {changes} to change", "创建 {creates} 个，修改 {changes} 个"),
    );
    let refusals = (refused > 0).then(|| {
        let words = t!(
            "Refused documents are left out: {refused}. Cancel to mend them first.",
            "有 {refused} 个文档被拒绝，将被跳过。如需先修正，请取消。"
        );
        view! { <Notice tone=Tone::Warning>{words}</Notice> }
    });
    let agreed = RwSignal::new(takeovers.is_empty());
    let consent = (!takeovers.is_empty()).then(|| {
        view! {
            <Notice tone=Tone::Warning>
                <ul class="takeovers">{takeovers}</ul>
                <label class="check">
                    <input type="checkbox" prop:checked=move || agreed.get() on:change=move |event| agreed.set(event_target_checked(&event)) />
                    {t!("Force the conflicts: overwrite these fields and take them over", "强制解决冲突：覆盖并接管这些字段")}
                </label>
            </Notice>
        }
    });
    let close = Callback::new(move |()| {
        if run.stage.get_untracked() != Stage::Writing {
            import.steps.set(None);
        }
    });
    let previewing = move || run.stage.get() == Stage::Preview;
    let state = move || {
        let written = run.written.get();
        (!previewing()).then(|| t!("Saved {written} of {total}.", "已保存 {written} 个，共 {total} 个。"))
    };
    let hidden = run.count(|step| step.sides.as_ref().is_some_and(|sides| sides.hidden)) > 0;
    let rows = run.steps.with_value(|steps| {
        steps.iter().enumerate().map(|(index, (step, result))| row(run, index, step, *result)).collect_view()
    });
    view! {
        <Dialog title=title class="full review" on_close=close>
            <div class="dialog-body">
                {target} {refusals} {consent}
                <div class="import-plan"><ul class="import-steps">{rows}</ul>{details(run)}</div>
            </div>
            <footer>
                <span class="review-state" role="status">{state}</span>
                {move || (hidden && previewing()).then(|| reveal_button(Callback::new(move |()| import.plan(true))))}
                <button type="button" class="button" disabled=move || run.stage.get() == Stage::Writing on:click=move |_| close.run(())>
                    {move || if previewing() { t!("Cancel", "取消") } else { t!("Close", "关闭") }}
                </button>
                <button
                    type="button"
                    class="button primary"
                    disabled=move || !previewing() || !agreed.get() || import.planning.get()
                    on:click=move |_| spawn_local(async move { _ = run.write().await })
                >
                    {t!("Confirm", "确定")}
                </button>
            </footer>
        </Dialog>
    }
    .into_any()
}

fn takeover(step: &Step, Takeover { field, manager }: &Takeover) -> AnyView {
    let (kind, name) = (&step.kind, &step.write.object.name);
    let words = t!(" of {kind} {name} is managed by {manager}.", "（{kind} {name}）由 {manager} 管理。");
    view! { <li><code>{field.clone()}</code>{words}</li> }.into_any()
}

fn row(run: Run, index: usize, step: &Step, result: StepResult) -> AnyView {
    let effect = step.effect;
    let warns = !step.notices.is_empty() || !step.findings.is_empty();
    let status = move || {
        let (health, shape, word) = match (effect, result.with(|result| result.as_ref().map(Result::is_ok))) {
            (_, Some(false)) => ("failing", Icon::CROSS, t!("Failed", "失败")),
            (_, Some(true)) if effect.changes() => ("healthy", Icon::CHECK, t!("Changed", "已修改")),
            (_, Some(true)) => ("healthy", Icon::CHECK, t!("Created", "已创建")),
            (Outcome::Refused, _) => ("failing", Icon::CROSS, t!("Refused", "被拒绝")),
            (Outcome::Unchanged, _) => ("neutral", Icon::DASH, t!("Unchanged", "无变化")),
            _ if effect.changes() && warns => ("warning", Icon::WARNING, t!("Will change", "将修改")),
            _ if effect.changes() => ("", Icon::PENCIL, t!("Will change", "将修改")),
            _ if warns => ("warning", Icon::WARNING, t!("Will create", "将创建")),
            _ => ("", Icon::PLUS, t!("Will create", "将创建")),
        };
        view! { <span class="status" data-health=health>{icon(shape)}{word}</span> }
    };
    view! {
        <li>
            <button type="button" aria-current=move || (run.selected.get() == index).then_some("true") on:click=move |_| run.selected.set(index)>
                <span class="import-kind">{step.kind.clone()}</span>" "
                <span class="import-name">{step.write.object.qualified_name()}</span>" "
                {status}
            </button>
        </li>
    }
    .into_any()
}

fn details(run: Run) -> AnyView {
    let selected = move || {
        let index = run.selected.get();
        run.steps.with_value(|steps| steps[index].clone())
    };
    let sides = Memo::new(move |_| selected().0.sides);
    let (before, after) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    Effect::new(move || {
        if let Some(sides) = sides.get() {
            before.set(sides.before);
            after.set(sides.after);
        }
    });
    let is_diff = Memo::new(move |_| sides.with(|sides| sides.as_ref().map(|sides| !sides.before.is_empty())));
    let editor = move || {
        let label = t!("YAML to be saved", "将要保存的 YAML");
        is_diff.get().map(|is_diff| match is_diff {
            true => {
                view! { {side_names()} <DiffEditor before=before after=after label=label read_only=true /> }.into_any()
            }
            false => view! { <CodeEditor text=after label=label read_only=true /> }.into_any(),
        })
    };
    let remarks = move || {
        let (mut step, result) = selected();
        let told = |tone, words: String| view! { <Notice tone=tone>{words}</Notice> }.into_any();
        let result = match (result.get(), step.effect) {
            (Some(Err(problem)), _) => view! { <ProblemNotice problem=problem /> }.into_any(),
            (Some(Ok(Written { object, warnings })), _) => {
                step.findings = warnings;
                let name = object.qualified_name();
                view! { <p><a href=router::detail_href(&object)>{t!("Open {name}", "打开 {name}")}</a></p> }.into_any()
            }
            (None, Outcome::CreateLater | Outcome::ChangeLater) => told(
                Tone::Info,
                t!(
                    "It needs an earlier document, so the cluster can check it only when its turn comes.",
                    "它依赖前面的文档，因此集群要到写入它时才能检查。"
                ),
            ),
            (None, Outcome::Unchanged) if step.notices.is_empty() => {
                told(Tone::Info, t!("The cluster already has it like this.", "集群中的对象已经与它一致。"))
            }
            _ => ().into_any(),
        };
        view! { {result} {notices(&step.notices)} <ul class="findings">{finding_items(&step.findings, None)}</ul> }
    };
    view! { <div class="import-details">{remarks}{editor}</div> }.into_any()
}
