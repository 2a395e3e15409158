# FILE SIZE new|replace|in-place VERSION, with the content on stdin. FILE is not touched until all of it has come.
need head stat mktemp readlink mv rm chmod chown cat md5sum
real=$1
if [ "$3" = new ]; then ! exists "$1" || fail exists; else resolve "$1"; fi
if [ "$3" = in-place ]; then
  copy=$(mktemp /tmp/.kubridge.XXXXXX 2>/dev/null || mktemp /dev/shm/.kubridge.XXXXXX) || exit
else
  copy=$(mktemp "${real%/*}/.kubridge.XXXXXX") || exit
fi
trap 'rm -f "$copy"' EXIT
trap 'exit 1' HUP INT TERM PIPE
# An exec that ends with input unread can hang, so none is sent before this line, and all is read even after a failure.
echo ready
# Unlike head, cat says why a write failed.
head -c "$2" | { cat >"$copy" || { rm -f "$copy"; cat >/dev/null; false; }; } || exit
[ "$(stat -c %s "$copy")" = "$2" ] || fail short
[ -z "$4" ] || [ "$(md5sum <"$real")" = "$4" ] || fail changed
case $3 in
  new)
    ! exists "$1" || fail exists
    chmod "$(printf %o $((0666 & ~$(umask))))" "$copy" && mv "$copy" "$real" ;;
  replace)
    [ -f "$real" ] || fail special
    inherit "$real" "$copy" && mv -f "$copy" "$real" ;;
  in-place)
    cat "$copy" >"$real" ;;
esac
