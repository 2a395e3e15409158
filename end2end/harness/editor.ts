// Reads and fills the Monaco editor inside a part of the page.

import { type Locator, expect } from "@playwright/test";

/** As much of Monaco's global as is used here. */
interface Monaco {
  editor: {
    getEditors(): { getContainerDomNode(): Element; getValue(): string; getModel(): { uri: unknown } | null }[];
    getModelMarkers(filter: { resource: unknown }): { startLineNumber: number; message: string }[];
  };
}

/** In a diff, the new side unless "before" is asked for. */
function pane(scope: Locator, side?: "before"): Locator {
  return scope.locator(side ? ".editor.original .monaco-editor" : ".monaco-editor[data-uri]:not(.original-in-monaco-diff-editor)").first();
}

function inspect(scope: Locator, side?: "before") {
  return pane(scope, side).evaluate((element) => {
    const { editor } = (globalThis as unknown as { monaco: Monaco }).monaco;
    const found = editor.getEditors().find((one) => one.getContainerDomNode().contains(element))!;
    const markers = editor.getModelMarkers({ resource: found.getModel()!.uri });
    return { text: found.getValue(), markers: markers.map(({ startLineNumber: line, message }) => ({ line, message })) };
  });
}

export async function editorText(scope: Locator, side?: "before"): Promise<string> {
  return (await inspect(scope, side)).text;
}

export async function editorMarkers(scope: Locator): Promise<{ line: number; message: string }[]> {
  return (await inspect(scope)).markers;
}

/** Selects everything and pastes, as a user would. The editor keeps the focus, with the cursor at the end. */
export async function setEditorText(scope: Locator, text: string): Promise<void> {
  const input = pane(scope).locator("textarea.inputarea");
  await expect(input).toBeEditable();
  await input.press("ControlOrMeta+a");
  await input.evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** Replaces a piece of the text, which must be there. */
export async function replaceInEditor(scope: Locator, piece: string, replacement: string): Promise<void> {
  await expect.poll(() => editorText(scope)).toContain(piece);
  await setEditorText(scope, (await editorText(scope)).replace(piece, () => replacement));
}
