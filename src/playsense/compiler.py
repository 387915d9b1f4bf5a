"""A quicker way through Numba's compiler.

Left to itself, Numba optimises each function and makes machine code for it, and then does both
again inside every function above it. Here a function is translated to LLVM once for each set of
argument types, and only an entry point, which Python calls, is optimised and becomes machine code.
A large function that several entry points call may be shared, and then becomes machine code once.

This module and compile_cache.py use private parts of Numba. The version bound in pyproject.toml
and tests/test_compiled.py hold them. A function compiled here cannot call itself.
"""

import contextlib
import copy
import functools
import gc
import hashlib
import inspect
import operator
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numba
from numba.core import codegen, compiler, compiler_machinery, typing
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from playsense.compile_cache import cache_for

Function = Callable[..., Any]

_UNUSED_PASSES = {
    "with_lifting",
    "inline_inlinables",
    "find_literally",
    "literal_unroll",
    "LiteralPropagation",
    "inline_overloads",
    "nopython_rewrites",
    "dump_parfor_diagnostics",
}
_CLOSURE_PASSES = {"inline_closure_likes", "make_function_op_code_to_jit_function"}
_OPERATORS = {getattr(operator, name) for name in operator.__all__}
_MOST_INLINED_BLOCKS = 10  # of a function that does not ask to be inlined
# Before Numba 0.66, llvmlite puts a function's attribute on its result, which LLVM refuses.
_CAN_FORBID_INLINING = numba.version_info.short >= (0, 66)


def add_subroutine(
    function: Function, *, allocates: bool, inline: bool, shared: bool = False
) -> type:
    """Let compiled code call a plain function. Return the template that types such a call.

    Only a function that `allocates` counts references.
    A `shared` one has machine code of its own, where the others are copied into each entry point.
    """
    parameters = inspect.signature(function)

    def translate(arguments: Any) -> Any:
        return _translate(function, arguments, None, allocates, inline)

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            folded = typing.fold_arguments(
                parameters,
                arguments,
                keywords,
                lambda _, __, given: numba.types.unliteral(given),
                lambda _, __, default: numba.typeof(default),
                lambda _, __, rest: numba.types.StarArgTuple(rest),
            )
            return translate(folded).signature.replace(pysig=parameters)

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        body = translate(signature.args)
        names = body.fndesc
        if shared:
            load = _SharedCode(function, tuple(signature.args))
            context.active_code_library._reload_init.add(load)  # for a caller read from the cache
            names = copy.copy(names)
            names.mangled_name = load()
        else:
            context.add_linking_libs([body.library])
        return context.call_internal(builder, names, signature, arguments)

    infer_global(function, numba.types.Function(Typing))
    lower_builtin(function, numba.types.VarArg(numba.types.Any))(call)
    return Typing


def entry_point(function: Function, *, allocates: bool, inline: bool, nogil: bool) -> Function:
    """Return a function that Python calls as machine code, and compiled code as a subroutine."""
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = _dispatcher(function, allocates=allocates, inline=inline, nogil=nogil)
    dispatcher._template = add_subroutine(function, allocates=allocates, inline=inline)
    return dispatcher  # type: ignore[no-any-return]


def _dispatcher(function: Function, **how: bool) -> Any:
    """`how` is passed on to `_make_machine_code`."""
    options = {"nopython": True, "nogil": how["nogil"], "_nrt": how["allocates"]}
    dispatcher = _EntryPoint(function, targetoptions=options | {"error_model": "numpy"})
    dispatcher._cache = cache_for(function)
    dispatcher._compiler._compile_core = functools.partial(_make_machine_code, function, **how)
    return dispatcher


class _SharedCode(NamedTuple):
    """Calling it loads or compiles the code, and returns the symbol by which callers find it."""

    function: Function
    arguments: tuple[Any, ...]

    def __call__(self) -> str:
        dispatcher = _shared_dispatcher(self.function)
        dispatcher.compile(self.arguments)
        code = dispatcher.overloads[self.arguments]
        # Numba's own symbols hold a counter, which differs from process to process.
        kinds = hashlib.sha256(repr(self.arguments).encode()).hexdigest()[:16]
        symbol = f"{self.function.__module__}.{self.function.__qualname__}.{kinds}"
        llvm.add_symbol(symbol, code.library.get_pointer_to_function(code.fndesc.llvm_func_name))
        return symbol


@functools.cache
def _shared_dispatcher(function: Function) -> Any:
    return _dispatcher(function, allocates=False, inline=False, nogil=False, shared=True)


class _EntryPoint(CPUDispatcher):  # type: ignore[misc]
    """Numba asks these two methods how to call it from compiled code."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return self._template, self._compiler.pysig, arguments, keywords

    def get_overload(self, signature: Any) -> Function:
        return self.py_func  # type: ignore[no-any-return]

    def __reduce__(self) -> str:
        return self.__qualname__  # type: ignore[no-any-return]


@functools.cache
def _translate(
    function: Function, arguments: Any, returns: Any, allocates: bool, inline: bool
) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.forceinline, flags.error_model = allocates, inline, "numpy"
    target = quick_target()
    library = _Subroutine(target.codegen(), function.__qualname__)
    body = compiler.compile_extra(
        target.typing_context,
        target,
        function,
        arguments,
        returns,
        flags,
        {},
        library,
        QuickPipeline,
    )
    body.fndesc.typemap = body.fndesc.calltypes = None  # these hold most of the memory
    return body._replace(type_annotation="", metadata={})


@functools.cache
def quick_target() -> Any:
    """Return Numba's own context, but with operators that remember their signatures."""
    typing_context = copy.copy(cpu_target.typing_context)
    typing_context._lookup_global = _look_up
    typing_context.refresh = cpu_target.typing_context.refresh  # the two share their tables
    return cpu_target.target_context.subtarget(typing_context=typing_context)


def _look_up(value: object) -> Any:
    found = cpu_target.typing_context._lookup_global(value)
    if isinstance(found, numba.types.Function) and found.typing_key in _OPERATORS:
        return _operator(found.templates)
    if value is min or value is max:
        return _operator((_extreme_of_two(value), *found.templates))
    return found


@functools.cache
def _extreme_of_two(builtin: Function) -> type:
    """Numba would compile a function of its own for `min` or `max` of each pair of types."""
    beats = operator.lt if builtin is min else operator.gt

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key, prefer_literal = builtin, False

        def generic(self, arguments: Any, keywords: Any) -> Any:
            if len(arguments) == 2 and all(isinstance(it, numba.types.Number) for it in arguments):
                common = self.context.unify_types(*arguments)
                return common(common, common)
            return None

    def choose(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, second = arguments
        compare = context.get_function(beats, numba.types.boolean(*signature.args))
        return builder.select(compare(builder, (second, first)), second, first)

    lower_builtin(builtin, numba.types.Number, numba.types.Number)(choose)
    return Typing


class _Operator(numba.types.Function):  # type: ignore[misc]
    """Numba would work out the signature anew, several times, for every `+` and `[]`."""

    def __init__(self, templates: Any) -> None:
        super().__init__(templates)
        self._known: dict[Any, Any] = {}

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        key = tuple(arguments)
        if key not in self._known:
            self._known[key] = super().get_call_type(context, arguments, keywords)
        return self._known[key]


register_model(_Operator)(models.OpaqueModel)
_operator = functools.cache(_Operator)


def _make_machine_code(
    function: Function,
    arguments: Any,
    returns: Any,
    *,
    allocates: bool,
    inline: bool,
    nogil: bool,
    shared: bool = False,
) -> Any:
    with _collector_paused():
        body = _translate(function, tuple(arguments), returns, allocates, inline)
        target = body.target_context
        library, names = _Program(target.codegen(), function.__qualname__), body.fndesc
        library.enable_object_caching()
        library.exported = {names.llvm_cpython_wrapper_name}
        if shared:
            library.exported.add(names.llvm_func_name)
        parts = library, names, body.environment, body.call_helper
        with target.push_code_library(library):
            target.create_cpython_wrapper(*parts, release_gil=nogil)
            if nogil and _fits_pointer(body.signature):
                target.create_cfunc_wrapper(*parts)
                library.exported |= {names.llvm_cfunc_wrapper_name, names.llvm_func_name}
        library.add_linking_library(body.library)
        machine_code = target.get_executable(library, names, body.environment)
        needed = list(body.library._reload_init)
        return body._replace(entry_point=machine_code, library=library, reload_init=needed)


def _fits_pointer(signature: Any) -> bool:
    """The search takes rules as function pointers, which pass only numbers and arrays of them."""
    kinds = [getattr(kind, "dtype", kind) for kind in signature.args]
    optional = isinstance(signature.return_type, numba.types.Optional)
    return not optional and all(isinstance(kind, numba.types.Number) for kind in kinds)


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Compiling makes millions of objects, and looking through them would add a tenth to it."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class _Passes(compiler_machinery.PassManager):  # type: ignore[misc]
    def _runPass(self, index: int, step: Any, state: Any) -> None:  # noqa: N802
        step.analysis = self._analysis
        step.run_pass(state)  # without the event for profilers, which spells out every type


class QuickPipeline(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's usual passes, less those for features that playsense does not use."""

    def define_pipelines(self) -> list[Any]:
        has_closures = any(isinstance(c, CodeType) for c in self.state.func_id.code.co_consts)
        skipped = _UNUSED_PASSES if has_closures else _UNUSED_PASSES | _CLOSURE_PASSES
        if not self.state.flags.nrt:
            skipped = skipped | {"ir_legalization"}  # it only marks where to drop references
        passes = _Passes("playsense")
        usual = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes = [entry for entry in usual.passes if entry[0].name() not in skipped]
        passes.finalize()
        return [passes]


class _Subroutine(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into other code."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._shared_module: Any = None
        self._reload_init: set[Function] = set()  # which Numba 0.62 does not keep

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)
                # LLVM would inline whatever is called once, and is slow on the huge result.
                large = sum(1 for _ in function.blocks) > _MOST_INLINED_BLOCKS
                asks = b"alwaysinline" in b" ".join(function.attributes)
                if large and not asks and _CAN_FORBID_INLINING:
                    function.add_function_attribute("noinline")

    def finalize(self) -> None:
        for callee in self._linking_libraries:
            self._reload_init |= getattr(callee, "_reload_init", set())
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """Link in all that it calls only now. At every level, that would copy each many times."""
        if self._shared_module is None:
            reached = [self]
            for library in reached:
                if isinstance(library, _Subroutine):
                    callees = dict.fromkeys(library._linking_libraries)
                    reached += [callee for callee in callees if callee not in reached]
            module = self._final_module.clone()
            # Numba's libraries come last, since only what is already called is taken from them.
            for library in sorted(reached[1:], key=lambda it: not isinstance(it, _Subroutine)):
                ours = isinstance(library, _Subroutine)
                part = library._final_module if ours else library._get_module_for_linking()
                module.link_in(part, preserve=True)
            for function in module.functions:
                if not function.is_declaration and function.linkage == llvm.Linkage.external:
                    function.linkage = "linkonce_odr"  # a user's code may link it in twice
            self._shared_module = module
        return self._shared_module


class _Program(codegen.JITCodeLibrary):  # type: ignore[misc]
    """An entry point with all that it calls."""

    exported: set[str]

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "external" if function.name in self.exported else "internal"
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = True
        # Unrolling doubles the machine code, and makes none of it measurably faster.
        tuning.loop_unrolling = tuning.loop_interleaving = tuning.slp_vectorization = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)
