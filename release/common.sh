# shellcheck shell=bash
# What release/build and the scripts in .ci share. They run in the root of the checkout.

work=$PWD/build/release
# The wheels are built against the first Python. The zip holds the second.
export OLDEST_PYTHON=3.11 NEW_PYTHON=3.14
# shellcheck disable=SC2034
RELEASE_PACKAGES=(build-essential clang gcc-mingw-w64-x86-64-win32 qemu-user wine wine64)
export PIP_DISABLE_PIP_VERSION_CHECK=1 LC_ALL=C.UTF-8
# Steps run side by side in one checkout.
export PYTEST_ADDOPTS="-p no:cacheprovider"
# With `pip install --no-compile`, only what is imported gets compiled, once.
unset PYTHONDONTWRITEBYTECODE

apt_install() {
    [ "$(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] || return 0
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
        --no-install-recommends -o Acquire::Retries=3 "$@" >/dev/null
}

# run_steps TITLE STEP...
run_steps() {
    local title=$1 step TIMEFORMAT="   took %0R s, and of the processor %0U + %0S s"
    for step in "${@:2}"; do
        echo "== $title: ${step//_/ }"
        time "$step"
    done
    echo "== $title: passed in $SECONDS s"
}

# start_wine PREFIX makes a new prefix, and serves it until `stop_wine` or the end of the script.
start_wine() {
    # No Mono, Gecko, desktop menus, debugger or windows are wanted.
    export WINEPREFIX=$1 WINEDEBUG=-all
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
    unset DISPLAY
    rm -rf "$WINEPREFIX"
    mkdir -p "$WINEPREFIX"
    # As a daemon the server would be scheduled apart from its clients, which on a busy machine
    # makes every call to it wait.
    wineserver --foreground --persistent &
    trap stop_wine EXIT
    sleep 2
    { wineboot --init && winecfg -v win10; } >"$WINEPREFIX.log" 2>&1
}

stop_wine() {
    wineserver --kill
    trap - EXIT
}

# Python under Wine takes only pipes for its standard streams.
windows_python() {
    cat | wine "$work/python/win-64/python.exe" "$@" 2>&1 | cat
}
