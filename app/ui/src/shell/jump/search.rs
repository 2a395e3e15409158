//! Following the lists that the jump box searches.

use kubridge_model::base::route::Route;
use kubridge_model::list::ListQuery;
use kubridge_model::shell::jump::{Answer, Destination, Jump, JumpResults, is_same_search};
use leptos::prelude::*;

use crate::runtime::live::Feed;
use crate::runtime::scope::Scope;
use crate::runtime::{console, discovery, live, recent, router};

/// What `typed` leads to. The server is asked about `settled`, which is the same text after a pause in the typing.
pub fn follow(scope: Scope, typed: RwSignal<String>, settled: RwSignal<String>) -> Memo<JumpResults> {
    let Scope { clusters, namespaces } = scope;
    let discoveries: Vec<_> = clusters.iter().map(|cluster| discovery::resources(cluster)).collect();
    let (here, room) = (router::route().resource().map(str::to_owned), live::free_slots());
    let mut recent = recent::objects();
    recent.retain(|object| Route::detail(object) != router::route());
    let jump = Memo::new(move |_| {
        let feeds: Vec<_> = discoveries.iter().map(|discovery| discovery.get()).collect();
        let served: Vec<_> = feeds.iter().filter_map(Feed::ready).flat_map(|all| all.to_vec()).collect();
        let places = Destination::all(|page| console::info().offers(page), &served);
        let is_discovering = !feeds.is_empty() && feeds.iter().all(|feed| matches!(feed, Feed::Loading));
        let (clusters, namespaces) = (clusters.clone(), namespaces.clone());
        Jump { places, clusters, namespaces, here: here.clone(), recent: recent.clone(), is_discovering, room }
    });
    let queries = Memo::new(move |_| jump.read().queries(&settled.get()));
    let answers = RwSignal::new(Vec::new());
    Effect::new(move || queries.get().into_iter().for_each(|query| untrack(|| collect(query, answers))));
    Memo::new(move |_| jump.read().outcome(&typed.get(), &answers.read()))
}

/// An answer outlives its query, so that the hits do not flash between two keys.
fn collect(query: ListQuery, answers: RwSignal<Vec<Answer>>) {
    let feed = live::follow_list(Signal::stored(Some(query.clone())));
    Effect::new(move || {
        let page = match feed.get() {
            Feed::Loading => return,
            Feed::Ready(page) => Ok(page),
            Feed::Failed(error) => Err(error),
        };
        answers.update(|answers| {
            answers.retain(|(asked, _)| !is_same_search(asked, &query));
            answers.push((query.clone(), page));
        });
    });
}
