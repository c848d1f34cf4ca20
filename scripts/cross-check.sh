# `./dev cross-check` and `./dev swiftshader`. Sourced by `dev`.

swiftshader=${THRONG_SWIFTSHADER:-/usr/lib/chromium/vk_swiftshader_icd.json}
slang_version=1.3.22
slang=${CARGO_TARGET_DIR:-$root/target}/slang-$slang_version
slangc=$slang/slangtorch/bin/slangc

# Parts of names. Between them they have joints, contacts, pools that grow, pages, sleep, queries and a host's encoder.
tests="free_fall pendulum landings tiny_buffers a_hit_has_its_bone a_hosts_encoder"

need_swiftshader() {
    if [ -f "$swiftshader" ]; then return; fi
    [ -z "${THRONG_SWIFTSHADER:-}" ] || fail "THRONG_SWIFTSHADER is $swiftshader, which is not a file"
    need "SwiftShader, a second Vulkan driver for the CPU; or name its manifest in THRONG_SWIFTSHADER" chromium-common
}

use_swiftshader() {
    export VK_DRIVER_FILES="$swiftshader" VK_ICD_FILENAMES="$swiftshader" WGPU_ADAPTER_NAME=swiftshader
    export WGPU_VALIDATION=0
}

physics_on_swiftshader() {
    packages=
    need_swiftshader
    if [ -n "$packages" ]; then install_packages; fi
    use_swiftshader
    exec cargo test --manifest-path "$root/Cargo.toml" --test physics -- "$@"
}

# wgpu hands the layer's messages to a logger that throng does not have, so the layer is told to print them itself.
use_validation() {
    cat >"$work/vk_layer_settings.txt" <<END
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.log_filename = stdout
khronos_validation.report_flags = error
khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT,VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT
END
    # The shaders are then a release build's. Debug information names WGSL, which older layers take for an error.
    export WGPU_DEBUG=0
    export WGPU_VALIDATION=1 WGPU_BACKEND=vulkan VK_LAYER_SETTINGS_PATH="$work"
}

# passes COMMAND...: it must succeed, with no error from the validation layer.
passes() {
    "$@" >"$work/log" 2>&1 && ! grep -q 'Validation Error' "$work/log"
}

must_pass() {
    passes "$@" && return
    cat "$work/log" >&2
    say "dev: this failed: $*"
    exit 1
}

scene_and_tests() {
    must_pass "$throng" run --count 16 --seconds 2 --image "$work/last.png" --size 160x90
    grep ' ms a step' "$work/log" >&2 || true
    # shellcheck disable=SC2086 # one word for each filter
    must_pass "$physics" $tests
    grep '^test result' "$work/log" >&2
}

# Slang's makers publish its compiler in this package, which needs none of its dependencies for that.
install_slang() {
    if [ -x "$slangc" ]; then return; fi
    say "dev: installing Slang's compiler in $slang"
    python3 -m pip install --quiet --no-deps --upgrade --target "$slang" "slangtorch==$slang_version" ||
        fail "could not install Slang's compiler"
    chmod +x "$slangc"
}

# Slang has a front end for HLSL. It is not DXC, which no package offers for Linux, and it makes no DXIL.
compile_hlsl() {
    mkdir "$work/hlsl"
    must_pass env THRONG_HLSL="$work/hlsl" "$library" translation_tests
    # Slang alone wants a `static const` to be known at compile time, which naga's arrays, structs and samplers are not.
    sed -E -i -e 's/^static const (Sampler[^=]*) = .*/\1;/' -e 's/^static const (.* = Construct)/static \1/' \
        "$work"/hlsl/*.hlsl
    # shellcheck disable=SC2016 # for the inner shell; each file's first line has its entry points as flags
    compile='"$0" "$1" $(sed -n "1s|^//||p" "$1") -profile sm_6_0 -target hlsl -Wno-30056 >/dev/null'
    printf '%s\0' "$work"/hlsl/*.hlsl >"$work/files"
    must_pass xargs -0 -a "$work/files" -n 1 -P "$(nproc)" sh -c "$compile" "$slangc"
    say "$(find "$work/hlsl" -name '*.hlsl' | wc -l) shaders compiled"
}

cross_check() {
    packages=
    [ -x "$slangc" ] || python3 -m pip --version >/dev/null 2>&1 || need "pip, to install Slang's compiler" python3-pip
    need_swiftshader
    has_library libVkLayer_khronos_validation.so || need "the Vulkan validation layer" vulkan-validationlayers
    if [ -n "$packages" ]; then install_packages; fi

    install_slang

    # These are what `./dev test` builds, so after it nothing is compiled.
    set -- --manifest-path "$root/Cargo.toml" --message-format json-render-diagnostics
    artifacts=$(cargo test "$@" --no-run --lib --test physics && cargo build "$@" --example hazard) || exit 2
    throng=$(built throng) library=$(built 'throng-[0-9a-f]+') physics=$(built 'physics-[0-9a-f]+') hazard=$(built hazard)
    for name in $tests; do
        "$physics" --list "$name" | grep ': test$' >/dev/null || fail "no physics test has $name in its name"
    done
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT

    say "dev: the generated HLSL, with Slang"
    compile_hlsl

    say "dev: on SwiftShader"
    (use_swiftshader && scene_and_tests)

    say "dev: under the validation layer"
    use_validation
    for where in encoder queue; do
        if passes "$hazard" $where || ! grep -q 'SYNC-HAZARD' "$work/log"; then
            cat "$work/log" >&2
            say "dev: the layer missed a deliberate hazard in one $where, so its silence would prove nothing"
            exit 1
        fi
    done
    scene_and_tests
}
