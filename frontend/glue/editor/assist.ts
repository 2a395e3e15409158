// Completion and hover in manifests. The answers come from app/ui/src/widgets/editor/assist.rs.

import { monaco } from "./monaco";

/** Gives `Completion[]` as JSON. */
export type Assistant = (before: string, after: string, explains: boolean) => Promise<string>;

interface Completion {
  label: string;
  insert: string;
  detail: string;
  documentation: string;
}

export const assistants = new WeakMap<monaco.editor.ITextModel, Assistant>();

async function ask(model: monaco.editor.ITextModel, position: monaco.IPosition, explains: boolean): Promise<Completion[]> {
  const [text, offset] = [model.getValue(), model.getOffsetAt(position)];
  return JSON.parse((await assistants.get(model)?.(text.slice(0, offset), text.slice(offset), explains)) ?? "[]") as Completion[];
}

/** A description is the cluster's text, and must not become links or images. */
function asMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

monaco.languages.registerCompletionItemProvider("yaml", {
  async provideCompletionItems(model, position) {
    const { lineNumber, column } = position;
    const line = model.getLineContent(lineNumber);
    // Keys and values hold dots and slashes, which end Monaco's own words.
    const typed = line.slice(0, column - 1).split(" ").at(-1) ?? "";
    if (typed.endsWith(":") || line.slice(column - 1).trim()) return { suggestions: [] };
    const range = new monaco.Range(lineNumber, column - typed.length, lineNumber, column);
    const found = await ask(model, position, false);
    const { CompletionItemKind, CompletionItemInsertTextRule } = monaco.languages;
    const suggestions = found.map(({ label, insert, detail, documentation }, index) => ({
      label,
      detail,
      documentation,
      range,
      insertText: insert.replaceAll("\n", `\n${/^ */.exec(line)?.[0] ?? ""}`),
      insertTextRules: CompletionItemInsertTextRule.KeepWhitespace,
      kind: detail ? CompletionItemKind.Field : CompletionItemKind.Value,
      sortText: String(index).padStart(5, "0"),
    }));
    return { suggestions };
  },
});

monaco.languages.registerHoverProvider("yaml", {
  async provideHover(model, { lineNumber, column }) {
    const end = model.getLineContent(lineNumber).search(/:( |$)/) + 1;
    if (column > end) return null;
    const [found] = await ask(model, { lineNumber, column: Math.min(end + 2, model.getLineMaxColumn(lineNumber)) }, true);
    if (!found) return null;
    const title = `**${asMarkdown(found.label)}** ${asMarkdown(found.detail)}`;
    return { contents: [{ value: title }, { value: asMarkdown(found.documentation) }] };
  },
});
