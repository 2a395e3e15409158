//! Imported clusters and the audit log, against a real API server.
#![cfg(test)]

mod audit;
mod credentials;
mod replicas;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/sandbox.rs"]
mod sandbox;
mod stale_pages;

use std::sync::Arc;

use kubridge_backend::store::Store;
use kubridge_backend::{Console, Kubeconfigs, Principal};
use kubridge_model::features::admin::clusters::CredentialInput;
use kubridge_model::identity::user::User;
use serde_json::Value;

use self::sandbox::Sandbox;

const OWNER: &Principal = &Principal::Console;

/// Its kubeconfig has the one context `test`.
async fn console(store: &Store) -> Console {
    let console = Console::new(Kubeconfigs::read(&[sandbox::admin_kubeconfig()]).unwrap(), false, store.clone());
    console.start().await.unwrap();
    console
}

async fn setup() -> (Sandbox, Console) {
    (Sandbox::new().await, console(&Store::temporary().await.unwrap()).await)
}

fn user(name: &str, administrator: bool) -> Principal {
    Principal::User(Arc::new(User { name: name.into(), groups: vec!["local:ops".into()], administrator }))
}

/// The administrator's kubeconfig as kubectl exports it, after `edit`.
fn offer(sandbox: &Sandbox, edit: impl FnOnce(&mut Value)) -> CredentialInput {
    let mut file = serde_json::from_str(&sandbox.run("config view --flatten --minify -o json")).unwrap();
    edit(&mut file);
    CredentialInput::Kubeconfig { text: file.to_string(), context: String::new() }
}

fn with_user(sandbox: &Sandbox, user: Value) -> CredentialInput {
    offer(sandbox, |file| file["users"][0]["user"] = user)
}
