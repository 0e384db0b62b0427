//===- EraseSignedness.cpp - Make all integer types signless --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/ABI/Passes.h"
#include "pooling/Codegen/ABI/Utils.h"

#include "mlir/IR/BuiltinOps.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_ERASESIGNEDNESSPASS
#include "pooling/Codegen/ABI/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

static Type getSignless(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type))
    return IntegerType::get(type.getContext(), integer.getWidth());
  return type;
}

namespace {
struct EraseSignednessPass
    : pooling::impl::EraseSignednessPassBase<EraseSignednessPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    for (auto function : module.getOps<func::FuncOp>()) {
      if (!function.isPublic())
        continue;
      inferResultRanks(function);
      if (failed(verifySignature(function)))
        return signalPassFailure();
      function->setAttr(kSignatureAttrName,
                        TypeAttr::get(getSignature(function)));
    }

    reinterpretScalarTypes(module, getSignless);
    module.walk([](UnrealizedConversionCastOp cast) {
      if (llvm::equal(cast.getOperandTypes(), cast.getResultTypes())) {
        cast.replaceAllUsesWith(cast.getOperands());
        cast.erase();
      }
    });
  }
};
} // namespace
