//! The rights that a button needs.

use crate::base::resource::ObjectRef;
use crate::kube::access::{Permission, Verb, Verdict};

/// All of several groups of permissions. Any one permission satisfies its group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rights(Vec<Vec<Permission>>);

impl Rights {
    pub fn any_of(permissions: Vec<Permission>) -> Self {
        Self(vec![permissions])
    }

    pub fn to(verb: Verb, object: &ObjectRef) -> Self {
        Permission::new(verb, object.clone()).into()
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// Joins one action's rights on two objects, group by group, so that either object can satisfy each group.
    pub fn or_on_another_object(mut self, other: Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(group, more)| group.extend(more));
        self
    }

    pub fn into_groups(self) -> Vec<Vec<Permission>> {
        self.0
    }

    /// From the answers for each group: the first reason of the first group that is refused. `None` is still awaited.
    pub fn verdict(groups: impl Iterator<Item = Vec<Option<Verdict>>>) -> Option<Verdict> {
        let best = |answers: Vec<Option<Verdict>>| {
            let answers = answers.into_iter().collect::<Option<Vec<_>>>()?;
            answers.into_iter().min_by_key(|verdict| *verdict != Verdict::Allowed)
        };
        groups.map(best).find(|verdict| *verdict != Some(Verdict::Allowed)).unwrap_or(Some(Verdict::Allowed))
    }
}

impl From<Permission> for Rights {
    fn from(permission: Permission) -> Self {
        Self::any_of(vec![permission])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::Text;

    #[test]
    fn one_permission_satisfies_a_group_and_the_first_group_that_is_not_satisfied_decides() {
        let (yes, no) = (|| Some(Verdict::Allowed), |why| Some(Verdict::Refused(Text::verbatim(why))));
        let verdict = |groups: [Vec<_>; 2]| Rights::verdict(groups.into_iter());
        assert_eq!(verdict([vec![no("update"), yes()], vec![yes()]]), yes());
        assert_eq!(verdict([vec![yes()], vec![no("release")]]), no("release"));
        assert_eq!(verdict([vec![no("update"), no("patch")], vec![None]]), no("update"));
        assert_eq!(verdict([vec![yes()], vec![None]]), None);
    }
}
