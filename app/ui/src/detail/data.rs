//! The data of a ConfigMap or a Secret. A Secret's value reaches the browser only when it is asked for.

use kubridge_api::workloads;
use kubridge_model::kube::resources::SECRETS;
use kubridge_model::kube::views::ConfigMap;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Subject;
use crate::runtime::language::Localize;
use crate::widgets::{Card, copy_button, toast};

#[component]
pub fn Data(subject: Subject) -> impl IntoView {
    let object = subject.object;
    // Any change draws the entries anew, which hides a revealed value that may be out of date.
    let entries = move || {
        let object = object.get();
        let mut entries = Vec::new();
        // A Secret's `data` has the same shape.
        let holder = ConfigMap::of(&object);
        for (data, binary) in [(holder.data(), false), (holder.binary_data(), true)] {
            entries.extend(data.iter().map(|(key, value)| entry(&subject, key, value, binary)));
        }
        if entries.is_empty() {
            entries.push(view! { <li class="muted">{t!("It holds no data.", "它不包含数据。")}</li> }.into_any());
        }
        entries
    };
    view! { <Card title=t!("Data", "数据")><ul class="card-body stack data">{entries}</ul></Card> }
}

fn entry(subject: &Subject, key: &str, value: &str, binary: bool) -> AnyView {
    let secret = subject.target.object.resource == SECRETS;
    let shown = RwSignal::new((!secret).then(|| (value.to_owned(), binary)));
    let (target, own_key) = (subject.target.clone(), key.to_owned());
    let toggle = move |_| {
        if shown.with_untracked(Option::is_some) {
            return shown.set(None);
        }
        let sent = workloads::reveal(target.clone(), own_key.clone());
        spawn_local(async move {
            match sent.await {
                Ok(value) => drop(shown.try_set(Some(value))),
                Err(error) => toast::failure(error.0.message.localize()),
            }
        });
    };
    let words = move || if shown.with(Option::is_some) { t!("Hide", "隐藏") } else { t!("Reveal", "显示") };
    let encoded = move || {
        shown.get()?.1.then(|| view! { <span class="badge">{t!("Binary, in base64", "二进制，以 base64 显示")}</span> })
    };
    let own_key = key.to_owned();
    let copy = move || shown.get().map(|(value, _)| copy_button(t!("the value of {own_key}", "{own_key} 的值"), value));
    view! {
        <li aria-label=key.to_owned()>
            <div class="row">
                <strong>{key.to_owned()}</strong>
                {encoded}
                <span class="spacer"></span>
                {copy}
                {secret.then(|| view! { <button type="button" class="button small" on:click=toggle>{words}</button> })}
            </div>
            <pre tabindex="0">{move || shown.get().map_or_else(|| "••••••••".to_owned(), |(value, _)| value)}</pre>
        </li>
    }
    .into_any()
}
