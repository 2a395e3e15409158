//! When the keys of a ConfigMap or a Secret were written. Its metadata alone tells that.

use arcstr::ArcStr;

use crate::cache::interner::Interner;
use crate::kube::managed_fields::{children, writes};
use crate::kube::views::Object;

/// For each tool: when it last wrote, and the keys that it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataWrites(Vec<(i64, Vec<ArcStr>)>);

impl DataWrites {
    pub fn of(object: Object, interner: &mut Interner) -> Option<Self> {
        let mut all = Vec::new();
        for write in writes(object) {
            let maps = children(write.fields).filter(|(map, _)| matches!(*map, "data" | "binaryData" | "stringData"));
            let keys: Vec<_> = maps.flat_map(|(_, keys)| children(keys)).map(|(key, _)| interner.word(key)).collect();
            all.extend((!keys.is_empty()).then_some((write.at, keys)));
        }
        (!all.is_empty()).then_some(Self(all))
    }

    /// Of one key, or of any.
    pub fn latest(&self, key: Option<&str>) -> Option<i64> {
        let own = self.0.iter().filter(|(_, keys)| key.is_none_or(|key| keys.iter().any(|own| own == key)));
        own.map(|(at, _)| *at).max()
    }
}
