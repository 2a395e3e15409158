// Monaco's own words in Chinese. It reads them once, as it loads, so this comes first.

import "monaco-editor/nls/lang/zh-cn";
