"""A stand-in for the part of RMM that Harrow calls. Its memory is the host's."""

from rmm import mr, pylibrmm

__all__ = ["mr", "pylibrmm"]
