//! Whether the scheduler would allocate a pod's claims.
//!
//! Its versions differ, it visits slices in no fixed order, and some devices are in doubt. So a node is searched in each
//! way that could matter, and an answer is given only where all of them agree.

use super::doubt::{AllocationError, MAX_DEVICES, UnknownReason};
use super::search::{Outcome, Request, Rules, Search};
use super::supply::{Candidate, ClaimSupply};
use crate::features::devices::budget::ITEMS_PER_STEP;
use crate::features::devices::matching::Matcher;
use crate::features::devices::pools::Pool;
use crate::features::devices::reach::ByNode;
use crate::kube::placement::NodeFacts;

/// How many fitting nodes are looked for.
const NAMED_NODES: usize = 6;
/// The search recurses for each device of each.
const MAX_CLAIMS: usize = 32;

#[derive(Debug, PartialEq, Eq)]
pub enum Fit {
    On(Vec<String>),
    Nowhere,
    Stops(AllocationError),
    Unsure(UnknownReason),
}

/// What can happen on one node.
struct Chances {
    fits: bool,
    may_fit: Option<UnknownReason>,
    may_stop: Option<UnknownReason>,
}

/// `nodes` are those that the pod could otherwise run on.
pub fn fit(claims: &[&ClaimSupply], nodes: &[&NodeFacts], matcher: &Matcher) -> Fit {
    let mut supplies = claims.iter().flat_map(|claim| claim.requests.iter().flatten());
    let wants_all = supplies.any(|supply| supply.requested.count.is_none());
    let is_partial = |pool: &Pool| pool.fault.is_some() || (matcher.snapshot.may_be_1_34 && pool.is_split());
    let is_unsound = |pool: &&Pool| pool.is_invalid() || (wants_all && is_partial(pool));
    let unsound = matcher.snapshot.pools.iter().filter(is_unsound);
    let unsound: ByNode<_> = unsound.flat_map(|pool| pool.reaches().map(move |reach| (reach, pool))).collect();
    let (can_stop, mut fitting, mut may_fit, mut may_stop) = (wants_all || !unsound.is_empty(), Vec::new(), None, None);
    for node in nodes {
        if fitting.len() == NAMED_NODES && !can_stop {
            break;
        }
        for (pool, is_reached) in unsound.at(node, matcher.snapshot.nodes.is_ok()) {
            let name = pool.name.clone();
            may_stop = Some(match pool.fault.clone() {
                Some(fault) if wants_all && is_reached => return Fit::Stops(AllocationError::Pool(name, fault)),
                Some(_) if !is_reached => UnknownReason::NodeSelector,
                Some(fault) => UnknownReason::Pool(name, fault),
                None => UnknownReason::SplitPool(name),
            });
        }
        let Some(requests) = requests(claims, node, matcher) else {
            may_fit = Some(UnknownReason::TooCostly);
            may_stop = may_stop.or(can_stop.then_some(UnknownReason::TooCostly));
            break;
        };
        match chances(&requests, &node.name, matcher) {
            Ok(chances) => {
                fitting.extend((chances.fits && fitting.len() < NAMED_NODES).then(|| node.name.clone()));
                (may_fit, may_stop) = (may_fit.or(chances.may_fit), may_stop.or(chances.may_stop));
            }
            Err(stop) => return Fit::Stops(stop),
        }
    }
    match (fitting.is_empty(), may_stop) {
        (true, _) => may_fit.map_or(Fit::Nowhere, Fit::Unsure),
        (false, Some(doubt)) => Fit::Unsure(doubt),
        (false, None) => Fit::On(fitting),
    }
}

/// Some nodes where the claims fit by the API's rules, with every doubt in their favour. `None` past the budget.
pub fn could_fit(claims: &[&ClaimSupply], nodes: &[&NodeFacts], matcher: &Matcher) -> Option<Vec<String>> {
    let mut found = Vec::new();
    for node in nodes {
        let requests = requests(claims, node, matcher)?;
        match Search::run(&requests, matcher.snapshot, Rules::Api, true, &matcher.budget) {
            Outcome::Fits => found.push(node.name.clone()),
            Outcome::TooCostly => return None,
            _ => {}
        }
        if found.len() == NAMED_NODES {
            break;
        }
    }
    Some(found)
}

/// `None` past the budget.
fn requests<'a>(claims: &[&ClaimSupply<'a>], node: &NodeFacts, matcher: &Matcher) -> Option<Vec<Request<'a>>> {
    let mut requests = Vec::new();
    for (place, claim) in claims.iter().enumerate() {
        for supplies in &claim.requests {
            let offers: Vec<_> =
                supplies.iter().map(|one| one.offer(node, claim.constraints, matcher.snapshot)).collect();
            let looked_at = supplies
                .iter()
                .zip(&offers)
                .map(|(supply, offer)| ITEMS_PER_STEP * (1 + supply.by_node.selectors()) + offer.candidates.len());
            if place == MAX_CLAIMS || !matcher.budget.spend(looked_at.sum::<usize>() / ITEMS_PER_STEP) {
                return None;
            }
            requests.push(Request { claim: place, offers });
        }
    }
    Some(requests)
}

fn candidates<'r, 'a>(requests: &'r [Request<'a>]) -> impl Iterator<Item = &'r Candidate<'a>> {
    requests.iter().flat_map(|request| &request.offers).flat_map(|offer| &offer.candidates)
}

fn chances(requests: &[Request], node: &str, matcher: &Matcher) -> Result<Chances, AllocationError> {
    let least = |claim: &[Request]| {
        claim.iter().filter_map(|one| one.offers.iter().map(|offer| offer.count).min()).fold(0, usize::saturating_add)
    };
    if let Some(least) =
        requests.chunk_by(|one, other| one.claim == other.claim).map(least).find(|least| *least > MAX_DEVICES)
    {
        return Err(AllocationError::TooMany(least));
    }
    let budget = matcher.budget.half();
    let run =
        |requests: &[Request], rules, is_hopeful| Search::run(requests, matcher.snapshot, rules, is_hopeful, &budget);
    let offers = || requests.iter().flat_map(|request| &request.offers);
    let can_stop = offers().any(|offer| offer.requested.count.is_none() && !offer.constraints.is_empty());
    let overlaps_a_share = |one: &Candidate| {
        one.item.needs.iter().any(|(counter, _)| matcher.snapshot.pools[one.item.pool].counters[*counter].shared > 0)
    };
    let by_api = run(requests, Rules::Api, true);
    let has_later_all =
        requests.iter().flat_map(|one| one.offers.iter().skip(1)).any(|one| one.requested.count.is_none());
    let can_differ = can_stop
        || has_later_all
        || match by_api {
            Outcome::Fits => {
                candidates(requests).any(|one| !one.item.needs.is_empty())
                    || offers().any(|offer| matcher.snapshot.may_check_wrong_device(offer.requested))
            }
            Outcome::TooCostly => false,
            _ => {
                candidates(requests).any(|one| one.item.device().shareable || overlaps_a_share(one))
                    || offers().flat_map(|offer| &offer.constraints).any(|(_, one)| one.is_distinct)
            }
        };
    let doubt = candidates(requests).find_map(|one| one.doubt.clone());
    let orders = if can_differ { orders(requests) } else { Vec::new() };
    let all = |is_hopeful| {
        let of_134 = orders.iter().map(move |requests| run(requests, Rules::Scheduler134, is_hopeful));
        of_134.chain([if is_hopeful { by_api } else { run(requests, Rules::Api, false) }])
    };
    let hopeful: Vec<_> = all(true).collect();
    let outcomes: Vec<_> = hopeful.iter().copied().chain(doubt.iter().flat_map(|_| all(false))).collect();
    let is_always = |outcomes: &[Outcome], wanted| outcomes.iter().all(|outcome| *outcome == wanted);
    if is_always(&outcomes, Outcome::Stops) {
        return Err(AllocationError::Constraint(node.to_owned()));
    }
    let is_mistaken = outcomes.contains(&Outcome::FitsUnlessMistaken);
    let is_costly = outcomes.contains(&Outcome::TooCostly);
    let may_stop = outcomes.contains(&Outcome::Stops).then(|| UnknownReason::MayStop(node.to_owned()));
    let may_fit = match () {
        () if is_costly => Some(UnknownReason::TooCostly),
        () if !outcomes.contains(&Outcome::Fits) && !is_mistaken => None,
        () if may_stop.is_some() => may_stop.clone(),
        () if is_always(&hopeful, Outcome::Fits) => doubt,
        () if by_api == Outcome::Fits && is_mistaken => Some(UnknownReason::Mistaken(node.to_owned())),
        () if has_later_all => Some(UnknownReason::LaterAll),
        () if by_api == Outcome::Fits => Some(UnknownReason::Missed(node.to_owned())),
        () => Some(UnknownReason::Overlooked(node.to_owned())),
    };
    let may_stop = may_stop.or((is_costly && can_stop).then_some(UnknownReason::TooCostly));
    Ok(Chances { fits: is_always(&outcomes, Outcome::Fits), may_fit, may_stop })
}

/// The requests with their slices in several orders: all of them, for up to three slices.
fn orders<'a>(requests: &[Request<'a>]) -> Vec<Vec<Request<'a>>> {
    let slice = |one: &Candidate| one.item.id - one.item.index;
    let mut slices: Vec<_> = candidates(requests).map(slice).collect();
    slices.sort_unstable();
    slices.dedup();
    let ordered = |turn: usize| {
        let mut requests = requests.to_vec();
        for offer in requests.iter_mut().flat_map(|request| &mut request.offers) {
            offer.candidates.sort_by_key(|one| {
                let place = slices.partition_point(|other| *other < slice(one));
                let place = if turn.is_multiple_of(2) { place } else { slices.len() - 1 - place };
                ((place + turn / 2) % slices.len(), one.item.id)
            });
        }
        requests
    };
    (0..[1, 1, 2, 6][slices.len().min(3)]).map(ordered).collect()
}
