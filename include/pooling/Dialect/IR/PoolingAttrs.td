//===- PoolingAttrs.td - Pooling attributes ----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_IR_POOLINGATTRS_TD
#define POOLING_DIALECT_IR_POOLINGATTRS_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "pooling/Dialect/IR/PoolingBase.td"

class Pooling_Attr<string name, string attrMnemonic>
    : AttrDef<Pooling_Dialect, name> {
  let mnemonic = attrMnemonic;
}

// An attribute that is written `<name = value, ...>`. The syntax is that of ODS's
// `struct` directive, whose errors do not list the names that are allowed.
class Pooling_StructAttr<string name, string attrMnemonic>
    : Pooling_Attr<name, attrMnemonic> {
  let hasCustomAssemblyFormat = 1;
}

class Pooling_Enum<string name, string summary, list<string> keywords,
                   list<string> symbols>
    : I32Enum<name, summary, !foreach(i, !range(keywords),
                                      I32EnumCase<symbols[i], i, keywords[i]>)> {
  let cppNamespace = "::mlir::pooling";
}

// One integer for each pooled axis, written `[3, 3]`.
class Pooling_Sizes<string summary> : ArrayRefParameter<"int64_t", summary>;
class Pooling_OptionalSizes<string summary> : Pooling_Sizes<summary> {
  let defaultValue = cppStorageType # "()";
  let comparator = cppType # "($_lhs) == " # cppType # "($_rhs)";
}

// An f64 that may be absent, written without its type.
class Pooling_OptionalReal<string summary>
    : OptionalParameter<"::mlir::FloatAttr", summary>;

class Pooling_DefaultEnum<EnumInfo enum, string symbol> : EnumParameter<enum> {
  let defaultValue = enum.cppType # "::" # symbol;
}

//===----------------------------------------------------------------------===//
// Windows
//===----------------------------------------------------------------------===//

def Pooling_Padding : Pooling_Enum<"Padding", "where the pads come from",
  ["explicit", "same_end", "same_begin"], ["Explicit", "SameEnd", "SameBegin"]>;

def Pooling_Rounding : Pooling_Enum<"Rounding", "rounding of the output size",
  ["floor", "ceil", "ceil_drop"], ["Floor", "Ceil", "CeilDrop"]>;

def Pooling_SlidingAttr : Pooling_StructAttr<"Sliding", "sliding"> {
  let summary = "Windows of one size at regular steps";
  let description = [{
    Along an axis, window `o` has the taps `o * stride - low + j * dilation` for
    `0 <= j < kernel`. Strides and dilations default to 1 and pads to 0.

    `same_end` and `same_begin` replace `low`, `high` and `rounding`: they pad
    for `ceil(size / stride)` outputs, with the odd cell at the end or the start.
    `ceil_drop` is `ceil` without a last window that starts beyond the data.

    With `border = edge`, `reflect` or `wrap`, a tap outside the data reads what
    `numpy.pad` puts there in the mode of that name, so every tap is valid.

    Ops write it as `sliding<kernel = [3, 3], stride = [2, 2], rounding = ceil>`.
  }];
  let parameters = (ins
    Pooling_Sizes<"taps per window">:$kernel,
    Pooling_OptionalSizes<"step between windows">:$stride,
    Pooling_OptionalSizes<"step between taps">:$dilation,
    Pooling_OptionalSizes<"pad before the data">:$low,
    Pooling_OptionalSizes<"pad after the data">:$high,
    Pooling_DefaultEnum<Pooling_Padding, "Explicit">:$padding,
    Pooling_DefaultEnum<Pooling_Rounding, "Floor">:$rounding,
    DefaultValuedParameter<"::mlir::pooling::Border",
        "::mlir::pooling::Border::None", "what lies beyond the data">:$border
  );
  let builders = [
    AttrBuilder<(ins "::llvm::ArrayRef<int64_t>":$kernel,
                     "::llvm::ArrayRef<int64_t>":$stride,
                     "::llvm::ArrayRef<int64_t>":$dilation,
                     "::llvm::ArrayRef<int64_t>":$low,
                     "::llvm::ArrayRef<int64_t>":$high,
                     "Padding":$padding, "Rounding":$rounding), [{
      return $_get($_ctxt, kernel, stride, dilation, low, high, padding,
                   rounding, Border::None);
    }]>
  ];
}

def Pooling_GlobalAttr : Pooling_Attr<"Global", "global"> {
  let summary = "One window that covers every pooled axis";
}

def Pooling_AdaptiveAttr : Pooling_StructAttr<"Adaptive", "adaptive"> {
  let summary = "Windows that divide an axis into a given number of outputs";
  let description = [{
    With `I` inputs and `O` outputs along an axis, window `o` covers
    `[floor(o * I / O), ceil((o + 1) * I / O))`. `O` may exceed `I`.
  }];
  let parameters = (ins Pooling_Sizes<"outputs per axis">:$size);
}

def Pooling_Placement : Pooling_Enum<"Placement", "layout of fractional windows",
  ["pinned", "free", "disjoint"], ["Pinned", "Free", "Disjoint"]>;

def Pooling_FractionalAttr : Pooling_StructAttr<"Fractional", "fractional"> {
  let summary = "Windows at pseudo-random steps";
  let description = [{
    The op's `samples` operand places the windows. It has one dimension for each
    unpooled dimension of the input, of that size or of size 1, and a last one
    with a sample in `[0, 1)` for each pooled axis. Positions are computed in its
    element type, `f32` or `f64`.

    `pinned` and `free` windows have `kernel` taps, and the last `pinned` one
    ends at the edge. `disjoint` windows have no `kernel`: each ends where the
    next starts.
  }];
  let parameters = (ins
    Pooling_Sizes<"outputs per axis">:$size,
    Pooling_OptionalSizes<"taps per window">:$kernel,
    Pooling_DefaultEnum<Pooling_Placement, "Pinned">:$placement
  );
}

def Pooling_WindowAttr : AnyAttrOf<[
  Pooling_SlidingAttr, Pooling_GlobalAttr, Pooling_AdaptiveAttr,
  Pooling_FractionalAttr], "a sliding, global, adaptive or fractional window">;

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

def Pooling_DivisorKind : Pooling_Enum<"DivisorKind", "what an average counts",
  ["valid", "padded", "mirrored", "kernel", "counted", "constant"],
  ["Valid", "Padded", "Mirrored", "Kernel", "Counted", "Constant"]>;

def Pooling_DivisorAttr : Pooling_StructAttr<"Divisor", "divisor"> {
  let summary = "What the sum of a window is divided by";
  let description = [{
    `counted` counts the taps in `[-low, I + high)` along each axis of size `I`.
    These pads are independent of the window's own. `valid` stands for no pads,
    `padded` for the window's pads and `mirrored` for its low pad on both sides.
    `kernel` counts every tap and `constant` is `value` everywhere. A window that
    counts no tap is divided by 1.

    Ops write it as `divisor<padded>`, `divisor<constant, value = 4>` or
    `divisor<counted, low = [1], high = [0]>`.
  }];
  let parameters = (ins
    EnumParameter<Pooling_DivisorKind>:$kind,
    Pooling_OptionalSizes<"counted pad before the data">:$low,
    Pooling_OptionalSizes<"counted pad after the data">:$high,
    DefaultValuedParameter<"int64_t", "0", "the constant">:$value
  );
}

def Pooling_NanMode : Pooling_Enum<"NanMode", "how max and min treat NaN",
  ["propagate", "ignore"], ["Propagate", "Ignore"]>;
def Pooling_NanModeAttr : EnumAttr<Pooling_Dialect, Pooling_NanMode, "nan"> {
  let assemblyFormat = "`<` $value `>`";
}

def Pooling_IndexSpaceAttr : Pooling_Attr<"IndexSpace", "indices"> {
  let summary = "How an index names a tap";
  let description = [{
    `indices<[2, 3]>` numbers a position over those dimensions of the unpadded
    input, major to minor. They include every pooled axis.
    `indices<window>` numbers the taps of a sliding window in row-major order,
    padding included; its `dims` are empty.
  }];
  let parameters = (ins Pooling_OptionalSizes<"major to minor">:$dims);
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    bool isWithinWindow() const { return getDims().empty(); }
  }];
}

//===----------------------------------------------------------------------===//
// Results
//===----------------------------------------------------------------------===//

def Pooling_ClampAttr : Pooling_StructAttr<"Clamp", "clamp"> {
  let summary = "Bounds applied to a result last of all";
  let description = [{
    The bounds are values of the result's element type, so codes for a quantized
    result. NaN stays NaN. ReLU6 is `clamp<min = 0.0, max = 6.0>`.
  }];
  let parameters = (ins
    Pooling_OptionalReal<"lower bound">:$min,
    Pooling_OptionalReal<"upper bound">:$max
  );
}

def Pooling_IntegerRounding : Pooling_Enum<"IntegerRounding",
  "rounding of a quotient to an integer",
  ["half_even", "half_away", "half_up", "trunc", "floor", "bias_trunc"],
  ["HalfEven", "HalfAway", "HalfUp", "Trunc", "Floor", "BiasTrunc"]>;

def Pooling_Division : Pooling_Enum<"Division", "how an integer sum is divided",
  ["exact", "reciprocal", "fixed24", "fixed30"],
  ["Exact", "Reciprocal", "Fixed24", "Fixed30"]>;

def Pooling_RescaleAttr : Pooling_StructAttr<"Rescale", "rescale"> {
  let summary = "Integer division and per-tensor requantisation";
  let description = [{
    Let `A` be the sum of `tap - input_zero_point` over the valid taps (for max
    and min, of the chosen tap) and `D` the divisor (1 unless the op averages).
    `scale` is the input's scale over the output's. The quotient `q` is:

    | `division` | `q` |
    |---|---|
    | `exact` | `A / D` exactly if `scale` is 1, else `A * scale / D` in f64 |
    | `reciprocal` | `A * (scale / D)` in f32 |
    | `fixed24` | `A * floor(2^24 / D) / 2^24` exactly |
    | `fixed30` | `A * floor((2^30 + 1) * 2^k / D) / 2^(30 + k)` exactly, with `k = ceil(log2(D))` |

    The result is `round(q) + output_zero_point`, or with `round_last`
    `round(q + output_zero_point)`, saturated to its type. `bias_trunc` adds
    `floor(D / 2)` to `A` and then truncates. The fixed divisions need a `scale`
    of 1.
  }];
  let parameters = (ins
    Pooling_OptionalReal<"1 if absent">:$scale,
    DefaultValuedParameter<"int64_t", "0">:$input_zero_point,
    DefaultValuedParameter<"int64_t", "0">:$output_zero_point,
    EnumParameter<Pooling_IntegerRounding>:$rounding,
    Pooling_DefaultEnum<Pooling_Division, "Exact">:$division,
    DefaultValuedParameter<"bool", "false">:$round_last
  );
}

#endif // POOLING_DIALECT_IR_POOLINGATTRS_TD
