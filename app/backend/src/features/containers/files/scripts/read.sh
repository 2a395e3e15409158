# FILE LIMIT, after inspect.sh. The version comes first, so a change during the read makes it stale, never too new.
need head md5sum
readable "$1"
printf '%s\0' "$(head -c "$2" "$1" | md5sum)"
head -c "$2" "$1"
