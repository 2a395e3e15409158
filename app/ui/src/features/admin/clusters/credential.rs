//! The fields for a cluster's address and credential: a kubeconfig, or a URL and a token.

use std::time::Duration;

use kubridge_api::admin::clusters::offered_contexts;
use kubridge_model::base::text::Text;
use kubridge_model::features::admin::clusters;
use kubridge_model::features::admin::clusters::{ContextChoice, CredentialInput, MAX_CREDENTIAL_BYTES};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{File, HtmlInputElement};

use crate::runtime::language::Localize;
use crate::widgets::{files, text_field};

const TYPING_PAUSE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Default)]
pub struct CredentialForm {
    by_token: RwSignal<bool>,
    kubeconfig: RwSignal<String>,
    /// The chosen context, once the kubeconfig has been read.
    pub context: RwSignal<String>,
    contexts: RwSignal<Vec<ContextChoice>>,
    /// What is wrong with the kubeconfig as a whole.
    fault: RwSignal<Option<Text>>,
    server: RwSignal<String>,
    token: RwSignal<String>,
    authority: RwSignal<String>,
}

impl CredentialForm {
    pub fn for_server(server: String) -> Self {
        Self { server: RwSignal::new(server), ..Self::default() }
    }

    pub fn offer(self) -> CredentialInput {
        match self.by_token.get() {
            true => CredentialInput::Token {
                server: self.server.get(),
                token: self.token.get(),
                authority: self.authority.get(),
            },
            false => CredentialInput::Kubeconfig { text: self.kubeconfig.get(), context: self.context.get() },
        }
    }

    pub fn view(self, renewing: bool) -> AnyView {
        let way = move |by_token: bool, words: String| {
            let pressed = move || (self.by_token.get() == by_token).to_string();
            view! { <button type="button" aria-pressed=pressed on:click=move |_| self.by_token.set(by_token)>{words}</button> }
        };
        view! {
            <div class="row">
                <div class="segmented" role="group" aria-label=t!("Way to connect", "连接方式")>
                    {way(false, "Kubeconfig".to_owned())}{way(true, t!("URL and token", "地址与令牌"))}
                </div>
            </div>
            {move || if self.by_token.get() { self.token_fields(renewing) } else { self.kubeconfig_fields() }}
        }
        .into_any()
    }

    fn token_fields(self, renewing: bool) -> AnyView {
        let empty = match renewing {
            true => t!(
                "Leave it empty to keep the stored one for the same address.",
                "地址不变时，留空即沿用已保存的证书。"
            ),
            false => t!("Leave it empty for a publicly trusted certificate.", "使用公共信任的证书时可留空。"),
        };
        view! {
            {text_field(t!("API server", "API Server 地址"), t!("Such as https://10.0.0.1:6443", "例如 https://10.0.0.1:6443"), self.server)}
            {area(t!("Token", "令牌"), "2", self.token)}
            <div class="field">
                {area(t!("CA certificate", "CA 证书"), "4", self.authority)}
                <span class="hint">{t!("PEM, or base64 of it. {empty}", "PEM 格式或其 base64 编码。{empty}")}</span>
            </div>
        }
        .into_any()
    }

    fn kubeconfig_fields(self) -> AnyView {
        let mut read = debounce(TYPING_PAUSE, move |()| spawn_local(self.read_contexts()));
        let choose_file = move |event| {
            let input = event_target::<HtmlInputElement>(&event);
            let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
            spawn_local(async move {
                match file_text(file).await {
                    Ok(text) if self.kubeconfig.try_set(text.clone()).is_none() => self.read_contexts().await,
                    other => drop(self.fault.try_set(other.err())),
                }
            });
        };
        let option = move |ContextChoice { name, .. }| {
            let selected = self.context.get_untracked() == name;
            view! { <option value=name.clone() selected=selected>{name.clone()}</option> }
        };
        let verdict = move || {
            let chosen = self.contexts.get().into_iter().find(|choice| choice.name == self.context.get());
            self.fault.get().map(Err).or(chosen.map(|choice| choice.server)).map(|server| match server {
                Ok(server) => view! { <code class="hint">{server}</code> }.into_any(),
                Err(fault) => view! { <span class="error-text" role="alert">{fault.localize()}</span> }.into_any(),
            })
        };
        view! {
            <div class="field" on:input=move |_| read(())>
                {area("Kubeconfig".to_owned(), "8", self.kubeconfig)}
                <span class="hint">{t!("Paste the output of ", "请粘贴此命令的输出：")}<code>"kubectl config view --minify --flatten"</code></span>
            </div>
            <label class="field">{t!("Or choose a file", "或选择文件")}<input type="file" on:change=choose_file /></label>
            <div class="field">
                <label class="field" hidden=move || self.contexts.with(Vec::len) < 2>
                    {t!("Context", "上下文")}
                    <select prop:value=move || self.context.get() on:change=move |event| self.context.set(event_target_value(&event))>
                        {move || self.contexts.get().into_iter().map(option).collect_view()}
                    </select>
                </label>
                {verdict}
            </div>
        }
        .into_any()
    }

    async fn read_contexts(self) {
        let Some(text) = self.kubeconfig.try_get_untracked() else { return };
        let read = match text.trim().len() {
            0 => Ok(Vec::new()),
            1..=MAX_CREDENTIAL_BYTES => offered_contexts(text.clone()).await.map_err(|error| error.0.message),
            _ => Err(clusters::too_large()),
        };
        if self.kubeconfig.try_get_untracked() != Some(text) {
            return;
        }
        self.fault.set(read.clone().err());
        let (contexts, before) = (read.unwrap_or_default(), self.context.get_untracked());
        let kept = contexts.iter().find(|choice| choice.name == before);
        let chosen = kept.or(contexts.iter().find(|choice| choice.current)).or(contexts.first());
        let chosen = chosen.map(|choice| choice.name.clone()).unwrap_or_default();
        self.context.set(chosen);
        self.contexts.set(contexts);
    }
}

fn area(label: String, rows: &'static str, value: RwSignal<String>) -> AnyView {
    view! {
        <label class="field">
            <span>{label}</span>
            <textarea class="mono" rows=rows autocomplete="off" spellcheck="false" wrap="off" bind:value=value></textarea>
        </label>
    }
    .into_any()
}

async fn file_text(file: File) -> Result<String, Text> {
    // UTF-16 takes two bytes for most characters.
    if file.size() > 2.0 * MAX_CREDENTIAL_BYTES as f64 {
        return Err(clusters::too_large());
    }
    files::text_of(&file).await
}
