//! Which files of a crate use which, read from the source. Test code does not count.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::Visit;
use syn::{Item, ItemUse, UseTree};

/// A module's path below the crate's root.
pub type Module = Vec<String>;
pub type Imports = BTreeMap<Module, BTreeSet<Module>>;

#[derive(Default)]
struct Source {
    /// The path behind each imported name.
    names: BTreeMap<String, Vec<String>>,
    /// Every path that the code mentions. A re-export is no mention: whoever uses it depends on its origin.
    mentions: Vec<Vec<String>>,
}

/// `root` is a crate's `lib.rs` or `main.rs`.
pub fn of_crate(root: &Path) -> Imports {
    let mut sources = BTreeMap::new();
    read(root, root.parent().unwrap(), Vec::new(), &mut sources);
    let used = |module: &Module, source: &Source| {
        let found = source.mentions.iter().filter_map(|path| resolve(&sources, module, path));
        found.filter(|other| other != module).collect()
    };
    sources.iter().map(|(module, source)| (module.clone(), used(module, source))).collect()
}

fn read(file: &Path, folder: &Path, module: Module, sources: &mut BTreeMap<Module, Source>) {
    let mut source = Source::default();
    for item in syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap().items {
        match &item {
            Item::Mod(child) if child.attrs.iter().any(is_for_tests) => {}
            Item::Mod(child) if child.content.is_none() => {
                let name = child.ident.to_string();
                let below = folder.join(&name);
                let files: [PathBuf; 2] = [below.with_extension("rs"), below.join("mod.rs")];
                read(
                    files.iter().find(|file| file.exists()).unwrap(),
                    &below,
                    [&module[..], &[name]].concat(),
                    sources,
                );
            }
            Item::Use(import) => source.visit_item_use(import),
            _ => {
                source.visit_item(&item);
                source.scan(item.to_token_stream());
            }
        }
    }
    sources.insert(module, source);
}

fn is_for_tests(attribute: &syn::Attribute) -> bool {
    let mut words = attribute.to_token_stream().to_string();
    words.retain(|letter| letter != ' ');
    words.starts_with("#[cfg(test") || words.starts_with("#[cfg(all(test")
}

impl Visit<'_> for Source {
    fn visit_item_use(&mut self, import: &ItemUse) {
        let before = self.mentions.len();
        self.add_tree(&import.tree, &[]);
        if !matches!(import.vis, syn::Visibility::Inherited) {
            self.mentions.truncate(before);
        }
    }
}

impl Source {
    fn add_tree(&mut self, tree: &UseTree, above: &[String]) {
        let with = |name: &syn::Ident| match name == "self" && !above.is_empty() {
            true => above.to_vec(),
            false => [above, &[name.to_string()]].concat(),
        };
        let (name, path) = match tree {
            UseTree::Path(step) => return self.add_tree(&step.tree, &with(&step.ident)),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add_tree(tree, above)),
            UseTree::Glob(_) => return self.mentions.push([above, &["*".to_owned()]].concat()),
            UseTree::Name(leaf) => (with(&leaf.ident).pop().unwrap(), with(&leaf.ident)),
            UseTree::Rename(leaf) => (leaf.rename.to_string(), with(&leaf.ident)),
        };
        self.mentions.push(path.clone());
        self.names.insert(name, path);
    }

    /// Reads tokens and not syntax, so that it sees into macros such as `view!`.
    fn scan(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Vec::new(), 0);
        for token in tokens {
            match token {
                TokenTree::Punct(mark)
                    if mark.as_char() == ':' && (colons == 1 || mark.spacing() == Spacing::Joint) =>
                {
                    colons += 1;
                    continue;
                }
                TokenTree::Ident(name) if colons == 2 => path.push(name.to_string()),
                other => {
                    self.mention(std::mem::take(&mut path));
                    match other {
                        TokenTree::Ident(name) => path.push(name.to_string()),
                        TokenTree::Group(group) => self.scan(group.stream()),
                        _ => {}
                    }
                }
            }
            colons = 0;
        }
        self.mention(path);
    }

    /// A lone word counts if it is a type's: one in lower case may be a variable.
    fn mention(&mut self, path: Vec<String>) {
        if path.len() > 1 || path.first().is_some_and(|name| name.starts_with(char::is_uppercase)) {
            self.mentions.push(path);
        }
    }
}

/// The file that defines what `path` names, seen from `module`. `None` for another crate's item, a local one, or a
/// module as such. The features of another crate of ours count as one more feature of this one.
fn resolve(sources: &BTreeMap<Module, Source>, module: &Module, path: &[String]) -> Option<Module> {
    if matches!(path, [library, part, ..] if library.starts_with("kubridge_") && part == "features") {
        return Some(vec!["features".to_owned(), format!("of {}", path[0])]);
    }
    let mut at = module.clone();
    for (index, step) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(step)].concat();
        match step.as_str() {
            "crate" => at.clear(),
            "super" => drop(at.pop()),
            "self" => {}
            // A function may share the name of the module that it is re-exported from.
            _ if sources.contains_key(&child) && index + 1 < path.len() => at = child,
            _ => {
                return match sources[&at].names.get(step) {
                    Some(origin) if origin[0] != *step || sources.contains_key(&child) => {
                        resolve(sources, &at, &[origin, &path[index + 1..]].concat())
                    }
                    Some(_) => None,
                    None => (index > 0 && !sources.contains_key(&child) && !at.is_empty()).then_some(at),
                };
            }
        }
    }
    None
}
