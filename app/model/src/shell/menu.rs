//! The entries of the navigation, and the setting that shows and hides them for everyone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::edit::Edit;
use crate::base::error::Error;
use crate::base::navigation::NavigationGroup;
use crate::base::pages::{PageId, Placement};
use crate::base::resource::{self, ApiResource};
use crate::base::route::Route;
use crate::base::text::Label;
use crate::kinds::{self, KINDS};
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MenuEntry {
    pub route: Route,
    pub title: Label,
    pub group: NavigationGroup,
}

/// A group's own entries, without those of a group inside it.
pub fn entries(group: NavigationGroup) -> Vec<MenuEntry> {
    if group == NavigationGroup::Custom {
        // Which ones there are depends on the cluster, so one entry stands for them all.
        return vec![MenuEntry {
            route: Route::Page(PageId::Catalog),
            title: Label("By API group", "按 API 分组"),
            group,
        }];
    }
    let kinds = KINDS.iter().filter(|kind| kind.navigation == Some(group));
    let lists = kinds.map(|kind| (Route::List(kind.resource.to_owned()), kind.title));
    let pages = PageId::placed(Placement::Group(group)).map(|page| (Route::Page(page), page.title()));
    lists.chain(pages).map(|(route, title)| MenuEntry { route, title, group }).collect()
}

/// The custom resources that can be listed and have no entry of their own, by API group and kind.
pub fn custom_resources<'a>(served: impl Iterator<Item = &'a ApiResource>) -> Vec<(String, Vec<(Route, String)>)> {
    let mut groups = Vec::<(String, Vec<(Route, String)>)>::new();
    let has_no_entry = |resource: &str| resource::is_custom(resource) && kinds::kind(resource).navigation.is_none();
    for one in served.filter(|one| has_no_entry(&one.resource) && one.supports("list") && one.supports("watch")) {
        let (group, title) = (resource::split(&one.resource).1, one.plural_kind());
        let at = groups.partition_point(|(other, _)| other.as_str() < group);
        if groups.get(at).is_none_or(|(other, _)| other != group) {
            groups.insert(at, (group.to_owned(), Vec::new()));
        }
        if let Err(place) = groups[at].1.binary_search_by(|(_, other)| other.cmp(&title)) {
            groups[at].1.insert(place, (Route::List(one.resource.clone()), title));
        }
    }
    groups
}

/// Every entry in a group, at any depth.
pub fn entries_within(group: NavigationGroup) -> Vec<MenuEntry> {
    entries(group).into_iter().chain(group.children().iter().copied().flat_map(entries_within)).collect()
}

/// Only departures from the default are kept, by the entry's path, so an entry of a later version starts at its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Menu {
    shown: BTreeMap<String, bool>,
}

impl Menu {
    pub fn shows(&self, entry: &MenuEntry) -> bool {
        self.shown.get(&entry.route.path()).copied().unwrap_or(shown_by_default(entry))
    }

    pub fn set(&mut self, entry: &MenuEntry, shown: bool) {
        if shown == shown_by_default(entry) {
            self.shown.remove(&entry.route.path());
        } else {
            self.shown.insert(entry.route.path(), shown);
        }
    }

    pub fn shows_any(&self, group: NavigationGroup) -> bool {
        entries_within(group).iter().any(|entry| self.shows(entry))
    }

    pub fn showing(mut self, group: NavigationGroup) -> Self {
        entries(group).iter().for_each(|entry| self.set(entry, true));
        self
    }

    pub fn merge(mut self, edit: &Edit<Self>) -> Self {
        edit.changes().for_each(|(entry, shown)| self.set(&entry, shown));
        self
    }

    pub fn check(&self) -> Result<(), Error> {
        let known: Vec<_> = all_entries().map(|one| one.route.path()).collect();
        match self.shown.keys().find(|path| !known.contains(path)) {
            Some(path) => Err(Error::invalid(text!("The menu has no entry {path:.80}.", "菜单中没有 {path:.80}。"))),
            None => Ok(()),
        }
    }
}

impl Edit<Menu> {
    /// Each entry that was touched, and whether it is now shown.
    pub fn changes(&self) -> impl Iterator<Item = (MenuEntry, bool)> {
        all_entries().filter_map(|entry| self.field(|menu| menu.shows(&entry)).changed().map(|shown| (entry, shown)))
    }
}

fn all_entries() -> impl Iterator<Item = MenuEntry> {
    NavigationGroup::ALL.iter().copied().flat_map(entries_within)
}

fn shown_by_default(entry: &MenuEntry) -> bool {
    entry.group != NavigationGroup::Devices
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_device_entries_alone_are_off_by_default() {
        let all: Vec<_> = all_entries().collect();
        let hidden: Vec<_> = all.iter().filter(|entry| !Menu::default().shows(entry)).cloned().collect();
        assert_eq!(hidden, entries(NavigationGroup::Devices));
        assert!(all.iter().all(|entry| Menu::default().showing(NavigationGroup::Devices).shows(entry)));
    }

    #[test]
    fn custom_resources_stand_by_group_once_each_under_their_plural() {
        let served = [
            ("geese.zoo.test", "Goose"),
            ("ipranges.net.test", "IPRange"),
            ("feedpolicies.zoo.test", "FeedPolicy"),
            ("geese.zoo.test", "Goose"),
            ("leases.coordination.k8s.io", "Lease"),
            ("gateways.gateway.networking.k8s.io", "Gateway"),
        ];
        let verbs = vec!["list".to_owned(), "watch".to_owned()];
        let served = served.map(|(resource, kind)| ApiResource {
            resource: resource.into(),
            kind: kind.into(),
            verbs: verbs.clone(),
            ..ApiResource::default()
        });
        let groups = custom_resources(served.iter());
        let titles =
            groups.iter().flat_map(|(group, lists)| lists.iter().map(move |(_, title)| format!("{group} {title}")));
        assert_eq!(titles.collect::<Vec<_>>(), ["net.test IPRanges", "zoo.test FeedPolicies", "zoo.test Geese"]);
    }

    #[test]
    fn the_stored_form_holds_only_what_was_changed() {
        let (mut menu, daemon_sets) = (Menu::default(), &entries(NavigationGroup::Workloads)[0]);
        menu.set(daemon_sets, false);
        assert_eq!(serde_json::to_string(&menu).unwrap(), r#"{"shown":{"/resources/daemonsets.apps":false}}"#);
        assert!(menu.check().is_ok());
        menu.set(daemon_sets, true);
        assert_eq!(menu, Menu::default());
        assert!(serde_json::from_str::<Menu>(r#"{"shown":{"/nowhere":true}}"#).unwrap().check().is_err());
    }
}
