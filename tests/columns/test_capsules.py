"""The PyCapsule interface: capsules that are wrong or used up, and what a call keeps alive."""

import contextlib
import ctypes
import types
import weakref

import pyarrow as pa
import pytest

import harrow


def offering(method, capsules):
    return types.SimpleNamespace(**{method: lambda requested_schema=None: capsules})


def test_capsules_of_the_wrong_kind_are_named():
    schema, array = pa.array(["a"]).__arrow_c_array__()
    for method, capsules, says in [
        ("__arrow_c_array__", (array, schema), "named 'arrow_"),
        ("__arrow_c_device_array__", (schema, array), "'arrow_device_array', not 'arrow_array'"),
        ("__arrow_c_stream__", schema, "'arrow_array_stream', not 'arrow_schema'"),
        ("__arrow_c_array__", (schema, None), "Capsule|capsule"),
    ]:
        with pytest.raises(TypeError, match=says):
            harrow.count(offering(method, capsules), "a")


@pytest.mark.parametrize(
    ("method", "take"), [("__arrow_c_array__", pa.array), ("__arrow_c_stream__", pa.chunked_array)]
)
def test_a_capsule_that_another_library_took_is_refused(method, take):
    column = offering(method, getattr(take(["aa"] if take is pa.array else [["aa"]]), method)())
    take(column)
    with pytest.raises(ValueError, match="already released"):
        harrow.count(column, "a")


def test_a_stream_s_message_need_not_be_utf8():
    capsule = pa.chunked_array([["a"]]).__arrow_c_stream__()
    address = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )(capsule, b"arrow_array_stream")
    message = ctypes.create_string_buffer(b"no file caf\xe9")
    get_next = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 5)
    get_last_error = ctypes.CFUNCTYPE(ctypes.c_void_p)(lambda: ctypes.addressof(message))
    callbacks = (ctypes.c_void_p * 3).from_address(address)
    callbacks[1:] = [ctypes.cast(call, ctypes.c_void_p) for call in (get_next, get_last_error)]
    with pytest.raises(ValueError, match="stream failed: no file caf\ufffd"):
        harrow.count(offering("__arrow_c_stream__", capsule), "a")


class Text(bytearray):
    """Bytes that a weak reference can watch."""


@pytest.mark.parametrize("wrap", [lambda array: array, lambda array: pa.chunked_array([array])])
@pytest.mark.parametrize("middle", [1, 9], ids=["good", "malformed"])
def test_a_call_lets_go_of_its_column(wrap, middle):
    text = Text(b"aaaa")
    watched = weakref.ref(text)
    offsets = pa.array([0, middle, 2, 4], pa.int32()).buffers()[1]
    column = wrap(pa.Array.from_buffers(pa.string(), 3, [None, offsets, pa.py_buffer(text)]))
    result = None
    with contextlib.suppress(ValueError):
        result = harrow.replace(column, "b", "c")
    del text, column
    assert watched() is None
    assert (result and result.to_pylist()) == (["a", "a", "aa"] if middle == 1 else None)
