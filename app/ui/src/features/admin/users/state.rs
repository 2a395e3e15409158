//! The users, as the page and its dialogs last read them.

use kubridge_api::identity::list_users;
use kubridge_model::base::error::Error;
use kubridge_model::identity::accounts::Directory;
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone, Copy)]
pub struct Users(pub RwSignal<Option<Result<Directory, Error>>>);

impl Users {
    pub fn load(self) {
        spawn_local(async move { _ = self.0.try_set(Some(list_users().await.map_err(|error| error.0))) });
    }

    pub fn directory(self) -> Option<Directory> {
        self.0.try_get()??.ok()
    }
}
