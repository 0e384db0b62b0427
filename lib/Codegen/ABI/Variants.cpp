//===- Variants.cpp - Functions and their variants ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/ABI/Variants.h"

using namespace mlir;

SmallVector<func::FuncOp> pooling::getListedFunctions(ModuleOp module) {
  DenseSet<Attribute> variants;
  for (auto function : module.getOps<func::FuncOp>())
    if (auto names = function->getAttrOfType<ArrayAttr>(kVariantsAttrName))
      variants.insert_range(names);
  return llvm::filter_to_vector(
      module.getOps<func::FuncOp>(), [&](func::FuncOp function) {
        return function.isPublic() &&
               !variants.contains(SymbolRefAttr::get(function));
      });
}
