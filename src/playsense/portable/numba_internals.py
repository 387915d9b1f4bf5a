"""All that the build needs of Numba's private parts. tests/portable/test_numba_internals.py and
the version bound in pyproject.toml hold them.

`lower_class` changes Numba for good, so it runs in a process of its own. There Numba only
translates: it does not optimise, since that would fix this machine's pointer size, and it does not
count references, since runtime.c frees memory by the call.
"""

import functools
import gc
import hashlib
import inspect
import re
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import callconv, cgutils, codegen, compiler
from numba.core.dispatcher import Dispatcher
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.runtime.context import NRTContext
from numba.core.typing import templates
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, fold_arguments
from numba.core.typing.typeof import typeof_impl
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_cast,
    lower_getattr_generic,
    models,
    register_model,
)

from playsense.compiler import QuickPipeline, quick_target
from playsense.errors import InputError
from playsense.portable.encoding import HEADER, Constant, encoded


class _ValueType(types.Type):  # type: ignore[misc]
    """A pointer to a `HEADER`. A record would not do, since a tuple that holds one copies it."""


register_model(_ValueType)(models.OpaqueModel)
VALUE, _FIELDS = _ValueType("Value"), numba.from_dtype(HEADER)


@infer_getattr
class _ValueFields(AttributeTemplate):  # type: ignore[misc]
    key = VALUE

    def generic_resolve(self, value: Any, name: str) -> Any:
        return _FIELDS.typeof(name)


@lower_getattr_generic(VALUE)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    address = builder.gep(value, [cgutils.int32_t(_FIELDS.offset(name))])
    stored = context.get_value_type(_FIELDS.typeof(name))
    return builder.load(builder.bitcast(address, stored.as_pointer()))


class _ContiguousArray(models.ArrayModel):  # type: ignore[misc]
    """It is passed, returned and stored as its address and shape alone.

    Numba's seven fields would make most of a class's code the copying of its state.
    """

    def get_argument_type(self) -> Any:
        data = self.get_model(self.get_field_position("data")).get_value_type()
        return data, *[cgutils.intp_t] * self.fe_type.ndim

    def get_data_type(self) -> Any:
        return ir.LiteralStructType(self.get_argument_type())

    def as_argument(self, builder: Any, value: Any) -> Any:
        shape = cgutils.unpack_tuple(builder, self.get(builder, value, "shape"))
        return self.get(builder, value, "data"), *shape

    def from_argument(self, builder: Any, value: Any) -> Any:
        (data, *shape), context = value, cpu_target.target_context
        each = cgutils.intp_t(context.get_abi_sizeof(data.type.pointee))
        array, strides = context.make_array(self.fe_type)(context, builder), [each]
        for length in shape[:0:-1]:
            strides.insert(0, builder.mul(strides[0], length))
        context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=each, meminfo=None
        )
        return array._getvalue()

    def as_data(self, builder: Any, value: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, self.as_argument(builder, value))

    def from_data(self, builder: Any, value: Any) -> Any:
        return self.from_argument(builder, cgutils.unpack_tuple(builder, value))

    def load_from_data_pointer(self, builder: Any, address: Any, align: Any = None) -> Any:
        return self.from_data(builder, builder.load(address, align=align))

    as_return, from_return = as_data, from_data


def _array_model(manager: Any, kind: Any) -> Any:
    plain = kind.layout == "C" and kind.ndim > 0
    return (_ContiguousArray if plain else models.ArrayModel)(manager, kind)


_BYTES = types.Array(types.uint8, 1, "C")
_POINTER = cgutils.voidptr_t
_C_TYPES = {"v": types.none, "i": types.int32, "d": types.float64, "p": VALUE}

Function = Callable[..., Any]


def external(name: str, signature: str) -> Any:
    """Name a function of runtime.c. The signature's letters are the result and the parameters:
    v for nothing, i for a 32-bit integer, d for a double and p for a pointer to a value."""
    result, *parameters = (_C_TYPES[letter] for letter in signature)

    def build(context: Any, builder: Any, typed: Any, given: Any) -> Any:
        arguments = [
            context.cast(builder, value, kind, wanted)
            for value, kind, wanted in zip(
                cgutils.unpack_tuple(builder, given[0]), typed.args[0], parameters, strict=True
            )
        ]
        returned = None if result == types.none else context.get_value_type(result)
        answer = _call(builder, name, returned, arguments)
        return answer if returned else context.get_dummy_value()

    return intrinsic(lambda typing, *given: (result(types.StarArgTuple.from_types(given)), build))


def _call(builder: Any, name: str, result: Any, arguments: Sequence[Any]) -> Any:
    kind = ir.FunctionType(result or ir.VoidType(), [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _view(context: Any, builder: Any, kind: Any, data: Any, size: Any) -> Any:
    view, each = context.make_array(kind)(context, builder), size.type(kind.dtype.bitwidth // 8)
    data = builder.bitcast(data, view.data.type)
    shape = [builder.sdiv(size, each)]
    context.populate_array(
        view, data=data, shape=shape, strides=[each], itemsize=each, meminfo=None
    )
    return view._getvalue()


@intrinsic  # type: ignore[untyped-decorator]
def bytes_at(typing: Any, value: Any, start: Any, count: Any) -> Any:
    """View so many bytes, from `start` bytes after a value's beginning."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = builder.gep(builder.bitcast(arguments[0], _POINTER), [arguments[1]])
        return _view(context, builder, _BYTES, data, arguments[2])

    return _BYTES(VALUE, types.int64, types.int64), build


def _viewer(kind: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given = context.make_array(signature.args[0])(context, builder, arguments[0])
        return _view(context, builder, kind, given.data, builder.mul(given.nitems, given.itemsize))

    return intrinsic(lambda typing, array: (kind(array), build) if array.layout == "C" else None)


# Each views the memory of a contiguous array, of records too, as one flat array.
bytes_of, floats_of = _viewer(_BYTES), _viewer(types.Array(types.float64, 1, "C"))


@intrinsic  # type: ignore[untyped-decorator]
def value_in(typing: Any, array: Any) -> Any:
    """Return the address of an array's first item, as a value."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        return builder.bitcast(data, context.get_value_type(VALUE))

    return VALUE(array), build


@intrinsic  # type: ignore[untyped-decorator]
def state_at(typing: Any, address: Any, constructor: Any) -> Any:
    """Read a state of the type that `constructor` returns."""
    state = _state_type(constructor.typing_key.function)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = context.get_data_type(state).as_pointer()
        return context.unpack_value(builder, state, builder.bitcast(arguments[0], kind))

    return state(VALUE, constructor), build


def _constant(context: Any, builder: Any, kind: Any, given: Any) -> Any:
    data = given.data if isinstance(given, Constant) else encoded(given)
    name = f".value.{hashlib.sha256(data).hexdigest()[:16]}"
    stored = context.insert_unique_const(builder.module, name, cgutils.make_bytearray(data))
    stored.align, stored.unnamed_addr = 8, True
    return builder.bitcast(stored, context.get_value_type(VALUE))


@lower_cast(types.StringLiteral, VALUE)  # type: ignore[untyped-decorator]
def _literal_text(context: Any, builder: Any, given: Any, wanted: Any, _value: Any) -> Any:
    return _constant(context, builder, wanted, given.literal_value)


class _Callee:
    """A function that compiled code calls. Text in quotes reaches it as a `Value`."""

    def __init__(self, function: Function) -> None:
        self.function = getattr(function, "counterpart", function)  # see `compiled_as`

    def signature(self, arguments: Any, keywords: Any) -> Any:
        def given(place: int, parameter: Any, kind: Any) -> Any:
            return VALUE if isinstance(kind, types.StringLiteral) else types.unliteral(kind)

        def default(place: int, parameter: Any, value: Any) -> Any:
            return VALUE if isinstance(value, str) else numba.typeof(value)

        declared = inspect.signature(self.function)
        kinds = fold_arguments(declared, arguments, keywords, given, default, None)
        if types.unicode_type in kinds:
            return None
        return _lowered(self.function, kinds).signature.replace(pysig=declared)

    def call(self, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = _lowered(self.function, tuple(signature.args))
        return context.call_internal(builder, callee.fndesc, signature, arguments)


@functools.cache
def _function_type(function: Function) -> Any:
    callee = _Callee(function)

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key, prefer_literal = callee, True
        generic = staticmethod(callee.signature)

    any_arguments = (types.VarArg(types.Any),)
    cpu_target.target_context.insert_func_defn([(callee.call, callee, any_arguments)])
    return types.Function(Typing)


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One function's code, which may be marked to be optimised for size."""

    small = False

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if self.small and not function.is_declaration:
                function.attributes.add("minsize")
                function.attributes.add("optsize")
        super().add_ir_module(module)


_MODULES: list[Any] = []  # of LLVM, a function each, to be linked once at the end
_COMMON: dict[str, str] = {}  # for Numba's name of a function, one that every class gives it
_FAILURES: list[str] = []  # the first is the innermost function's, which is the one to mend


@functools.cache
def _lowered(function: Function, arguments: tuple[Any, ...]) -> Any:
    target = quick_target()
    library = _Library(target.codegen(), function.__qualname__)
    library.small = function.__module__.startswith("playsense.portable.")
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model = True, "numpy"
    # What reads a stranger's input, and a user's own rules, must not go out of bounds.
    ours = function.__module__.startswith("playsense.")
    flags.boundscheck = library.small or not ours
    pipeline = QuickPipeline if ours else compiler.Compiler
    try:
        result = compiler.compile_extra(
            target.typing_context, target, function, arguments, None, flags, {}, library, pipeline
        )
    except NumbaError as error:
        _FAILURES.append(f"{function.__module__}.{function.__name__} does not compile. {error}")
        raise
    # A closure, or a function that is passed one, may mean something else in another class.
    name = f"{function.__module__}.{function.__qualname__}{arguments}"
    if name.startswith("playsense.") and not re.search("<locals>|<lambda>|Function", name):
        digest = hashlib.sha256(name.encode()).hexdigest()[:16]
        _COMMON[result.fndesc.mangled_name] = f"{function.__name__}.{digest}"
    return result


def _raise(self: Any, builder: Any, error: Any, exc_args: Any = None, *_: Any, **__: Any) -> None:
    """In place of a pickled exception, give runtime.c a message."""
    message = exc_args[0] if exc_args and isinstance(exc_args[0], str) else ""
    if not (error and issubclass(error, InputError)):
        message = "Out of memory." if error is MemoryError else _OUT_OF_RANGE
    if message:
        _call(builder, "playsense_fail", None, [_constant(self.context, builder, VALUE, message)])
    builder.ret(callconv.RETCODE_USEREXC)


_OUT_OF_RANGE = "A number is out of range, in an argument, a save or the game's rules."


def _call_function(
    self: Any, builder: Any, callee: Any, result: Any, kinds: Any, given: Any, attrs: Any = None
) -> tuple[Any, Any]:
    """Call without clearing a place for the result, or making one for an exception."""
    returned, exception = callee.function_type.args[:2]
    with builder.goto_entry_block():
        place = builder.alloca(returned.pointee)
    arguments = self._get_arg_packer(kinds).as_arguments(builder, given)
    code = builder.call(callee, [place, exception(None), *arguments])
    status = self._get_return_status(builder, code, exception.pointee(None))
    if result == types.none:
        return status, self.context.get_dummy_value()
    return status, self.context.get_returned_value(builder, result, builder.load(place))


def _return_value(self: Any, builder: Any, value: Any) -> None:
    if value is not None:
        builder.store(value, builder.function.args[0])
    builder.ret(callconv.RETCODE_OK)


def _as_return(self: Any, builder: Any, kind: Any, value: Any) -> Any:
    return None if kind == types.none else self.data_model_manager[kind].as_return(builder, value)


def _take_over() -> None:
    def type_function(function: Any, context: Any) -> Any:
        ours = function.__module__ and function.__module__.startswith("playsense.")
        return _function_type(function) if ours else None

    def type_dispatcher(dispatcher: Any, context: Any) -> Any:
        own = dispatcher.py_func.__module__.startswith("numba.")
        return dispatcher._numba_type_ if own else _function_type(dispatcher.py_func)

    def skip(*_: Any) -> None:
        pass

    def finalize(library: Any) -> None:
        library._finalized = True

    typeof_impl.register(FunctionType, type_function)
    typeof_impl.register(Dispatcher, type_dispatcher)
    typeof_impl.register(Constant, lambda *_: VALUE)
    target, convention = cpu_target.target_context, callconv.CPUCallConv
    target.data_model_manager.register(types.Array, _array_model)
    target.data_model_manager._cache.clear()
    target.refresh()
    cpu_target.typing_context.refresh()
    rtsys.initialize(target)
    # Opening a game may have compiled NumPy's functions in the usual way.
    target.cached_internal_func.clear()
    for template in _subclasses(templates._OverloadFunctionTemplate):
        vars(template).get("_impl_cache", {}).clear()
    target._get_constants.append(_constant, (VALUE,))
    codegen.CPUCodeLibrary.add_llvm_module = lambda library, module: _MODULES.append(module)
    codegen.CPUCodeLibrary.add_linking_library = skip
    codegen.CPUCodeLibrary.finalize = finalize
    codegen.JITCodeLibrary.get_pointer_to_function = lambda *_: 0
    codegen.JITCPUCodegen.set_env = skip
    NRTContext._call_incref_decref = skip
    convention.return_user_exc = convention.return_dynamic_user_exc = _raise
    convention.call_function, convention.return_value = _call_function, _return_value
    convention.return_status_propagate = lambda _, builder, status: builder.ret(status.code)
    type(target).get_return_value = _as_return


def _subclasses(base: type) -> list[type]:
    children: list[type] = base.__subclasses__()
    return [it for child in children for it in (child, *_subclasses(child))]


def _values(function: Function, *, but: int = 0) -> tuple[Any, ...]:
    return (VALUE,) * (len(inspect.signature(function).parameters) - but)


def _state_type(constructor: Function) -> Any:
    return _lowered(constructor, _values(constructor)).signature.return_type


def _as_state(context: Any, builder: Any, value: Any, kind: Any, wanted: Any) -> Any:
    if kind == wanted or not isinstance(kind, types.BaseTuple):
        return context.cast(builder, value, kind, wanted)
    parts = zip(cgutils.unpack_tuple(builder, value), kind, wanted, strict=True)
    return context.make_tuple(builder, wanted, [_as_state(context, builder, *it) for it in parts])


def _add_entry(module: Any, symbol: str, function: Function, state: Any, *, method: bool) -> None:
    """Define `int symbol(void *state, const Value **arguments)`, which is 0 for success."""
    context = cpu_target.target_context
    values = _values(function, but=method)
    callee = _lowered(function, (state,) * method + values)
    result, table = callee.signature.return_type, context.get_value_type(VALUE).as_pointer()
    stored = context.get_data_type(state).as_pointer()
    entry = ir.Function(module, ir.FunctionType(cgutils.int32_t, [stored, table]), symbol)
    builder = ir.IRBuilder(entry.append_basic_block())
    arguments = [context.unpack_value(builder, state, entry.args[0])] if method else []
    for place in range(len(values)):
        arguments.append(builder.load(builder.gep(entry.args[1], [cgutils.int32_t(place)])))
    status, answer = context.call_internal_no_propagate(
        builder, callee.fndesc, callee.signature, arguments
    )
    with builder.if_then(status.is_error):
        builder.ret(cgutils.int32_t(1))
    if result != types.none:
        size = cgutils.int32_t(context.get_abi_sizeof(stored.pointee))
        room = _call(builder, "playsense_next_state", stored, [size])
        with builder.if_then(cgutils.is_null(builder, room)):
            builder.ret(cgutils.int32_t(1))
        if method and result in state:  # only this part is new
            cgutils.raw_memcpy(builder, room, entry.args[0], size, 1)
            part = cgutils.gep_inbounds(builder, room, 0, state.types.index(result))
            context.pack_value(builder, result, answer, part)
        else:
            whole = _as_state(context, builder, answer, result, state)
            context.pack_value(builder, state, whole, room)
    builder.ret(cgutils.int32_t(0))


def lower_class(constructors: dict[str, Function], methods: dict[str, Function]) -> bytes:
    """Return unoptimised LLVM bitcode, in which each function is an entry with the given symbol."""
    _take_over()
    gc.disable()  # the process is short, and collecting would only slow it
    context = cpu_target.target_context
    module = context.create_module("entries")
    try:
        state = _state_type(next(iter(constructors.values())))
        for symbol, function in (constructors | methods).items():
            _add_entry(module, symbol, function, state, method=symbol in methods)
    except NumbaError as error:
        raise InputError(_FAILURES[0] if _FAILURES else str(error)) from error
    _Library(context.codegen(), "entries").add_ir_module(module)
    linked = _MODULES.pop()
    for callee in reversed(_MODULES):
        linked.link_in(callee)
    # Numba's names are unique only within a class. The linker keeps one copy of a common function.
    for item in (*linked.functions, *linked.global_variables):
        if item.name in _COMMON:
            item.name, item.linkage = _COMMON[item.name], "linkonce_odr"
        elif not item.is_declaration and item.name not in constructors | methods:
            item.linkage = "internal"
    return bytes(linked.as_bitcode())
