//! Which devices each request of a claim matches, or what is wrong with it.

use std::collections::BTreeSet;

use crate::base::text::Text;
use crate::features::devices::allocation::{ClaimSupply, Supply};
use crate::features::devices::claim::{ClaimRequest, Demand};
use crate::features::devices::matching::{self, IsVisited, Matcher};
use crate::features::devices::reason::{Cause, Reason};
use crate::text;

pub fn supply<'a>(
    demand: &'a Demand,
    is_in_reach: IsVisited,
    matcher: &Matcher<'a>,
) -> Result<ClaimSupply<'a>, Vec<Reason>> {
    let (mut requests, mut reasons, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    for request in &demand.requests {
        match of_request(request, is_in_reach, matcher) {
            Ok(found) => requests.push(found),
            Err(found) => reasons.extend(found),
        }
    }
    reasons.retain(|reason| seen.insert((reason.sentence.clone(), reason.quote.clone())));
    if reasons.is_empty() { Ok(ClaimSupply { requests, constraints: &demand.constraints }) } else { Err(reasons) }
}

/// One for each alternative, unless none matches anything.
fn of_request<'a>(
    request: &'a ClaimRequest,
    is_in_reach: IsVisited,
    matcher: &Matcher<'a>,
) -> Result<Vec<Supply<'a>>, Vec<Reason>> {
    // The scheduler wants the class of every alternative to exist, even of one that it would never come to.
    if let Ok(classes) = &matcher.snapshot.classes
        && let Some(requested) = request.alternatives.iter().find(|requested| !classes.contains_key(&requested.class))
    {
        return Err(vec![about(&requested.name, *matching::no_class(&requested.class, classes))]);
    }
    let (mut supplies, mut reasons) = (Vec::new(), Vec::new());
    for requested in &request.alternatives {
        let items = matcher.of_request(requested, is_in_reach).unwrap_or_else(|reason| {
            reasons.push(about(&requested.name, *reason));
            Vec::new()
        });
        supplies.push(Supply::new(requested, items));
        if reasons.iter().any(|reason| matches!(reason.cause, Cause::NotEvaluated | Cause::SelectorFails)) {
            return Err(reasons);
        }
    }
    if reasons.len() == supplies.len() { Err(reasons) } else { Ok(supplies) }
}

/// Names the request, unless the reason is the same for all.
pub fn about(request: &str, mut reason: Reason) -> Reason {
    if !request.is_empty() && !matches!(reason.cause, Cause::NotRead | Cause::NoSlices) {
        let Text { en, zh } = &reason.sentence;
        reason.sentence = text!("Request {request}: {en}", "请求 {request}：{zh}");
    }
    reason
}
