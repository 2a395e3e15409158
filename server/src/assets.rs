//! The page and the files that the build script embeds.

use axum::extract::Path;
use axum::http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Response};

struct Asset {
    name: &'static str,
    plain: &'static [u8],
    /// Only a release's assets have brotli. Every build's have gzip.
    brotli: Option<&'static [u8]>,
    gzip: Option<&'static [u8]>,
}

include!(concat!(env!("OUT_DIR"), "/assets.rs"));

/// Changes whenever an asset does. It is part of every asset's URL, so browsers may keep them for ever.
pub const BUILD: &str = HASH;

/// Answers `{base}/assets/{build}/{*name}`.
pub async fn asset(Path((build, name)): Path<(String, String)>, headers: HeaderMap) -> Response {
    // A tab that outlived an upgrade must not mix this build's modules with its own.
    match ASSETS.iter().find(|asset| build == BUILD && asset.name == name) {
        Some(asset) => asset.respond(&headers),
        None => (StatusCode::NOT_FOUND, [(CACHE_CONTROL, "no-store")], "This build has no such file.").into_response(),
    }
}

/// The HTML that every page starts from. `base_path` is empty or like `/ops/k8s`; `portals` are the origins
/// that may frame it. `origin_key` is empty unless this reply signs a window in.
pub fn page(base_path: &str, portals: &str, origin_key: &str) -> Response {
    ([(CACHE_CONTROL, "no-store")], Html(html(base_path, portals, origin_key))).into_response()
}

fn html(base_path: &str, portals: &str, origin_key: &str) -> String {
    let escaped = |text: &str| text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;");
    include_str!("../../public/index.html")
        .replace("{assets}", &format!("{{base}}/assets/{BUILD}"))
        .replace("{origin-key}", origin_key)
        .replace("{base}", &escaped(base_path))
        .replace("{portals}", &escaped(portals))
}

impl Asset {
    fn respond(&self, request: &HeaderMap) -> Response {
        let media_type = mime_guess::from_path(self.name).first_or_octet_stream();
        let charset = if media_type.type_() == "text" { "; charset=utf-8" } else { "" };
        let headers = [
            (CONTENT_TYPE, format!("{media_type}{charset}")),
            (CACHE_CONTROL, "public, max-age=31536000, immutable".to_owned()),
            (VARY, "accept-encoding".to_owned()),
        ];
        let smallest = [("br", self.brotli), ("gzip", self.gzip)]
            .into_iter()
            .find_map(|(coding, body)| Some((coding, body.filter(|_| accepts(request, coding))?)));
        match smallest {
            Some((coding, body)) => (headers, [(CONTENT_ENCODING, coding)], body).into_response(),
            None => (headers, self.plain).into_response(),
        }
    }
}

/// Whether `Accept-Encoding` gives `coding`, or failing that `*`, a weight above zero.
fn accepts(request: &HeaderMap, coding: &str) -> bool {
    let weight = |wanted: &str| {
        let lines = request.get_all(ACCEPT_ENCODING).iter().filter_map(|line| line.to_str().ok());
        lines.flat_map(|line| line.split(',')).find_map(|item| {
            let (name, parameter) = item.split_once(';').unwrap_or((item, ""));
            let weight = parameter.split_once('=').and_then(|(_, weight)| weight.trim().parse::<f32>().ok());
            name.trim().eq_ignore_ascii_case(wanted).then_some(weight.unwrap_or(1.0))
        })
    };
    weight(coding).or_else(|| weight("*")).is_some_and(|weight| weight > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_client_gets_the_smallest_encoding_that_it_accepts() {
        let asset = Asset { name: "a.wasm", plain: b"plain", brotli: Some(b"br"), gzip: Some(b"gzip") };
        for (accepted, expected) in [
            (None, "plain"),
            (Some(""), "plain"),
            (Some("identity"), "plain"),
            (Some("gzip, deflate"), "gzip"),
            (Some("gzip, deflate, BR, zstd"), "br"),
            (Some("br;q=0, gzip; q=0.5"), "gzip"),
            (Some("*"), "br"),
            (Some("*, br;q=0.0"), "gzip"),
            (Some("brotli, *;q=0"), "plain"),
        ] {
            let request = accepted.map(|line| (ACCEPT_ENCODING, line.parse().unwrap())).into_iter().collect();
            let (head, body) = asset.respond(&request).into_parts();
            assert_eq!(head.headers[CONTENT_TYPE], "application/wasm");
            assert_eq!(head.headers.get(CONTENT_ENCODING).map_or("plain", |name| name.to_str().unwrap()), expected);
            assert_eq!(axum::body::to_bytes(body, 16).await.unwrap(), expected, "for {accepted:?}");
        }
    }

    #[test]
    fn the_base_path_stays_text_in_the_page() {
        let page = html("/a\"><b>&", "", "");
        assert!(page.contains(r#"name="kubridge-base" content="/a&quot;>&lt;b>&amp;""#));
        assert!(!page.contains("<b>"));
    }
}
