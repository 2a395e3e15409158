//! Which devices a class and a request's selectors leave, or the reason why none can be named.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::error::Error;
use crate::base::nearest::nearest;
use crate::base::text::Text;
use crate::features::devices::claim::RequestedDevices;
use crate::features::devices::reason::{Cause, Reason};
use crate::kube::dra::{CLASSES, SLICES};
use crate::list::row::Cell;
use crate::text;

use super::budget::{Budget, ITEMS_PER_STEP, Stopwatch};
use super::cel::{self, SelectorMatch};
use super::snapshot::{DeviceSnapshot, PublishedDevice};

pub struct Matcher<'a> {
    pub snapshot: &'a DeviceSnapshot,
    /// For all the work on one answer.
    pub budget: Budget,
}

pub type Matching<'a> = Result<Vec<&'a PublishedDevice>, Box<Reason>>;

/// Whether the scheduler would come to a device, so that a selector that fails on it stops the scheduler.
pub type IsVisited<'a> = &'a dyn Fn(&PublishedDevice) -> bool;

impl<'a> Matcher<'a> {
    pub fn new(snapshot: &'a DeviceSnapshot, stopwatch: &Stopwatch) -> Self {
        Self { snapshot, budget: Budget::for_devices(snapshot.devices.len(), stopwatch.clone()) }
    }

    pub fn of_request(&self, requested: &RequestedDevices, is_in_reach: IsVisited) -> Matching<'a> {
        let classes = self.snapshot.classes.as_ref().map_err(not_read)?;
        let selectors = classes.get(&requested.class).ok_or_else(|| no_class(&requested.class, classes))?;
        // It passes over a device in use before it looks at selectors, unless that could be wanted.
        let wants_taken = requested.admin || requested.count.is_none();
        let is_visited = |item: &PublishedDevice| is_in_reach(item) && (wants_taken || !item.is_taken());
        let mut items = self.select(&requested.class, selectors, &is_visited)?;
        for expression in &requested.selectors {
            let (count, class) = (items.len(), &requested.class);
            items = self.narrow(items, expression, &is_visited)?;
            if items.is_empty() {
                let sentence = text!(
                    "No device of class {class} satisfies this selector. It rules out the last {count}.",
                    "设备类 {class} 中没有设备满足此选择器，它排除了剩余的 {count} 个设备。"
                );
                return Err(Reason::new(Cause::NoMatch, sentence).quoting(expression).into());
            }
        }
        Ok(items)
    }

    /// Never empty.
    pub fn of_class(&self, class: &str, selectors: &[String]) -> Matching<'a> {
        self.select(class, selectors, &|item| !item.is_taken())
    }

    fn select(&self, class: &str, selectors: &[String], is_visited: IsVisited) -> Matching<'a> {
        let snapshot = self.snapshot;
        let (slices, mut items) = (snapshot.slices.as_ref().map_err(not_read)?, Vec::from_iter(&snapshot.devices));
        let link = snapshot.classes.iter().filter(|all| all.contains_key(class)).map(|_| Cell::link(class, CLASSES));
        for expression in selectors {
            let before = items.len();
            items = self.narrow(items, expression, is_visited)?;
            if items.is_empty() && before > 0 {
                let silent = named_driver(expression).filter(|name| slices.iter().all(|slice| slice.driver != *name));
                let reason = match silent {
                    Some(driver) => Reason::new(
                        Cause::NoSlices,
                        text!(
                            "Driver {driver} publishes no ResourceSlices. Check that it is installed and its pods run.",
                            "驱动 {driver} 没有发布任何资源切片。请确认它已安装，且其容器组正在运行。"
                        ),
                    ),
                    None => Reason::new(
                        Cause::NoMatch,
                        text!("No device satisfies this selector of the class.", "没有设备满足设备类的此选择器。"),
                    ),
                };
                return Err(reason.quoting(expression).linking(link).into());
            }
        }
        if items.is_empty() {
            let sentence = text!(
                "No driver publishes devices in ResourceSlices. Install a DRA driver, and check that its pods run.",
                "没有任何驱动通过资源切片发布设备。请安装 DRA 驱动，并确认其容器组正在运行。"
            );
            return Err(Reason::new(Cause::NoSlices, sentence).into());
        }
        Ok(items)
    }

    fn narrow(&self, items: Vec<&'a PublishedDevice>, expression: &str, is_visited: IsVisited) -> Matching<'a> {
        let unknown = |Text { en, zh }: &Text| {
            let sentence = text!(
                "The console cannot evaluate this selector, so it cannot tell which devices match. {en}",
                "控制台无法对此选择器求值，因此无法判断哪些设备匹配。{zh}"
            );
            Box::new(Reason::new(Cause::NotEvaluated, sentence).quoting(expression))
        };
        let (outcomes, mut kept) = (self.outcomes(&items, expression).map_err(|why| unknown(&why))?, Vec::new());
        for (item, outcome) in items.into_iter().zip(outcomes) {
            match outcome {
                SelectorMatch::Yes => kept.push(item),
                SelectorMatch::Unknown(why) => return Err(unknown(&why)),
                SelectorMatch::Lacks(key) if is_visited(item) => return Err(fails(item, &key, expression).into()),
                _ => {}
            }
        }
        Ok(kept)
    }

    /// One for each item, or why the expression cannot be evaluated.
    pub(super) fn outcomes(&self, items: &[&PublishedDevice], expression: &str) -> Result<Vec<SelectorMatch>, Text> {
        if !self.budget.spend(items.len() / ITEMS_PER_STEP) {
            return Err(cel::too_costly());
        }
        let by_slice = || items.chunk_by(|one, other| Arc::ptr_eq(&one.slice, &other.slice));
        let wanted: Vec<_> = by_slice().map(|items| &*items[0].slice).collect();
        let current = self.snapshot.slices.as_deref().unwrap_or_default();
        let all = self.snapshot.selectors.outcomes(expression, &wanted, current, &self.budget.half())?;
        Ok(by_slice()
            .zip(&all)
            .flat_map(|(items, outcomes)| items.iter().map(|item| outcomes[item.index].clone()))
            .collect())
    }
}

fn fails(item: &PublishedDevice, key: &str, expression: &str) -> Reason {
    let (device, pool) = (&item.device().name, &item.slice.pool);
    let sentence = text!(
        "This selector reads “{key}”, which device {device} of pool {pool} does not have. The scheduler gives up when it meets such a device. Check the spelling, or test with has() first.",
        "此选择器读取了 “{key}”，但设备池 {pool} 中的设备 {device} 没有该项。调度器遇到这样的设备会直接放弃。请检查拼写，或先用 has() 判断。"
    );
    let slice = Cell::link(&item.slice.name, SLICES);
    Reason::new(Cause::SelectorFails, sentence).quoting(expression).linking([slice])
}

fn not_read(Error { message: Text { en, zh }, .. }: &Error) -> Box<Reason> {
    Box::new(Reason::new(Cause::NotRead, text!("Which devices match is not known. {en}", "无法得知哪些设备匹配。{zh}")))
}

pub fn no_class(class: &str, classes: &BTreeMap<String, Vec<String>>) -> Box<Reason> {
    let nearest = nearest(class, classes.keys().map(String::as_str));
    let sentence = match nearest {
        Some(nearest) => text!(
            "Device class {class} does not exist. Did you mean {nearest}?",
            "设备类 {class} 不存在。是否想写 {nearest}？"
        ),
        None if classes.is_empty() => text!(
            "Device class {class} does not exist, nor does any other. Classes are installed with a DRA driver.",
            "设备类 {class} 不存在，集群中也没有其他设备类。设备类通常随 DRA 驱动一起安装。"
        ),
        None => text!("Device class {class} does not exist. These do:", "设备类 {class} 不存在。现有的设备类："),
    };
    let offered = classes.keys().filter(|name| nearest.is_none_or(|nearest| nearest == *name));
    Box::new(Reason::new(Cause::NoClass, sentence).linking(offered.map(|name| Cell::link(name, CLASSES))))
}

/// The driver of a selector that begins as nearly all classes do: `device.driver == "name"`.
fn named_driver(expression: &str) -> Option<&str> {
    let rest = expression.trim_start().strip_prefix("device.driver")?.trim_start().strip_prefix("==")?;
    let (name, rest) = rest.trim_start().strip_prefix(['"', '\''])?.split_once(['"', '\''])?;
    (!rest.contains("||")).then_some(name)
}
