//! Paths inside a container. Each starts with `/`, so no tool can take one for an option.

use crate::base::error::Error;
use crate::text;

const MAX_NAME_BYTES: usize = 255;
const MAX_PATH_BYTES: usize = 4095;

/// Resolves `.`, `..` and doubled slashes, without asking the container.
pub fn normal(typed: &str) -> String {
    let mut names = Vec::new();
    for name in typed.split('/') {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            name => names.push(name),
        }
    }
    format!("/{}", names.join("/"))
}

/// [`normal`], for a path that is to reach a container.
pub fn checked(typed: &str) -> Result<String, Error> {
    if typed.len() > MAX_PATH_BYTES || typed.contains('\0') {
        return Err(Error::invalid(text!(
            "A path takes at most {MAX_PATH_BYTES} bytes, and no NUL character.",
            "路径最长 {MAX_PATH_BYTES} 字节，且不能包含 NUL 字符。"
        )));
    }
    Ok(normal(typed))
}

pub fn join(folder: &str, name: &str) -> String {
    format!("{}/{name}", folder.trim_end_matches('/'))
}

/// [`join`], for a name that is to be created.
pub fn child(folder: &str, name: &str) -> Result<String, Error> {
    if matches!(name, "" | "." | "..") || name.contains(['/', '\0']) {
        return Err(Error::invalid(text!(
            "A name cannot be empty, “.” or “..”, or hold a “/”.",
            "名称不能为空，不能是 “.” 或 “..”，也不能包含 “/”。"
        )));
    }
    match name.len() {
        ..=MAX_NAME_BYTES => checked(&join(folder, name)),
        bytes => Err(Error::invalid(text!(
            "A name takes at most {MAX_NAME_BYTES} bytes, and this one has {bytes}.",
            "名称最长 {MAX_NAME_BYTES} 字节，当前为 {bytes} 字节。"
        ))),
    }
}

/// The folder and the name of a normal path. The root has an empty name.
pub fn split(path: &str) -> (&str, &str) {
    match path.rsplit_once('/') {
        Some(("", name)) => ("/", name),
        found => found.unwrap_or(("/", path)),
    }
}

/// A name with its control characters made visible, so that `a⏎b` does not pass for `a b`.
pub fn visible(name: &str) -> String {
    let picture = |letter: char| char::from_u32(0x2400 + letter as u32).filter(|_| letter < ' ').unwrap_or(letter);
    name.chars().map(picture).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_absolute_and_keeps_odd_names_exactly() {
        let cases = [("", "/"), ("-n", "/-n"), ("//a/./b/../c/", "/a/c"), ("/../..", "/"), ("/a\n/ b ", "/a\n/ b ")];
        for (typed, path) in cases {
            assert_eq!(normal(typed), path);
        }
        assert_eq!([split("/a/b"), split("/a"), split("/")], [("/a", "b"), ("/", "a"), ("/", "")]);
        assert_eq!(visible("a\nb 报告"), "a␊b 报告");
    }

    #[test]
    fn a_new_name_stays_inside_its_folder() {
        assert_eq!(child("/", "a'b;$(x)").unwrap(), "/a'b;$(x)");
        for bad in ["", ".", "..", "../x", "a\0", &"长".repeat(86)] {
            assert!(child("/data", bad).is_err(), "{bad}");
        }
    }
}
