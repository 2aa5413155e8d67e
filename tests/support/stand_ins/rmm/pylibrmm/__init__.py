from rmm.pylibrmm import stream

__all__ = ["stream"]
