//! The console's one key. Every other key is derived from it, and it is kept apart from the database.

use std::io::{ErrorKind, Write};
use std::path::Path;

use kubridge_model::base::error::Error;
use ring::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::hmac;
use ring::rand::{SecureRandom, SystemRandom};

use super::StoreError;

const SHORTEST_KEY: usize = 32;

pub struct Secret(hmac::Key);

impl Secret {
    /// Any text of 32 bytes or more. White space around it does not count, since editors add line ends.
    pub(super) fn read(file: &Path) -> Result<Self, StoreError> {
        let shown = file.display();
        let bytes = std::fs::read(file).map_err(|cause| StoreError(format!("cannot read the key {shown}: {cause}")))?;
        // A key is never decoded: it may be any bytes, and other bytes would open nothing that is stored.
        let key = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        if key.len() < SHORTEST_KEY {
            return Err(StoreError(format!(
                "the key {shown} is shorter than {SHORTEST_KEY} bytes; make one with `openssl rand -hex 32`"
            )));
        }
        Ok(Self(hmac::Key::new(hmac::HMAC_SHA512, key)))
    }

    /// Makes the file unless it exists. Of two consoles that start together, the first one's key stays.
    pub(super) fn create(file: &Path) -> std::io::Result<()> {
        if file.exists() {
            return Ok(());
        }
        // A temporary file is private to its owner.
        let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
        writeln!(draft, "{}", hex::encode(random::<32>()))?;
        draft.as_file().sync_all()?;
        match draft.persist_noclobber(file) {
            Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => Err(failed.into()),
            _ => Ok(()),
        }
    }

    /// A key for one purpose, which tells nothing of the keys for others.
    pub fn derive(&self, purpose: &str) -> [u8; 64] {
        let mut key = [0; 64];
        key.copy_from_slice(hmac::sign(&self.0, purpose.as_bytes()).as_ref());
        key
    }

    /// Encrypts, to hex. It opens only with the same `context`, so a sealed value cannot be moved to another row.
    pub fn seal(&self, context: &str, plain: &[u8]) -> String {
        let (nonce, mut sealed) = (random::<NONCE_LEN>(), plain.to_vec());
        self.cipher()
            .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::from(context), &mut sealed)
            .expect("AES-GCM takes up to 64 GB");
        hex::encode(nonce) + &hex::encode(sealed)
    }

    pub fn open(&self, context: &str, sealed: &str) -> Result<Vec<u8>, Error> {
        let opened = || {
            let mut bytes = hex::decode(sealed).ok()?;
            let (nonce, body) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
            let nonce = Nonce::assume_unique_for_key(*nonce);
            Some(self.cipher().open_in_place(nonce, Aad::from(context), body).ok()?.to_vec())
        };
        opened().ok_or_else(|| Error::internal("a stored value is damaged, or was encrypted with another key"))
    }

    fn cipher(&self) -> LessSafeKey {
        let key = UnboundKey::new(&AES_256_GCM, &self.derive("sealing")[..32]);
        LessSafeKey::new(key.expect("AES-256 takes a key of 32 bytes"))
    }
}

fn random<const LENGTH: usize>() -> [u8; LENGTH] {
    let mut bytes = [0; LENGTH];
    SystemRandom::new().fill(&mut bytes).expect("the system gives random numbers");
    bytes
}

/// 192 random bits, as 48 hex digits.
pub fn random_word() -> String {
    hex::encode(random::<24>())
}

/// SHA-256 in hex. It suits a [`random_word`], and not a password.
pub fn digest(text: &str) -> String {
    hex::encode(ring::digest::digest(&ring::digest::SHA256, text.as_bytes()))
}
