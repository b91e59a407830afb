"""Eight doubles that a kernel treats as one value.

The compiler vectorises only long inner loops. These give short ones the CPU's vector instructions too,
whatever their width. Arrays must be C-contiguous, and no index is checked or may be negative.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 8
_VECTOR, _INDEX = ir.VectorType(ir.DoubleType(), LANES), ir.IntType(32)


def padded(length: int) -> int:
    """The least multiple of `LANES` that holds `length` values."""
    return -(-length // LANES) * LANES


def aligned_zeros(*shape: int, dtype: type = np.float64) -> np.ndarray:
    """An array whose lanes each lie within one line of the CPU's cache, where they are read twice as fast."""
    room: np.ndarray = np.zeros(math.prod(shape) + LANES, dtype)
    start = -room.ctypes.data // room.itemsize % LANES
    return room[start : start - LANES].reshape(shape)


class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, arguments[0])
    index = cgutils.unpack_tuple(builder, arguments[1])
    vector = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, kind, array, index), vector.as_pointer()
    )


def _index_of(array: Any) -> Any:
    return types.UniTuple(types.intp, array.ndim)


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, LANES)(order))


def _as_vectors(builder: Any, values: Any) -> list[Any]:
    return [
        value
        if value.type == _VECTOR
        else _shuffled(builder, builder.insert_element(_VECTOR(None), value, _INDEX(0)), [0] * LANES)
        for value in values
    ]


@intrinsic
def _load(typing: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = builder.load(_address(context, builder, signature, arguments), align=4)
        return values if values.type == _VECTOR else builder.fpext(values, _VECTOR)

    return (_lanes(array, _index_of(array)), generate) if array.layout == "C" else None


@intrinsic
def _item(typing: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        return builder.load(builder.bitcast(address, context.get_data_type(array.dtype).as_pointer()))

    return array.dtype(array, _index_of(array)), generate


@intrinsic
def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, _INDEX(0), _INDEX(2), _INDEX(1)])  # To read, into level 2, data.
        return context.get_dummy_value()

    return types.none(array, _index_of(array)), generate


@intrinsic
def _store(typing: Any, array: Any, index: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    signature = types.none(array, _index_of(array), _lanes)
    return (signature, generate) if array.dtype == types.float64 and array.layout == "C" else None


@intrinsic
def _zeros(typing: Any) -> Any:
    return _lanes(), lambda *_: _VECTOR(None)


@intrinsic
def _times(typing: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fmul(*_as_vectors(builder, arguments))

    return _lanes(left, right), generate


@intrinsic
def _add_product(typing: Any, start: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, *factors = _as_vectors(builder, arguments)
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f64")
        return builder.call(fused, [*factors, first])

    return _lanes(start, left, right), generate


@intrinsic
def _total(typing: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[0]
        for half in (4, 2, 1):
            vector = builder.fadd(vector, _shuffled(builder, vector, [i ^ half for i in range(LANES)]))
        return builder.extract_element(vector, _INDEX(0))

    return types.float64(_lanes), generate


@intrinsic
def _unpacked(typing: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.pack_array(
            builder, [builder.extract_element(arguments[0], _INDEX(i)) for i in range(LANES)]
        )

    return types.UniTuple(types.float64, LANES)(_lanes), generate


# load(array, index) and store(array, index, lanes) reach along the last axis from a tuple of indices.
# `load` also widens singles. `prefetch` asks for what will be loaded later, and may reach past the array.
load: Any = _load
store: Any = _store
prefetch: Any = _prefetch
# item(array, index) is array[index], with no test for a negative index.
item: Any = _item
zeros: Any = _zeros
# times(a, b) is a·b, and add_product(a, b, c) is a + b·c. A double stands for itself in every lane.
times: Any = _times
add_product: Any = _add_product
# total(lanes) is their sum, and unpacked(lanes) a tuple of them.
unpacked: Any = _unpacked
total: Any = _total
