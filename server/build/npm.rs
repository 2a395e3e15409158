//! The npm packages of `frontend`: the editor, the terminal, the bundler and the WASM optimiser.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::Build;
use crate::step::execute;

/// Installs the packages unless they are those of the lock file. `./x` keeps the same record of that.
pub fn install(build: &Build) -> Result<()> {
    let frontend = build.root.join("frontend");
    let lock = fs::read(frontend.join("package-lock.json"))?;
    let record = frontend.join("node_modules/.installed-lock.json");
    if fs::read(&record).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    execute("npm", Command::new("npm").arg("--version"))
        .context("Kubridge's build needs npm. Install Node.js 20 or newer, or build with `./x dist`, which does")?;
    execute("`npm ci`", Command::new("npm").args(["ci", "--include=dev", "--ignore-scripts"]).current_dir(&frontend))?;
    Ok(fs::write(record, lock)?)
}

/// A command for a program that one of the packages brings.
pub fn program(build: &Build, name: &str) -> Command {
    let frontend = build.root.join("frontend");
    let mut command = Command::new(frontend.join("node_modules/.bin").join(name));
    command.current_dir(frontend);
    command
}
