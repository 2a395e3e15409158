// The messages between a framed console and the portal around it. docs/embedding.md describes them.

const VERSION = 1;
/** A modal dialog cannot reach beyond its frame, so the frame asks for this much room while one is open. */
const DIALOG_HEIGHT = 640;
/** A dialog keeps this much room, even while less of the frame is in sight. */
const LEAST_VIEW = 320;
const STRIPS = 64;

/** The origins of `--frame-ancestors`. */
function listed(): string[] {
  const meta = document.querySelector<HTMLMetaElement>("meta[name=kubridge-portals]");
  return meta?.content.split(" ").filter(Boolean) ?? [];
}

/** As in the Content Security Policy, `*.` stands for any subdomain and `:*` for any port. */
function covers(entry: string, origin: string): boolean {
  try {
    const [wanted, given] = [new URL(entry.replace("://*.", "://").replace(/:\*$/, "")), new URL(origin)];
    const host = entry.includes("://*.") ? given.hostname.endsWith(`.${wanted.hostname}`) : given.hostname === wanted.hostname;
    return host && given.protocol === wanted.protocol && (entry.endsWith(":*") || given.port === wanted.port);
  } catch {
    // A sandboxed page's origin is "null".
    return false;
  }
}

function isPortal(origin: string): boolean {
  return listed().some((entry) => covers(entry, origin));
}

/** The page that first loaded this frame. Once the frame has loaded another page itself, that is the referrer. */
function firstReferrer(): string {
  try {
    if (isPortal(document.referrer) && !document.referrer.startsWith(`${location.origin}/`)) sessionStorage.setItem("kubridge.portal", document.referrer);
    return sessionStorage.getItem("kubridge.portal") ?? "";
  } catch {
    // A cross-site frame may be denied storage.
    return document.referrer;
  }
}

/** Where the browser does not tell the parent's origin, each candidate is named, and it delivers to the right one. */
function targetOrigins(): string[] {
  const known = (location as { ancestorOrigins?: DOMStringList }).ancestorOrigins?.item(0);
  const exact = listed().filter((entry) => !entry.includes("*"));
  const candidates = known && known !== "null" ? [known] : [...exact, firstReferrer()];
  return [...new Set(candidates.filter(isPortal).map((url) => new URL(url).origin))];
}

function post(type: string, fields: object): void {
  if (parent === window) return;
  for (const origin of targetOrigins()) parent.postMessage({ type: `kubridge:${type}`, ...fields }, origin);
}

function reportHeight(): void {
  let last = 0;
  const measure = () => {
    const content = Math.ceil(document.body.getBoundingClientRect().height);
    const height = Math.max(content, document.querySelector("dialog[open]") ? DIALOG_HEIGHT : 0);
    if (height > 0 && height !== last) post("resized", { height });
    last = height;
  };
  new ResizeObserver(measure).observe(document.body);
  new MutationObserver(measure).observe(document.body, { subtree: true, attributeFilter: ["open"] });
}

/**
 * A frame that is as tall as its content scrolls with the portal, so what is fixed to it can be out of sight. This keeps
 * `--above` and `--below` at the heights that are. A frame hears of the portal's scrolling only through intersections, and of
 * those only when a share changes, so it watches many strips.
 */
function followView(): void {
  const ruler = document.createElement("div");
  ruler.style.cssText = "position: fixed; inset: 0; display: grid; visibility: hidden; pointer-events: none";
  const strips = Array.from({ length: STRIPS }, () => ruler.appendChild(document.createElement("div")));
  document.body.append(ruler);
  const seen = new Map<Element, DOMRectReadOnly>();
  const note = (entries: IntersectionObserverEntry[]) => {
    for (const { target, intersectionRect } of entries) seen.set(target, intersectionRect);
    const parts = [...seen.values()].filter(({ height }) => height > 0);
    if (parts.length === 0) return;
    const [top, bottom] = [Math.min(...parts.map((part) => part.top)), Math.max(...parts.map((part) => part.bottom))];
    const above = Math.max(0, Math.min(top, innerHeight - LEAST_VIEW));
    const below = Math.max(0, innerHeight - Math.max(bottom, above + LEAST_VIEW));
    document.documentElement.style.setProperty("--above", `${String(Math.round(above))}px`);
    document.documentElement.style.setProperty("--below", `${String(Math.round(below))}px`);
  };
  const observer = new IntersectionObserver(note, { threshold: Array.from({ length: 11 }, (_, tenths) => tenths / 10) });
  new ResizeObserver(() => {
    observer.disconnect();
    for (const strip of strips) observer.observe(strip);
  }).observe(ruler);
}

/** A new page is read from its top, which in such a frame only the portal can scroll to. */
function showTop(): void {
  if (parseInt(document.documentElement.style.getPropertyValue("--above")) > 0) document.documentElement.scrollIntoView();
}

let shownPage = location.pathname;

/** `navigate` is given each path that the portal asks for. */
export function joinPortal(path: string, navigate: (path: string) => void): void {
  if (parent === window) return;
  addEventListener("message", ({ source, origin, data }: MessageEvent<{ type?: unknown; path?: unknown } | null>) => {
    if (source !== parent || !isPortal(origin)) return;
    if (data?.type === "kubridge:navigate" && typeof data.path === "string") navigate(data.path);
  });
  post("ready", { version: VERSION, path });
  reportHeight();
  followView();
}

export function reportNavigation(path: string): void {
  post("navigated", { path });
  if (location.pathname !== shownPage) showTop();
  shownPage = location.pathname;
}
