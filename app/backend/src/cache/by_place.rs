//! A row as a member of a set that is ordered by namespace and name. A map's keys would double the set's size.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::sync::Arc;

use kubridge_model::base::natural::Natural;

use super::CachedRow;

pub struct ByPlace(pub Arc<CachedRow>);

/// A row, or the namespace and the name to look one up by.
pub trait Place {
    fn place(&self) -> (Natural<&str>, Natural<&str>);
}

impl Place for ByPlace {
    fn place(&self) -> (Natural<&str>, Natural<&str>) {
        self.0.place()
    }
}

impl Place for (&str, &str) {
    fn place(&self) -> (Natural<&str>, Natural<&str>) {
        (Natural(self.0), Natural(self.1))
    }
}

impl<'a> Borrow<dyn Place + 'a> for ByPlace {
    fn borrow(&self) -> &(dyn Place + 'a) {
        self
    }
}

macro_rules! order_by_place {
    ($type:ty) => {
        impl Ord for $type {
            fn cmp(&self, other: &Self) -> Ordering {
                self.place().cmp(&other.place())
            }
        }

        impl PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.cmp(other).is_eq()
            }
        }

        impl Eq for $type {}
    };
}

order_by_place!(ByPlace);
order_by_place!(dyn Place + '_);
