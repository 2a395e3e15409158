//! Every route of the router and every server function of the registry, asked by someone who is not signed in.

use std::collections::BTreeSet;
use std::net::SocketAddr;

use axum::http::{Method, StatusCode};
use kubridge_backend::store::Store;
use kubridge_backend::{Console, Kubeconfigs};
use tokio::net::TcpListener;

use crate::routes::Server;
use crate::settings::Settings;

/// What anyone may ask for. None of it tells of a cluster or a user; docs/security.md lists it too.
const OPEN: &[&str] = &[
    "/healthz",
    "/readyz",
    "/metrics",
    "/assets/{build}/{*name}",
    "/api/cd.kuboard.cn/v4/openapi.json",
    "/sign-in/methods",
    "/sign-in/password",
    "/sign-in/code",
    "/sign-in/oidc",
    "/sign-in/oidc/callback",
];

/// axum lists its routes nowhere but in a router's `Debug` output. Those of the fallback, the empty page, follow them.
fn paths(router: &axum::Router) -> BTreeSet<String> {
    let description = format!("{router:?}");
    let (routes, _) = description.split_once("fallback_router").unwrap();
    routes.split('"').filter(|word| word.starts_with('/')).map(str::to_owned).collect()
}

async fn assert_anonymous_is_refused(configuration: &str) {
    let settings: Settings = serde_yaml::from_str(configuration).unwrap();
    let console = Console::new(Kubeconfigs::default(), false, Store::temporary().await.unwrap());
    let console = super::share_if_configured(console, &settings).await.unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let server = Server::new(&settings, address, console).await.unwrap();
    let (router, cookie) = (server.router(), format!("{}=made.up.ticket", server.sign_in.cookies.name));
    let mut paths = paths(&router);
    paths.extend(leptos::server_fn::axum::server_fn_paths().map(|(path, _)| path.to_owned()));
    for known in ["/healthz", "/api/stream", "/api/terminal", "/api/run-action", "/api/users"] {
        assert!(paths.contains(known), "the test would miss {known}");
    }
    tokio::spawn(axum::serve(listener, router.into_make_service_with_connect_info::<SocketAddr>()).into_future());

    let client = super::oidc::http_client().no_proxy().tls_certs_only([]).build().unwrap();
    for path in paths.iter().filter(|path| !OPEN.contains(&path.as_str())) {
        let mut refused = false;
        for method in [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE] {
            let bare = client.request(method.clone(), format!("http://{address}{}", path.replace(['{', '*', '}'], "")));
            let bare = bare.header("content-type", "application/json").body("{}");
            let claiming = bare.try_clone().unwrap().header("cookie", &cookie).header("x-user", "admin");
            for request in [bare, claiming.header("impersonate-user", "admin").bearer_auth("made.up")] {
                let status = request.send().await.unwrap().status();
                refused |= status == StatusCode::UNAUTHORIZED;
                assert!(matches!(status.as_u16(), 401 | 405), "{method} {path} answered {status}");
            }
        }
        assert!(refused, "no method reached {path}");
    }
}

#[tokio::test]
async fn a_shared_console_refuses_an_anonymous_caller_everywhere() {
    assert_anonymous_is_refused("sign-in: {local: {}, proxy: {addresses: [192.0.2.1], user-header: X-User}}").await;
}

#[tokio::test]
async fn a_personal_console_refuses_an_anonymous_caller_everywhere() {
    assert_anonymous_is_refused("{}").await;
}
