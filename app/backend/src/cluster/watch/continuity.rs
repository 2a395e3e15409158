//! Proving that a new watch continues the history that the last one followed.
//!
//! The API server accepts a watch from any `resourceVersion` that is not too old. After a restore of etcd, or on a
//! cluster rebuilt at the same address, that number names a point of another history, or one that has not come yet.

use std::hash::{DefaultHasher, Hash, Hasher};

use kubridge_model::kube::views::{NonEmpty, Object, ObjectList, Table, WatchEvent};
use serde_json::Value;

use super::{Change, Item};

/// Enough that deleting the newest objects usually leaves a recent one.
const MAX_LAST_SEEN: usize = 64;

/// How the last list or watch ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WatchEnd {
    #[default]
    Listed,
    /// The API server ended the watch at the time that was asked for.
    Timeout,
    Broken,
}

/// What a new watch must show before its objects count as live.
#[derive(Debug, PartialEq, Eq)]
pub enum ContinuityCheck {
    /// It follows a list at once.
    Unneeded,
    /// It starts before the last event, and that event must come first. No other history holds the same event at the
    /// same revision, and all that follows it is sent anew.
    Replay(LastEvent),
    /// Nothing broke and nothing happened. The object must be unchanged, or without one the scope still empty, at a
    /// revision that has not gone back.
    Lookup(Option<LastSeenObject>),
    /// Only a new list will do.
    Impossible,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LastEvent {
    /// Where a watch has to start for this event to be its first.
    pub after: String,
    pub version: String,
    pub fingerprint: u64,
}

/// An object as the watch last saw it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LastSeenObject {
    pub namespace: Option<String>,
    pub name: String,
    uid: String,
    revision: u64,
}

/// What a watch remembers of the history that it has followed. Its size does not grow with the objects.
#[derive(Default)]
pub struct Continuity {
    pub ending: WatchEnd,
    last_event: Option<LastEvent>,
    /// Whether `last_event` came on the latest connection. An older one may have left the API server's memory.
    recent: bool,
    /// By revision: the oldest object, which is the least likely to be deleted, and the newest ones.
    last_seen: Vec<LastSeenObject>,
}

impl Continuity {
    pub fn note(&mut self, change: &Change) {
        match change {
            Change::Listed { items, first, .. } => {
                if *first {
                    *self = Self::default();
                }
                items.iter().for_each(|item| self.remember(item));
            }
            Change::Applied(items) => {
                self.forget(items);
                items.iter().for_each(|item| self.remember(item));
            }
            Change::Deleted(items) => self.forget(items),
            Change::Became(_) => {}
        }
    }

    /// Of several events at one revision, a replay starts with the first.
    pub fn note_event(&mut self, event: LastEvent) {
        if event.version != event.after {
            (self.last_event, self.recent) = (Some(event), true);
        }
    }

    pub fn check(&self) -> ContinuityCheck {
        match (self.ending, self.last_event.clone()) {
            (WatchEnd::Listed, _) => ContinuityCheck::Unneeded,
            (WatchEnd::Timeout, _) if !self.recent => ContinuityCheck::Lookup(self.last_seen.last().cloned()),
            (_, Some(event)) => ContinuityCheck::Replay(event),
            (_, None) => ContinuityCheck::Impossible,
        }
    }

    pub fn proven(&mut self) {
        self.recent = false;
    }

    fn remember(&mut self, Item { object, .. }: &Item) {
        let seen = LastSeenObject::of(Object::of(object));
        self.last_seen.insert(self.last_seen.partition_point(|kept| kept.revision < seen.revision), seen);
        if self.last_seen.len() > MAX_LAST_SEEN {
            self.last_seen.remove(1);
        }
    }

    fn forget(&mut self, items: &[Item]) {
        for uid in items.iter().map(|item| Object::of(&item.object).metadata().uid()) {
            self.last_seen.retain(|kept| kept.uid != uid);
        }
    }
}

impl LastSeenObject {
    fn of(object: Object) -> Self {
        let metadata = object.metadata();
        Self {
            namespace: metadata.namespace().non_empty().map(str::to_owned),
            name: metadata.name().to_owned(),
            uid: metadata.uid().to_owned(),
            revision: revision(metadata.resource_version()),
        }
    }
}

/// Whether `list`, the answer to a [`ContinuityCheck::Lookup`], fits a watch that has come as far as `version`.
pub fn confirms(list: &Value, seen: Option<&LastSeenObject>, version: &str) -> bool {
    let list = ObjectList::of(list);
    revision(list.metadata().resource_version()) >= revision(version)
        && list.items().first().map(LastSeenObject::of).as_ref() == seen
}

/// Equal for two sendings of one event. A Table's cells hold ages, so only its row's metadata counts.
pub fn fingerprint(line: &str, event: &Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    let event = WatchEvent::of(event);
    match Table::of(event.object().raw()).rows().first().filter(|_| event.object().kind() == "Table") {
        Some(row) => (event.type_(), row.object().raw().to_string()).hash(&mut hasher),
        None => line.hash(&mut hasher),
    }
    hasher.finish()
}

/// An aggregated API's versions need not be numbers. They then all count as equal, and the uid decides.
fn revision(version: &str) -> u64 {
    version.parse().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn object(uid: u64, version: u64) -> Value {
        let (uid, version) = (uid.to_string(), version.to_string());
        json!({"metadata": {"name": "a", "namespace": "shop", "uid": uid, "resourceVersion": version}})
    }

    fn items(numbers: impl IntoIterator<Item = u64>) -> Vec<Item> {
        numbers.into_iter().map(|number| Item { object: object(number, number), cells: Vec::new() }).collect()
    }

    fn listed(numbers: impl IntoIterator<Item = u64>) -> Continuity {
        let mut continuity = Continuity::default();
        continuity.note(&Change::Listed { items: items(numbers), columns: Vec::new(), first: true, last: true });
        continuity
    }

    fn after(ending: WatchEnd, continuity: &mut Continuity) -> ContinuityCheck {
        continuity.ending = ending;
        continuity.check()
    }

    fn lookup(number: u64) -> ContinuityCheck {
        ContinuityCheck::Lookup(Some(LastSeenObject::of(Object::of(&object(number, number)))))
    }

    #[test]
    fn a_break_needs_a_replay_or_a_list_and_a_renewal_never_a_list() {
        let mut continuity = listed([5, 9, 7]);
        assert_eq!(continuity.check(), ContinuityCheck::Unneeded);
        assert_eq!(after(WatchEnd::Timeout, &mut continuity), lookup(9));
        assert_eq!(after(WatchEnd::Broken, &mut continuity), ContinuityCheck::Impossible);

        let event = LastEvent { after: "10".into(), version: "12".into(), fingerprint: 1 };
        continuity.note_event(event.clone());
        continuity.note_event(LastEvent { after: "12".into(), version: "12".into(), fingerprint: 2 });
        assert_eq!(after(WatchEnd::Timeout, &mut continuity), ContinuityCheck::Replay(event.clone()));
        continuity.proven();
        assert_eq!(after(WatchEnd::Timeout, &mut continuity), lookup(9));
        assert_eq!(after(WatchEnd::Broken, &mut continuity), ContinuityCheck::Replay(event));
    }

    #[test]
    fn a_last_seen_object_outlasts_a_burst_of_short_lived_objects() {
        let mut continuity = listed((1..=1000).rev());
        assert_eq!(continuity.last_seen.len(), MAX_LAST_SEEN);
        continuity.note(&Change::Deleted(items([1000])));
        assert_eq!(after(WatchEnd::Timeout, &mut continuity), lookup(999));
        continuity.note(&Change::Applied(items(2000..3000)));
        continuity.note(&Change::Deleted(items(2000..3000)));
        assert_eq!(continuity.check(), lookup(1));
    }

    #[test]
    fn a_lookup_fails_on_a_restored_or_a_rebuilt_cluster() {
        let list = |version: &str, items: &[Value]| json!({"metadata": {"resourceVersion": version}, "items": items});
        let seen = LastSeenObject::of(Object::of(&object(1, 90)));
        let fits = |list| confirms(&list, Some(&seen), "95");
        assert!(fits(list("95", &[object(1, 90)])) && fits(list("100", &[object(1, 90)])));
        assert!(!fits(list("94", &[object(1, 90)])), "the revision went back");
        assert!(!fits(list("100", &[object(1, 80)])), "restored, and since past our revision");
        assert!(!fits(list("100", &[object(2, 90)])) && !fits(list("100", &[])), "rebuilt");
        assert!(confirms(&list("95", &[]), None, "95") && !confirms(&list("95", &[object(1, 90)]), None, "95"));
    }

    #[test]
    fn a_replayed_table_row_is_the_same_event_though_its_age_has_grown() {
        let row = |age: &str, uid| {
            let table = json!({"kind": "Table", "rows": [{"cells": [age], "object": object(uid, 7)}]});
            let event = json!({"type": "ADDED", "object": table});
            fingerprint(&event.to_string(), &event)
        };
        assert_eq!(row("1s", 1), row("26s", 1));
        assert_ne!(row("1s", 1), row("1s", 2));
    }
}
