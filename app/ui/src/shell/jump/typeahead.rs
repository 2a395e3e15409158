//! What is typed between the shortcut and the box, which over a slow link can be a whole name and Enter.

use leptos::ev;

#[derive(Default)]
pub struct Typeahead {
    pub text: String,
    pub is_entered: bool,
}

impl Typeahead {
    /// Keeps the key from the page, if it is one that the box would take.
    pub fn take_key(&mut self, event: &ev::KeyboardEvent) {
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() => return,
            "Enter" => {}
            "Backspace" => _ = self.text.pop(),
            letter if letter.chars().count() == 1 => self.text.push_str(letter),
            _ => return,
        }
        self.is_entered = event.key() == "Enter";
        event.prevent_default();
    }
}
