// Monaco computes diffs in this worker.

import "monaco-editor/editor/editor.worker";
