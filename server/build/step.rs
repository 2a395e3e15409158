//! Steps that are skipped while their inputs stay the same. Each fills a folder with files to serve.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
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
    let stamp = format!("{} {}", stamp(&[inputs, &[std::env::current_exe()?]].concat())?, build.release);
    if fs::read_to_string(&stamp_file).is_ok_and(|old| old == stamp) {
        return Ok(folder);
    }
    fs::write(&stamp_file, "")?;
    empty_folder(&folder)?;
    make(&folder)?;
    compress(build, &folder)?;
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

/// Node's compressors are optimised whatever this script's profile is, and need no compiling.
fn compress(build: &Build, folder: &Path) -> Result<()> {
    const SCRIPT: &str = "
        const [release, ...files] = process.argv.slice(1);
        for (const file of files) {
            const plain = fs.readFileSync(file);
            fs.writeFileSync(`${file}.gz`, zlib.gzipSync(plain, { level: release === 'true' ? 9 : 1 }));
            if (release === 'true') fs.writeFileSync(`${file}.br`, zlib.brotliCompressSync(plain));
        }";
    execute("node", Command::new("node").args(["--eval", SCRIPT, &build.release.to_string()]).args(files(folder)?))
        .map(drop)
}
