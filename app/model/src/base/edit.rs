//! A change to one of the console's own settings. It is merged into the stored value, so a page that was opened
//! earlier changes only what its user touched.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit<T> {
    /// The value that the form opened with.
    pub before: T,
    pub after: T,
}

impl<T: PartialEq> Edit<T> {
    pub fn is_empty(&self) -> bool {
        self.before == self.after
    }

    /// The edit of one field.
    pub fn field<'a, F>(&'a self, of: impl Fn(&'a T) -> F) -> Edit<F> {
        Edit { before: of(&self.before), after: of(&self.after) }
    }

    /// The new value, if it was touched.
    pub fn changed(self) -> Option<T> {
        (!self.is_empty()).then_some(self.after)
    }

    /// `None` is a conflict: both sides changed the value, and differently.
    pub fn merge(self, current: T) -> Option<T> {
        if self.is_empty() || current == self.after {
            return Some(current);
        }
        (current == self.before).then_some(self.after)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_two_different_changes_conflict() {
        let merged = |before, after, current| Edit { before, after }.merge(current);
        assert_eq!([merged(1, 1, 3), merged(1, 2, 1), merged(1, 2, 2)], [Some(3), Some(2), Some(2)]);
        assert_eq!(merged(1, 2, 3), None);
    }
}
