# Goes before every script. Paths arrive as arguments, start with a slash and are always quoted, so none is ever run.
# Only what busybox has is needed, and in the C locale, since the console recognises the tools' messages.
export LC_ALL=C
fail() { echo "kubridge:$1" >&2; exit 1; }
need() { for tool; do command -v "$tool" >/dev/null || fail "missing:$tool"; done; }
exists() { [ -e "$1" ] || [ -L "$1" ]; }
readable() { [ -e "$1" ] || fail absent; [ -f "$1" ] || fail special; true <"$1" || exit; }
# The x keeps a newline at the end of a name from being trimmed.
resolve() { real=$(readlink -f "$1" && echo x) || fail absent; real=${real%?x}; }
# OLD NEW. In this order, since a change of owner clears the set-id bits. Only GNU's cp has ACLs and extended attributes.
inherit() {
  chown "$(stat -c %u:%g "$1")" "$2" && chmod "$(stat -c %a "$1")" "$2" &&
    if copies_attributes_alone "$1" "${2%/*}"; then cp --attributes-only --preserve=mode,xattr "$1" "$2" 2>/dev/null || true; fi
}
# FILE FOLDER. Some versions of cp also empty the file that gets the attributes.
copies_attributes_alone() (
  probe=$(mktemp "$2/.kubridge.XXXXXX") || exit
  trap 'rm -f "$probe"' EXIT
  echo x >"$probe" && cp --attributes-only "$1" "$probe" && [ -s "$probe" ]
) 2>/dev/null
