"""Times the simulator, with every check on, as a ratio to NumPy float32 on one BLAS thread.

    python benchmarks/speed.py [WORKLOAD]... [--device D] [--kernel FILE] [--scaling] [--triton]

After a first launch, each one is paired with a run of the floor; the ratio is the median over the pairs.
--scaling also runs eight times the work, in a fresh process so that its peak memory can be read.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import multiprocessing
import resource
import time
from pathlib import Path
from statistics import median

import numpy as np
from workloads import WORKLOADS

PAIRS = 9


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def ratio_to_numpy(workload, inputs, launch, pairs):
    widened, results = [x.astype(np.float32) for x in inputs], []
    first = seconds(lambda: results.append(launch()))
    error = np.abs(results.pop() - workload.formula(*(x.astype(np.float64) for x in inputs))).max()
    if not error <= workload.tolerance:
        raise SystemExit(f"wrong result: the error is {error}")
    times = [
        (seconds(launch), median(seconds(lambda: workload.formula(*widened)) for _ in range(3)))
        for _ in range(pairs)
    ]
    ours, floor = (median(column) for column in zip(*times, strict=True))
    ratio = median(a / b for a, b in times)
    return f"{ratio:.1f}x NumPy ({ours:.3f} s against {floor:.3f} s; the first launch took {first:.3f} s)"


def scaling(name, device, file):
    workload = WORKLOADS[name]
    inputs = workload.inputs(is_larger=True)
    small, large = (workload.launcher(device, each, file) for each in (workload.inputs(), inputs))
    tensors = (sum(x.nbytes for x in inputs) + large().nbytes) / 1e6
    growth = median(seconds(large) / seconds(small) for _ in range(3))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    return f"8x the work takes {growth:.1f}x the time; peak {peak:.0f} MB for {tensors:.0f} MB of tensors"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--device", choices=["a2", "a5"])
    parser.add_argument("--kernel", type=Path, help="a file whose kernel takes the example's arguments")
    parser.add_argument("--scaling", action="store_true")
    parser.add_argument("--triton", action="store_true", help="time Triton's interpreter instead")
    options = parser.parse_args()
    for name in options.workloads or WORKLOADS:
        workload = WORKLOADS[name]
        inputs = workload.inputs()
        if options.triton:
            import triton_peer

            launch = triton_peer.launcher(name, inputs)
            print(f"{name} on Triton: {ratio_to_numpy(workload, inputs, launch, 1)}", flush=True)
            continue
        for device in [options.device] if options.device else ["a2", "a5"]:
            launch = workload.launcher(device, inputs, options.kernel)
            print(f"{name} on {device}: {ratio_to_numpy(workload, inputs, launch, PAIRS)}", flush=True)
            if options.scaling:
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    print(f"    {pool.apply(scaling, (name, device, options.kernel))}", flush=True)


if __name__ == "__main__":
    main()
