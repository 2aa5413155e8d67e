import pyarrow as pa

from rmm.pylibrmm.stream import Stream


class DeviceMemoryResource:
    def __init__(self):
        self.buffers = {}

    def allocate(self, nbytes, stream=None):
        assert isinstance(stream, Stream)
        buffer = pa.allocate_buffer(nbytes)
        self.buffers[buffer.address] = buffer
        return buffer.address

    def deallocate(self, ptr, nbytes, stream=None):
        assert isinstance(stream, Stream)
        assert self.buffers.pop(ptr).size == nbytes


_current = DeviceMemoryResource()


def get_current_device_resource():
    return _current
