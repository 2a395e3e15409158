//! Editing a node's labels or taints as rows, above what the change would do to DaemonSets and pods.

use std::time::Duration;

use kubridge_api::nodes::node_dependents;
use kubridge_model::actions::{ActionSpec, WriteAction};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Text;
use kubridge_model::features::nodes::actions::labels::SetLabels;
use kubridge_model::features::nodes::actions::taints::SetTaints;
use kubridge_model::features::nodes::consequences::{Consequence, Dependents};
use kubridge_model::form::Format;
use kubridge_model::kinds::ActionRequest;
use kubridge_model::kube::placement::NodeFacts;
use kubridge_model::kube::taints::Taint;
use kubridge_model::kube::views::Node;
use kubridge_model::text;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::actions::Confirmation;
use crate::runtime::language::Localize;
use crate::runtime::live;
use crate::widgets::{ErrorNotice, Icon, Loading, Notice, Tone, dialog, icon, status};

const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];
/// Pods come and go while the dialog is open.
const REFRESH: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Labels,
    Taints,
}

/// A label is held as a taint without an effect.
type Row = ArcRwSignal<Taint>;
type Rows = RwSignal<Vec<(usize, Row)>>;

pub fn open(node: Target, part: Part) {
    dialog::open(move |close| confirmation(node.clone(), part).show(None, close));
}

fn confirmation(node: Target, part: Part) -> Confirmation {
    let (feed, around) = (live::follow_object(node.object.clone()), RwSignal::new(None));
    let place = node.object.clone();
    let ask = move || {
        let asked = node_dependents(place.clone());
        spawn_local(async move {
            let found = Some(asked.await.map_err(Error::from));
            around.try_maybe_update(|known| (*known != found, *known = found));
        });
    };
    ask();
    if let Ok(timer) = set_interval_with_handle(ask, REFRESH) {
        on_cleanup(move || timer.clear());
    }
    // The rows keep to the node as it was first seen, and only what differs from that is sent.
    let before = Memo::new(move |first: Option<&Option<NodeFacts>>| {
        first.cloned().flatten().or_else(|| feed.get().ready().map(|state| NodeFacts::of(Node::of(&state.object))))
    });
    let rows = Rows::default();
    Effect::new(move |_| {
        before.get().map(|node| rows.set(entries(&node, part).into_iter().map(Row::new).enumerate().collect()))
    });
    let after = Memo::new(move |_| Some(edited(before.get()?, part, &rows.get())));
    let plan = Signal::derive(move || {
        let (before, after) = (before.get()?, after.get()?.ok()?);
        let request: ActionRequest = match part {
            Part::Labels => {
                Some(SetLabels::between(&before.labels, &after.labels)).filter(|one| !one.0.is_empty())?.into()
            }
            Part::Taints => Some(SetTaints::between(&before.taints, &after.taints))
                .filter(|one| *one != SetTaints::default())?
                .into(),
        };
        Some(vec![(node.clone(), request)])
    });
    let preview = move || match (feed.get().error(), before.get().zip(after.get()), around.get()) {
        (Some(error), ..) | (.., Some(Err(error))) => view! { <ErrorNotice error=error /> }.into_any(),
        (_, Some((_, Err(why))), _) => view! { <p class="error-text" role="alert">{why.localize()}</p> }.into_any(),
        (_, Some((before, Ok(after))), Some(Ok(around))) => {
            plan.with(Option::is_some).then(|| consequences(&around, &before, &after)).into_any()
        }
        _ => view! { <Loading /> }.into_any(),
    };
    Confirmation {
        title: if part == Part::Labels { SetLabels::LABEL } else { SetTaints::LABEL },
        wide: true,
        plan,
        ready: Signal::derive(move || around.with(Option::is_some)),
        body: (editor(rows, part, Signal::derive(move || before.with(Option::is_some))), preview).into_any(),
        outcome: if part == Part::Labels { SetLabels::DONE } else { SetTaints::DONE },
    }
}

fn entries(node: &NodeFacts, part: Part) -> Vec<Taint> {
    match part {
        Part::Labels => {
            node.labels.iter().cloned().map(|(key, value)| Taint { key, value, effect: String::new() }).collect()
        }
        Part::Taints => node.taints.clone(),
    }
}

/// The node as the rows would leave it.
fn edited(node: NodeFacts, part: Part, rows: &[(usize, Row)]) -> Result<NodeFacts, Text> {
    let mut all = Vec::<Taint>::new();
    for (number, typed) in (1..).zip(rows.iter().map(|(_, row)| row.get())) {
        let fault = |why: Text| text!("Row {number}:", "第 {number} 行：").then(why);
        let read = |format: Format, typed: &str| {
            format.parse(typed).map(|value| value.as_str().unwrap_or_default().to_owned()).map_err(fault)
        };
        let one =
            Taint { key: read(Format::LabelKey, &typed.key)?, value: read(Format::LabelValue, &typed.value)?, ..typed };
        let key = &one.key;
        match () {
            () if key.is_empty() && one.value.is_empty() => {}
            () if key.is_empty() => return Err(fault(text!("Give a key.", "请填写键。"))),
            () if all.iter().any(|other| other.replaces(&one)) => {
                return Err(fault(text!("{key} is given twice.", "{key} 重复了。")));
            }
            () => all.push(one),
        }
    }
    Ok(match part {
        Part::Labels => NodeFacts { labels: all.into_iter().map(|one| (one.key, one.value)).collect(), ..node },
        Part::Taints => NodeFacts { taints: all, ..node },
    })
}

fn editor(rows: Rows, part: Part, is_loaded: Signal<bool>) -> AnyView {
    let ids = StoredValue::new(usize::MAX);
    let add = move |_| {
        let effect = if part == Part::Taints { EFFECTS[0] } else { "" }.to_owned();
        ids.update_value(|id| *id -= 1);
        rows.update(|all| {
            all.push((ids.get_value(), Row::new(Taint { key: String::new(), value: String::new(), effect })))
        });
    };
    let line = move |(id, row): (usize, Row)| {
        let (row, first) = (RwSignal::from(row), NodeRef::<leptos::html::Input>::new());
        let Taint { key, value, effect } = row.get_untracked();
        let is_new = key.is_empty();
        Effect::new(move || drop(first.get().filter(|_| is_new).map(|input| input.focus())));
        let effects = (part == Part::Taints).then(|| {
            let options = EFFECTS.map(|one| view! { <option selected=one == effect>{one}</option> });
            view! { <select aria-label=t!("Effect", "效果") on:change=move |event| row.write().effect = event_target_value(&event)>{options}</select> }
        });
        let remove = move || {
            let key = row.get().key;
            t!("Remove {key}", "移除 {key}")
        };
        view! {
            <div class="row">
                <input node_ref=first aria-label=t!("Key", "键") placeholder=t!("Key", "键") spellcheck="false" value=key on:input=move |event| row.write().key = event_target_value(&event) />
                <input aria-label=t!("Value", "值") placeholder=t!("Value", "值") spellcheck="false" value=value on:input=move |event| row.write().value = event_target_value(&event) />
                {effects}
                <button type="button" class="icon-button danger" aria-label=remove on:click=move |_| rows.update(|all| all.retain(|(other, _)| *other != id))>{icon(Icon::TRASH)}</button>
            </div>
        }
    };
    let words =
        if part == Part::Labels { t!("Add a label", "添加标签") } else { t!("Add a taint", "添加污点") };
    view! {
        <div class="row"><button type="button" class="button small" disabled=move || !is_loaded.get() on:click=add>{icon(Icon::PLUS)}{words}</button></div>
        <div class="node-rows"><For each=move || rows.get() key=|(id, _)| *id children=line /></div>
    }
    .into_any()
}

fn consequences(around: &Dependents, before: &NodeFacts, after: &NodeFacts) -> AnyView {
    let unread = [&around.daemon_sets, &around.pods].map(|read| {
        let why = read.as_ref().err()?.message.localize();
        Some(view! { <Notice tone=Tone::Warning>{t!("This preview is incomplete. {why}", "此预览不完整。{why}")}</Notice> })
    });
    let all = around.consequences(before, after);
    let none = (all.is_empty() && unread.iter().all(Option::is_none))
        .then(|| view! { <p class="muted">{t!("No DaemonSet gains or loses this node, and no pod is evicted.", "没有守护进程集会进入或离开此节点，也没有容器组会被驱逐。")}</p> });
    let line = |Consequence { kind, name, health, effect, why }| {
        view! {
            <li>
                <strong>{name}</strong><span class="badge">{kind}</span><span class="spacer"></span>{status(health, effect.localize())}
                {why.map(|why| view! { <span class="hint">{why.localize()}</span> })}
            </li>
        }
    };
    view! { {unread}{none}<ul class="targets" tabindex="0" aria-label=t!("Consequences", "影响")>{all.into_iter().map(line).collect_view()}</ul> }.into_any()
}
