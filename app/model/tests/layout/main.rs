//! Holds the workspace's crates to the layout in docs/architecture.md.

#![allow(clippy::unwrap_used)]

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use self::imports::{Imports, Module};

const FEATURES: &str = "access admin changes configuration containers devices helm home manifests network nodes pipelines problems rollouts usage workloads";

/// Each crate's root file and its modules, by layer: foundations, engines, features and wiring.
const CRATES: [(&str, [&str; 4]); 5] = [
    (
        "app/model/src/lib.rs",
        [
            "base kube yaml",
            "actions cache detail form identity list operations review",
            "features",
            "kinds shell topics",
        ],
    ),
    (
        "app/backend/src/lib.rs",
        [
            "base cluster store",
            "actions analysis cache console detail form identity list live operations review shell",
            "features",
            "runners topics",
        ],
    ),
    ("app/api/src/lib.rs", ["caller client error", "actions form identity list operations review shell", FEATURES, ""]),
    (
        "app/ui/src/lib.rs",
        ["runtime widgets", "actions detail form identity list operations review shell", "features", "app"],
    ),
    (
        "server/src/main.rs",
        ["assets data guard limits monitoring refusal serving settings state", "identity stream", "features", "routes"],
    ),
];

fn imports(root: &str) -> Imports {
    imports::of_crate(&Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("../..").join(root))
}

fn edges(imports: &Imports) -> impl Iterator<Item = (&Module, &Module)> {
    imports.iter().flat_map(|(user, used)| used.iter().map(move |used| (user, used)))
}

/// The imports that close a circle among files, or among the folders that hold them.
fn circles(imports: &Imports) -> Vec<String> {
    let mut found = BTreeSet::new();
    for depth in 1..=imports.keys().map(Vec::len).max().unwrap() {
        let unit = |module: &'_ Module| module[..depth.min(module.len())].join("::");
        let between: BTreeMap<_, _> = edges(imports).map(|edge| ((unit(edge.0), unit(edge.1)), edge)).collect();
        let graph = DiGraphMap::<_, ()>::from_edges(between.keys().map(|(user, used)| (user, used)));
        for circle in tarjan_scc(&graph) {
            let inside =
                |(user, used): &(String, String)| user != used && circle.contains(&user) && circle.contains(&used);
            found.extend(between.iter().filter(|(units, _)| inside(units)).map(|(_, edge)| describe(*edge)));
        }
    }
    found.into_iter().collect()
}

/// The modules that have no layer, and the imports that point to a higher one.
fn upward(imports: &Imports, layers: [&str; 4]) -> Vec<String> {
    let layer = |module: &Module| match module.first() {
        // Another crate's features too, even where this crate's have no folder of that name.
        Some(top) if top == "features" => Some(2),
        Some(top) => layers.iter().position(|names| names.split(' ').any(|name| name == top)),
        None => Some(layers.len()),
    };
    let unplaced = imports.keys().filter(|module| module.len() == 1 && layer(module).is_none());
    let upward = edges(imports).filter(|(user, used)| layer(user).is_some_and(|own| Some(own) < layer(used)));
    unplaced.map(|module| format!("{} has no layer", module[0])).chain(upward.map(describe)).collect()
}

fn describe((user, used): (&Module, &Module)) -> String {
    format!("{} uses {}", user.join("::"), used.join("::"))
}

fn assert_none(check: impl Fn(&Imports, [&str; 4]) -> Vec<String>) {
    let in_crate = |(root, layers)| check(&imports(root), layers).into_iter().map(move |one| format!("{root}: {one}"));
    let found: Vec<_> = CRATES.into_iter().flat_map(in_crate).collect();
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn imports_point_down_the_layers() {
    assert_none(upward);
}

#[test]
fn no_files_or_folders_import_each_other_in_a_circle() {
    assert_none(|imports, _| circles(imports));
}

#[test]
fn a_feature_has_the_same_name_in_every_crate() {
    assert_none(|imports, _| {
        let features = imports.keys().filter(|module| module.len() == 2 && module[0] == "features");
        features.filter(|module| !FEATURES.split(' ').any(|name| name == module[1])).map(|one| one.join("::")).collect()
    });
}

#[test]
fn the_checks_see_through_re_exports_and_macros_and_pass_over_tests() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("lib.rs", "mod low; mod high; mod other; pub use high::Button;"),
        ("low.rs", "use kubridge_model::features::helm; fn draw() { view! { <p>{crate::Button::new()}</p> } }"),
        ("high.rs", "use crate::{low, other::Helper}; pub struct Button; fn press() { low::draw() }"),
        ("other.rs", "pub struct Helper; #[cfg(test)] mod tests { use crate::high::Button; }"),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let imports = imports::of_crate(&folder.path().join("lib.rs"));
    assert_eq!(circles(&imports), ["high uses low", "low uses high"]);
    assert_eq!(
        upward(&imports, ["low", "high", "features", ""]),
        ["other has no layer", "low uses features::of kubridge_model", "low uses high"]
    );
    assert_eq!(
        upward(&imports, ["low", "high other", "", ""]),
        ["low uses features::of kubridge_model", "low uses high"]
    );
}
