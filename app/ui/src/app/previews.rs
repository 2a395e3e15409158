//! What features add to forms. It is part of the second download.

use kubridge_model::form::{Node, Preview};
use leptos::prelude::*;

use crate::features::devices;
use crate::features::rollouts::CoveragePreview;
use crate::features::workloads::SchedulePreview;
use crate::form::Editor;

pub fn preview(which: Preview, editor: Editor, node: &Node) -> AnyView {
    match which {
        Preview::NodeCoverage => view! { <CoveragePreview editor=editor /> }.into_any(),
        Preview::DeviceRequest => devices::request_preview(editor, node),
        Preview::DeviceClass => devices::class_preview(editor, node),
        Preview::Schedule => view! { <SchedulePreview editor=editor /> }.into_any(),
    }
}
