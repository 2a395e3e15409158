//! What a diagnosis of the cluster says about rows, where that is more than each tells by itself.

use std::collections::HashMap;
use std::sync::Arc;

use arcstr::ArcStr;

use crate::base::text::Text;
use crate::cache::row::CachedRow;
use crate::kube::health::Health;

#[derive(Debug, Default)]
pub struct Verdicts {
    by_uid: HashMap<Box<str>, Verdict>,
    /// By resource, the rows whose health is not their own.
    overruled: HashMap<ArcStr, Vec<Arc<CachedRow>>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub health: Health,
    /// The sentence of the worst problem that affects the object.
    pub problem: Option<Arc<Text>>,
}

impl Verdicts {
    /// The first verdict on a row stays.
    pub fn add(&mut self, row: &Arc<CachedRow>, verdict: impl FnOnce() -> Verdict) {
        if !self.by_uid.contains_key(&row.uid) {
            let verdict = verdict();
            if verdict.health != row.health {
                self.overruled.entry(row.resource.clone()).or_default().push(row.clone());
            }
            self.by_uid.insert(row.uid.clone(), verdict);
        }
    }

    pub fn get(&self, uid: &str) -> Option<&Verdict> {
        self.by_uid.get(uid)
    }

    pub fn overruled(&self, resource: &str) -> &[Arc<CachedRow>] {
        self.overruled.get(resource).map_or(&[], Vec::as_slice)
    }
}
