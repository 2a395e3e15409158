//! How many live streams each browser holds.

use super::counter::{Counted, Counter};

/// Over HTTP/1.1 a browser opens six connections to a host, for all its tabs. The others stay free for requests.
const STREAMS_PER_BROWSER: usize = 3;
/// Over HTTP/2 all tabs share one connection, on which servers and proxies allow a hundred requests or more.
const MULTIPLEXED_STREAMS_PER_BROWSER: usize = 64;

#[derive(Default)]
pub struct BrowserStreams(Counter<String>);

impl BrowserStreams {
    pub fn acquire(&self, browser: &str, multiplexed: bool) -> Option<Counted<String>> {
        let limit = if multiplexed { MULTIPLEXED_STREAMS_PER_BROWSER } else { STREAMS_PER_BROWSER };
        self.0.acquire(browser.to_owned(), limit)
    }
}
