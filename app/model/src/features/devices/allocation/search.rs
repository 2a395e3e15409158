//! The search for devices for all of a pod's claims on one node, depth first as the scheduler does it.

use std::collections::{HashMap, HashSet};

use super::doubt::MAX_DEVICES;
use super::supply::{Candidate, Offer};
use crate::features::devices::budget::{Budget, ITEMS_PER_STEP};
use crate::features::devices::claim::Constraint;
use crate::features::devices::obstacle::shares;
use crate::features::devices::slice::Attribute;
use crate::features::devices::snapshot::{DeviceSnapshot, PublishedDevice};

/// One request of one of the pod's claims.
#[derive(Clone)]
pub struct Request<'a> {
    pub claim: usize,
    pub offers: Vec<Offer<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Fits,
    /// The same, but on the way the scheduler of 1.34 stumbles over the capacity of the wrong device.
    FitsUnlessMistaken,
    DoesNotFit,
    /// A request for all devices breaks a constraint, on which the scheduler gives the pod up.
    Stops,
    TooCostly,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    /// As the API documents them.
    Api,
    /// The scheduler of 1.34 departs from them:
    /// - it keeps the counters that it took for a device which a taint or a constraint then ruled out;
    /// - a shared device takes from its counters at each pick, for good, and nothing once it is in use;
    /// - it can give one shared device to a request several times;
    /// - after the first device of a later alternative that asks for all, it goes on with the first alternative;
    /// - for `distinctAttribute` it only checks that a device is not the last that some request took.
    Scheduler134,
}

#[derive(Clone, Copy)]
struct Pick<'a> {
    request: usize,
    claim: usize,
    offer: &'a Offer<'a>,
    candidate: &'a Candidate<'a>,
}

enum Refusal {
    /// Before its counters were taken.
    Early,
    Taint,
    /// With how many constraints it met before.
    Constraint(usize),
}

pub struct Search<'a> {
    requests: &'a [Request<'a>],
    snapshot: &'a DeviceSnapshot,
    rules: Rules,
    /// Whether a device in doubt may be picked.
    is_hopeful: bool,
    budget: &'a Budget,
    picks: Vec<Pick<'a>>,
    /// By pool and counter.
    taken: HashMap<(usize, usize), i128>,
    /// For 1.34: by claim, constraint and request.
    last_values: HashMap<[usize; 3], &'a Attribute>,
    is_mistaken: bool,
}

impl<'a> Search<'a> {
    pub fn run(
        requests: &'a [Request<'a>],
        snapshot: &'a DeviceSnapshot,
        rules: Rules,
        is_hopeful: bool,
        budget: &'a Budget,
    ) -> Outcome {
        if rules == Rules::Api && has_too_few(requests) {
            return Outcome::DoesNotFit;
        }
        let (picks, taken, last_values) = Default::default();
        Self { requests, snapshot, rules, is_hopeful, budget, picks, taken, last_values, is_mistaken: false }.meet(0)
    }

    /// Meets this request and those after it.
    fn meet(&mut self, request: usize) -> Outcome {
        let Some(Request { claim, offers }) = self.requests.get(request) else {
            return if self.is_mistaken { Outcome::FitsUnlessMistaken } else { Outcome::Fits };
        };
        let room = MAX_DEVICES - self.picks.iter().filter(|pick| pick.claim == *claim).count();
        let mut outcomes = offers
            .iter()
            .filter(|offer| (1..=room).contains(&offer.count))
            .map(|offer| self.fill(request, offer, offer.count, 0));
        outcomes.find(|outcome| *outcome != Outcome::DoesNotFit).unwrap_or(Outcome::DoesNotFit)
    }

    /// Picks `missing` more devices, from the candidates that start at `first`.
    fn fill(&mut self, request: usize, offer: &'a Offer<'a>, missing: usize, first: usize) -> Outcome {
        if missing == 0 {
            return self.meet(request + 1);
        }
        let (claim, wants_all) = (self.requests[request].claim, offer.requested.count.is_none());
        let pick = |candidate| Pick { request, claim, offer, candidate };
        let places = match self.rules {
            _ if wants_all => first..first + 1,
            Rules::Api => first..offer.candidates.len(),
            Rules::Scheduler134 => 0..offer.candidates.len(),
        };
        if !self.budget.spend(1 + places.len() * (ITEMS_PER_STEP + self.picks.len()) / ITEMS_PER_STEP / 2) {
            return Outcome::TooCostly;
        }
        let open = offer.candidates[places.clone()].iter().filter(|one| self.refusal(pick(one)).is_none());
        if self.rules == Rules::Api && !wants_all && open.take(missing).count() < missing {
            return Outcome::DoesNotFit;
        }
        for place in places {
            let pick = pick(&offer.candidates[place]);
            let outcome = match self.refusal(pick) {
                Some(Refusal::Constraint(_)) if wants_all => Outcome::Stops,
                Some(refusal) => {
                    self.pass_over(pick, &refusal);
                    Outcome::DoesNotFit
                }
                None => {
                    self.is_mistaken |= self.mistakes(pick, offer.count - missing);
                    let first = &self.requests[request].offers[0];
                    match self.rules == Rules::Scheduler134 && wants_all && !std::ptr::eq(offer, first) {
                        true if first.count == 0 => Outcome::DoesNotFit,
                        true => self.with(pick, |search| search.fill(request, first, first.count - 1, 1)),
                        false => self.with(pick, |search| search.fill(request, offer, missing - 1, place + 1)),
                    }
                }
            };
            if outcome != Outcome::DoesNotFit {
                return outcome;
            }
        }
        Outcome::DoesNotFit
    }

    fn refusal(&self, pick: Pick) -> Option<Refusal> {
        let Candidate { item, shares, is_in_use, is_tainted, doubt } = pick.candidate;
        let is_gone = match item.device().shareable {
            true => !self.has_room(item, shares),
            false => self.picks_of(item).any(|other| !pick.offer.requested.admin || other.claim == pick.claim),
        };
        let is_short = |(place, amount): &(usize, i128)| {
            let counter = &self.snapshot.pools[item.pool].counters[*place];
            let left =
                if self.rules == Rules::Api { counter.left() } else { counter.left().saturating_add(counter.shared) };
            self.taken.get(&(item.pool, *place)).unwrap_or(&0).saturating_add(*amount) > left
        };
        if *is_in_use || is_gone || (doubt.is_some() && !self.is_hopeful) || self.needs(pick).iter().any(is_short) {
            return Some(Refusal::Early);
        }
        let broken = || pick.offer.constraints.iter().position(|(place, one)| !self.keeps(pick, *place, one));
        if *is_tainted { Some(Refusal::Taint) } else { broken().map(Refusal::Constraint) }
    }

    fn picks_of(&self, item: &PublishedDevice) -> impl Iterator<Item = &Pick<'a>> {
        self.picks.iter().filter(move |other| other.candidate.item.id == item.id)
    }

    /// Of a shared device.
    fn has_room(&self, item: &PublishedDevice, shares: &[i128]) -> bool {
        item.device().capacity.iter().enumerate().all(|(place, capacity)| {
            let all = self.picks_of(item).map(|other| other.candidate.shares[place]).chain([shares[place]]);
            all.fold(item.used(&capacity.name), i128::saturating_add) <= capacity.total
        })
    }

    /// Whether the scheduler of 1.34 would fail on the device that it checks beside a request's nth.
    fn mistakes(&self, Pick { offer, candidate, .. }: Pick, nth: usize) -> bool {
        let passes = |other: &PublishedDevice| {
            shares(other, offer.requested)
                .is_ok_and(|shares| !other.device().shareable || self.has_room(other, &shares))
        };
        self.rules == Rules::Scheduler134
            && self.snapshot.may_check_wrong_device(offer.requested)
            && !self.snapshot.nth_beside(candidate.item, nth).is_some_and(passes)
    }

    fn keeps(&self, pick: Pick, place: usize, constraint: &Constraint) -> bool {
        let value = match pick.candidate.item.attribute(&constraint.attribute) {
            Some(Attribute::Other(_)) => return true,
            Some(value) => value,
            None => return false,
        };
        if constraint.is_distinct && self.rules == Rules::Scheduler134 {
            let is_same = |other: &Attribute| std::ptr::eq(other, value);
            return !self.last_values.iter().any(|(key, other)| key[..2] == [pick.claim, place] && is_same(other));
        }
        let covered =
            |other: &&Pick| other.claim == pick.claim && other.offer.constraints.iter().any(|(own, _)| *own == place);
        let mut others =
            self.picks.iter().filter(covered).map(|other| other.candidate.item.attribute(&constraint.attribute));
        others.all(|other| (other == Some(value)) != constraint.is_distinct)
    }

    /// A shared device takes from its counters once.
    fn needs<'p>(&self, pick: Pick<'p>) -> &'p [(usize, i128)] {
        let item = pick.candidate.item;
        let is_picked = item.device().shareable && self.picks_of(item).next().is_some();
        if self.rules == Rules::Api && (is_picked || item.has_its_counters()) { &[] } else { &item.needs }
    }

    fn take_counters(&mut self, pick: Pick, sign: i128) {
        for (place, amount) in self.needs(pick) {
            let taken = self.taken.entry((pick.candidate.item.pool, *place)).or_default();
            *taken = taken.saturating_add(sign.saturating_mul(*amount));
        }
    }

    fn forget(&mut self, pick: Pick, constraints: usize) {
        for (place, _) in &pick.offer.constraints[..constraints] {
            self.last_values.remove(&[pick.claim, *place, pick.request]);
        }
    }

    fn pass_over(&mut self, pick: Pick, refusal: &Refusal) {
        if self.rules == Rules::Scheduler134 && !matches!(refusal, Refusal::Early) {
            self.take_counters(pick, 1);
            self.forget(pick, if let Refusal::Constraint(met) = refusal { *met } else { 0 });
        }
    }

    fn with(&mut self, pick: Pick<'a>, rest: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.take_counters(pick, 1);
        for (place, constraint) in pick.offer.constraints.iter().filter(|(_, one)| one.is_distinct) {
            let value = pick.candidate.item.attribute(&constraint.attribute);
            self.last_values.extend(value.map(|value| ([pick.claim, *place, pick.request], value)));
        }
        self.picks.push(pick);
        let outcome = rest(self);
        self.picks.pop();
        self.forget(pick, pick.offer.constraints.len());
        if self.rules == Rules::Api || !pick.candidate.item.device().shareable {
            self.take_counters(pick, -1);
        }
        outcome
    }
}

/// Whether the requests that need devices of their own need more than there are, which the search would find out only
/// after every combination.
fn has_too_few(requests: &[Request]) -> bool {
    let offers = || requests.iter().flat_map(|request| &request.offers);
    let is_exclusive =
        |offer: &Offer| !offer.requested.admin && offer.candidates.iter().all(|one| !one.item.device().shareable);
    let exclusive = || requests.iter().filter(|request| request.offers.iter().all(is_exclusive));
    let needed: usize = exclusive().filter_map(|request| request.offers.iter().map(|offer| offer.count).min()).sum();
    let devices: HashSet<_> = exclusive()
        .flat_map(|request| &request.offers)
        .flat_map(|offer| &offer.candidates)
        .map(|one| one.item.id)
        .collect();
    offers().all(|offer| offer.requested.count.is_some()) && needed > devices.len()
}
