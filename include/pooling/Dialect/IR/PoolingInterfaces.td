//===- PoolingInterfaces.td - Pooling op interfaces --------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_IR_POOLINGINTERFACES_TD
#define POOLING_DIALECT_IR_POOLINGINTERFACES_TD

include "mlir/IR/OpBase.td"

// The accessors of an attribute that only some ops have. For the others it is
// absent, and has to stay so.
class Pooling_OptionalAccessors<string name, string type> {
  list<InterfaceMethod> methods = [
    InterfaceMethod<"Returns the attribute, or null if it is absent.",
      type, "get" # name # "Attr", (ins), "", "return {};">,
    InterfaceMethod<"Sets the attribute, or removes it if given null.",
      "void", "set" # name # "Attr", (ins type:$attr), "",
      [{ assert(!attr && "the op has no such attribute"); }]>,
  ];
}

def Pooling_WindowedOpInterface : OpInterface<"WindowedOpInterface"> {
  let cppNamespace = "::mlir::pooling";
  let description = [{
    An op that lays windows over its `input`: a pool or the gradient of one.
  }];
  let methods = [
    InterfaceMethod<"Returns the tensor that the windows lie over.",
      "::mlir::TypedValue<::mlir::RankedTensorType>", "getInput">,
    InterfaceMethod<"Returns the operand that holds the input.",
      "::mlir::OpOperand &", "getInputMutable">,
    InterfaceMethod<"Returns the pooled dimensions, in increasing order.",
      "::llvm::ArrayRef<int64_t>", "getAxes">,
    InterfaceMethod<"Sets the pooled dimensions.",
      "void", "setAxes", (ins "::llvm::ArrayRef<int64_t>":$axes)>,
    InterfaceMethod<"Returns one of the four window attributes.",
      "::mlir::Attribute", "getWindow">,
    InterfaceMethod<"Sets the window.",
      "void", "setWindowAttr", (ins "::mlir::Attribute":$window)>,
    InterfaceMethod<"Returns whether the op reads the magnitudes of its taps.",
      "bool", "getAbs", (ins), "", "return false;">,
    InterfaceMethod<"Returns whether a sum is scaled by the kernel's size.",
      "bool", "getScaled", (ins), "", "return false;">,
  ] # Pooling_OptionalAccessors<"Divisor", "::mlir::pooling::DivisorAttr">.methods
    # Pooling_OptionalAccessors<"IndexSpace", "::mlir::pooling::IndexSpaceAttr">.methods;
}

def Pooling_PoolOpInterface
    : OpInterface<"PoolOpInterface", [Pooling_WindowedOpInterface]> {
  let cppNamespace = "::mlir::pooling";
  let description = [{
    A pool: an op that folds each window into one element of its `output`.
  }];
  let methods = [
    InterfaceMethod<"Returns the pooled values.",
      "::mlir::TypedValue<::mlir::RankedTensorType>", "getOutput">,
    InterfaceMethod<"Returns what places fractional windows, or null.",
      "::mlir::TypedValue<::mlir::RankedTensorType>", "getSamples", (ins), "",
      "return {};">,
    InterfaceMethod<"Returns how NaN is treated.",
      "::mlir::pooling::NanMode", "getNan", (ins), "",
      "return ::mlir::pooling::NanMode::Propagate;">,
  ] # Pooling_OptionalAccessors<"AccType", "::mlir::TypeAttr">.methods
    # Pooling_OptionalAccessors<"Rescale", "::mlir::pooling::RescaleAttr">.methods
    # Pooling_OptionalAccessors<"Clamp", "::mlir::pooling::ClampAttr">.methods;
}

#endif // POOLING_DIALECT_IR_POOLINGINTERFACES_TD
