"""What a NumPy and PyOpenCL user does with a large buffer. Prints each job's median time in milliseconds, as JSON."""
import json
import os
import sys
import time

import numpy as np
import pyopencl as cl

device_name, count, folder = sys.argv[1], int(sys.argv[2]), sys.argv[3]
device = next(d for p in cl.get_platforms() for d in p.get_devices() if d.name.strip() == device_name)
context = cl.Context([device])
queue = cl.CommandQueue(context)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, count * 4)
path = os.path.join(folder, "numpy.npy")
random = lambda: np.random.default_rng(1).random(count, dtype=np.float32)
wanted = random()


def read():
    host = np.empty(count, np.float32)
    cl.enqueue_copy(queue, host, buffer)
    return host


def summary():
    host = read()
    bounds = host.min(), host.max()
    return host.mean(), np.isnan(host).sum(), np.isinf(host).sum(), np.histogram(host, 128, bounds)


def save():
    if os.path.exists(path):
        os.remove(path)
    start = time.perf_counter()
    np.save(path, read())
    return time.perf_counter() - start


def timed(job):
    start = time.perf_counter()
    own = job()
    return 1000 * (own if isinstance(own, float) else time.perf_counter() - start)


jobs = {
    "fill": lambda: cl.enqueue_copy(queue, buffer, random()),
    "summary": summary,
    "check": lambda: np.allclose(read(), wanted, rtol=1e-4, atol=0, equal_nan=True),
    "save": save,
    "load": lambda: cl.enqueue_copy(queue, buffer, np.load(path)),
}
print(json.dumps({name: sorted(timed(job) for _ in range(3))[1] for name, job in jobs.items()}))
os.remove(path)
