//! The form that every deletion ends in.

use kubridge_model::actions::delete::{Delete, Propagation};
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::half_width;
use kubridge_model::kinds;
use kubridge_model::kinds::ActionRequest;
use kubridge_model::kinds::operations::OperationRequest;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::actions::same_for_each;
use crate::operations::Launch;
use crate::runtime::language::Localize;
use crate::widgets::{Notice, Tone, as_kubectl};

/// The children show what will be deleted. The button works once `expected` has been typed.
#[component]
pub fn Confirmation(
    launch: Launch,
    targets: Vec<Target>,
    is_batch: bool,
    expected: String,
    close: Callback<()>,
    children: Children,
) -> impl IntoView {
    let (resource, is_empty) =
        (targets.first().map(|one| one.object.resource.clone()).unwrap_or_default(), targets.is_empty());
    let targets = StoredValue::new(targets);
    let (typed, propagation) = (RwSignal::new(String::new()), RwSignal::new(Propagation::default()));
    let prompt = t!("Type {expected} to confirm", "请输入 {expected} 以确认");
    let confirmed = Memo::new(move |_| typed.get().chars().map(half_width).collect::<String>().trim() == expected);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        if confirmed.get_untracked() {
            let request = Delete(propagation.get_untracked()).into();
            launch.start(OperationRequest::Action(same_for_each(&targets.read_value(), &request)));
        }
    };
    let choice = move |value: Propagation, name: String, meaning: String| {
        view! {
            <label class="check">
                <input type="radio" name="propagation" prop:checked=move || propagation.get() == value on:change=move |_| propagation.set(value) />
                <span>{name}<span class="hint">{meaning}</span></span>
            </label>
        }
    };
    let warning = kinds::kind(&resource)
        .delete_warning
        .map(|words| view! { <Notice tone=Tone::Warning>{words.localize()}</Notice> });
    let commands = Signal::derive(move || {
        Some(ActionRequest::from(Delete(propagation.get())).kubectl_for_each(&targets.read_value()))
    });
    let input = NodeRef::<leptos::html::Input>::new();
    Effect::new(move || drop(input.get().map(|input| input.focus())));
    let fields = view! {
        {children()}
        <div class="stack" hidden=is_empty>
            {warning}
            <fieldset class="field">
                <legend class="hint">{t!("What becomes of what it owns, such as pods", "如何处理它拥有的对象（如容器组）")}</legend>
                {choice(Propagation::Background, t!("Background", "后台删除"), t!("It goes at once, and they follow.", "立即删除它，随后清理其拥有的对象。"))}
                {choice(Propagation::Foreground, t!("Foreground", "前台删除"), t!("They go first; it stays until they are gone.", "先删除其拥有的对象，之后再删除它。"))}
                {choice(Propagation::Orphan, t!("Orphan", "保留"), t!("They keep running, with no owner.", "其拥有的对象继续运行，不再有所有者。"))}
            </fieldset>
            <label class="field">{prompt}<input type="text" node_ref=input data-autofocus autocomplete="off" spellcheck="false" bind:value=typed /></label>
            {as_kubectl(commands)}
        </div>
    }
    .into_any();
    view! {
        <form on:submit=submit>
            {if is_batch { launch.body(fields) } else { launch.body_for_one(fields) }}
            {launch.footer(t!("Delete", "删除"), true, Signal::derive(move || confirmed.get() && !is_empty), close)}
        </form>
    }
}
