# PATH [FOLDER NAME MARK]: prints a line with the size, or "folder". Given the rest, it then prints the content and MARK.
if [ -d "$1" ]; then
  need tar
  { [ -r "$1" ] && [ -x "$1" ]; } || fail denied
  echo folder
else
  need stat cat
  readable "$1"
  stat -L -c %s "$1" || exit
fi
[ -n "$4" ] || exit 0
# It lives exactly as long as its input is open. Ending sooner loses what a slow reader has not had yet, and after a
# cancelled download nothing else would end it.
exec 3<&0
{ read -r _ <&3; kill -TERM -$$; } >/dev/null 2>&1 &
# GNU's tar reads escapes in names, and ends with 1 when a file merely changed while it was read.
archive() { case $(tar --version 2>&1) in *GNU*) tar --no-unquote "$@" || [ $? = 1 ] ;; *) tar "$@" ;; esac; }
# The slash makes tar enter a link to a folder.
if [ -d "$1" ]; then archive -cf - -C "$2" "./$3/"; else cat "$1"; fi || exit
printf %s "$4"
wait
