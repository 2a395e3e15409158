# mkdir|mv|chmod|rm PATH [NEW-PATH|MODE]
need "$1"
[ "$1" = mkdir ] || exists "$2" || fail absent
# rm, and an mv that has to copy, would empty a volume below the path before they failed on its mount point.
# shellcheck disable=SC2154 # The prelude's resolve sets $real.
holds_no_mount() {
  need sed readlink
  resolve "${1%/*}/"
  # The kernel's \NNN becomes printf's \0NNN. The slash keeps a newline at the end of a name.
  sed 's/\\/\\0/g' /proc/self/mountinfo | while read -r _ _ _ _ point _; do
    case $(printf %b/ "$point") in "${real%/}/${1##*/}"/*) fail mounted ;; esac
  done || exit
}
case $1 in
  mkdir) mkdir "$2" ;;
  mv) ! exists "$3" || fail "taken:$3"; holds_no_mount "$2"; mv "$2" "$3" ;;
  chmod) chmod "$3" "$2" ;;
  rm) holds_no_mount "$2"; rm -rf "$2" ;;
esac
