//! What is kept of an event.

use arcstr::ArcStr;

use crate::cache::interner::Interner;
use crate::kube::views;

const PROGRESS: [&str; 6] =
    ["ExternalProvisioning", "Provisioning", "TriggeredScaleUp", "Nominated", "SuccessfulAttachVolume", "Pulling"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EventFacts {
    /// The uid of the object that it is about.
    pub about: ArcStr,
    pub reason: ArcStr,
    pub message: ArcStr,
    pub warning: bool,
    /// How many earlier, similar events it stands for. Their own messages are lost.
    pub merged: i64,
    /// RFC 3339 times in UTC, to the second. They differ when the same thing has happened again.
    pub first: ArcStr,
    pub last: ArcStr,
    /// Orders first occurrences within a second: a recorder ends an event's name with the time in nanoseconds.
    pub born: u64,
    /// Orders last occurrences within a second, as far as the cluster's resource versions count up.
    pub written: u64,
}

impl EventFacts {
    /// Most events tell of routine. A rollout's timeline reads some of those, and others show that a wait is ending.
    pub fn is_kept(event: views::Event) -> bool {
        event.type_() == "Warning"
            || matches!(event.involved_object().kind(), "Deployment" | "DaemonSet" | "StatefulSet" | "Job")
            || PROGRESS.contains(&event.reason())
            || (event.reason() == "Killing" && event.message().contains(" probe"))
    }

    /// With the texts that its row holds too.
    pub fn interned(self, interner: &mut Interner) -> Self {
        let [about, reason, message, first, last] =
            [&self.about, &self.reason, &self.message, &self.first, &self.last].map(|text| interner.word(text));
        Self { about, reason, message, first, last, ..self }
    }

    pub fn of(event: views::Event) -> Self {
        let time = |found: &str| {
            found.split_once('.').map_or_else(|| found.into(), |(seconds, _)| arcstr::format!("{seconds}Z"))
        };
        let message = event.message();
        let combined = message.strip_prefix("(combined from similar events): ");
        let suffix = event.metadata().name().rsplit('.').next().unwrap_or_default();
        Self {
            about: event.involved_object().uid().into(),
            reason: event.reason().into(),
            message: combined.unwrap_or(message).into(),
            warning: event.type_() == "Warning",
            merged: combined.map_or(0, |_| (event.count() - 1).max(0)),
            first: match combined {
                Some(_) => time(event.last_timestamp()),
                None => time(event.first_seen()),
            },
            last: time(event.last_seen()),
            born: u64::from_str_radix(suffix, 16).unwrap_or_default(),
            written: event.metadata().resource_version().parse().unwrap_or_default(),
        }
    }
}
