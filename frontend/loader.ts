// Loads the modules of glue/ on first use, for app/ui/src/runtime/glue.rs.

export { joinPortal, reportNavigation } from "./portal";

/** Assets lie side by side, under a path that holds the base path and the build. */
const script = (document.currentScript as HTMLScriptElement).src;

export function assetUrl(name: string): URL {
  return new URL(name, script);
}

const modules = new Map<string, Promise<unknown>>();
const failedImports = new Map<string, number>();

export function loadGlue(name: string): Promise<unknown> {
  let module = modules.get(name);
  if (!module) {
    module = Promise.all([importScript(name), STYLED_GLUE.includes(name) && addStyle(name)]).then(([loaded]) => loaded);
    module.catch(() => modules.delete(name));
    modules.set(name, module);
  }
  return module;
}

async function importScript(name: string): Promise<unknown> {
  const url = assetUrl(`${name}.js`);
  const failures = failedImports.get(name) ?? 0;
  // Browsers remember a failed import for the life of the page, by its URL.
  if (failures > 0) url.searchParams.set("attempt", String(failures));
  try {
    return await import(url.href);
  } catch (error) {
    failedImports.set(name, failures + 1);
    throw error;
  }
}

function addStyle(name: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: assetUrl(`${name}.css`).href });
    link.onload = () => {
      resolve();
    };
    link.onerror = () => {
      link.remove();
      reject(new Error(`Failed to load ${link.href}`));
    };
    // Ahead of the console's own sheet, so that its rules win over a library's.
    document.head.insertBefore(link, document.getElementById("kubridge-style"));
  });
}
