//! How the browser sends a server function's request.

use futures::{Sink, Stream};
use leptos::server_fn::Bytes;
use leptos::server_fn::client::browser::BrowserClient;
use leptos::server_fn::client::{Client, get_server_url};
use leptos::server_fn::error::FromServerFnError;
use leptos::server_fn::request::browser::BrowserRequest;
use leptos::server_fn::response::browser::BrowserResponse;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

/// A browser silently sends a request again when a kept-alive connection breaks before the reply, even a POST that
/// has been carried out. So each call has a random number in this header, and the server refuses one that it has seen.
pub const CALL_HEADER: &str = "x-kubridge-call";
/// The name of the header, or of the query's parameter, that holds the [`origin_key`].
pub const ORIGIN_KEY: &str = "x-kubridge-origin-key";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_random(bytes: &mut [u8]);
    #[wasm_bindgen(js_namespace = localStorage, js_name = getItem, catch)]
    fn stored(name: &str) -> Result<Option<String>, JsValue>;
}

/// What a window sends to a personal console beside its cookie. frontend/boot.ts stores it.
pub fn origin_key() -> String {
    stored(&format!("kubridge.origin-key{}", get_server_url())).ok().flatten().unwrap_or_default()
}

/// For an operation.
pub fn new_id() -> String {
    let mut bytes = [0; 16];
    fill_random(&mut bytes);
    format!("{:032x}", u128::from_le_bytes(bytes))
}

/// Leptos's own client, with the [`CALL_HEADER`] and the [`ORIGIN_KEY`]. Every server function names it, which a test of the server checks.
pub struct ApiClient;

impl<E: FromServerFnError> Client<E> for ApiClient {
    type Request = BrowserRequest;
    type Response = BrowserResponse;

    fn send(request: BrowserRequest) -> impl Future<Output = Result<BrowserResponse, E>> + Send {
        let mut number = [0; 8];
        fill_random(&mut number);
        request.headers().set(CALL_HEADER, &u64::from_le_bytes(number).to_string());
        request.headers().set(ORIGIN_KEY, &origin_key());
        <BrowserClient as Client<E>>::send(request)
    }

    fn open_websocket(
        path: &str,
    ) -> impl Future<
        Output = Result<
            (impl Stream<Item = Result<Bytes, Bytes>> + Send + 'static, impl Sink<Bytes> + Send + 'static),
            E,
        >,
    > + Send {
        <BrowserClient as Client<E>>::open_websocket(path)
    }

    fn spawn(future: impl Future<Output = ()> + Send + 'static) {
        <BrowserClient as Client<E>>::spawn(future);
    }
}
