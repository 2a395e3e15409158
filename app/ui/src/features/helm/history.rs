//! A release's revisions, the difference between any two, and the commands that change a release.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::helm::{self, ReleaseRevision, ReleaseText, RevisionRef};
use leptos::prelude::*;

use super::list::{revision_cells, revision_head};
use super::texts::{self, Shown};
use crate::runtime::router;
use crate::widgets::{Card, Dialog, cell_view, dialog, snippet};

/// `all` are the newest of `total`.
pub fn panel(release: ObjectRef, all: Memo<Vec<ReleaseRevision>>, total: Signal<usize>) -> AnyView {
    let (own, has_several) = (release.clone(), Memo::new(move |_| all.read().len() > 1));
    let rows =
        move || all.read().iter().enumerate().map(|(index, one)| untrack(|| row(&own, one, index == 0))).collect_view();
    let older = move || {
        let more = Some(total.get().saturating_sub(all.read().len())).filter(|more| *more > 0)?;
        Some(view! { <p class="card-note">{t!("And {more} older ones.", "另有 {more} 个更早的版本。")}</p> })
    };
    view! {
        <Card title=t!("Revisions", "版本历史")>
            <div class="table-scroll release-history" tabindex="0">
                <table class="table" aria-label=t!("Revisions", "版本历史")>
                    <thead><tr>{revision_head().map(|words| view! { <th>{words}</th> })}<th>{t!("Description", "描述")}</th><td></td></tr></thead>
                    <tbody>{rows}</tbody>
                </table>
            </div>
            {older}
        </Card>
        {move || has_several.get().then(|| untrack(|| comparison(release.clone(), all)))}
    }
    .into_any()
}

fn row(release: &ObjectRef, revision: &ReleaseRevision, is_newest: bool) -> AnyView {
    let (number, name) = (revision.number, &release.name);
    let cells = revision_cells(revision).map(|cell| view! { <td>{cell_view(&cell, release)}</td> });
    let description = match revision.description.clone() {
        Some(words) => words.into_any(),
        None => texts::description(RevisionRef { release: release.clone(), number }),
    };
    let title = t!("Roll {name} back to revision {number}", "将 {name} 回滚到版本 {number}");
    let (label, command) = (title.clone(), format!("{} {number}", helm::command("rollback", release)));
    let press = move |_| show_command(title.clone(), command.clone());
    let button = (!is_newest).then(|| view! { <button type="button" class="button small" aria-label=label on:click=press>{t!("Roll back…", "回滚…")}</button> });
    view! { <tr>{cells}<td>{description}</td><td>{button}</td></tr> }.into_any()
}

fn comparison(release: ObjectRef, all: Memo<Vec<ReleaseRevision>>) -> AnyView {
    let chosen = move |key: &'static str, usual: usize| {
        let given = router::parameter(key);
        Memo::new(move |_| given.read().parse().ok().or(all.read().get(usual).map(|one| one.number)))
    };
    let (from, to, compared) = (chosen("from", 1), chosen("to", 0), router::parameter("compare"));
    let shown = Memo::new(move |_| {
        let text = if *compared.read() == "values" { ReleaseText::Values } else { ReleaseText::Manifest };
        Some(Shown {
            revision: RevisionRef { release: release.clone(), number: to.get()? },
            before: Some(from.get()?),
            text,
        })
    });
    let chooser = move |key: &'static str, label: String, chosen: Memo<Option<i64>>| {
        let option = move |number: i64| view! { <option value=number prop:selected=move || chosen.get() == Some(number)>{t!("Revision {number}", "版本 {number}")}</option> };
        let choose = move |event| router::update_query(|query| query.with(key, &event_target_value(&event)));
        view! { <label class="row">{label}<select on:change=choose>{move || all.read().iter().map(|one| option(one.number)).collect_view()}</select></label> }
    };
    let part = move |value: &'static str, words: String| {
        let is_chosen = move || ((*compared.read() == "values") == (value == "values")).to_string();
        view! { <button type="button" aria-pressed=is_chosen on:click=move |_| router::update_query(|query| query.with("compare", value))>{words}</button> }
    };
    let (button, body) = texts::viewer(shown);
    let controls = view! {
        <div class="row">
            {chooser("from", t!("From", "从"), from)}
            {chooser("to", t!("To", "到"), to)}
            <div class="segmented" role="group" aria-label=t!("What to compare", "对比内容")>{part("", t!("Manifest", "清单"))}{part("values", t!("Values", "配置值"))}</div>
            {button}
        </div>
    };
    view! { <Card title=t!("Compare revisions", "对比版本") class="release-text" header_end=controls.into_any()>{body}</Card> }.into_any()
}

pub fn show_command(title: String, command: String) {
    dialog::open(move |close| {
        let (title, command) = (title.clone(), command.clone());
        view! {
            <Dialog title on_close=close>
                <div class="dialog-body">
                    <p>{t!("Only helm runs a chart's hooks and removes what a revision no longer has. Run this on your own machine.", "只有 helm 会执行 Chart 的钩子，并删除某个版本不再包含的对象。请在您自己的机器上运行以下命令。")}</p>
                    {snippet(t!("Command", "命令"), Signal::stored(command))}
                    <p class="hint">{t!("The context is this console's id for the cluster. Change it if your kubeconfig has another name.", "上下文是该集群在此控制台中的 ID。如果您的 kubeconfig 使用其他名称，请相应修改。")}</p>
                </div>
                <footer>{dialog::close_button(close)}</footer>
            </Dialog>
        }
        .into_any()
    });
}
