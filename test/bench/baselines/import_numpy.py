"""Loads a data file as a NumPy user would, and puts it on a device. Prints the median time in milliseconds."""
import sys
import time

import numpy as np
import pyopencl as cl

device_name, path = sys.argv[1:3]
device = next(d for p in cl.get_platforms() for d in p.get_devices() if d.name.strip() == device_name)
context = cl.Context([device])
queue = cl.CommandQueue(context)


def load():
    if path.endswith(".csv"):
        return np.loadtxt(path, np.float32, delimiter=",", skiprows=1)
    if path.endswith(".png"):
        from PIL import Image

        return np.asarray(Image.open(path).convert("RGBA"))
    if path.endswith(".npy"):
        return np.load(path).astype(np.float32)
    return np.fromfile(path, np.float32)


def trial():
    start = time.perf_counter()
    host = load()
    cl.enqueue_copy(queue, cl.Buffer(context, cl.mem_flags.READ_ONLY, host.nbytes), host)
    return 1000 * (time.perf_counter() - start)


print(sorted([trial() for _ in range(4)][1:])[1])
