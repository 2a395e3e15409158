# FOLDER LIMIT FORMAT
# shellcheck disable=SC2317,SC2329 # each calls the functions that it is given.
need stat xargs readlink
[ -e "$1" ] || fail absent
[ -d "$1" ] || fail not-folder
cd "$1" || fail denied
[ -r . ] || fail denied
limit=$2
each() {
  count=0
  for name in ./.[!.]* ./..?* ./*; do
    exists "$name" || continue
    [ $((count += 1)) -le "$limit" ] || break
    "$1"
  done
}
print_name() { printf '%s\0' "$name"; }
print_link() {
  [ -L "$name" ] || return 0
  if [ -d "$name" ]; then kind=d; elif [ -f "$name" ]; then kind=f; elif [ -e "$name" ]; then kind=s; else kind=x; fi
  printf '\0%s\0%s\0' "$name" "$kind"
  readlink "$name"
}
# 123 says only that an entry went away meanwhile.
each print_name | xargs -0 -r stat -c "$3" || [ $? = 123 ] || exit
each print_link
exit 0
