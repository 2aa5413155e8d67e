class Stream:
    def __init__(self, obj=None, flags=None):
        version, self.handle = obj.__cuda_stream__()
        assert version == 0
