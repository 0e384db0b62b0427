"""Holds python/bindings/XlaFfi.h to the header that the installed jaxlib was built with."""

import importlib.util
import subprocess
from pathlib import Path

from harness import ROOT

# Each of our structs, XLA's name for it, and its fields as `ours:theirs`.
STRUCTS = {
    "Extension": ("Extension_Base", "structSize:struct_size type:type next:next"),
    "Header": ("Buffer", "structSize:struct_size extension:extension_start"),
    "Version": ("Api_Version", "majorVersion:major_version minorVersion:minor_version"),
    "Metadata": ("Metadata", "version:api_version traits:traits"),
    "MetadataExtension": ("Metadata_Extension", "base:extension_base metadata:metadata"),
    "Buffer": ("Buffer", "dataType:dtype data:data rank:rank sizes:dims"),
    "BufferList": ("Args", "size:size kinds:types buffers:args"),
    "String": ("ByteSpan", "data:ptr size:len"),
    "AttributeList": ("Attrs", "size:size kinds:types names:names values:attrs"),
    "CreateErrorArguments": ("Error_Create_Args", "message:message code:errc"),
    "DestroyErrorArguments": ("Error_Destroy_Args", "error:error"),
    "ScheduleArguments": ("ThreadPool_Schedule_Args", "context:ctx task:task data:data"),
    "CountThreadsArguments": ("ThreadPool_NumThreads_Args", "context:ctx count:num_threads"),
    "Api": (
        "Api",
        "createError:XLA_FFI_Error_Create destroyError:XLA_FFI_Error_Destroy"
        " schedule:XLA_FFI_ThreadPool_Schedule countThreads:XLA_FFI_ThreadPool_NumThreads",
    ),
    "CallFrame": (
        "CallFrame",
        "api:api context:ctx stage:stage inputs:args outputs:rets attributes:attrs",
    ),
}
DATA_TYPES = ["F64", "F32", "F16", "BF16", "S8", "S16", "S32", "S64", "U8", "U16", "U32", "U64"]
CONSTANTS = {
    "kMajorVersion": "API_MAJOR",
    "kMetadataExtension": "Extension_Metadata",
    "kInvalidArgument": "Error_Code_INVALID_ARGUMENT",
    "kExecuteStage": "ExecutionStage_EXECUTE",
    "kStringAttribute": "AttrType_STRING",
    **{f"kDataTypes[{i}]": f"DataType_{name}" for i, name in enumerate(DATA_TYPES)},
}


def test_layouts_and_constants():
    facts = [f"{ours} == XLA_FFI_{theirs}" for ours, theirs in CONSTANTS.items()]
    facts += ["kMinorVersion <= XLA_FFI_API_MINOR"]
    facts += ["offsetof(BufferList, buffers) == offsetof(XLA_FFI_Rets, rets)"]
    for ours, (name, fields) in STRUCTS.items():
        for field, their_field in (pair.split(":") for pair in fields.split()):
            facts += [
                f"offsetof({ours}, {field}) == offsetof(XLA_FFI_{name}, {their_field})",
                f"sizeof({ours}::{field}) == sizeof(XLA_FFI_{name}::{their_field})",
            ]
    source = '#include "XlaFfi.h"\n#include "xla/ffi/api/c_api.h"\n'
    source += "using namespace mlir::pooling::python::xla;\n"
    source += "".join(f"static_assert({fact});\n" for fact in facts)
    theirs = Path(importlib.util.find_spec("jaxlib").origin).parent / "include"
    command = [
        "clang++-22",
        "-fsyntax-only",
        "-xc++",
        "-",
        "-I",
        theirs,
        "-I",
        ROOT / "python/bindings",
    ]
    process = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stderr
