//! The scripts, the style sheet and the files of `public`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::step::{self, execute, file_name};
use crate::{Build, npm};

/// The other sheets follow by name, and build on these.
const FIRST_SHEETS: [&str; 2] = ["tokens.css", "base.css"];

pub fn bundle(build: &Build, bindings: &Path) -> Result<()> {
    let glue = glue(build)?;
    boot(build, bindings, &glue)?;
    style(build)?;
    public(build)
}

fn esbuild(build: &Build) -> Command {
    let mut command = npm::program(build, "esbuild");
    command.args(["--bundle", "--target=es2022", "--charset=utf8", "--log-level=warning"]);
    command.args(build.release.then_some("--minify"));
    command
}

/// Each `frontend/glue/NAME.ts` becomes `NAME.js`, and `NAME.css` if it imports styles. Sub-folders are their parts.
fn glue(build: &Build) -> Result<PathBuf> {
    let sources = build.root.join("frontend/glue");
    let inputs =
        [sources.clone(), build.root.join("frontend/package-lock.json"), build.root.join("frontend/tsconfig.json")];
    step::run(build, "glue", &inputs, |folder| {
        let mut entries = step::files(&sources)?;
        entries.retain(|file| {
            let name = file_name(file);
            file.parent() == Some(&sources) && name.ends_with(".ts") && !name.ends_with(".d.ts")
        });
        if !entries.is_empty() {
            let outdir = format!("--outdir={}", folder.display());
            execute("esbuild", esbuild(build).args(entries).args(["--format=esm", "--loader:.ttf=file", &outdir]))?;
        }
        Ok(())
    })
}

fn boot(build: &Build, bindings: &Path, glue: &Path) -> Result<()> {
    let (boot, loader) = (build.root.join("frontend/boot.ts"), build.root.join("frontend/loader.ts"));
    let inputs = [&*boot, &loader, &build.root.join("frontend/portal.ts"), bindings, glue].map(Path::to_owned);
    step::run(build, "boot", &inputs, |folder| {
        let glue = step::files(glue)?;
        let styled: Vec<&str> = glue.iter().filter_map(|file| file_name(file).strip_suffix(".css")).collect();
        let flags = [
            "--format=iife".to_owned(),
            // The deferred module is looked for beside this script, which is no ES module.
            "--banner:js=const kubridgeScript=document.currentScript.src;".to_owned(),
            "--define:import.meta.url=kubridgeScript".to_owned(),
            format!("--alias:kubridge-bindings={}", bindings.display()),
            format!("--alias:kubridge-loader={}", loader.display()),
            format!("--define:STYLED_GLUE={styled:?}"),
            format!("--outfile={}", folder.join("kubridge.js").display()),
        ];
        execute("esbuild", esbuild(build).arg(&boot).args(flags)).map(drop)
    })?;
    Ok(())
}

fn style(build: &Build) -> Result<()> {
    let sources = build.root.join("style");
    step::run(build, "style", std::slice::from_ref(&sources), |folder| {
        let mut sheets = step::files(&sources)?;
        sheets.retain(|file| file_name(file).ends_with(".css"));
        sheets.sort_by_key(|file| FIRST_SHEETS.iter().position(|first| file.ends_with(first)).unwrap_or(usize::MAX));
        let imports: Vec<String> = sheets.iter().map(|sheet| format!("@import {sheet:?};\n")).collect();
        let entry = build.out.join("kubridge.css");
        fs::write(&entry, imports.concat())?;
        execute("esbuild", esbuild(build).arg(entry).arg(format!("--outdir={}", folder.display()))).map(drop)
    })?;
    Ok(())
}

fn public(build: &Build) -> Result<()> {
    let sources = build.root.join("public");
    step::run(build, "public", std::slice::from_ref(&sources), |folder| {
        // The page is a template, which the server fills in.
        for file in step::files(&sources)?.iter().filter(|file| !file.ends_with("index.html")) {
            fs::copy(file, folder.join(file_name(file)))?;
        }
        Ok(())
    })?;
    Ok(())
}
