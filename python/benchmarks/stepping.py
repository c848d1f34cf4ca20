"""Times steps from Python against the command's: stepping.py THRONG [COUNT [STEPS [ROUNDS]]]"""

import json
import statistics
import subprocess
import sys
import time

import throng

SCENE = "builtin:reference"


def command_ms(executable: str, count: int, steps: int) -> float:
    words = [executable, "run", SCENE, f"--count={count}", f"--seconds={steps / 60}", "--json"]
    return float(json.loads(subprocess.check_output(words))["ms_per_step"])


def python_ms(count: int, steps: int) -> float:
    """One call for each step. As in the command, the first step is not timed."""
    world = throng.Scene.open(SCENE).with_settings(count=count).build()
    world.step()
    world.present()
    started = time.perf_counter()
    for _ in range(steps - 1):
        world.step()
    world.present()
    return 1e3 * (time.perf_counter() - started) / (steps - 1)


def main(executable: str, count: int = 256, steps: int = 120, rounds: int = 7) -> None:
    pairs = [(command_ms(executable, count, steps), python_ms(count, steps)) for _ in range(rounds)]
    for theirs, ours in pairs:
        print(f"command {theirs:.3f} ms, Python {ours:.3f} ms")
    print(f"median ratio {statistics.median(ours / theirs for theirs, ours in pairs):.3f}")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
