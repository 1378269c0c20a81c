# shellcheck shell=bash disable=SC2154
# What ./x does for Godot. It is read by ./x, whose functions and variables it uses.

godot_crate=$root/crates/godot
# A script that fails before it quits would run for ever. Not every system has `timeout`.
godot_limit=()
! has timeout || godot_limit=(timeout 600)

# Sets `godot` to the command, and fails if there is none.
find_godot() {
    local name
    for name in "${SETPIECE_GODOT:-}" godot godot4 Godot /Applications/Godot.app/Contents/MacOS/Godot; do
        [[ $name ]] || continue
        has "$name" && godot=$(command -v "$name") && return
        [[ $name != "${SETPIECE_GODOT:-}" ]] || fail "SETPIECE_GODOT is $name, which cannot be run"
    done
    return 1
}

need_godot() {
    find_godot || fail "there is no Godot on the path. Get 4.4 or later from https://godotengine.org/download,
then put it on the path as \`godot\`, or set SETPIECE_GODOT to where it is"
    local version
    version=$("$godot" --version | tail -n 1)
    [[ $version =~ ^4\.([4-9]|[1-9][0-9]) ]] || fail "$godot is Godot $version, and the add-on needs 4.4 or later"
}

build_addon() {
    compgen -G "$target/release/*setpiece_godot.*" >/dev/null ||
        say "Building the Godot add-on, once: about five minutes on two cores"
    build_library setpiece-godot
}

# Lays out the demo, with the add-on, in a folder.
lay_out_godot_project() {
    local addon=$1/addons/setpiece library
    mkdir -p "$addon/bin" "$1/.godot"
    cp -R "$godot_crate/addon/." "$root"/LICENSE-* "$addon"
    for library in libsetpiece_godot.so libsetpiece_godot.dylib setpiece_godot.dll; do
        # A new file, since an editor that is open has the old one mapped.
        [[ ! -f $target/release/$library ]] || { rm -f "$addon/bin/$library" && cp "$target/release/$library" "$addon/bin"; }
    done
    cp -R "$godot_crate/demo/." "$1"
    cp "$root/crates/bevy/src/rig/mannequin.glb" "$1/demo"
    # Godot 4.6 can crash as it exits from an import in which it first came upon an extension.
    echo res://addons/setpiece/setpiece.gdextension >"$1/.godot/extension_list.cfg"
}

# Runs Godot with no window in a project, and shows what it wrote to its error stream only if it fails.
headless_godot() {
    local log=$target/godot/errors.log
    mkdir -p "$target/godot"
    "${godot_limit[@]}" "$godot" --headless --path "$@" 2>"$log" || { tail -n 60 "$log" >&2 && return 1; }
}

export_demo() {
    local project=$1 game=$2
    mkdir -p "$(dirname "$game")"
    sed "s|^custom_template/release=.*|custom_template/release=\"${SETPIECE_GODOT_TEMPLATE:-}\"|" \
        "$godot_crate/demo/export_presets.cfg" >"$project/export_presets.cfg"
    headless_godot "$project" --export-release Linux "$game" >/dev/null ||
        fail "install Godot's export templates, or set SETPIECE_GODOT_TEMPLATE to a release template for Linux"
}

godot_addon() {
    local project=$root/out/godot
    case ${1:-} in
        '') ;;
        --demo | --editor | --export) need_godot ;;
        *) fail "./x godot takes --demo, --editor or --export" ;;
    esac
    need 'has zip' zip
    build_addon
    lay_out_godot_project "$project"
    rm -f "$root/out/setpiece-godot.zip"
    (cd "$project" && zip -qr ../setpiece-godot.zip addons -x '*.import' '*.uid')
    say "The add-on is in $project/addons/setpiece, and in $root/out/setpiece-godot.zip"
    [[ ${1:-} ]] || return 0
    headless_godot "$project" --import >/dev/null
    case $1 in
        --demo) exec "$godot" --path "$project" "${@:2}" ;;
        --editor) exec "$godot" --path "$project" --editor "${@:2}" ;;
        --export) export_demo "$project" "$root/out/godot-demo/demo.x86_64" && say "The demo is in $root/out/godot-demo" ;;
    esac
}

# Sets `project` to a fresh folder that holds the demo, the tests and the manual.
lay_out_godot_tests() {
    need_godot
    build_addon
    project=$target/godot/tests
    rm -rf "$project"
    lay_out_godot_project "$project"
    cp -R "$godot_crate/tests/." "$project"
    mkdir "$project/manual"
    cp "$root/README.md" "$root"/docs/*.md "$project/manual"
    headless_godot "$project" --import >/dev/null
}

lint_godot() {
    need_python
    (cd "$godot_crate" && "$target/python/bin/gdformat" --check --line-length 110 . && "$target/python/bin/gdlint" .)
}

# Words choose among the tests.
test_godot() {
    if ! find_godot; then
        say "The add-on's tests are ignored, since there is no Godot on the path or in SETPIECE_GODOT"
        return
    fi
    local project engine
    lay_out_godot_tests
    for engine in GodotPhysics3D:false "Jolt Physics:true"; do
        say "The add-on under ${engine%:*}, with physics interpolation ${engine#*:}"
        printf '[physics]\n3d/physics_engine="%s"\ncommon/physics_interpolation=%s\n' "${engine%:*}" "${engine#*:}" \
            >"$project/override.cfg"
        headless_godot "$project" --fixed-fps 60 --script run.gd -- "$@"
        ! grep 'leaked at exit' "$target/godot/errors.log" || return 1
    done
    (($# == 0)) || return 0
    say "The dock, in the editor"
    headless_godot "$project" --editor -- dock | grep '^dock'
    ! grep -A 3 'SCRIPT ERROR\|panic' "$target/godot/errors.log" || return 1
    [[ -z ${SETPIECE_GODOT_TEMPLATE:-} ]] || test_exported_demo
}

# SETPIECE_GODOT_RUNNER may be a command that runs the game where its template's libraries are.
test_exported_demo() {
    local project=$target/godot/demo game=$target/godot/exported/demo.x86_64 output
    say "The demo, exported"
    rm -rf "$project" "$(dirname "$game")"
    lay_out_godot_project "$project"
    headless_godot "$project" --import >/dev/null
    export_demo "$project" "$game"
    # shellcheck disable=SC2086
    output=$("${godot_limit[@]}" ${SETPIECE_GODOT_RUNNER:-} "$game" --headless --fixed-fps 60 --quit-after 300 2>&1)
    echo "$output"
    [[ $output == *"The map has "* && $output != *ERROR* ]]
}

bench_godot() {
    local project
    lay_out_godot_tests
    headless_godot "$project" --fixed-fps 60 --script bench.gd | tail -n +3
}

godot_pictures() {
    local project screen=(xvfb-run -a -s '-screen 0 1600x900x24' "$godot" --audio-driver Dummy)
    need 'has xvfb-run' xvfb 'has xauth' xauth
    lay_out_godot_tests
    "${screen[@]}" --path "$project" --fixed-fps 60 --script pictures.gd -- "$root/docs/pictures"
    "${screen[@]}" --path "$project" --editor --resolution 1600x900 --position 0,0 -- dock "$root/docs/pictures/godot-dock.jpg"
}
