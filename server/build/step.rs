//! Steps that are skipped while their inputs stay the same. Each fills a folder with files to serve.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::Build;

/// Holds one folder for each step.
pub fn assets_folder(build: &Build) -> PathBuf {
    build.out.join("assets")
}

/// Returns the step's folder, which `make` has filled, now or in an earlier build.
pub fn run(build: &Build, name: &str, inputs: &[PathBuf], make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = assets_folder(build).join(name);
    let stamp_file = build.out.join(format!("{name}.stamp"));
    // This program is an input too: it holds the flags.
    let stamp = stamp(&[inputs, &[std::env::current_exe()?]].concat())?.to_string();
    if fs::read_to_string(&stamp_file).is_ok_and(|old| old == stamp) {
        return Ok(folder);
    }
    fs::write(&stamp_file, "")?;
    empty_folder(&folder)?;
    make(&folder)?;
    if build.release {
        for file in files(&folder)? {
            precompress(&file)?;
        }
    }
    fs::write(&stamp_file, stamp)?;
    Ok(folder)
}

/// A hash of the names, sizes and times of all files at or under `paths`.
pub fn stamp(paths: &[PathBuf]) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        for file in files(path)? {
            let metadata = file.metadata().with_context(|| format!("cannot read {}", file.display()))?;
            (&file, metadata.len(), metadata.modified()?).hash(&mut hasher);
        }
    }
    Ok(hasher.finish())
}

/// The files at or under `path`, sorted, without hidden ones.
pub fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            found.extend(files(&entry.path())?);
        }
    }
    found.sort();
    Ok(found)
}

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn empty_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

/// Runs a program to its end and returns what it printed. Nothing reaches our own output, which Cargo would obey.
pub fn execute(what: &str, command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {what}"))?;
    ensure!(output.status.success(), "{what} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn precompress(file: &Path) -> Result<()> {
    let plain = fs::read(file)?;

    let mut brotli = Vec::new();
    let best = brotli::enc::BrotliEncoderParams { quality: 11, lgwin: 24, ..Default::default() };
    brotli::BrotliCompress(&mut plain.as_slice(), &mut brotli, &best)?;
    fs::write(file.with_added_extension("br"), brotli)?;

    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    gzip.write_all(&plain)?;
    Ok(fs::write(file.with_added_extension("gz"), gzip.finish()?)?)
}
