//! Writes `assets.rs`: the table of embedded files, and the build's name.

use std::collections::HashSet;
use std::fmt::Write;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::Build;
use crate::step::{self, file_name};

pub fn write(build: &Build) -> Result<()> {
    let folder = step::assets_folder(build);
    fs::create_dir_all(&folder)?;
    let mut files = step::files(&folder)?;
    files.retain(|file| file.extension().is_none_or(|extension| extension != "br" && extension != "gz"));

    let mut hasher = DefaultHasher::new();
    let mut names = HashSet::new();
    let mut rows = String::new();
    for file in &files {
        let name = file_name(file);
        ensure!(names.insert(name), "two assets are named {name}: rename the one in frontend/glue or public");
        if build.release {
            (name, fs::read(file)?).hash(&mut hasher);
        } else {
            // Reading a debug module would take longer than anything else here.
            step::stamp(std::slice::from_ref(file))?.hash(&mut hasher);
        }
        let (brotli, gzip) = (compressed(file, "br"), compressed(file, "gz"));
        writeln!(rows, "Asset {{ name: {name:?}, plain: include_bytes!({file:?}), brotli: {brotli}, gzip: {gzip} }},")?;
    }

    let hash = hasher.finish();
    let table = format!("const HASH: &str = \"{hash:016x}\";\nstatic ASSETS: &[Asset] = &[\n{rows}];\n");
    Ok(fs::write(build.out.join("assets.rs"), table)?)
}

fn compressed(file: &Path, extension: &str) -> String {
    let file = file.with_added_extension(extension);
    if file.exists() { format!("Some(include_bytes!({file:?}))") } else { "None".to_owned() }
}
