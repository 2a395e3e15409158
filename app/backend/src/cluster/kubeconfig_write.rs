//! Writing renewed tokens back to a kubeconfig, beside kubectl.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use kubridge_model::yaml;
use serde_json::Value;

use super::kubeconfig_files::{Files, parse, split, string_field, text_of};

/// kubectl holds its lock for one write, so one that outlasts this was left behind.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

/// Sets keys in the `auth-provider` of a context's user, in the file that has that user.
pub fn save_provider_config(files: &[PathBuf], context: &str, changes: &[(&str, &str)]) -> Result<(), String> {
    let merged = Files::read(files).map_err(|error| error.to_string())?;
    let name = string_field(merged.entry("context", context).map_err(|message| message.en)?.1, "user");
    let (file, _) = merged.entry("user", &name).map_err(|message| message.en)?;
    let _lock = Lock::take(file);
    let text = with_provider_config(&text_of(file)?, &name, changes)?;
    // In place, as kubectl writes it, so that its mode, owner, links and mounts stay.
    let written = OpenOptions::new().write(true).open(file).and_then(|mut out| {
        out.write_all(text.as_bytes())?;
        out.set_len(text.len() as u64)?;
        out.sync_all()
    });
    written.map_err(|error| format!("{}: {error}", file.display()))
}

/// Comments and layout stay wherever swapping the old values for the new ones is all it takes.
fn with_provider_config(text: &str, user: &str, changes: &[(&str, &str)]) -> Result<String, String> {
    let (first, rest) = split(text);
    let (mut document, mut swapped) = (parse(first)?, first.to_owned());
    let mut users = document.get_mut("users").and_then(Value::as_array_mut).into_iter().flatten();
    let entry = users.find(|entry| string_field(entry, "name") == user);
    let config = entry.and_then(|entry| entry.pointer_mut("/user/auth-provider/config")?.as_object_mut());
    let config = config.ok_or("the user no longer has an auth-provider")?;
    for &(key, value) in changes {
        if let Some(Value::String(old)) = config.insert(key.to_owned(), value.into())
            && !old.is_empty()
        {
            swapped = swapped.replacen(&old, value, 1);
        }
    }
    if parse(&swapped).is_ok_and(|read| read == document) {
        return Ok(swapped + rest);
    }
    Ok(yaml::write(&document, || false).map_err(|error| error.to_string())? + rest)
}

/// kubectl's way to keep two writers apart: a file beside the kubeconfig.
struct Lock(PathBuf);

impl Lock {
    /// `None` if it cannot be had, which is no reason to lose the only good refresh token.
    fn take(file: &Path) -> Option<Self> {
        let (path, pause) = (file.with_added_extension("lock"), LOCK_TIMEOUT / 20);
        for _ in 0..20 {
            match std::fs::File::create_new(&path) {
                Ok(_) => return Some(Self(path)),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => std::thread::sleep(pause),
                Err(_) => break,
            }
        }
        None
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHANGES: [(&str, &str); 2] = [("id-token", "new-id"), ("refresh-token", "new-refresh")];

    fn user(name: &str, config: &str) -> String {
        format!("- {{name: {name}, user: {{auth-provider: {{name: oidc, config: {{{config}}}}}}}}}\n")
    }

    #[test]
    fn new_tokens_change_nothing_else_in_a_file() {
        let file = |config| format!("# Mine\nusers:\n{}unknown: [kept]\n", user("me", config));
        let saved = with_provider_config(&file("refresh-token: 'old-refresh', id-token: old-id"), "me", &CHANGES);
        assert_eq!(saved.unwrap(), file("refresh-token: 'new-refresh', id-token: new-id"));
    }

    #[test]
    fn a_missing_key_is_added_and_another_user_with_the_same_token_is_left_alone() {
        let old = "refresh-token: old-refresh";
        let file = |config| format!("users:\n{}{}---\nunknown: 'yes'\n", user("other", old), user("me", config));
        let saved = with_provider_config(&file(old), "me", &CHANGES).unwrap();
        assert_eq!(parse(&saved), parse(&file("refresh-token: new-refresh, id-token: new-id")));
        assert!(saved.ends_with("\n---\nunknown: 'yes'\n"), "{saved}");
    }

    #[test]
    fn new_tokens_are_saved_before_a_broken_document() {
        for rest in ["---\n[broken", "...\n[broken"] {
            let saved = with_provider_config(&format!("users:\n{}{rest}", user("me", "")), "me", &CHANGES).unwrap();
            let wanted = format!("users:\n{}", user("me", "id-token: new-id, refresh-token: new-refresh"));
            assert_eq!((parse(&saved), split(&saved).1), (parse(&wanted), rest));
        }
    }
}
