"""Prints the median event time, in nanoseconds, of a kernel whose arguments are float buffers and then one int.

Usage: python3 event_time_pyopencl.py PLATFORM_SUBSTRING SOURCE OPTIONS BUFFERS ELEMENTS INT GLOBAL LOCAL
"""
import json
import sys
import time
import warnings

warnings.simplefilter("ignore")
import numpy as np
import pyopencl as cl

platform, source, options = sys.argv[1:4]
count, elements, scalar, global_size, local_size = map(json.loads, sys.argv[4:])
context = cl.Context([next(p for p in cl.get_platforms() if platform in p.name).get_devices()[0]])
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
random = np.random.default_rng(1)
buffers = [cl.Buffer(context, flags, hostbuf=random.random(elements, dtype=np.float32)) for _ in range(count)]
kernel = cl.Program(context, open(source).read()).build(options).all_kernels()[0]


def sample_for(seconds):
    times, end = [], time.perf_counter() + seconds
    while len(times) < 5 or time.perf_counter() < end:
        event = kernel(queue, global_size, local_size, *buffers, np.int32(scalar))
        event.wait()
        times.append(event.profile.end - event.profile.start)
    return times


sample_for(0.05)
print(np.median(sample_for(0.3)))
