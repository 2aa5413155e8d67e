"""Calls on a thread whose stack has an exact size.

`threading.stack_size` does not give that: glibc may reuse a stack up to four times as large.
"""

import ctypes
import mmap
from concurrent.futures import Future

LIBC = ctypes.CDLL(None)


def on_stack_of(size, call):
    outcome = Future()

    @ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)
    def start(_):
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    memory = mmap.mmap(-1, mmap.PAGESIZE + size)
    guard = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    stack = ctypes.c_void_p(guard + mmap.PAGESIZE)
    attributes, thread = ctypes.create_string_buffer(128), ctypes.c_void_p()
    assert LIBC.mprotect(ctypes.c_void_p(guard), ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    assert LIBC.pthread_attr_init(attributes) == 0
    assert LIBC.pthread_attr_setstack(attributes, stack, ctypes.c_size_t(size)) == 0
    assert LIBC.pthread_create(ctypes.byref(thread), attributes, start, None) == 0
    assert LIBC.pthread_join(thread, None) == 0
    return outcome.result()
