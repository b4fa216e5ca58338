"""Compares the installed module's calls with the same ones in Rust. It needs Linux.

The two take turns on one core, so that a change in the machine's speed affects both alike.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter_ns

import mpcith

ROUNDS = 1000
RUST = ["cargo", "bench", "--quiet", "--locked", "--bench", "calls"]


def in_python(key: mpcith.PrivateKey, public: mpcith.PublicKey) -> list[int]:
    message = bytes(32)
    start = perf_counter_ns()
    signature = key.sign(message)
    signed = perf_counter_ns()
    public.verify(signature, message)
    return [signed - start, perf_counter_ns() - signed]


def in_rust(rust: "subprocess.Popen[str]", scheme: str) -> list[int]:
    assert rust.stdin is not None
    assert rust.stdout is not None
    print(scheme, file=rust.stdin, flush=True)
    return [int(time) for time in rust.stdout.readline().split()]


def main() -> None:
    folder, pipe = Path(__file__).parent, subprocess.PIPE
    subprocess.run([*RUST, "--no-run"], cwd=folder, check=True)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with subprocess.Popen(RUST, cwd=folder, stdin=pipe, stdout=pipe, text=True) as rust:
        for scheme in sys.argv[1:] or ["faest-v2-128s", "faest-v2-128f", "faest-v2-em-128f"]:
            key = mpcith.PrivateKey.from_seed_bytes(scheme, bytes(32))
            public = key.public_key()
            rounds = [(in_rust(rust, scheme), in_python(key, public)) for _ in range(ROUNDS)]
            for step, name in enumerate(["sign", "verify"]):
                ours, theirs = (median(times[side][step] for times in rounds) for side in (0, 1))
                print(
                    f"{scheme} {name}: {ours / 1000:.0f} µs in Rust, "
                    f"{theirs / 1000:.0f} µs in Python, {theirs / ours - 1:+.1%}"
                )


if __name__ == "__main__":
    main()
