//! The objects whose pages this browser last showed to this user.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::Route;

use crate::runtime::{console, preferences};

const KEPT: usize = 8;

fn key() -> String {
    format!("recent.{}", console::info().user.as_ref().map_or("", |user| &user.name))
}

/// The latest first.
pub fn objects() -> Vec<ObjectRef> {
    let stored = preferences::get(&key()).unwrap_or_default();
    let object = |path| if let Route::Object(object, _) = Route::parse(path) { Some(object) } else { None };
    let is_known = |object: &ObjectRef| console::info().clusters.iter().any(|cluster| cluster.id == object.cluster);
    stored.lines().filter_map(object).filter(is_known).collect()
}

/// An object that does not exist is dropped instead.
pub fn note(object: &ObjectRef, exists: bool) {
    let others = objects().into_iter().filter(|other| other != object);
    let all = exists.then(|| object.clone()).into_iter().chain(others).take(KEPT);
    preferences::set(&key(), &all.map(|one| Route::detail(&one).path() + "\n").collect::<String>());
}
