# `./dev gpu`. Sourced by `dev`.

# What the Vulkan loader is, and what NVIDIA's driver loads. Bare machines lack them.
carried_libraries="libvulkan.so.1 libEGL.so.1 libXext.so.6"

# One configuration, in a target folder of its own so that it does not undo other builds.
build_check() {
    # Rapier is timed unfairly without AVX2.
    avx2=
    if grep -qw avx2 /proc/cpuinfo 2>/dev/null; then avx2='-C target-cpu=x86-64-v3'; fi
    # Each of the three programs holds the library, which is smaller as one unit.
    artifacts=$(RUSTFLAGS=$avx2 CARGO_PROFILE_RELEASE_CODEGEN_UNITS=1 \
        cargo build --manifest-path "$root/Cargo.toml" --release --target-dir "$target" \
        --no-default-features --features "$headless_features,rapier" \
        --bin throng --test physics --bench gpu_check --message-format json-render-diagnostics) || exit 2
    throng=$(built throng) physics=$(built 'physics-[0-9a-f]+') check=$(built 'gpu_check-[0-9a-f]+')

    rm -rf "$staged"
    mkdir -p "$staged/bin" "$staged/scenes"
    cp "$root/benches/gpu_check/run" "$throng" "$staged"
    cp "$physics" "$staged/bin/physics"
    cp "$check" "$staged/bin/check"
    cp "$root"/scenes/*.toml "$staged/scenes"
    if [ -n "$avx2" ]; then : >"$staged/bin/needs-avx2"; fi
}

prepare_pack() {
    packages=
    has_library libEGL.so.1 || need "libEGL, to carry for NVIDIA's driver" libegl1
    has_library libXext.so.6 || need "libXext, to carry for NVIDIA's driver" libxext6
    if [ -n "$packages" ]; then install_packages; fi
}

# With all that they and the programs need, but for the C library, which must match the system's dynamic linker.
stage_libraries() {
    LD_PRELOAD=$carried_libraries ldd "$staged/throng" "$staged/bin/physics" "$staged/bin/check" |
        sed -n 's/^[[:space:]]*\([^ ]*\) => \(\/.*\) (0x.*/\1 \2/p' | sort -u |
        while read -r name path; do
            case $name in libc.so.* | libm.so.* | libdl.so.* | libpthread.so.* | librt.so.*) continue ;; esac
            mkdir -p "$staged/lib/$name"
            cp "$path" "$staged/lib/$name/$name"
        done
    for name in $carried_libraries; do
        [ -f "$staged/lib/$name/$name" ] || fail "could not find $name to carry"
    done
}

gpu() {
    target=${CARGO_TARGET_DIR:-$root/target}/gpu
    staged=$target/staged
    # Read before the build, so that a mistake shows at once.
    pack='' has_out='' previous=''
    for argument in "$@"; do
        case $previous in
            --pack) pack=$argument previous='' && continue ;;
            --adapter | --minutes) previous='' && continue ;;
        esac
        case $argument in
            -h | --help) usage && return ;;
            --pack | --adapter | --minutes) previous=$argument ;;
            --quick | --adapter=* | --minutes=* | --table | --plot) ;;
            -*) fail "gpu has no flag $argument; see ./dev help" ;;
            *) has_out=yes ;;
        esac
    done
    [ -z "$previous" ] || fail "$previous needs a value"
    [ -z "$pack" ] || [ $# = 2 ] || fail "--pack takes a folder and nothing else; the other flags are for its \`run\`"

    prepare
    if [ -z "$pack" ]; then
        [ -n "$has_out" ] || set -- "$target-report" "$@"
        build_check
        exec "$staged/run" "$@"
    fi
    if [ "$(uname -s)" = Linux ]; then prepare_pack; fi
    build_check
    if [ "$(uname -s)" = Linux ]; then stage_libraries; fi
    exec "$check" pack -- "$staged" "$pack"
}
