//! A revision's values, notes and manifest. What is secret reaches the browser only when it is asked for.

use kubridge_api::helm::release_texts;
use kubridge_model::features::helm::{ReleaseText, RevisionRef};
use leptos::prelude::*;

use crate::runtime::live::Feed;
use crate::widgets::editor::{CodeEditor, DiffEditor};
use crate::widgets::{Card, EmptyState, ErrorNotice, Icon, Loading, asked};

/// A revision, the one that it is compared with, and which of their texts.
#[derive(Clone, PartialEq)]
pub struct Shown {
    pub revision: RevisionRef,
    pub before: Option<i64>,
    pub text: ReleaseText,
}

fn title(text: ReleaseText) -> String {
    match text {
        ReleaseText::Values => t!("Values that were given", "用户提供的配置值"),
        ReleaseText::Notes => t!("Notes", "说明"),
        _ => t!("Manifest", "清单"),
    }
}

pub fn panel(current: Memo<Option<RevisionRef>>, text: ReleaseText) -> AnyView {
    let (button, body) = viewer(Memo::new(move |_| Some(Shown { revision: current.get()?, before: None, text })));
    view! { <Card title=title(text) class="release-text" header_end=button>{body}</Card> }.into_any()
}

/// The button that reveals, and the text.
pub fn viewer(shown: Memo<Option<Shown>>) -> (AnyView, AnyView) {
    let (button, is_revealed) = reveal_button(shown);
    let question = Memo::new(move |_| match shown.get()? {
        all if is_revealed.get() => Some(all),
        all => (all.text == ReleaseText::Manifest).then_some(Shown { text: ReleaseText::MaskedManifest, ..all }),
    });
    let found = texts(question);
    let body = move || match (question.get(), found.get()) {
        (None, _) => view! {
            <EmptyState shape=Icon::LOCK title=t!("Hidden until you reveal it", "点击“显示”之前保持隐藏")>
                <p>{t!("Values and notes can hold passwords.", "配置值和说明中可能含有密码。")}</p>
            </EmptyState>
        }
        .into_any(),
        (_, Feed::Loading) => view! { <Loading /> }.into_any(),
        (_, Feed::Failed(error)) => view! { <div class="card-body"><ErrorNotice error /></div> }.into_any(),
        (Some(Shown { before, text, .. }), Feed::Ready(both)) => untrack(|| content(before.is_some(), text, &both)),
    };
    (button, body.into_any())
}

/// Anything else that is shown is hidden again.
fn reveal_button(shown: Memo<Option<Shown>>) -> (AnyView, Memo<bool>) {
    let revealed = RwSignal::new(None);
    let is_revealed = Memo::new(move |_| revealed.read().is_some() && revealed.get() == shown.get());
    let words = move || match (is_revealed.get(), shown.get().map(|all| all.text)) {
        (true, Some(ReleaseText::Description)) => t!("Hide Helm's message", "隐藏 Helm 的消息"),
        (false, Some(ReleaseText::Description)) => t!("Reveal Helm's message", "显示 Helm 的消息"),
        (true, Some(ReleaseText::Manifest)) => t!("Hide the Secrets", "隐藏密文"),
        (false, Some(ReleaseText::Manifest)) => t!("Reveal the Secrets", "显示密文"),
        (true, _) => t!("Hide", "隐藏"),
        (false, _) => t!("Reveal", "显示"),
    };
    let toggle = move |_| revealed.set(shown.get_untracked().filter(|_| !is_revealed.get_untracked()));
    (view! { <button type="button" class="button small" on:click=toggle>{words}</button> }.into_any(), is_revealed)
}

fn texts(question: Memo<Option<Shown>>) -> RwSignal<Feed<[String; 2]>> {
    asked(
        move || question.get(),
        |Shown { revision, before, text }| Box::pin(release_texts(revision.release, before, revision.number, text)),
    )
}

fn content(is_compared: bool, text: ReleaseText, [before, after]: &[String; 2]) -> AnyView {
    let (note, label) = (|words: String| view! { <p class="card-note">{words}</p> }.into_any(), title(text));
    match text {
        _ if is_compared && before == after => note(t!("The two are the same.", "两者相同。")),
        _ if is_compared => {
            view! { <DiffEditor before=before.clone() after=RwSignal::new(after.clone()) read_only=true label /> }
                .into_any()
        }
        _ if after.trim().is_empty() => note(t!("This revision has none.", "此版本没有这项内容。")),
        ReleaseText::Notes => view! { <pre class="card-body" tabindex="0">{after.clone()}</pre> }.into_any(),
        _ => view! { <CodeEditor text=RwSignal::new(after.clone()) read_only=true label /> }.into_any(),
    }
}

/// Helm's own words about a revision, which can quote its values.
pub fn description(revision: RevisionRef) -> AnyView {
    let shown =
        Memo::new(move |_| Some(Shown { revision: revision.clone(), before: None, text: ReleaseText::Description }));
    let (button, is_revealed) = reveal_button(shown);
    let found = texts(Memo::new(move |_| shown.get().filter(|_| is_revealed.get())));
    let words = move || match found.get() {
        Feed::Loading => ().into_any(),
        Feed::Failed(error) => view! { <ErrorNotice error /> }.into_any(),
        Feed::Ready(both) => view! { <pre tabindex="0">{both[1].clone()}</pre> }.into_any(),
    };
    view! { <div class="release-description">{button}{words}</div> }.into_any()
}
