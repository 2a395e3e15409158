//! The subject and expiry of a TLS Secret's certificate.

use gloo_timers::future::sleep;
use kubridge_api::configuration::certificate;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::configuration::forms::TLS;
use kubridge_model::form::Node;
use kubridge_model::kube::views::Secret;
use kubridge_model::review::secret::is_concealed;
use leptos::prelude::*;

use crate::detail::Subject;
use crate::form::Editor;
use crate::runtime::language::Localize;
use crate::widgets::{Card, LatestTask, Notice, SectionLayout, TYPING_PAUSE, Tone, section_body};

/// Which certificate to describe.
#[derive(Clone, PartialEq)]
enum Source {
    /// In base64.
    Typed(String),
    /// The Secret's own, as of this `resourceVersion`.
    Stored(String),
}

pub fn preview(editor: Editor, node: &Node) -> AnyView {
    let node = node.clone();
    let source = editor.watch_all(move |draft| {
        let value = draft.value(&node).as_str().filter(|value| !value.is_empty())?.to_owned();
        Some(if is_concealed(&value) { Source::Stored(String::new()) } else { Source::Typed(value) })
    });
    let body = described(editor.home.get_value(), source);
    view! { <div class="sections form-preview" role="status" aria-label=t!("About the certificate", "证书信息")>{body}</div> }.into_any()
}

pub fn panel(Subject { target, object }: Subject) -> AnyView {
    if Secret::of(&object.get_untracked()).type_() != TLS {
        return ().into_any();
    }
    let source =
        Memo::new(move |_| Some(Source::Stored(Secret::of(&object.read()).metadata().resource_version().to_owned())));
    view! { <div class="sections"><Card title=t!("Certificate", "证书")>{described(target.object, source)}</Card></div> }.into_any()
}

fn described(secret: ObjectRef, source: Memo<Option<Source>>) -> AnyView {
    let (answer, task) = (RwSignal::new(None), LatestTask::default());
    Effect::new(move || {
        let (source, secret) = (source.get(), secret.clone());
        task.spawn(async move {
            let found = match source {
                None => None,
                Some(Source::Stored(_)) => Some(certificate(secret, None).await),
                Some(Source::Typed(value)) => {
                    sleep(TYPING_PAUSE).await;
                    Some(certificate(secret, Some(value)).await)
                }
            };
            answer.try_set(found.map(|found| found.map_err(|error| error.0.message.localize())));
        });
    });
    let body = move || {
        Some(match answer.get()? {
            Ok(section) => section_body(&section, &ObjectRef::default(), SectionLayout::Card),
            Err(why) => view! { <Notice tone=Tone::Warning>{why}</Notice> }.into_any(),
        })
    };
    body.into_any()
}
