#!/usr/bin/env bash
# Runs this checkout on Windows' Python, with the Windows wheels, under Wine.
#
#   tools/wine.sh FOLDER -m pytest -q        the suite
#   tools/wine.sh FOLDER -m dicehall -v 3d6
#
# The first run sets FOLDER up. It needs micromamba, and Debian's wine, wine64 and
# gcc-mingw-w64-x86-64-win32. Wine's console garbles full screens, so it cannot judge those.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:?give a folder to work in}"
work=$(cd "$1" && pwd)
shift

# Wine 8 lacks a function that numpy needs in its own ucrtbase, so Python's copy is used.
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=;ucrtbase=n,b'

# Under Wine, Python cannot start with a plain file as its output.
[ -f /dev/stdout ] && exec > >(cat)
[ -f /dev/stderr ] && exec 2> >(cat >&2)

set_up() {
    cd "$work"
    rm -rf py wheels
    micromamba create -q -y --platform win-64 -p "$work/py" -c conda-forge python=3.11 pip
    cp -a py/lib/python3.11/site-packages/* py/Lib/site-packages/
    rm -r py/lib
    # d20's parser has no wheel. pip reads markers for this system, so colorama is named too.
    python3 -m pip wheel -q --no-deps -w wheels "$checkout" 'lark-parser~=0.9.0'
    python3 -m pip install -q --platform win_amd64 --python-version 3.11 --only-binary=:all: \
        -f wheels --target py/Lib/site-packages -c "$checkout/constraints.txt" \
        "$(echo wheels/dicehall*.whl)[dev]" colorama
    rm -r py/Lib/site-packages/dicehall*
    # rapier3d calls ProcessPrng, which Wine 8 lacks.
    x86_64-w64-mingw32-gcc -shared -o py/bcryptprimitives.dll -x c - -ladvapi32 <<'C'
char SystemFunction036(void *, unsigned);
int ProcessPrng(void *bytes, unsigned long long size) { return !!SystemFunction036(bytes, size); }
C
    wineboot -i
    wine winecfg -v win10
    # This makes dicehall.exe. The package itself then comes from the checkout.
    wine py/python.exe -m pip install -q --no-index --no-deps wheels/dicehall*.whl
    rm -r py/Lib/site-packages/dicehall
    touch ready
}

[ -e "$work/ready" ] || (set_up) >&2
winepath -w "$checkout/src" >"$work/py/Lib/site-packages/checkout.pth"
WINEPATH=$(winepath -w "$work/py/Scripts") exec wine "$work/py/python.exe" "$@"
