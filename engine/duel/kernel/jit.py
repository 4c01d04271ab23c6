"""How every kernel function is compiled."""

# mypy: allow-untyped-calls

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core.caching import FunctionCache
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NativeLowering
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

if cast(Any, numba.config).DISABLE_JIT:
    raise RuntimeError("The match kernel runs only compiled. Unset NUMBA_DISABLE_JIT.")


class _CompactLower(Lower):
    """Most loops here run once or twice. Left alone, LLVM unrolls and vectorises them all, and copies
    each function into its callers, which makes the kernel slower and its compile several times longer.
    """

    def setup_function(self, fndesc: Any) -> None:
        super().setup_function(fndesc)
        self.function.attributes.add("optsize")
        if not self.flags.forceinline:
            self.function.attributes.add("noinline")


@register_pass(mutates_CFG=True, analysis_only=False)
class _CompactLowering(NativeLowering):
    _name = "flipflop_compact_lowering"
    lowering_class = _CompactLower


class _CompactCompiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_CompactLowering if step is NativeLowering else step, purpose)
            for step, purpose in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


OPTIONS: dict[str, Any] = {
    "nogil": True,
    "_nrt": False,  # The kernel allocates nothing, and reference counts would cost more than the game.
    "error_model": "numpy",  # No divisor can be 0.
    "no_cfunc_wrapper": True,
    "pipeline_class": _CompactCompiler,
}


class _LeanCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first import all that it can compile, and SciPy with it. That doubles the wait for a
        load and adds 50 MB, and code that is compiled with these `OPTIONS` calls none of it.
        """
        return self._load_overload(sig, target_context)


def enable_caching(dispatcher: Any) -> None:
    dispatcher._cache = _LeanCache(dispatcher.py_func)


class _Helper(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """numba would compile a function afresh for each constant that it is called with."""
        return super().get_call_template([numba.types.unliteral(each) for each in args], kws)


def _helper(function: Function, **options: Any) -> Function:
    dispatcher = numba.njit(**OPTIONS | options)(function)
    dispatcher.__class__ = _Helper
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Part of a hot loop. LLVM inlines it, which compiles far sooner than numba's own inlining."""
    return _helper(function, no_cpython_wrapper=True, forceinline=True)


def spliced(function: Function) -> Function:
    """Large, with one caller. LLVM optimises all below a function again at each level, so this saves one."""
    return cast(Function, numba.njit(inline="always", **OPTIONS)(function))


def called(function: Function) -> Function:
    """Too large or too rare to copy into each of its callers."""
    return _helper(function, no_cpython_wrapper=True)


def _prefetch(_typing: Any, array: Any, lines: Any) -> Any:
    """Ask for the first cache lines of an array. This is only a hint, so it may pass the array's end."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        byte, word = ir.IntType(8), ir.IntType(32)
        data = builder.bitcast(
            context.make_array(array)(context, builder, arguments[0]).data, byte.as_pointer()
        )
        kind = ir.FunctionType(ir.VoidType(), [data.type, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [data.type], kind)
        for line in range(lines.literal_value):
            builder.call(hint, [builder.gep(data, [word(64 * line)]), word(0), word(3), word(1)])

    return numba.void(array, lines), generate


prefetch: Callable[[Any, int], None] = cast(Any, intrinsic)(prefer_literal=True)(_prefetch)
