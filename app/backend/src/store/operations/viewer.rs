//! Who follows operations, and whether anything of theirs is going on.

#[derive(Clone)]
pub(crate) struct Viewer {
    pub name: String,
    pub sees_all: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Activity {
    /// The users who have an operation running.
    pub(super) users: Vec<String>,
    /// When the latest began, which tells of one that was over between two polls.
    pub latest: i64,
}

impl Activity {
    pub fn concerns(&self, viewer: &Viewer) -> bool {
        self.users.iter().any(|user| viewer.sees_all || *user == viewer.name)
    }
}
