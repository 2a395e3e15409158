//! Which devices a DeviceTaintRule selects.

use super::cel::SelectorMatch;
use super::facts::TaintRule;
use super::matching::Matcher;
use super::snapshot::PublishedDevice;

/// Their ids, each with whether that is certain.
pub fn selected(rule: &TaintRule, matcher: &Matcher) -> Vec<(usize, bool)> {
    let is_named = |item: &&PublishedDevice| {
        let own = [&item.slice.driver, &item.slice.pool, &item.device().name];
        rule.id.iter().zip(own).all(|(wanted, own)| wanted.is_empty() || wanted == own)
    };
    // The API says that a rule without a selector selects nothing. To the scheduler of 1.33 and 1.34 it selects all.
    let (mut expressions, mut is_certain) = (Vec::new(), rule.has_selector);
    match matcher.snapshot.classes.as_ref().map(|all| all.get(&rule.class)) {
        _ if rule.class.is_empty() => {}
        Ok(Some(selectors)) => expressions.extend(selectors),
        Ok(None) => return Vec::new(),
        Err(_) => is_certain = false,
    }
    let mut found: Vec<_> = matcher.snapshot.devices.iter().filter(is_named).map(|item| (item, is_certain)).collect();
    for expression in expressions.into_iter().chain(&rule.selectors) {
        let items: Vec<_> = found.iter().map(|(item, _)| *item).collect();
        let mut outcomes = matcher.outcomes(&items, expression).unwrap_or_default().into_iter();
        found.retain_mut(|(_, is_certain)| match outcomes.next() {
            Some(SelectorMatch::Yes) => true,
            Some(SelectorMatch::No | SelectorMatch::Lacks(_)) => false,
            Some(SelectorMatch::Unknown(_)) | None => {
                *is_certain = false;
                true
            }
        });
    }
    found.into_iter().map(|(item, is_certain)| (item.id, is_certain)).collect()
}
