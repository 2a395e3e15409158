//! What features add to forms. It is part of the second download.

use kubridge_model::features::configuration::forms::{CERTIFICATE, DATA_TOOLS, LOGINS};
use kubridge_model::features::devices::forms::{CLASS_PREVIEW, REQUEST_PREVIEW};
use kubridge_model::features::network::forms::POLICY_IN_WORDS;
use kubridge_model::features::workloads::forms::previews::{NODE_COVERAGE, PODS_WITH_LABELS, SCHEDULE, SELECTED_PODS};
use kubridge_model::form::{Field, Form, Node, Preview, Widget};
use kubridge_model::kinds::forms::FORMS;
use leptos::prelude::*;

use crate::features::rollouts::CoveragePreview;
use crate::features::workloads::{SchedulePreview, matching};
use crate::features::{configuration, devices, network};
use crate::form::Editor;

type Draw = fn(Editor, &Node) -> AnyView;

const PREVIEWS: &[(Preview, Draw)] = &[
    (NODE_COVERAGE, |editor, _| view! { <CoveragePreview editor=editor /> }.into_any()),
    (SCHEDULE, |editor, _| view! { <SchedulePreview editor=editor /> }.into_any()),
    (SELECTED_PODS, matching::selected_pods),
    (PODS_WITH_LABELS, matching::pods_with_labels),
    (POLICY_IN_WORDS, network::policy_in_words),
    (DATA_TOOLS, configuration::data_tools),
    (CERTIFICATE, configuration::certificate::preview),
    (LOGINS, configuration::logins),
    (REQUEST_PREVIEW, devices::request_preview),
    (CLASS_PREVIEW, devices::class_preview),
];

pub fn preview(which: Preview, editor: Editor, node: &Node) -> AnyView {
    find(which)(editor, node)
}

const fn find(Preview(wanted): Preview) -> Draw {
    let mut table = PREVIEWS;
    while let [(Preview(name), draw), rest @ ..] = table {
        if name.eq_ignore_ascii_case(wanted) {
            return *draw;
        }
        table = rest;
    }
    panic!("a form has a preview that PREVIEWS lacks")
}

// Looks up every preview of every form at compile time, so that a gap in the table stops the build.
const _: () = {
    const fn check_fields(mut fields: &[Field]) {
        while let [field, rest @ ..] = fields {
            if let Widget::Preview(which) = field.widget {
                find(which);
            }
            check_fields(field.fields());
            fields = rest;
        }
    }

    const fn check_forms(mut forms: &[Form]) {
        while let [form, rest @ ..] = forms {
            check_fields(std::slice::from_ref(&form.root));
            check_forms(form.earlier_versions);
            forms = rest;
        }
    }

    let mut forms = FORMS;
    while let [(_, form), rest @ ..] = forms {
        check_forms(std::slice::from_ref(form));
        forms = rest;
    }
};
