//! Which devices a class and a request's selectors leave, or the reason why none can be named.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::base::error::Error;
use crate::base::nearest::nearest;
use crate::base::text::Text;
use crate::features::devices::claim::RequestedDevices;
use crate::features::devices::report::{Cause, Reason};
use crate::features::devices::slice::Slice;
use crate::kube::dra::{CLASSES, SLICES};
use crate::list::row::Cell;
use crate::text;

use super::budget::{Budget, ITEMS_PER_STEP, Stopwatch};
use super::cel::{self, SelectorMatch};
use super::snapshot::{DeviceSnapshot, PublishedDevice};

/// Remembers outcomes, since claims change far more often than slices do.
pub struct SelectorCache {
    /// By expression.
    outcomes: HashMap<String, CachedMatches>,
    /// For all the work on the current answer.
    pub budget: Budget,
}

/// By the slice's revision, or why the expression cannot be evaluated.
type CachedMatches = Result<HashMap<String, Vec<SelectorMatch>>, Text>;

pub type Matching<'a> = Result<Vec<PublishedDevice<'a>>, Box<Reason>>;

impl SelectorCache {
    pub fn new(budget: Budget) -> Self {
        Self { outcomes: HashMap::new(), budget }
    }

    /// Starts an answer with a new budget, and forgets the slices that are gone.
    pub fn begin(&mut self, snapshot: &DeviceSnapshot, stopwatch: Stopwatch) {
        let devices = snapshot.slices.iter().flatten().map(|slice| slice.devices.len()).sum();
        self.budget = Budget::for_devices(devices, stopwatch);
        let current: HashSet<_> = snapshot.slices.iter().flatten().map(|slice| &slice.revision).collect();
        self.outcomes.values_mut().flatten().for_each(|known| known.retain(|revision, _| current.contains(revision)));
    }

    pub fn of_request<'a>(&mut self, snapshot: &'a DeviceSnapshot, requested: &RequestedDevices) -> Matching<'a> {
        let classes = snapshot.classes.as_ref().map_err(not_read)?;
        let selectors = classes.get(&requested.class).ok_or_else(|| no_class(&requested.class, classes))?;
        let mut items = self.of_class(snapshot, &requested.class, selectors)?;
        for expression in &requested.selectors {
            let (count, class) = (items.len(), &requested.class);
            items = self.narrow(items, expression, requested.admin || requested.count.is_none())?;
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
    pub fn of_class<'a>(&mut self, snapshot: &'a DeviceSnapshot, class: &str, selectors: &[String]) -> Matching<'a> {
        let (slices, mut items) = (snapshot.slices.as_ref().map_err(not_read)?, snapshot.items());
        let link = snapshot.classes.iter().filter(|all| all.contains_key(class)).map(|_| Cell::link(class, CLASSES));
        for expression in selectors {
            let before = items.len();
            items = self.narrow(items, expression, false)?;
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

    fn narrow<'a>(&mut self, items: Vec<PublishedDevice<'a>>, expression: &str, taken_too: bool) -> Matching<'a> {
        let unknown = |Text { en, zh }: &Text| {
            let sentence = text!(
                "The console cannot evaluate this selector, so it cannot tell which devices match. {en}",
                "控制台无法对此选择器求值，因此无法判断哪些设备匹配。{zh}"
            );
            Box::new(Reason::new(Cause::NotEvaluated, sentence).quoting(expression))
        };
        if !self.budget.spend(items.len() / ITEMS_PER_STEP) {
            return Err(unknown(&cel::too_costly()));
        }
        let known = self.learn(&items, expression).as_ref().map_err(unknown)?;
        let mut kept = Vec::new();
        for item in items {
            match known.get(&item.slice.revision).and_then(|outcomes| outcomes.get(item.index)) {
                Some(SelectorMatch::Yes) => kept.push(item),
                Some(SelectorMatch::Unknown(why)) => return Err(unknown(why)),
                // The scheduler passes over a device in use before it looks at selectors, unless it could be wanted.
                Some(SelectorMatch::Lacks(key)) if taken_too || !item.is_taken() => {
                    return Err(fails(&item, key, expression).into());
                }
                _ => {}
            }
        }
        Ok(kept)
    }

    fn learn(&mut self, items: &[PublishedDevice], expression: &str) -> &CachedMatches {
        let memory = self.outcomes.entry(expression.to_owned()).or_insert_with(|| Ok(HashMap::new()));
        if let Ok(known) = memory {
            let mut new: Vec<&Slice> = items.iter().map(|item| item.slice).collect();
            new.dedup_by(|one, other| std::ptr::eq(*one, *other));
            new.retain(|slice| !known.contains_key(&slice.revision));
            if !new.is_empty() {
                match cel::evaluate(expression, &new, &self.budget.half()) {
                    Ok(outcomes) => known.extend(new.iter().map(|slice| slice.revision.clone()).zip(outcomes)),
                    Err(why) => *memory = Err(why),
                }
            }
        }
        memory
    }
}

fn fails(item: &PublishedDevice, key: &str, expression: &str) -> Reason {
    let (device, pool) = (&item.device.name, &item.slice.pool);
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
