//! The entries of the navigation, and the setting that shows and hides them for everyone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::edit::Edit;
use crate::base::error::Error;
use crate::base::navigation::NavigationGroup;
use crate::base::pages::{PageId, Placement};
use crate::base::route::Route;
use crate::base::text::Label;
use crate::kinds::KINDS;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MenuEntry {
    pub route: Route,
    pub title: Label,
    pub group: NavigationGroup,
}

/// A group's own entries, without those of a group inside it.
pub fn entries(group: NavigationGroup) -> Vec<MenuEntry> {
    let kinds = KINDS.iter().filter(|kind| kind.navigation == Some(group));
    let lists = kinds.map(|kind| (Route::List(kind.resource.to_owned()), kind.title));
    let pages = PageId::placed(Placement::Group(group)).map(|page| (Route::Page(page), page.title()));
    lists.chain(pages).map(|(route, title)| MenuEntry { route, title, group }).collect()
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

    pub fn with_devices(mut self) -> Self {
        entries(NavigationGroup::Devices).iter().for_each(|entry| self.set(entry, true));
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
        assert!(all.iter().all(|entry| Menu::default().with_devices().shows(entry)));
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
