// The parts of Monaco that the console uses, set up to follow the page's theme.

import * as monaco from "monaco-editor/editor";
// The feature "suggest" registers only inline completions, and not the list.
import "monaco-editor/editor/contrib/suggest/browser/suggestController";
import "monaco-editor/features/bracketMatching/register";
import "monaco-editor/features/codicon/register";
import "monaco-editor/features/comment/register";
import "monaco-editor/features/diffEditor/register";
import "monaco-editor/features/find/register";
import "monaco-editor/features/folding/register";
import "monaco-editor/features/gotoError/register";
import "monaco-editor/features/hover/register";
import "monaco-editor/features/linesOperations/register";
import "monaco-editor/features/multicursor/register";
import "monaco-editor/features/readOnlyMessage/register";
import "monaco-editor/features/snippet/register";
import "monaco-editor/features/unicodeHighlighter/register";
import "monaco-editor/features/wordOperations/register";
import "monaco-editor/languages/definitions/css/register";
import "monaco-editor/languages/definitions/html/register";
import "monaco-editor/languages/definitions/ini/register";
import "monaco-editor/languages/definitions/javascript/register";
import "monaco-editor/languages/definitions/lua/register";
import "monaco-editor/languages/definitions/markdown/register";
import "monaco-editor/languages/definitions/python/register";
import "monaco-editor/languages/definitions/shell/register";
import "monaco-editor/languages/definitions/sql/register";
import "monaco-editor/languages/definitions/xml/register";
import "monaco-editor/languages/definitions/yaml/register";

export { monaco };

const environment: monaco.Environment = {
  getWorker: () => new Worker(new URL("editor-worker.js", import.meta.url), { type: "module" }),
};
// Monaco draws only the lines in view, so browser tests read the whole text through its usual global.
Object.assign(globalThis, { MonacoEnvironment: environment, monaco });

/** Monaco's own colours for these are too faint, above all on a changed line of a diff. */
const TOKEN_COLOURS = {
  comment: { light: "#1f5c1f", dark: "#9cc98c" },
  keyword: { light: "#0000e0", dark: "#8cc0f0" },
  number: { light: "#0a5a3a", dark: "#b5cea8" },
  string: { light: "#961414", dark: "#e8b39c" },
  type: { light: "#005a5a", dark: "#4fd6bd" },
};

function followTheme(): void {
  const dark = document.documentElement.dataset.theme === "dark";
  const added = dark ? "#3fb950" : "#2da44e";
  const removed = dark ? "#f85149" : "#cf222e";
  const style = getComputedStyle(document.documentElement);
  const surface = style.getPropertyValue("--surface").trim();
  monaco.editor.defineTheme("kubridge", {
    base: dark ? "vs-dark" : "vs",
    inherit: true,
    rules: Object.entries(TOKEN_COLOURS).map(([token, colours]) => ({ token, foreground: colours[dark ? "dark" : "light"] })),
    colors: {
      // Monaco takes only long hex colours. The one short token is white, as its light theme is.
      ...(/^#[0-9a-f]{6}$/i.test(surface) && { "editor.background": surface }),
      "editorLineNumber.foreground": style.getPropertyValue("--muted").trim(),
      "scrollbarSlider.background": "#80889830",
      "diffEditor.insertedLineBackground": `${added}1f`,
      "diffEditor.insertedTextBackground": `${added}2e`,
      "diffEditor.removedLineBackground": `${removed}1f`,
      "diffEditor.removedTextBackground": `${removed}2e`,
    },
  });
  monaco.editor.setTheme("kubridge");
}

followTheme();
new MutationObserver(followTheme).observe(document.documentElement, { attributeFilter: ["data-theme"] });

/** Endings that none of the bundled languages claims, with the nearest one. */
const ALSO: Record<string, string> = { ".json": "javascript", ".toml": "ini", ".conf": "ini", ".cnf": "ini", ".env": "ini" };

/** Takes a language's id or a file's name. */
export function languageOf(name: string): string {
  const ending = name.slice(name.lastIndexOf(".")).toLowerCase();
  const known = monaco.languages.getLanguages().find(({ id, extensions }) => id === name || extensions?.includes(ending));
  return known?.id ?? ALSO[ending] ?? "plaintext";
}
