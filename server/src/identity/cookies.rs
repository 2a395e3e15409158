//! The cookies: the signed ticket of a sign-in, and sealed notes for the way to a provider and back.

use axum::http::header::{COOKIE, SET_COOKIE};
use axum::http::{HeaderMap, HeaderValue};
use cookie::time::Duration;
use cookie::{Cookie, CookieBuilder, CookieJar, Key, SameSite};
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::guard::header_text;

/// Time enough to find a second factor.
const NOTE_SECONDS: i64 = 15 * 60;

pub struct Cookies {
    pub key: Key,
    /// Tells consoles apart, because browsers share cookies between the ports of a host.
    pub name: String,
    pub base_path: String,
    /// Whether the console itself serves HTTPS.
    pub tls: bool,
}

/// The cookies of one request, and the changes to them that its reply will carry.
pub struct Jar<'a> {
    cookies: &'a Cookies,
    request: &'a HeaderMap,
    pub reply: HeaderMap,
}

impl Cookies {
    pub fn of<'a>(&'a self, request: &'a HeaderMap) -> Jar<'a> {
        Jar { cookies: self, request, reply: HeaderMap::new() }
    }
}

impl Jar<'_> {
    pub fn https(&self) -> bool {
        let forwarded = header_text(self.request, "x-forwarded-proto").and_then(|all| all.split(',').next());
        self.cookies.tls || forwarded.map(str::trim) == Some("https")
    }

    /// A window's own ticket comes before a frame's.
    pub fn tickets(&self) -> Vec<String> {
        let all = ["", "_framed"].into_iter().flat_map(|suffix| self.received(suffix));
        let verified = all.filter_map(|cookie| CookieJar::new().signed(&self.cookies.key).verify(cookie));
        verified.map(|cookie| cookie.value().to_owned()).collect()
    }

    /// A frame gets two cookies. Browsers refuse the first in another site's page, and the second over plain HTTP.
    pub fn set_ticket(&mut self, ticket: &str, seconds: i64, framed: bool) {
        let own = self.cookie("", ticket, seconds).same_site(SameSite::Strict);
        let partitioned =
            self.cookie("_framed", ticket, seconds).same_site(SameSite::None).secure(true).partitioned(true);
        let mut jar = CookieJar::new();
        for cookie in [own].into_iter().chain(framed.then_some(partitioned)) {
            jar.signed_mut(&self.cookies.key).add(cookie);
        }
        self.send(&jar);
    }

    /// Unlike a ticket, a note comes along when another site sends the browser back here.
    pub fn set_note(&mut self, name: &str, note: &impl Serialize) {
        let value = serde_json::to_string(&(Timestamp::now().as_second() + NOTE_SECONDS, note)).unwrap_or_default();
        let mut jar = CookieJar::new();
        jar.private_mut(&self.cookies.key).add(self.note(name, &value, NOTE_SECONDS));
        self.send(&jar);
    }

    pub fn take_note<T: DeserializeOwned>(&mut self, name: &str) -> Option<T> {
        let sealed = self.received(&format!("_{name}")).pop()?;
        let opened = CookieJar::new().private(&self.cookies.key).decrypt(sealed)?;
        let mut jar = CookieJar::new();
        jar.add(self.note(name, "", 0));
        self.send(&jar);
        let (expires, note): (i64, T) = serde_json::from_str(opened.value()).ok()?;
        (Timestamp::now().as_second() < expires).then_some(note)
    }

    fn note(&self, name: &str, value: &str, seconds: i64) -> CookieBuilder<'static> {
        let path = format!("{}/sign-in", self.cookies.base_path);
        self.cookie(&format!("_{name}"), value, seconds).same_site(SameSite::Lax).path(path)
    }

    fn cookie(&self, suffix: &str, value: &str, seconds: i64) -> CookieBuilder<'static> {
        let Cookies { name, base_path, .. } = self.cookies;
        Cookie::build((format!("{name}{suffix}"), value.to_owned()))
            .path(if base_path.is_empty() { "/" } else { base_path }.to_owned())
            .max_age(Duration::seconds(seconds))
            .http_only(true)
            .secure(self.https())
    }

    fn received(&self, suffix: &str) -> Vec<Cookie<'static>> {
        let name = format!("{}{suffix}", self.cookies.name);
        let lines = self.request.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        let cookies = lines.flat_map(Cookie::split_parse).flatten();
        cookies.filter(|cookie| cookie.name() == name).map(Cookie::into_owned).collect()
    }

    fn send(&mut self, jar: &CookieJar) {
        for line in jar.delta().filter_map(|cookie| HeaderValue::try_from(cookie.to_string()).ok()) {
            self.reply.append(SET_COOKIE, line);
        }
    }
}
