//! The feed of changes and Helm's releases, as real kubectl and real Helm leave them.
#![cfg(test)]

mod drifted_zeros;
mod feed;
mod helm;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/manifests.rs"]
mod manifests;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/sandbox.rs"]
mod sandbox;
#[path = "../common/until.rs"]
mod until;

use futures::Stream;
use kubridge_backend::Principal;
use kubridge_backend::features::changes;
use kubridge_model::base::error::Error;
use kubridge_model::features::changes::{Author, ChangeKind, Changes, ChangesQuery, ObjectChange};
use kubridge_model::identity::user::User;

use crate::sandbox::Sandbox;

fn query(sandbox: &Sandbox) -> ChangesQuery {
    ChangesQuery {
        clusters: vec!["test".to_owned()],
        namespaces: vec![sandbox.namespace.clone()],
        ..Default::default()
    }
}

fn follow(sandbox: &Sandbox, who: &Principal) -> impl Stream<Item = Result<Changes, Error>> + use<> {
    changes::follow(&sandbox.console, who, query(sandbox)).unwrap()
}

/// The one who is given a role by [`Sandbox::signed_in_user`].
fn user(sandbox: &Sandbox, administrator: bool) -> Principal {
    Principal::User(User { name: sandbox.namespace.clone(), groups: Vec::new(), administrator }.into())
}

fn line(ObjectChange { object, kind, words, author, .. }: &ObjectChange) -> String {
    let kind = if let ChangeKind::Action(label) = kind { label.en.clone() } else { format!("{kind:?}") };
    let author = match author {
        Author::Unknown => "?".to_owned(),
        Author::Tool(name) => name.clone(),
        Author::Person(name) => format!("person {name}"),
    };
    format!("{} | {kind} | {} | {author}", object.name, words.as_ref().map_or("", |words| &words.en))
}

/// The oldest first.
fn lines(changes: &[ObjectChange]) -> Vec<String> {
    changes.iter().rev().map(line).collect()
}
