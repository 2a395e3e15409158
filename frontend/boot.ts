// A blocking script in the page's head: it picks the theme before anything is painted, then starts the WASM.

import start from "kubridge-bindings";
import { assetUrl } from "./loader";

function storedTheme(): string | null {
  try {
    return localStorage.getItem("kubridge.theme");
  } catch {
    // A cross-site frame may be denied storage.
    return null;
  }
}

function theme(): string {
  const wishes = [new URLSearchParams(location.search).get("theme"), storedTheme()];
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  return wishes.find((wish) => wish === "light" || wish === "dark") ?? system;
}

function reportFailure(error: unknown): void {
  console.error(error);
  const notice = document.createElement("p");
  notice.setAttribute("role", "alert");
  notice.style.padding = "2rem";
  notice.textContent = navigator.language.startsWith("zh")
    ? `Kubridge 未能启动。请刷新页面；如仍失败，请确认浏览器已启用 WebAssembly。（${String(error)}）`
    : `Kubridge did not start. Reload the page; if that fails, check that the browser allows WebAssembly. (${String(error)})`;
  document.body.prepend(notice);
}

/**
 * Lets the server refuse a call that the browser repeats by itself (server/src/limits/calls.rs). Leptos has no hook
 * that all server functions pass, and each reaches `fetch` as a `Request`.
 */
function numberCalls(): void {
  const send = window.fetch.bind(window);
  window.fetch = (request, options) => {
    if (request instanceof Request && request.method === "POST") {
      request.headers.set("x-kubridge-call", crypto.getRandomValues(new BigUint64Array(1)).join());
    }
    return send(request, options);
  };
}

numberCalls();
document.documentElement.dataset.theme = theme();
addEventListener("DOMContentLoaded", () => {
  start({ module_or_path: assetUrl("kubridge.wasm") }).catch(reportFailure);
});
