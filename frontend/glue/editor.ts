// The code editor and the diff editor, for app/ui/src/widgets/editor.

import { type Assistant, assistants } from "./editor/assist";
import { languageOf, monaco } from "./editor/monaco";

const OPTIONS: monaco.editor.IEditorOptions = {
  automaticLayout: true,
  contextmenu: false,
  // A textarea is what input methods and screen readers know best.
  editContext: false,
  fixedOverflowWidgets: true,
  fontFamily: "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace",
  fontSize: 13,
  lineNumbersMinChars: 4,
  minimap: { enabled: false },
  padding: { top: 8, bottom: 8 },
  // Its number would be dimmed beyond reading.
  renderFinalNewline: "on",
  renderValidationDecorations: "on",
  scrollBeyondLastLine: false,
  scrollbar: { alwaysConsumeMouseWheel: false },
  stickyScroll: { enabled: false },
  // Enter starts a new line unless a suggestion was chosen.
  suggest: { selectionMode: "whenTriggerCharacter", showWords: false },
  quickSuggestions: { other: "on", strings: "on" },
  // Chinese punctuation is ordinary text here, not a disguise.
  unicodeHighlight: { ambiguousCharacters: false },
  unusualLineTerminators: "off",
};

/** A diff editor blanks the labels of its sides whenever one of its options changes. */
function keepLabel(side: monaco.editor.ICodeEditor, ariaLabel: string): void {
  const restore = () => {
    if (side.getRawOptions().ariaLabel !== ariaLabel) side.updateOptions({ ariaLabel });
  };
  restore();
  side.onDidChangeConfiguration(restore);
}

export class Editor {
  private readonly code: monaco.editor.IStandaloneCodeEditor;
  private readonly diff?: monaco.editor.IStandaloneDiffEditor;
  private comparison?: monaco.editor.IDiffEditorViewModel;
  private readonly model: monaco.editor.ITextModel;
  private readonly original?: monaco.editor.ITextModel;
  private readonly marked: monaco.editor.IEditorDecorationsCollection;
  private markers: monaco.editor.IMarkerData[] = [];
  private firstError?: number;
  private awaitedDiff?: monaco.IDisposable;
  /** The text as the page knows it. Monaco evens out mixed line endings, which is no edit of the user's. */
  private known: string;
  private settingText = false;

  /** With `before`, a diff whose right side is the text. */
  constructor(
    host: HTMLElement,
    label: string,
    language: string,
    text: string,
    before: string | undefined,
    onChange: (text: string) => void,
  ) {
    const model = (content: string) => monaco.editor.createModel(content, languageOf(language));
    this.known = text;
    this.model = model(text);
    if (languageOf(language) === "yaml") this.model.updateOptions({ insertSpaces: true, tabSize: 2, indentSize: 2 });
    if (before === undefined) {
      this.code = monaco.editor.create(host, { ...OPTIONS, ariaLabel: label, model: this.model });
    } else {
      this.original = model(before);
      this.diff = monaco.editor.createDiffEditor(host, {
        ...OPTIONS,
        hideUnchangedRegions: { enabled: true, contextLineCount: 4 },
        ignoreTrimWhitespace: false,
        renderGutterMenu: false,
        renderSideBySideInlineBreakpoint: 720,
      });
      this.code = this.diff.getModifiedEditor();
      this.compare();
      keepLabel(this.code, label);
      keepLabel(this.diff.getOriginalEditor(), document.documentElement.lang.startsWith("zh") ? "修改前" : "Before the change");
    }
    this.marked = this.code.createDecorationsCollection();
    this.model.onDidChangeContent(() => {
      if (this.settingText) return;
      this.known = this.model.getValue(monaco.editor.EndOfLinePreference.TextDefined, true);
      onChange(this.known);
    });
    // Tab indents, so Escape is the way out. It must not also close the dialog with the user's edits in it.
    host.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || event.isComposing || !this.code.hasTextFocus() || this.code.getRawOptions().readOnly) return;
      event.preventDefault();
      host.parentElement?.querySelector<HTMLElement>(".editor-exit")?.focus();
    });
  }

  setText(text: string): void {
    if (text === this.known) return;
    this.known = text;
    this.settingText = true;
    const view = this.code.saveViewState();
    this.model.setValue(text);
    this.code.restoreViewState(view);
    this.settingText = false;
    this.compare();
  }

  setBefore(text: string): void {
    if (!this.original || this.original.getValue() === text) return;
    this.original.setValue(text);
    this.compare();
  }

  setReadOnly(readOnly: boolean): void {
    (this.diff ?? this.code).updateOptions({ readOnly, domReadOnly: readOnly, tabFocusMode: readOnly });
  }

  /** Marks from a place to the end of its line, at the next `showMarkers`. */
  addMarker(line: number, column: number, message: string, error: boolean): void {
    const last = Math.min(line, this.model.getLineCount());
    const end = this.model.getLineMaxColumn(last);
    this.markers.push({
      startLineNumber: last,
      startColumn: Math.max(1, Math.min(column, end - 1)),
      endLineNumber: last,
      endColumn: end,
      message,
      severity: error ? monaco.MarkerSeverity.Error : monaco.MarkerSeverity.Warning,
    });
  }

  /** Replaces the markers with those added since the last call. */
  showMarkers(): void {
    monaco.editor.setModelMarkers(this.model, "kubridge", this.markers);
    const tint = ({ severity }: monaco.editor.IMarkerData) =>
      severity === monaco.MarkerSeverity.Error ? "editor-line-error" : "editor-line-warning";
    this.marked.set(this.markers.map((range) => ({ range, options: { isWholeLine: true, className: tint(range) } })));
    this.firstError = this.markers.find(({ severity }) => severity === monaco.MarkerSeverity.Error)?.startLineNumber;
    this.markers = [];
    this.reveal(this.firstError);
  }

  assist(assistant: Assistant): void {
    assistants.set(this.model, assistant);
  }

  goTo(lineNumber: number, column: number): void {
    this.code.setPosition({ lineNumber, column });
    this.code.revealLineInCenterIfOutsideViewport(lineNumber);
    this.code.focus();
  }

  dispose(): void {
    assistants.delete(this.model);
    this.diff?.setModel(null);
    // This cancels a diff that is under way, which would otherwise throw on finding its texts gone.
    this.comparison?.dispose();
    (this.diff ?? this.code).dispose();
    this.model.dispose();
    this.original?.dispose();
  }

  /** Starts the diff afresh, since Monaco folds only the first one, and shows its first error or else its first change. */
  private compare(): void {
    const { diff, original, comparison: earlier } = this;
    if (!diff || !original || this.code.hasTextFocus()) return;
    this.awaitedDiff?.dispose();
    this.comparison = diff.createViewModel({ original, modified: this.model });
    diff.setModel(this.comparison);
    earlier?.dispose();
    this.awaitedDiff = diff.onDidUpdateDiff(() => {
      const changes = diff.getLineChanges();
      if (!changes) return;
      this.awaitedDiff?.dispose();
      this.reveal(this.firstError ?? changes[0]?.modifiedStartLineNumber);
    });
  }

  private reveal(lineNumber?: number): void {
    // Scrolling under the hands of someone who is typing would lose their place.
    if (!lineNumber || this.code.hasTextFocus()) return;
    // A diff unfolds the line that has the cursor.
    if (this.diff) this.code.setPosition({ lineNumber, column: 1 });
    this.code.revealLineInCenterIfOutsideViewport(lineNumber);
  }
}

export function create(...given: ConstructorParameters<typeof Editor>): Editor {
  return new Editor(...given);
}
