//! The pages and lists that can be jumped to, and the names that each answers to.

use crate::base::navigation::NavigationGroup;
use crate::base::pages::{PageId, Placement};
use crate::base::resource;
use crate::base::resource::ApiResource;
use crate::base::route::Route;
use crate::base::text::{Label, Text};
use crate::shell::menu;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    pub route: Route,
    pub title: Text,
    /// In lower case.
    names: Vec<String>,
}

/// How much of a name was typed, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameMatch {
    Whole,
    Start,
    Part,
    /// Nothing of the name, but part of an image.
    Image,
}

impl NameMatch {
    /// Both are in lower case.
    pub(super) fn of(name: &str, typed: &str) -> Option<Self> {
        match name.strip_prefix(typed) {
            Some("") => Some(Self::Whole),
            Some(_) => Some(Self::Start),
            None => typed.split_whitespace().all(|word| name.contains(word)).then_some(Self::Part),
        }
    }
}

impl Destination {
    /// The console's own pages and kinds in the order of the navigation, and then every other kind of `served`.
    /// With nothing served, as when no cluster answers, all of the console's own are offered.
    pub fn all(offered: fn(PageId) -> bool, served: &[ApiResource]) -> Vec<Self> {
        let pages = |placement| PageId::placed(placement).map(|page| (Route::Page(page), page.title()));
        let first = [(Route::Home, Label("Overview", "概览"))].into_iter().chain(pages(Placement::Top));
        let groups = NavigationGroup::ALL.iter().copied().filter(|group| *group != NavigationGroup::Custom);
        let entries = groups.flat_map(menu::entries_within).map(|one| (one.route, one.title));
        let own = first.chain(entries).chain(pages(Placement::Settings));
        let own = own.filter(|(route, _)| !matches!(route, Route::Page(page) if !offered(*page)));
        let mut places: Vec<_> = own.map(|(route, title)| Self::new(route, title.into())).collect();
        places.retain(|place| {
            let is_served = |resource| served.iter().any(|one| one.resource == resource);
            served.is_empty() || place.route.resource().is_none_or(is_served)
        });
        for one in served.iter().filter(|one| one.supports("list") && one.supports("watch")) {
            let route = Route::List(one.resource.clone());
            let at = places.iter().position(|place| place.route == route).unwrap_or_else(|| {
                places.push(Self::new(route, Text::verbatim(&one.plural_kind())));
                places.len() - 1
            });
            let (kind, group) = (one.kind.to_lowercase(), resource::split(&one.resource).1);
            // As `kubectl get -o name` spells it.
            places[at].names.extend((!group.is_empty()).then(|| format!("{kind}.{group}")));
            places[at].names.extend(one.short_names.iter().cloned().chain([kind]));
        }
        places
    }

    fn new(route: Route, title: Text) -> Self {
        let spellings = route.resource().into_iter().flat_map(|whole| [whole, resource::split(whole).0]);
        let keywords = if let Route::Page(page) = route { page.keywords() } else { &[] };
        let names = spellings
            .chain([title.en.as_str(), title.zh.as_str()])
            .chain(keywords.iter().copied())
            .map(str::to_lowercase)
            .collect();
        Self { route, title, names }
    }

    pub(super) fn fit(&self, typed: &str) -> Option<NameMatch> {
        self.names.iter().filter_map(|name| NameMatch::of(name, typed)).min()
    }
}
