//! Forms, driven through the same calls that the widgets make.
#![cfg(test)]

mod data;
mod editing;
mod labels;
mod properties;
mod schema;
mod sessions;
mod typing;
mod validation;

use kubridge_model::features::workloads::forms::{
    DAEMON_SET, DEPLOYMENT, HORIZONTAL_POD_AUTOSCALER, POD, STATEFUL_SET,
};
use kubridge_model::form::{Draft, Form, Node, Widget};
use kubridge_model::kinds::forms::FORMS;
use serde_json::{Value, json};

use self::sessions::{is_control, is_list};

/// Every registered form, in each of its API versions.
fn all_forms() -> impl Iterator<Item = &'static Form> {
    FORMS.iter().flat_map(|(_, form)| form.versions())
}

fn name_of(form: &Form) -> String {
    format!("{} {}", form.api_version, form.kind)
}

/// Reaches fields by their paths, in which `~` stands for the pod template's spec.
trait User {
    fn nodes(&self) -> Vec<Node>;
    fn find(&self, path: &str, wanted: fn(Widget) -> bool) -> Node;
    fn type_in(&mut self, path: &str, input: &str);
    fn pick_variant(&mut self, path: &str, variant: &str);
    fn add_row(&mut self, path: &str) -> Node;
    fn remove_row(&mut self, path: &str, index: usize);
    fn add_entry(&mut self, path: &str, key: &str, value: &str) -> [Node; 2];
    /// Each fault's path and English message.
    fn complaints(&self) -> Vec<(String, String)>;
    fn json(&self, path: &str) -> &Value;
}

fn expand(path: &str) -> String {
    path.replace('~', "spec.template.spec")
}

impl User for Draft {
    fn nodes(&self) -> Vec<Node> {
        sessions::nodes(self)
    }

    /// The last match, which in a map is the value and not the key.
    fn find(&self, path: &str, wanted: fn(Widget) -> bool) -> Node {
        let found = self.nodes().into_iter().rfind(|node| wanted(node.field.widget) && self.path(node) == expand(path));
        found.unwrap_or_else(|| panic!("no field at {path}"))
    }

    fn type_in(&mut self, path: &str, input: &str) {
        self.enter(&self.find(path, is_control), input);
    }

    fn pick_variant(&mut self, path: &str, variant: &str) {
        self.enter(&self.find(path, |widget| matches!(widget, Widget::OneOf(_))), variant);
    }

    fn add_row(&mut self, path: &str) -> Node {
        self.add(&self.find(path, is_list), 0).unwrap()
    }

    fn remove_row(&mut self, path: &str, index: usize) {
        let list = self.find(path, is_list);
        self.remove(&list, &self.children(&list)[index]);
    }

    fn add_entry(&mut self, path: &str, key: &str, value: &str) -> [Node; 2] {
        let row = self.add_row(path);
        let halves: [Node; 2] = self.children(&row).try_into().unwrap();
        for (half, text) in halves.iter().zip([key, value]) {
            for (at, letter) in text.char_indices() {
                self.enter(half, &text[..at + letter.len_utf8()]);
            }
        }
        halves
    }

    fn complaints(&self) -> Vec<(String, String)> {
        let nodes = self.nodes();
        let path =
            |id: &str| self.path(nodes.iter().find(|node| node.id == id).unwrap()).replace("spec.template.spec", "~");
        self.faults().into_iter().map(|fault| (path(&fault.id), fault.message.en)).collect()
    }

    fn json(&self, path: &str) -> &Value {
        self.object().pointer(&format!("/{}", expand(path).replace('.', "/"))).unwrap_or(&Value::Null)
    }
}

/// A workload whose one container has these fields besides its name and image, and whose pod spec has those.
fn workload(mut container: Value, mut pod: Value) -> Value {
    container["name"] = json!("main");
    container["image"] = json!("app:1");
    pod["containers"] = json!([container]);
    let labels = json!({"app": "web"});
    json!({
        "metadata": {"name": "web", "namespace": "shop", "labels": labels},
        "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}},
    })
}

fn editing(container: Value, pod: Value) -> Draft {
    Draft::edit(&DAEMON_SET, workload(container, pod))
}
