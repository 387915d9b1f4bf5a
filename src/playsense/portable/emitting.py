"""Optimises the classes' bitcode for one platform, and emits an object file.

Run as a module, so that several platforms are made at once and an abort in LLVM ends only this.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import llvmlite.binding as llvm

from playsense.portable.platforms import NATIVE, WEB, Platform


def emit(platform: Platform, bitcode: Sequence[Path], out: Path) -> None:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(platform.triple).create_target_machine(
        features=platform.features,
        reloc="default" if platform == WEB else "pic",
        codemodel="default" if platform == WEB else "small",
    )
    whole, *others = (llvm.parse_bitcode(path.read_bytes()) for path in bitcode)
    for module in others:
        whole.link_in(module)
    whole.triple, whole.data_layout = platform.triple, str(machine.target_data)
    for function in whole.functions:
        if function.name.startswith("playsense_entry_"):
            function.visibility = "hidden"
        elif not function.is_declaration:
            function.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, tuning)
    # Each class has its own copy of NumPy's functions.
    merging = llvm.create_new_module_pass_manager()
    merging.add_constant_merge_pass()
    for _ in range(3):
        merging.add_merge_functions_pass()
    for passes in (merging, builder.getModulePassManager(), merging):
        passes.run(whole, builder)
    out.write_bytes(machine.emit_object(whole))


if __name__ == "__main__":
    emit((NATIVE | {WEB.name: WEB})[sys.argv[1]], [*map(Path, sys.argv[3:])], Path(sys.argv[2]))
