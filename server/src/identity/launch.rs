//! A personal console's sign-in: the token in the printed URL, and the ticket that it is exchanged for.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::SocketAddr;

use jiff::Timestamp;
use kubridge_backend::Console;
use kubridge_backend::store::random_word;
use kubridge_model::base::error::Error;
use subtle::ConstantTimeEq;

use super::Session;
use super::cookies::Jar;
use crate::settings::Settings;

const LIFETIME_SECONDS: i64 = 7 * 24 * 60 * 60;
/// A stored word that every ticket depends on, and that `--sign-out` replaces.
const GENERATION: &str = "launch-round";

pub struct Launch {
    pub token: String,
    /// A digest of what a sign-in opens, so that it does not carry over to a launch that offers something else.
    scope: String,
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
        Ok(Self { token: random_word(), scope: format!("{:x}", scope.finish()) })
    }

    /// Signs the browser in, if the token is the right one.
    pub fn exchange(&self, token: &str, jar: &mut Jar, framed: bool) {
        if token.as_bytes().ct_eq(self.token.as_bytes()).into() {
            let known = jar.tickets().iter().find_map(|ticket| self.session(ticket));
            let browser = known.map_or_else(random_word, |session| session.browser);
            let ticket = format!("{browser}.{}.{}", Timestamp::now().as_second() + LIFETIME_SECONDS, self.scope);
            jar.set_ticket(&ticket, LIFETIME_SECONDS, framed);
        }
    }

    pub fn session(&self, ticket: &str) -> Option<Session> {
        let [browser, expires, scope] = ticket.split('.').collect::<Vec<_>>()[..] else { return None };
        let (browser, ticket) = (browser.to_owned(), Some(ticket.to_owned()));
        let session = Session { browser, ticket, expires: expires.parse().ok()?, shared: None };
        (scope == self.scope && session.seconds_left() > 0).then_some(session)
    }
}
