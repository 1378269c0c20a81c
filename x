#!/usr/bin/env bash
# Sets a fresh machine up, builds what is needed, and runs it. Paths are taken from where you stand.
# Not -u, under which the bash of macOS refuses an empty array.
set -eo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# The libraries for other engines take minutes to build, so only what needs one builds it.
workspace=(--workspace --exclude setpiece-godot --exclude setpiece-c --exclude setpiece-c-generator)
engine_free=(--release "${workspace[@]}" --exclude bevy_setpiece --exclude setpiece-game)

usage() {
    cat <<'END'
./x play [LEVEL] [FLAGS]   play the game, or walk a level (setpiece-game)
./x example NAME           run one of crates/bevy/examples
./x bake LEVEL [FLAGS]     make a level's automap (setpiece bake)
./x audit LEVEL... [FLAGS] check its route and ammo (setpiece audit)
./x vault LEVEL [FLAGS]    survey what can be vaulted (setpiece vault)
./x crawl LEVEL [FLAGS]    let a crawler loose (setpiece crawl)
./x take TAKE [FLAGS]      make an animation of captured fingers (setpiece take)
./x godot [FLAG]           build the Godot add-on; --demo plays its demo, --editor opens that, --export exports it
./x c [--generate]         build the C library and the Unity package; or make their bindings again
./x pictures [godot]       make the manual's pictures again
./x test [PART]            formatting, lints and every test; or only those of core, c, or godot [WORD...]
./x bench [NAME...]        each figure beside its baseline
END
}

say() { printf '\n== %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2 && exit 2; }
has() { command -v "$1" >/dev/null; }
in_root() { (cd "$root" && "$@"); }
is_linux() { [[ $OSTYPE == linux* ]]; }

# Takes pairs: a command that succeeds when something is there, and the Debian package that brings it.
need() {
    local missing=() as_root=()
    while (($#)); do
        eval "$1" &>/dev/null || missing+=("$2")
        shift 2
    done
    ((${#missing[@]})) || return 0
    has apt-get || fail "install what Debian calls: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    say "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "${missing[@]}" >&2
}

# Takes a command, where its conda-forge package has it, and that package. It sets `program`, or fails if there is none.
from_conda() {
    program=$(command -v "$1") && return
    program=$target/$1/$2
    [[ -x $program ]] || { has micromamba && micromamba create --quiet --yes --prefix "$target/$1" --channel conda-forge "$3" >&2; }
}

need_bevy() {
    is_linux || return 0
    need 'has pkg-config' pkg-config \
        'pkg-config alsa' libasound2-dev \
        'pkg-config libudev' libudev-dev \
        'pkg-config wayland-client' libwayland-dev \
        'pkg-config xkbcommon' libxkbcommon-dev \
        'compgen -G "/usr/lib*/libxkbcommon-x11.so.0" || compgen -G "/usr/lib/*/libxkbcommon-x11.so.0"' libxkbcommon-x11-0 \
        'compgen -G "/usr/share/vulkan/icd.d/*.json" || compgen -G "/etc/vulkan/icd.d/*.json"' mesa-vulkan-drivers
}

# SETPIECE_OPENXR, SETPIECE_QBSP and SETPIECE_GODOT_RUNNER may name commands that build a Debian root, from the mirror in apt's lists.
need_debootstrap() {
    has apt-get || return 0
    # shellcheck disable=SC2016
    need 'has debootstrap && [[ $(apt-get indextargets) ]]' debootstrap
}

# Takes a package, and any flags. The tests build both libraries at once, which then share one build of the core.
build_library() {
    in_root cargo build --quiet --release --package "$@" "${other_libraries[@]}"
}

# The tests' build lies in the same folder, and is no use to the game.
warn_of_bevy() {
    [[ -e $target/bevy-is-built ]] ||
        say "Building Bevy, once: half an hour or more on two cores"
}

setpiece() {
    [[ -x $target/release/setpiece ]] || say "Building the setpiece command, once: about five minutes on two cores"
    in_root cargo build --quiet "${engine_free[@]}"
    "$target/release/setpiece" "$@"
}

# Always the whole workspace, so that the game and the examples share one build of Bevy.
build_with_bevy() {
    need_bevy
    warn_of_bevy
    in_root cargo build "${workspace[@]}" "$@"
    touch "$target/bevy-is-built"
}

play() {
    local level=$root/game/assets/cellars.glb for_baker=() tour=() words=("$@")
    while (($#)); do
        case $1 in
            --start | --scale | --skill | --crouch | --mantle | --rules | --up) for_baker+=("${@:1:2}") && shift ;;
            --start=* | --scale=* | --skill=* | --crouch=* | --mantle=* | --rules=* | --up=* | --vault) for_baker+=("$1") ;;
            --saves | --tour | --room | --checkpoint | --seed | --width | --view | --film | --assets | --record | --replay) shift ;;
            -*) ;;
            *) level=$1 ;;
        esac
        shift || true
    done
    warn_of_bevy
    mkdir -p "$root/out"
    setpiece bake "$level" "${for_baker[@]}" --picture "$root/out/map.png"
    say "The level's map is in $root/out/map.png"
    if is_linux && [[ -z ${DISPLAY:-}${WAYLAND_DISPLAY:-} && " ${words[*]}" != *" --tour"* && " ${words[*]}" != *" --"@(xr|blind)* ]]; then
        say "There is no display, so the game will play itself off screen, and leave pictures in $root/out/tour"
        tour=(--tour "$root/out/tour")
    fi
    build_with_bevy
    exec "$target/debug/setpiece-game" "${words[@]}" "${tour[@]}"
}

need_python() {
    need 'python3 -c "import ensurepip"' python3-venv
    [[ -x $target/python/bin/gdlint ]] ||
        { python3 -m venv "$target/python" && "$target/python/bin/pip" install -q 'ruff==0.14.*' 'mypy==1.18.*' 'numpy==2.*' 'pillow==12.*' 'gdtoolkit==4.5.*'; }
}

lint_python() {
    need_python
    (cd models && "$target/python/bin/ruff" check --no-cache && "$target/python/bin/ruff" format --check --no-cache &&
        "$target/python/bin/mypy" --cache-dir /dev/null .)
}

# The tests that need no engine. Choosing them by name leaves their build the one that Bevy's tests use too.
test_core() {
    cd "$root"
    say "Formatting, and the tests that need no engine"
    cargo fmt --all --check
    need 'has c++' g++
    [[ -z ${SETPIECE_OPENXR:-}${SETPIECE_QBSP:-}${SETPIECE_GODOT_RUNNER:-} ]] || need_debootstrap
    local test tests=()
    for test in crates/{mechanics,level,cli}/tests/*; do tests+=(--test "$(basename "$test" .rs)"); done
    cargo test "${workspace[@]}" "${tests[@]}"
}

lint_scripts() {
    lint_python
    need 'has shellcheck' shellcheck
    shellcheck --external-sources x .ci/run
    if from_conda actionlint bin/actionlint actionlint; then "$program"; else say "The workflow is not checked, for want of actionlint"; fi
}

run_tests() {
    test_core
    cargo clippy --package setpiece -- --deny warnings
    lint_scripts
    say "The libraries for other engines"
    other_libraries=(--package setpiece-godot --package setpiece-c)
    cargo clippy "${other_libraries[@]}" --lib --examples -- --deny warnings
    lint_c
    test_c
    lint_godot
    test_godot
    need_bevy
    say "Bevy's tests that need no display"
    # Clippy checks the examples, each of which would take most of a minute to link.
    cargo test "${workspace[@]}" --bins --test plugins --test house
    cargo test "${workspace[@]}" --doc
    say "Lints"
    cargo clippy "${workspace[@]}" --all-targets -- --deny warnings
    is_linux || return 0
    say "The game: in a window, on tour, and through an OpenXR runtime if there is one"
    need 'has xvfb-run' xvfb 'has xauth' xauth 'has xdotool' xdotool
    cargo clippy "${workspace[@]}" --test window --test headset -- --deny warnings
    # Each keeps about one core busy, so they run side by side.
    { [[ -z ${SETPIECE_OPENXR:-} ]] || cargo test "${workspace[@]}" --test headset; } &
    local status=0
    env -u WAYLAND_DISPLAY xvfb-run -a cargo test "${workspace[@]}" --test window -- --test-threads 1 || status=$?
    wait $!
    return $status
}

pictures() {
    need_python
    need 'has chromium' chromium
    build_with_bevy
    local tours=$root/out/pictures game=$target/debug/setpiece-game
    rm -rf "$tours"
    "$game" --tour "$tours/game" --width 800
    "$game" --tour "$tours/film" --width 480 --film={horse,lane,parcel,crawler,map,kiln}
    for example in crawler vault players; do
        build_with_bevy --example $example
        BEVY_ASSET_ROOT=$root/crates/bevy "$target/debug/examples/$example" --film "$tours/$example"
    done
    "$game" "$root/game/levels/keep.map" --tour "$tours/keep"
    "$game" "$root/game/levels/keep.map" --watch --tour "$tours/watch"
    [[ -z ${SETPIECE_OPENXR:-} ]] || P_OVERRIDE_ACTIVE_CONFIG=remote U_PACING_APP_USE_MIN_FRAME_PERIOD=1 \
        U_PACING_APP_IMMEDIATE_WAIT_FRAME_RETURN=1 in_root "$SETPIECE_OPENXR" "$game" --xr --room artifact --tour "$tours/headset"
    echo 'accuracy = 0.4' >"$tours/keep.toml"
    "$target/debug/setpiece" audit "$root/game/levels/keep.map" --rules "$tours/keep.toml" --report "$tours/keep.html"
    chromium --headless --no-sandbox --hide-scrollbars --force-prefers-reduced-motion --window-size=1400,1180 \
        --screenshot="$root/docs/pictures/audit.png" "$tours/keep.html" 2>/dev/null
    "$target/python/bin/python" "$root/models/pictures.py" "$tours" "$root/docs/pictures"
}

bench() {
    if [[ " $* " == *" godot "* ]] || { (($# == 0)) && find_godot; }; then bench_godot; fi
    if [[ " $* " == *" c "* ]] || (($# == 0)); then bench_c; fi
    [[ ! $* =~ ^(godot|c|godot c|c godot)$ ]] || return 0
    need 'has c++' g++
    need 'c++ -E -include recastnavigation/Recast.h -x c++ /dev/null' librecast-dev
    mkdir -p "$target"
    c++ -O2 -o "$target/recast" "$root/crates/level/benches/levels/recast.cpp" -lRecast
    SETPIECE_RECAST=$target/recast in_root cargo bench --quiet "${engine_free[@]:1}" --bench '*' -- "$@"
}

case ${1:-} in
    play | example | bake | audit | vault | crawl | take | godot | c | pictures | test | bench) ;;
    '' | help | -h | --help) usage && exit 0 ;;
    *) usage >&2 && exit 2 ;;
esac
has cargo || fail "install Rust 1.95 or later: https://rustup.rs"
# Windows has its linker from Visual Studio.
[[ $OSTYPE == @(msys|cygwin)* ]] || need 'has cc' gcc
target=$(in_root cargo metadata --no-deps --format-version 1 | sed 's/.*"target_directory":"\([^"]*\)".*/\1/')
# shellcheck source=crates/godot/tasks.sh
source "$root/crates/godot/tasks.sh"
# shellcheck source=crates/c/tasks.sh
source "$root/crates/c/tasks.sh"

case $1 in
    play) play "${@:2}" ;;
    example)
        examples=$(sed -n '/^\[\[example]]/{n;s/name = "\(.*\)"/\1/p;}' "$root/crates/bevy/Cargo.toml" | xargs)
        [[ " $examples " == *" ${2:-?} "* ]] || fail "name one of: $examples"
        build_with_bevy --example "$2"
        BEVY_ASSET_ROOT=$root/crates/bevy exec "$target/debug/examples/$2" "${@:3}"
        ;;
    godot) godot_addon "${@:2}" ;;
    c) c_library "${@:2}" ;;
    pictures)
        [[ ${2:-} == godot ]] || pictures
        need_godot
        godot_pictures
        ;;
    test)
        case ${2:-} in
            '') run_tests ;;
            core) test_core ;;
            c) lint_c && test_c ;;
            godot) need_godot && test_godot "${@:3}" ;;
            *) usage >&2 && exit 2 ;;
        esac
        ;;
    bench) bench "${@:2}" ;;
    *) setpiece "$@" ;;
esac
