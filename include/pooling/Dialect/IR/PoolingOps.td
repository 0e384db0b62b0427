//===- PoolingOps.td - Pooling ops -------------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_IR_POOLINGOPS_TD
#define POOLING_DIALECT_IR_POOLINGOPS_TD

include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "pooling/Dialect/IR/PoolingAttrs.td"
include "pooling/Dialect/IR/PoolingInterfaces.td"

def Pooling_Float : AnyTypeOf<[F64, F32, F16, BF16]>;
def Pooling_Integer : AnyTypeOf<[I8, I16, I32, UI8, UI16, UI32]>;
def Pooling_Tensor : RankedTensorOf<[Pooling_Float, Pooling_Integer]>;
def Pooling_FloatTensor : RankedTensorOf<[Pooling_Float]>;
def Pooling_IndexTensor : RankedTensorOf<[I8, I16, I32, I64, UI8, UI16, UI32]>;

// The syntax of an op's attributes: clauses that may come in any order, and that
// print in the order given. `oilist` would allow only optional ones, and could
// not name the alternatives in an error.
class Pooling_ClauseList<list<string> names> {
  string literal = "\"{" # !interleave(names, ", ") # "}\"";
}
class Pooling_Clauses<list<string> required, list<string> optional = []> {
  string format = " custom<Clauses>(" # Pooling_ClauseList<required>.literal # ", " #
      Pooling_ClauseList<optional>.literal #
      ", attr-dict) `:` type(operands) `->` type(results)";
}

class Pooling_Op<string mnemonic, list<Trait> traits = []>
    : Op<Pooling_Dialect, mnemonic, traits # [Pure,
         DeclareOpInterfaceMethods<ReifyRankedShapedTypeOpInterface,
                                   ["reifyResultShapes"]>]> {
  let hasVerifier = 1;
}

// An op whose result shapes follow from its operands. Its types may be more or
// less dynamic than the inferred ones. Inference gives the input's element type
// and `i64` indices; the verifier judges other choices.
class Pooling_InferredOp<string mnemonic, list<Trait> traits = []>
    : Pooling_Op<mnemonic, traits # [InferTypeOpAdaptor]> {
  let extraClassDeclaration = [{
    static bool isCompatibleReturnTypes(::mlir::TypeRange lhs,
                                        ::mlir::TypeRange rhs) {
      return ::mlir::succeeded(::mlir::verifyCompatibleShapes(lhs, rhs));
    }
  }];
}

class Pooling_WindowedOp<string mnemonic, list<Trait> traits = []>
    : Pooling_InferredOp<mnemonic, [Pooling_WindowedOpInterface] # traits> {
  dag windowArguments = (ins DenseI64ArrayAttr:$axes, Pooling_WindowAttr:$window);
}

class Pooling_PoolOp<string mnemonic, code hasIndices = "false">
    : Pooling_WindowedOp<mnemonic, [Pooling_PoolOpInterface]> {
  let extraClassDefinition = [{
    ::llvm::LogicalResult $cppClass::inferReturnTypes(
        ::mlir::MLIRContext *, std::optional<::mlir::Location> location,
        Adaptor adaptor, ::llvm::SmallVectorImpl<::mlir::Type> &types) {
      return detail::inferPoolTypes(location, adaptor.getInput(),
          adaptor.getAxesAttr(), adaptor.getWindowAttr(), }] # hasIndices # [{,
          types);
    }
    ::llvm::LogicalResult $cppClass::reifyResultShapes(
        ::mlir::OpBuilder &builder, ::mlir::ReifiedRankedShapedTypeDims &shapes) {
      return detail::reifyPoolShapes(*this, builder, shapes);
    }
  }];
}

// The definitions for a gradient, whose result has the shape of the operand
// `like` and the element type of `grad`.
class Pooling_GradientDefinitions<string like> {
  code definitions = [{
    ::llvm::LogicalResult $cppClass::inferReturnTypes(
        ::mlir::MLIRContext *, std::optional<::mlir::Location> location,
        Adaptor adaptor, ::llvm::SmallVectorImpl<::mlir::Type> &types) {
      return detail::inferGradientType(location, adaptor.getGrad(),
                                       adaptor.get}] # like # [{(), types);
    }
    ::llvm::LogicalResult $cppClass::reifyResultShapes(
        ::mlir::OpBuilder &builder, ::mlir::ReifiedRankedShapedTypeDims &shapes) {
      return detail::reifyShapeLike(*this, get}] # like # [{(), builder, shapes);
    }
  }];
}

class Pooling_GradientOp<string mnemonic> : Pooling_WindowedOp<mnemonic> {
  let extraClassDefinition = Pooling_GradientDefinitions<"Input">.definitions;
}

//===----------------------------------------------------------------------===//
// Pools
//===----------------------------------------------------------------------===//

class Pooling_SelectOp<string mnemonic, string extreme, string identity>
    : Pooling_PoolOp<mnemonic, "adaptor.getIndexSpace().has_value()"> {
  let summary = "The " # extreme # " tap of each window, and where it lies";
  let description = [{
    Selects the }] # extreme # [{ valid tap, or with `abs` the }] # extreme # [{
    magnitude. Ties go to the first tap in row-major order.

    NaN propagates, with the index of the last NaN. Under `nan<ignore>` a window
    gives NaN only if it holds nothing else, with the index of its first valid
    tap. A window with no valid tap gives }] # identity # [{
    (NaN under `nan<ignore>`), and an index of 0.

    ```mlir
    %y, %i = pooling.}] # mnemonic # [{ %x axes [2, 3]
        sliding<kernel = [2, 2], stride = [2, 2]> indices<[2, 3]>
        : tensor<1x8x6x6xf32> -> tensor<1x8x3x3xf32>, tensor<1x8x3x3xi64>
    ```
  }];
  let arguments = !con(
    (ins Pooling_Tensor:$input, Optional<RankedTensorOf<[F32, F64]>>:$samples),
    windowArguments,
    (ins UnitAttr:$abs,
         DefaultValuedAttr<Pooling_NanModeAttr, "NanMode::Propagate">:$nan,
         OptionalAttr<Pooling_IndexSpaceAttr>:$index_space,
         OptionalAttr<Pooling_RescaleAttr>:$rescale,
         OptionalAttr<Pooling_ClampAttr>:$clamp));
  let results = (outs Pooling_Tensor:$output,
                      Optional<Pooling_IndexTensor>:$indices);
  let assemblyFormat = "$input (`,` $samples^)?" # Pooling_Clauses<
    ["kAxes", "kWindow"],
    ["kAbs", "kNan", "kIndices", "kRescale", "kClamp"]>.format;
}

def Pooling_MaxOp : Pooling_SelectOp<"max", "greatest",
  "-inf, the least integer, or 0 with `abs`">;
def Pooling_MinOp : Pooling_SelectOp<"min", "least",
  "+inf or the greatest integer">;

def Pooling_AvgOp : Pooling_PoolOp<"avg"> {
  let summary = "The mean of each window";
  let description = [{
    Sums the valid taps in `acc_type` and divides by `divisor`, which defaults
    to their number. `acc_type` defaults to `f32` for `f16` and `bf16`. Integer
    sums are exact, and divide as `rescale` says, or else toward zero.

    ```mlir
    %y = pooling.avg %x axes [1, 2]
        sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> divisor<padded>
        : tensor<1x35x35x288xf32> -> tensor<1x35x35x288xf32>
    ```
  }];
  let arguments = !con((ins Pooling_Tensor:$input), windowArguments,
    (ins OptionalAttr<Pooling_DivisorAttr>:$divisor,
         OptionalAttr<TypeAttrOf<Pooling_Float>>:$acc_type,
         OptionalAttr<Pooling_RescaleAttr>:$rescale,
         OptionalAttr<Pooling_ClampAttr>:$clamp));
  let results = (outs Pooling_Tensor:$output);
  let assemblyFormat = "$input" # Pooling_Clauses<
    ["kAxes", "kWindow"],
    ["kDivisor", "kAccType", "kRescale", "kClamp"]>.format;
}

def Pooling_SumOp : Pooling_PoolOp<"sum"> {
  let summary = "The sum of each window";
  let description = [{
    `pooling.avg` with a divisor of 1. An integer sum saturates.
  }];
  let arguments = !con((ins Pooling_Tensor:$input), windowArguments,
    (ins OptionalAttr<TypeAttrOf<Pooling_Float>>:$acc_type,
         OptionalAttr<Pooling_RescaleAttr>:$rescale,
         OptionalAttr<Pooling_ClampAttr>:$clamp));
  let results = (outs Pooling_Tensor:$output);
  let assemblyFormat = "$input" # Pooling_Clauses<
    ["kAxes", "kWindow"],
    ["kAccType", "kRescale", "kClamp"]>.format;
}

defvar Pooling_LpArguments = (ins F64Attr:$p, UnitAttr:$abs,
  OptionalAttr<Pooling_DivisorAttr>:$divisor, UnitAttr:$scaled);

def Pooling_LpOp : Pooling_PoolOp<"lp"> {
  let summary = "The Lp norm or power mean of each window";
  let description = [{
    Computes `(gain * sum(x^p) / D)^(1/p)` over the valid taps `x`, or with `abs`
    over their magnitudes. `p` is finite and not 0. `D` is 1 without a `divisor`.
    `gain` is 1, or with `scaled` the number of taps in the kernel.

    ```mlir
    %y = pooling.lp %x axes [2] sliding<kernel = [3]> p 2.0 abs
        : tensor<1x8x9xf32> -> tensor<1x8x7xf32>
    ```
  }];
  let arguments = !con((ins Pooling_FloatTensor:$input), windowArguments,
    Pooling_LpArguments,
    (ins OptionalAttr<TypeAttrOf<Pooling_Float>>:$acc_type,
         OptionalAttr<Pooling_ClampAttr>:$clamp));
  let results = (outs Pooling_FloatTensor:$output);
  let assemblyFormat = "$input" # Pooling_Clauses<
    ["kAxes", "kWindow", "kP"],
    ["kAbs", "kDivisor", "kScaled", "kAccType", "kClamp"]>.format;
}

//===----------------------------------------------------------------------===//
// Inverses
//===----------------------------------------------------------------------===//

def Pooling_UnpoolOp : Pooling_Op<"unpool"> {
  let summary = "Writes values back to the positions that indices name";
  let description = [{
    The result is zero except at `indices`, which number positions over the
    dimensions of the index space; the other coordinates are those of the value.
    Of several values for one position, the last in row-major order wins. An
    index out of range is a run-time error.

    Outside `axes` the result has the sizes of the input. `sizes` gives one value
    for each of the `axes` that is dynamic in the result type.

    ```mlir
    %x = pooling.unpool %y, %i sizes [%w] axes [1] indices<[1]>
        : tensor<8x?xf32>, tensor<8x?xi64> -> tensor<8x?xf32>
    ```
  }];
  let arguments = (ins Pooling_Tensor:$input, Pooling_IndexTensor:$indices,
    Variadic<Index>:$sizes, DenseI64ArrayAttr:$axes,
    Pooling_IndexSpaceAttr:$index_space);
  let results = (outs Pooling_Tensor:$output);
  let assemblyFormat = [{
    $input `,` $indices
    custom<ClausesAndSizes>("{kAxes, kIndices}", $sizes, attr-dict)
    `:` type($input) `,` type($indices) `->` type($output)
  }];
}

def Pooling_UnpoolGradOp : Pooling_InferredOp<"unpool_grad"> {
  let summary = "The gradient of unpool";
  let description = [{
    Reads `grad` at `indices`. The result has the shape of `indices`. An index
    out of range is a run-time error.
  }];
  let arguments = (ins Pooling_FloatTensor:$grad, Pooling_IndexTensor:$indices,
    DenseI64ArrayAttr:$axes, Pooling_IndexSpaceAttr:$index_space);
  let results = (outs Pooling_FloatTensor:$input_grad);
  let assemblyFormat =
    "$grad `,` $indices" # Pooling_Clauses<["kAxes", "kIndices"]>.format;
  let extraClassDefinition = Pooling_GradientDefinitions<"Indices">.definitions;
}

def Pooling_SelectGradOp : Pooling_GradientOp<"select_grad"> {
  let summary = "The gradient of max or min";
  let description = [{
    Each position receives the sum of `grad` over the windows whose index names
    it. `indices` are those that the pool returned: one that names no tap of its
    own window is not allowed, and that of a window with no valid tap is ignored.
    With `abs` the sum is multiplied by the sign of `input`; otherwise only the
    shape of `input` is read.

    ```mlir
    %dx = pooling.select_grad %dy, %x, %i axes [1] sliding<kernel = [3]> indices<[1]>
        : tensor<8x7xf32>, tensor<8x9xf32>, tensor<8x7xi64> -> tensor<8x9xf32>
    ```
  }];
  let arguments = !con(
    (ins Pooling_FloatTensor:$grad, Pooling_FloatTensor:$input,
         Pooling_IndexTensor:$indices),
    windowArguments,
    (ins Pooling_IndexSpaceAttr:$index_space, UnitAttr:$abs));
  let results = (outs Pooling_FloatTensor:$input_grad);
  let assemblyFormat = "$grad `,` $input `,` $indices" # Pooling_Clauses<
    ["kAxes", "kWindow", "kIndices"],
    ["kAbs"]>.format;
}

def Pooling_AvgGradOp : Pooling_GradientOp<"avg_grad"> {
  let summary = "The gradient of avg or sum";
  let description = [{
    Each position receives the sum of `grad / D` over the windows that it is a
    tap of. Only the shape of `input` is read. For `pooling.sum`, pass
    `divisor<constant, value = 1>`.
  }];
  let arguments = !con(
    (ins Pooling_FloatTensor:$grad, Pooling_FloatTensor:$input),
    windowArguments, (ins OptionalAttr<Pooling_DivisorAttr>:$divisor));
  let results = (outs Pooling_FloatTensor:$input_grad);
  let assemblyFormat = "$grad `,` $input" # Pooling_Clauses<
    ["kAxes", "kWindow"],
    ["kDivisor"]>.format;
}

def Pooling_LpGradOp : Pooling_GradientOp<"lp_grad"> {
  let summary = "The gradient of lp";
  let description = [{
    A position `x` receives the sum of `grad * gain / D * (x / y)^(p - 1)` over
    the windows that it is a tap of, where `y` is the pool's `output`. With
    `abs`, the power is of `abs(x) / y` and takes the sign of `x`. A window whose
    output is 0 contributes nothing.
  }];
  let arguments = !con(
    (ins Pooling_FloatTensor:$grad, Pooling_FloatTensor:$input,
         Pooling_FloatTensor:$output),
    windowArguments, Pooling_LpArguments);
  let results = (outs Pooling_FloatTensor:$input_grad);
  let assemblyFormat = "$grad `,` $input `,` $output" # Pooling_Clauses<
    ["kAxes", "kWindow", "kP"],
    ["kAbs", "kDivisor", "kScaled"]>.format;
}

#endif // POOLING_DIALECT_IR_POOLINGOPS_TD
