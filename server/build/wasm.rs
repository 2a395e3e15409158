//! The frontend crate, compiled by a nested Cargo, bound to JavaScript and, for a release, split and optimised.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::step::{self, execute};
use crate::{Build, npm};

const TARGET: &str = "wasm32-unknown-unknown";

/// What the outer Cargo tells this script about the server's build. Passed on, it would override
/// `.cargo/config.toml`, or make the nested build differ from the same command typed in a shell.
const OUTER_VARIABLES: &[&str] = &[
    "CARGO_BUILD_BUILD_DIR",
    "CARGO_CFG_",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_FEATURE_",
    "CARGO_MANIFEST_",
    "CARGO_PKG_",
    "OUT_DIR",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];

/// What rustc emits by default. A stripped module no longer says so itself.
const FEATURES: [&str; 6] = [
    "--enable-bulk-memory",
    "--enable-multivalue",
    "--enable-mutable-globals",
    "--enable-nontrapping-float-to-int",
    "--enable-reference-types",
    "--enable-sign-ext",
];

pub fn check_target() -> Result<()> {
    let mut rustc = Command::new(env::var("RUSTC")?);
    let libraries = execute("rustc", rustc.args(["--print", "target-libdir", "--target", TARGET]))?;
    ensure!(
        Path::new(libraries.trim()).is_dir(),
        "Kubridge's build needs Rust's {TARGET} target. Run `rustup target add {TARGET}`, \
         or build with `./x dist`, which installs it"
    );
    Ok(())
}

/// Makes the asset `kubridge.wasm`, for a release also the module of `app/ui/src/app/download.rs`, and
/// returns the JavaScript module that starts it.
pub fn compile(build: &Build) -> Result<PathBuf> {
    let compiled = cargo(build)?;
    let bindings = build.out.join("bindings");
    step::run(build, "wasm", std::slice::from_ref(&compiled), |folder| {
        step::empty_folder(&bindings)?;
        let (main, deferred) =
            if build.release { split(&compiled, &bindings)? } else { (compiled.clone(), Vec::new()) };
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(&main)
            .keep_lld_exports(build.release)
            .out_name("kubridge")
            .web(true)?
            .typescript(false)
            .omit_default_module_path(true)
            .demangle(false)
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(&bindings)
            .context("wasm-bindgen failed")?;
        let (bound, asset) = (bindings.join("kubridge_bg.wasm"), folder.join("kubridge.wasm"));
        if !build.release {
            return Ok(fs::rename(bound, asset)?);
        }
        optimise(build, &bound, &asset)?;
        deferred.iter().try_for_each(|module| optimise(build, module, &folder.join(step::file_name(module))))
    })?;
    Ok(bindings.join("kubridge.js"))
}

/// The main module and the others. The script that loads them is written beside the bindings, which import it.
#[cfg(feature = "release-assets")]
fn split(compiled: &Path, bindings: &Path) -> Result<(PathBuf, Vec<PathBuf>)> {
    let (whole, main) = (fs::read(compiled)?, bindings.join("main.wasm"));
    let mut options = wasm_split_cli_support::Options::new(&whole);
    (options.output_dir, options.main_out_path, options.main_module) = (bindings, &main, "./kubridge.js");
    let parts = wasm_split_cli_support::transform(options);
    Ok((main, parts.map_err(|error| anyhow::anyhow!("the split failed: {error:#}"))?.split_modules))
}

#[cfg(not(feature = "release-assets"))]
fn split(_: &Path, _: &Path) -> Result<(PathBuf, Vec<PathBuf>)> {
    anyhow::bail!("splitting needs the feature release-assets")
}

fn optimise(build: &Build, module: &Path, asset: &Path) -> Result<()> {
    let mut wasm_opt = npm::program(build, "wasm-opt");
    execute("wasm-opt", wasm_opt.args(FEATURES).args(["-Oz", "--strip-debug"]).arg(module).arg("-o").arg(asset))
        .map(drop)
}

fn cargo(build: &Build) -> Result<PathBuf> {
    // OUT_DIR lies under <target>/<profile>/build. The outer Cargo holds the lock on <target>/<profile>.
    let scripts = build.out.ancestors().find(|folder| folder.ends_with("build"));
    let target_dir = scripts.and_then(|folder| folder.ancestors().nth(2)).unwrap_or(&build.out).join("web");
    let (profile, folder) = if build.release { ("wasm", "wasm") } else { ("dev", "debug") };

    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.current_dir(&build.root).args(["build", "-p", "kubridge-frontend", "--target", TARGET, "--profile", profile]);
    cargo.arg("--target-dir").arg(&target_dir);
    for (name, _) in env::vars_os() {
        if OUTER_VARIABLES.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes())) {
            cargo.env_remove(name);
        }
    }
    execute("the frontend's build", &mut cargo)?;
    Ok(target_dir.join(TARGET).join(folder).join("kubridge_frontend.wasm"))
}
