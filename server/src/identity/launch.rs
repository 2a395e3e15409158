//! A personal console's sign-in: the token in the printed URL, and the ticket that it is exchanged for.
//!
//! A browser sends a host's cookies to all its ports, and on loopback those lead to other programs and to pods. So a
//! window's ticket is good only with an origin key, which the page keeps in its own origin's storage.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::SocketAddr;

use jiff::Timestamp;
use kubridge_backend::Console;
use kubridge_backend::store::{Store, random_word};
use kubridge_model::base::error::Error;
use subtle::ConstantTimeEq;

use super::Session;
use super::cookies::Jar;
use crate::settings::Settings;

const LIFETIME_SECONDS: i64 = 7 * 24 * 60 * 60;
/// A stored word that every ticket depends on, and that `--sign-out` replaces.
const GENERATION: &str = "launch-round";
/// Ends a ticket that needs its origin key.
const KEYED: &str = ".keyed";

/// Who opened the launch URL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Client {
    Window,
    /// In another site's page, it may be denied storage.
    Frame,
    /// Such as curl, which has no storage and visits no other port.
    Program,
}

pub struct Launch {
    pub token: String,
    /// A digest of what a sign-in opens, so that it does not carry over to a launch that offers something else.
    scope: String,
    store: Store,
}

impl Launch {
    pub async fn new(settings: &Settings, address: SocketAddr, console: &Console) -> Result<Self, Error> {
        let (store, console) = (console.store(), console.info());
        if settings.sign_out {
            store.set_setting(GENERATION, &random_word()).await?;
        }
        let generation = store.setting::<String>(GENERATION).await?;
        let mut scope = DefaultHasher::new();
        (address, &settings.kubeconfig, console.read_only, generation).hash(&mut scope);
        // Imports are part of the console, and come and go while it runs.
        console.clusters.iter().filter(|cluster| !cluster.imported).for_each(|cluster| cluster.id.hash(&mut scope));
        Ok(Self { token: random_word(), scope: format!("{:x}", scope.finish()), store: store.clone() })
    }

    /// Signs the client in, if the token is the right one. Gives a window's origin key.
    pub fn exchange(&self, token: &str, jar: &mut Jar, client: Client) -> Option<String> {
        if token.as_bytes().ct_ne(self.token.as_bytes()).into() {
            return None;
        }
        let known = jar.tickets().iter().find_map(|ticket| self.session(ticket));
        let browser = known.map_or_else(random_word, |session| session.browser);
        let (expires, suffix) =
            (Timestamp::now().as_second() + LIFETIME_SECONDS, if client == Client::Window { KEYED } else { "" });
        jar.set_ticket(
            &format!("{browser}.{expires}.{}{suffix}", self.scope),
            LIFETIME_SECONDS,
            client == Client::Frame,
        );
        (client == Client::Window).then(|| self.origin_key(&browser))
    }

    fn origin_key(&self, browser: &str) -> String {
        hex::encode(&self.store.secret().derive(&format!("origin key {browser}"))[..16])
    }

    pub fn session(&self, ticket: &str) -> Option<Session> {
        let plain = ticket.strip_suffix(KEYED).unwrap_or(ticket);
        let [browser, expires, scope] = plain.split('.').collect::<Vec<_>>()[..] else { return None };
        let origin_key = (plain != ticket).then(|| self.origin_key(browser));
        let (browser, ticket) = (browser.to_owned(), Some(plain.to_owned()));
        let session = Session { browser, ticket, origin_key, expires: expires.parse().ok()?, shared: None };
        (scope == self.scope && session.seconds_left() > 0).then_some(session)
    }
}
