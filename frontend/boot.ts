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
  const choices = [new URLSearchParams(location.search).get("theme"), storedTheme()];
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  return choices.find((choice) => choice === "light" || choice === "dark") ?? system;
}

/** The page of a launch URL brings the key that app/api/src/client.rs sends beside the cookie. */
function keepOriginKey(): void {
  const meta = (name: string): string => document.querySelector<HTMLMetaElement>(`meta[name="kubridge-${name}"]`)?.content ?? "";
  if (!meta("origin-key")) return;
  const url = new URL(location.href);
  url.searchParams.delete("token");
  history.replaceState(null, "", url);
  localStorage.setItem(`kubridge.origin-key${meta("base")}`, meta("origin-key"));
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

document.documentElement.dataset.theme = theme();
addEventListener("DOMContentLoaded", () => {
  start({ module_or_path: assetUrl("kubridge.wasm") }).catch(reportFailure);
});
// Last, so that a browser that refuses storage still gets a page, which says that it is not signed in.
keepOriginKey();
