# shellcheck shell=bash disable=SC2154
# What ./x does for C and C#. It is read by ./x, whose functions and variables it uses.

c_crate=$root/crates/c
c_level=$root/game/levels/keep.map
strict_c=(-std=c99 -pedantic -Wall -Wextra -Wshadow -Wconversion -Werror -O2 -g)
leak_check=(valgrind --quiet --error-exitcode=1 --leak-check=full)

# The generator is run unoptimised, in a folder of its own, so that it never waits for a build of Bevy.
generate_bindings() {
    in_root cargo run --quiet --profile test --target-dir "$target/generator" --package setpiece-c-generator -- "$@"
}

build_c() {
    compgen -G "$target/release/*setpiece.[al]*" >/dev/null || say "Building the C library, once: about five minutes on two cores"
    build_library setpiece-c
}

# Lays out the header, the libraries, and what build systems find them by.
lay_out_c() {
    local folder=$1 version system library file
    version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    # What Rust's own library needs, when it is linked statically.
    case $OSTYPE in
        linux*) system=(m dl pthread) ;;
        darwin*) system=(m iconv) ;;
        *) system=(ntdll userenv ws2_32 dbghelp) ;;
    esac
    rm -rf "$folder"
    mkdir -p "$folder"/lib/{cmake/setpiece,pkgconfig}
    cp -R "$c_crate/include" "$c_crate/examples" "$root"/LICENSE-* "$folder"
    for library in libsetpiece.{so,dylib,a} setpiece.{dll,dll.lib,lib}; do
        [[ ! -f $target/release/$library ]] || cp "$target/release/$library" "$folder/lib"
    done
    for file in cmake/setpiece/setpiece-config{,-version}.cmake pkgconfig/setpiece.pc; do
        sed -e "s/@VERSION@/$version/" -e "s/@SYSTEM_FLAGS@/${system[*]/#/-l}/" \
            -e "s/@SYSTEM_LIBRARIES@/$(IFS=';' && echo "${system[*]}")/" \
            "$c_crate/packaging/${file##*/}" >"$folder/lib/$file"
    done
}

# Lays out the C# binding as a Unity package. Unity takes a native library to be for the system that its ending is of.
lay_out_unity_package() {
    local folder=$1 library
    rm -rf "$folder"
    mkdir -p "$folder"/Runtime/Plugins
    cp "$c_crate/csharp/package.json" "$root"/LICENSE-* "$folder"
    cp "$c_crate"/csharp/Runtime/*.{cs,asmdef} "$folder/Runtime"
    for library in libsetpiece.{so,dylib} setpiece.dll; do
        [[ ! -f $target/release/$library ]] || cp "$target/release/$library" "$folder/Runtime/Plugins"
    done
}

c_library() {
    case ${1:-} in
        '') ;;
        --generate) generate_bindings && return ;;
        *) fail "./x c takes --generate, or nothing" ;;
    esac
    build_c
    lay_out_c "$root/out/c"
    lay_out_unity_package "$root/out/unity/dev.setpiece.core"
    say "The C library is in $root/out/c, and the Unity package in $root/out/unity"
}

# Sets `work` to a fresh folder outside the checkout, which holds the library as users get it, and the twin's recording.
prepare_c_tests() {
    need 'has pkg-config' pkg-config
    build_c
    build_library setpiece-c --example twin
    work=$(mktemp -d)
    # shellcheck disable=SC2064
    trap "rm -rf '$work'" EXIT
    lay_out_c "$work/setpiece"
    "$target/release/examples/twin" "$c_level" >"$work/recording.txt"
}

# Takes a compiler and its arguments, and adds what pkg-config says.
compile_with_setpiece() {
    local flags
    read -ra flags <<<"$(PKG_CONFIG_PATH=$work/setpiece/lib/pkgconfig pkg-config --cflags --libs setpiece)"
    "$@" "${flags[@]}" -lm -Wl,-rpath,"$work/setpiece/lib"
}

compile_c_test() {
    compile_with_setpiece cc "${strict_c[@]}" -DFIXTURES="\"$c_crate/tests/fixtures\"" "$c_crate/tests/$1.c" -o "$work/$1"
}

test_tour() {
    local tour=$work/setpiece/examples/tour.c program
    compile_with_setpiece cc "${strict_c[@]}" "$tour" -o "$work/tour"
    compile_with_setpiece c++ -std=c++11 "${strict_c[@]:1}" -x c++ "$tour" -o "$work/tour++"
    cmake -S "$work/setpiece/examples" -B "$work/cmake" -DCMAKE_PREFIX_PATH="$work/setpiece" >/dev/null
    cmake --build "$work/cmake" >/dev/null
    "${leak_check[@]}" "$work/tour" "$c_level" | tee "$work/tour.txt"
    grep -q 'explored  exit' "$work/tour.txt"
    grep -q 'It has caught them' "$work/tour.txt"
    for program in tour++ cmake/tour cmake/tour_static; do
        "$work/$program" "$c_level" | diff "$work/tour.txt" -
    done
}

test_misuse() {
    local function seed
    while read -r function; do
        grep -qw "$function" "$c_crate/tests/misuse.c" || fail "misuse.c never calls $function"
    done < <(sed -n 's/^SpResult \(sp_[a-z_]*\)(.*/\1/p' "$c_crate/include/setpiece.h")
    compile_c_test misuse
    for seed in 1 2 3; do (cd "$work" && ./misuse $seed 50000); done
    (cd "$work" && "${leak_check[@]}" ./misuse 4 15000)
}

# Prints the code blocks of one language from a page of the manual.
manual_code() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p;}" "$root/docs/$2"; }

test_csharp() {
    local program built=$work/csharp/bin/Tests/release
    if ! from_conda dotnet lib/dotnet/dotnet dotnet-sdk=8; then
        say "The C# tests are ignored, since there is no .NET SDK on the path"
        return
    fi
    need 'has mono && [[ -d $(dirname "$(command -v mono)")/../lib/mono/4.5/Facades ]]' mono-devel
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    "$program" format whitespace "$c_crate/csharp" --folder --verify-no-changes
    manual_code csharp unity.md >"$work/Manual.cs"
    # The binding needs no package, so the only source is a folder that has none.
    "$program" build "$c_crate/csharp/Tests" --configuration Release --artifacts-path "$work/csharp" --source "$work/setpiece" \
        --disable-build-servers --verbosity quiet -property:Manual="$work/Manual.cs"
    cp "$work"/setpiece/lib/libsetpiece.* "$built"
    say "C#, under .NET"
    "$program" "$built/Tests.dll" "$c_level" "$work/recording.txt"
    say "C#, under Mono"
    mono "$built/Tests.dll" "$c_level" "$work/recording.txt"
}

lint_c() {
    generate_bindings --check
    in_root cargo clippy --quiet --profile test --target-dir "$target/generator" --package setpiece-c-generator -- --deny warnings
}

# It is a subshell, so that its folder goes when it ends.
test_c() (
    if ! is_linux; then
        say "The C tests are ignored, since they need valgrind"
        return
    fi
    need 'has valgrind' valgrind 'has cmake' cmake 'has make' make 'has c++' g++
    prepare_c_tests
    say "The tour, as C99 and as C++, through pkg-config and CMake"
    test_tour
    say "The manual's program"
    manual_code c c.md >"$work/manual.c"
    compile_with_setpiece cc "${strict_c[@]}" "$work/manual.c" -o "$work/manual"
    (cd "$(dirname "$c_level")" && "$work/manual")
    say "C, in each frame"
    compile_c_test tests
    compile_c_test replay
    "$work/tests"
    "$work/replay" "$c_level" "$work/recording.txt"
    test_misuse
    test_csharp
)

# Each takes the fastest of its own runs, and they take turns, so that a busy moment does not count against one.
bench_c() (
    local rust=() c=() fastest_rust fastest_c
    prepare_c_tests
    compile_c_test replay
    for _ in 1 2 3 4 5; do
        rust+=("$("$target/release/examples/twin" "$c_level" --bench)")
        c+=("$("$work/replay" "$c_level" "$work/recording.txt" --bench)")
    done
    fastest_rust=$(printf '%s\n' "${rust[@]}" | sort -n | head -n 1)
    fastest_c=$(printf '%s\n' "${c[@]}" | sort -n | head -n 1)
    echo "a step of keep.map: $fastest_c ns through C, and $fastest_rust ns in Rust ($((100 * fastest_c / fastest_rust))%)"
)
