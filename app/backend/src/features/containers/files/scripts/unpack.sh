# FOLDER SIZE new|merge, with a tar archive on stdin: the folder as "content", then an empty "end", without which tar
# could take a part for the whole. FOLDER is not touched until all of it has come.
need head tar sed mktemp mv rm cat stat readlink chmod chown
if [ "$3" = new ]; then
  ! exists "$1" || fail exists
  copy=$(mktemp -d "${1%/*}/.kubridge.XXXXXX") || exit
else
  [ -d "$1" ] || fail not-folder
  copy=$(mktemp -d "$1/.kubridge.XXXXXX") || exit
fi
trap 'rm -rf "$copy"' EXIT
trap 'exit 1' HUP INT TERM PIPE
echo ready
head -c "$2" | { (cd "$copy" && tar -xof -); status=$?; cat >/dev/null; exit $status; } || exit
[ -e "$copy/end" ] || fail short
# The kernel's \NNN becomes printf's \0NNN. No path has a double slash, so that sets them apart.
mounts=//$(sed 's/\\/\\0/g' /proc/self/mountinfo | while read -r _ _ _ _ point _; do printf %b// "$point"; done)
# FILE: whether renaming can replace it.
replaceable() {
  case $mounts in *"//$1//"*) return 1 ;; esac
  [ "$(stat -c %h "$1")" = 1 ] && [ -w "${1%/*}/" ]
}
# FROM TO ACTION. A file keeps its mode and owner, and a link stays a link, as when one file is replaced.
merge() (
  for from in "$1"/.[!.]* "$1"/..?* "$1"/*; do
    to=$2/${from##*/}
    if ! exists "$from"; then :
    elif ! exists "$to"; then
      if [ "$3" = check ]; then [ -w "$2" ] || fail "fixed:$2"; else mv "$from" "$to"; fi
    elif [ -d "$from" ] && [ -d "$to" ]; then merge "$from" "$to" "$3"
    elif [ -d "$from" ] || [ ! -f "$to" ]; then fail "taken:$to"
    else
      resolve "$to"
      # shellcheck disable=SC2154 # The prelude's resolve sets $real.
      if [ "$3" = check ]; then
        replaceable "$real" || fail "fixed:$to"
        inherit "$real" "$from"
      else mv -f "$from" "$real"; fi
    fi || exit
  done
)
if [ "$3" = new ]; then
  ! exists "$1" || fail exists
  mv "$copy/content" "$1"
else
  merge "$copy/content" "$1" check && merge "$copy/content" "$1" move
fi
