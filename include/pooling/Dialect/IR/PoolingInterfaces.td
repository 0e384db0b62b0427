//===- PoolingInterfaces.td - Pooling op interfaces --------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_IR_POOLINGINTERFACES_TD
#define POOLING_DIALECT_IR_POOLINGINTERFACES_TD

include "mlir/IR/OpBase.td"

def Pooling_WindowedOpInterface : OpInterface<"WindowedOpInterface"> {
  let cppNamespace = "::mlir::pooling";
  let description = [{
    An op that lays windows over its `input`: a pool or the gradient of one.
  }];
  let methods = [
    InterfaceMethod<"Returns the tensor that the windows lie over.",
      "::mlir::TypedValue<::mlir::RankedTensorType>", "getInput">,
    InterfaceMethod<"Returns the pooled dimensions, in increasing order.",
      "::llvm::ArrayRef<int64_t>", "getAxes">,
    InterfaceMethod<"Returns one of the four window attributes.",
      "::mlir::Attribute", "getWindow">,
  ];
}

#endif // POOLING_DIALECT_IR_POOLINGINTERFACES_TD
