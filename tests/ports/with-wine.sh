#!/bin/sh
# Runs a command that uses `wine`, with a throwaway Windows installation of its own:
#
#   tests/ports/with-wine.sh wine fsbplay.exe demo/demo.fsb
#
# Windows programs find the machine's lame, twolame, mpg123 and ffmpeg there as .exe files.
#
# Debian packages: wine wine64 gcc-mingw-w64-x86-64-win32
set -eu
here=$(dirname "$0")

WINEPREFIX=$(mktemp -d)
trap 'wineserver -k || true; wineserver -w; rm -rf "$WINEPREFIX"' EXIT
trap 'exit 130' INT TERM
# Without mscoree and mshtml, Wine does not offer to download Mono and Gecko. Without
# winemenubuilder, it leaves the user's desktop alone. File names are in the locale's encoding.
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY

# The server and Windows's services stay up, or each program would take seconds to start.
log=$WINEPREFIX/boot.log
{ wineserver -p && wine cmd /c exit; } >"$log" 2>&1 </dev/null || { cat "$log" >&2; exit 125; }

system=$WINEPREFIX/drive_c/windows/system32
[ -f "$system/bcryptprimitives.dll" ] ||
    x86_64-w64-mingw32-gcc -Wall -Werror -shared "$here/bcryptprimitives.c" -o "$system/bcryptprimitives.dll"
for tool in lame twolame mpg123 ffmpeg; do
    x86_64-w64-mingw32-gcc -Wall -Werror -DTOOL="\"$tool\"" "$here/unix-tool.c" -o "$system/$tool.exe"
done

# Debian's Wine has no preloader, so a randomly placed heap may take an address that Windows needs.
if setarch -R true 2>/dev/null; then set -- setarch -R "$@"; fi
"$@"
