"""Vectors of integers or of 32-bit floats, as values in numba code.

numba widens narrow integers to 64 bits, and leaves few loops that LLVM can vectorize. These are
LLVM's own vector types, which it maps to whatever registers the processor has.
"""

import operator
from collections.abc import Callable
from importlib import import_module
from typing import Any

from llvmlite import ir

# numba's hooks for new types are only partly typed.
numba, extending, cgutils = map(import_module, ("numba", "numba.extending", "numba.core.cgutils"))
types = numba.types
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

_I32, _I64, _F32 = ir.IntType(32), ir.IntType(64), ir.FloatType()


class _Vector(types.Type):  # type: ignore[misc, name-defined]
    def __init__(self, element: Any, lanes: int) -> None:
        self.bits, self.lanes, self.is_float = element.bitwidth, lanes, element == types.float32
        super().__init__(f"Vector({lanes} x {element})")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(_F32 if self.is_float else ir.IntType(self.bits), self.lanes)


@extending.register_model(_Vector)
class _Model(extending.models.PrimitiveModel):  # type: ignore[misc, name-defined]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _row_of(array: Any) -> _Vector:
    lanes = array.dtype.typeof("lanes")
    return _Vector(lanes.dtype, lanes.shape[0])


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = signature.args[0]
    data = context.make_array(array)(context, builder, arguments[0]).data
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, _row_of(array).llvm.as_pointer()), [index])


def _filled(builder: Any, vector: _Vector, number: Any) -> Any:
    if not vector.is_float and number.type.width > vector.bits:
        number = builder.trunc(number, vector.llvm.element)
    one = builder.insert_element(vector.llvm(None), number, _I32(0))
    return builder.shuffle_vector(one, one, ir.VectorType(_I32, vector.lanes)(None))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _mask(builder: Any, vector: _Vector, comparison: str, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.icmp_signed(comparison, a, b), ir.IntType(vector.lanes))
    return builder.zext(bits, _I64) if vector.lanes < 64 else bits


def _trailing_zeros(builder: Any, word: Any) -> Any:
    return _call(builder, "llvm.cttz.i64", _I64, word, ir.IntType(1)(0))


def _operator(function: Any, build: Callable[..., Any]) -> None:
    def type_it(context: Any) -> Any:
        return lambda a, b: a if isinstance(a, _Vector) and a == b and not a.is_float else None

    extending.type_callable(function)(type_it)
    extending.lower_builtin(function, _Vector, _Vector)(
        lambda _, builder, __, pair: build(builder, *pair)
    )


for _name in ("add", "sub", "mul", "and_", "or_", "xor"):
    for _spelling in (_name, f"i{_name.rstrip('_')}"):
        _operator(getattr(operator, _spelling), getattr(ir.IRBuilder, _name))


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=1)

    return _row_of(array)(array, index), build


@intrinsic
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=1)

    return types.void(array, index, _row_of(array)), build


@intrinsic
def filled(typing: Any, array: Any, number: Any) -> Any:
    """A vector like the array's, with the number in every lane."""
    vector = _row_of(array)
    scalar = types.float32 if vector.is_float else types.int64
    return vector(array, scalar), lambda _, builder, __, a: _filled(builder, vector, a[1])


@intrinsic
def without(typing: Any, a: Any, b: Any) -> Any:
    """a & ~b."""
    return a(a, a), lambda _, builder, __, v: builder.and_(v[0], builder.not_(v[1]))


@intrinsic
def least(typing: Any, a: Any, b: Any) -> Any:
    return a(a, a), lambda _, builder, __, v: builder.select(builder.icmp_signed("<", *v), *v)


@intrinsic
def negatives(typing: Any, a: Any) -> Any:
    """−1 in the lanes that are negative, and 0 in the others."""
    return a(a), lambda _, builder, __, v: builder.ashr(v[0], a.llvm([a.bits - 1] * a.lanes))


@intrinsic
def shifted(typing: Any, a: Any, bits: Any) -> Any:
    """a >> bits, in each lane."""

    def build(context: Any, builder: Any, signature: Any, v: Any) -> Any:
        return builder.ashr(v[0], _filled(builder, a, v[1]))

    return a(a, types.int64), build


@intrinsic
def total(typing: Any, a: Any) -> Any:
    """The sum of the lanes, which must fit in one."""

    def build(context: Any, builder: Any, signature: Any, v: Any) -> Any:
        word = _call(builder, f"llvm.vector.reduce.add.v{a.lanes}i{a.bits}", a.llvm.element, v[0])
        return builder.sext(word, _I64) if a.bits < 64 else word

    return types.int64(a), build


@intrinsic
def lanes_at_most(typing: Any, a: Any, b: Any) -> Any:
    """A word with a bit for each lane where a ≤ b."""
    return types.int64(a, a), lambda _, builder, __, v: _mask(builder, a, "<=", *v)


@intrinsic
def first_bit(typing: Any, word: Any) -> Any:
    """The place of a word's lowest 1."""
    return types.int64(types.int64), lambda _, builder, __, v: _trailing_zeros(builder, v[0])


@intrinsic
def signs_of(typing: Any, array: Any, word: Any) -> Any:
    """A vector like the array's: +1 in the lanes whose bit is set in the word, and else −1."""
    vector = _row_of(array)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.trunc(arguments[1], ir.IntType(vector.lanes))
        chosen = builder.bitcast(bits, ir.VectorType(ir.IntType(1), vector.lanes))
        return builder.select(chosen, *(vector.llvm([s] * vector.lanes) for s in (1, -1)))

    return vector(array, types.int64), build


@intrinsic
def is_empty(typing: Any, a: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, v: Any) -> Any:
        word = _call(builder, f"llvm.vector.reduce.or.v{a.lanes}i{a.bits}", a.llvm.element, v[0])
        return builder.icmp_signed("==", word, word.type(0))

    return types.boolean(a), build


# These two are for floats.


@intrinsic
def add_multiple(typing: Any, a: Any, factor: Any, b: Any) -> Any:
    """a + factor·b."""

    def build(context: Any, builder: Any, signature: Any, v: Any) -> Any:
        name = f"llvm.fmuladd.v{a.lanes}f32"
        return _call(builder, name, a.llvm, _filled(builder, a, v[1]), v[2], v[0])

    return a(a, types.float32, a), build


@intrinsic
def dot(typing: Any, a: Any, b: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, v: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.v{a.lanes}f32"
        product = _call(builder, name, _F32, _F32(0), builder.fmul(*v))
        product.fastmath.add("reassoc")
        return product

    return types.float32(a, a), build


# The rest treat a vector of 64-bit lanes as a set of numbers.


@intrinsic
def first(typing: Any, members: Any) -> Any:
    """The least member, or −1 if there is none."""

    def build(context: Any, builder: Any, signature: Any, v: Any) -> Any:
        occupied = _mask(builder, members, "!=", v[0], members.llvm(None))
        lane = builder.and_(_trailing_zeros(builder, occupied), _I64(members.lanes - 1))
        bit = _trailing_zeros(builder, builder.extract_element(v[0], lane))
        member = builder.add(builder.shl(lane, _I64(6)), bit)
        return builder.select(builder.icmp_signed("==", occupied, _I64(0)), _I64(-1), member)

    return types.int64(members), build


@intrinsic
def only(typing: Any, array: Any, member: Any) -> Any:
    """A set like the array's, with one member."""
    vector = _row_of(array)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        starts = vector.llvm([64 * lane for lane in range(vector.lanes)])
        shift = builder.sub(_filled(builder, vector, arguments[1]), starts)
        is_here = builder.icmp_unsigned("<", shift, vector.llvm([64] * vector.lanes))
        bit = builder.shl(vector.llvm([1] * vector.lanes), shift)
        return builder.select(is_here, bit, vector.llvm(None))

    return vector(array, types.int64), build


@intrinsic
def size(typing: Any, members: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, v: Any) -> Any:
        counts = _call(builder, f"llvm.ctpop.v{members.lanes}i64", members.llvm, v[0])
        return _call(builder, f"llvm.vector.reduce.add.v{members.lanes}i64", _I64, counts)

    return types.int64(members), build
