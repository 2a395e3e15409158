//! Builds the browser's side and lists its files for `src/assets.rs` to embed.
//!
//! It is a build script so that `cargo build` and `cargo install` give a complete binary. It needs the
//! `wasm32-unknown-unknown` target and npm.

mod bundles;
mod npm;
mod step;
mod table;
mod wasm;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

/// Everything that the assets are made from, relative to the workspace.
const SOURCES: &[&str] = &[
    ".cargo/config.toml",
    "Cargo.lock",
    "Cargo.toml",
    "app/api",
    "app/model/Cargo.toml",
    "app/model/src",
    "app/ui",
    "frontend/Cargo.toml",
    "frontend/boot.ts",
    "frontend/build.rs",
    "frontend/glue",
    "frontend/loader.ts",
    "frontend/package-lock.json",
    "frontend/portal.ts",
    "frontend/src",
    "frontend/tsconfig.json",
    "public",
    "style",
];

/// With either of these set, the assets stay as the last build left them. Clippy sets the first, and never runs
/// the binary; the second is for quick runs of the Rust tests.
const KEEP_ASSETS: [&str; 2] = ["CLIPPY_ARGS", "KUBRIDGE_KEEP_ASSETS"];

pub struct Build {
    /// The workspace's folder.
    root: PathBuf,
    out: PathBuf,
    /// Whether assets are optimised, split, minified and compressed with brotli.
    release: bool,
}

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<()> {
    let server = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let build = Build {
        root: server.parent().context("the server's folder has no parent")?.to_owned(),
        out: env::var("OUT_DIR")?.into(),
        release: cfg!(feature = "release-assets") && env::var("PROFILE")? == "release",
    };
    for name in KEEP_ASSETS {
        println!("cargo::rerun-if-env-changed={name}");
    }
    if KEEP_ASSETS.iter().all(|name| env::var_os(name).is_none()) {
        for source in SOURCES {
            // Relative, so that the check follows a checkout that was moved or shares its target folder.
            println!("cargo::rerun-if-changed=../{source}");
        }
        wasm::check_target()?;
        npm::install(&build)?;
        let bindings = wasm::compile(&build)?;
        bundles::bundle(&build, &bindings)?;
    }
    table::write(&build)
}
