//! The parts of a form that are shown and not edited.

use kubridge_model::form::{Node, Preview};
use kubridge_model::kube::json::Fields;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::editor::Editor;
use crate::features::rollouts::coverage::CoveragePreview;
use crate::features::workloads::schedule::SchedulePreview;

pub fn preview(editor: Editor, node: &Node, which: Preview) -> AnyView {
    match which {
        Preview::NodeCoverage => {
            let pod_spec = Signal::derive(move || editor.draft.read().object().at("spec.template.spec").clone());
            view! { <CoveragePreview cluster=editor.home.get_value().cluster pod_spec=pod_spec /> }.into_any()
        }
        Preview::DeviceRequest | Preview::DeviceClass => {
            let node = node.clone();
            let draft = Memo::new(move |_| {
                let value = editor.draft.read().value(&node).clone();
                (which == Preview::DeviceClass || value.filled("deviceClassName").is_some()).then_some(value)
            });
            crate::features::devices::preview(editor.home.get_value(), draft)
        }
        Preview::Schedule => {
            let field = |path| Signal::derive(move || editor.draft.read().object().string(path).to_owned());
            view! { <SchedulePreview schedule=field("spec.schedule") time_zone=field("spec.timeZone") /> }.into_any()
        }
    }
}

/// A one-of's value of a type that the form does not know.
pub fn unknown_variant(editor: Editor, node: &Node) -> AnyView {
    let (node, text) = (node.clone(), RwSignal::new(String::new()));
    let value = Memo::new(move |_| serde_json::Value::from(editor.draft.read().objects(&node)));
    Effect::new(move || {
        let value = value.get();
        spawn_local(async move {
            // JSON is YAML too.
            let json = format!("{value:#}");
            text.try_set(kubridge_api::manifests::write_yaml(value).await.unwrap_or(json));
        });
    });
    let hint = t!(
        "The form has no fields for this type. It is kept as it is, and can be edited as YAML.",
        "表单不支持此类型。它会原样保留，可通过 YAML 编辑。"
    );
    view! { <div class="form-yaml"><pre tabindex="0">{text}</pre><p class="hint">{hint}</p></div> }.into_any()
}
