# FILE: prints what decides how it can be saved, each fact followed by a NUL.
need stat readlink cat
[ -e "$1" ] || fail absent
[ -f "$1" ] || fail special
resolve "$1"
flag() { if [ -w "$1" ]; then echo yes; fi; }
# shellcheck disable=SC2154 # The prelude's resolve sets $real.
printf '%s\0' "$real" "$(stat -c '%u %g %h' "$real")" "$(flag "$real")" "$(flag "${real%/*}/")" \
  "$(cat /proc/self/status)" "$(cat /proc/self/mountinfo)"
