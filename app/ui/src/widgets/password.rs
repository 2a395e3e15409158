//! Choosing a new password.

use kubridge_model::base::error::Error;
use kubridge_model::identity::accounts::MIN_PASSWORD_CHARACTERS;
use kubridge_model::text;
use leptos::prelude::*;

use super::required_field;

#[derive(Clone, Copy, Default)]
pub struct NewPassword {
    first: RwSignal<String>,
    second: RwSignal<String>,
}

impl NewPassword {
    pub fn fields(self, focused: bool) -> AnyView {
        view! {
            {required_field(t!("New password", "新密码"), "new-password", self.first, focused)}
            {required_field(t!("Repeat the new password", "再次输入新密码"), "new-password", self.second, false)}
            <p class="hint">{t!("At least {MIN_PASSWORD_CHARACTERS} characters.", "至少 {MIN_PASSWORD_CHARACTERS} 个字符。")}</p>
        }
        .into_any()
    }

    pub fn value(self) -> Result<String, Error> {
        let differ = || Error::invalid(text!("The two new passwords differ.", "两次输入的新密码不一致。"));
        Some(self.first.get_untracked()).filter(|first| *first == self.second.get_untracked()).ok_or_else(differ)
    }
}
