//===- Orders.cpp - Buffers that are not row-major ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A tensor that is dense in another order is the transpose of a row-major one.
// Canonicalisation folds such transposes into the axes of the pools.
//
//===----------------------------------------------------------------------===//

#include "pooling/Compiler/Orders.h"

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/ABI/Variants.h"
#include "pooling/Compiler/Status.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;

using Order = SmallVector<int64_t>;

static Expected<Order> parseOrder(StringRef text, Type type) {
  Order order;
  if (text.empty())
    return order;
  bool areNumbers = llvm::all_of(llvm::split(text, ','), [&](StringRef dim) {
    return llvm::to_integer(dim, order.emplace_back(), /*Base=*/10);
  });
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!areNumbers || !tensor ||
      tensor.getRank() != static_cast<int64_t>(order.size()) ||
      !isPermutationVector(order))
    return makeArgumentError("the order '" + text +
                             "' does not list each dimension of its tensor");
  return order;
}

static Type transposeType(Type type, ArrayRef<int64_t> order) {
  auto tensor = cast<RankedTensorType>(type);
  return tensor.clone(applyPermutation(tensor.getShape(), order));
}

static Value transpose(OpBuilder &builder, Value tensor,
                       ArrayRef<int64_t> order) {
  Location loc = tensor.getLoc();
  Value init = tensor::EmptyOp::create(
      builder, loc,
      applyPermutation(tensor::getMixedSizes(builder, loc, tensor), order),
      getElementTypeOrSelf(tensor));
  return linalg::TransposeOp::create(builder, loc, tensor, init, order)
      ->getResult(0);
}

static void transposeArgument(BlockArgument argument, ArrayRef<int64_t> order) {
  auto uses = llvm::to_vector(llvm::make_pointer_range(argument.getUses()));
  argument.setType(transposeType(argument.getType(), order));
  auto builder = OpBuilder::atBlockBegin(argument.getOwner());
  Value declared = transpose(builder, argument, invertPermutationVector(order));
  for (OpOperand *use : uses)
    use->set(declared);
}

static Expected<func::FuncOp> keepOnly(ModuleOp module, StringRef position) {
  SmallVector<func::FuncOp> functions = getListedFunctions(module);
  size_t number = 0;
  if (!llvm::to_integer(position, number, /*Base=*/10) ||
      number >= functions.size())
    return makeArgumentError("there is no function '" + position +
                             "' in a module of " + Twine(functions.size()));
  func::FuncOp kept = functions[number];
  if (kept->hasAttr(kSignatureAttrName) || !kept.symbolKnownUseEmpty(module))
    return makeArgumentError("the orders of @" + kept.getName() +
                             " are fixed, since it is called or lowered");
  for (func::FuncOp function : functions)
    if (function != kept)
      function.setPrivate();
  return kept;
}

Error pooling::transposeSignature(ModuleOp module, StringRef orders) {
  auto [position, rest] = orders.split(':');
  func::FuncOp function;
  if (Error error = keepOnly(module, position).moveInto(function))
    return error;
  auto types = llvm::to_vector(function.getArgumentTypes());
  llvm::append_range(types, function.getResultTypes());
  SmallVector<Order> parsed;
  for (Type type : types) {
    StringRef text;
    std::tie(text, rest) = rest.split(':');
    if (Error error = parseOrder(text, type).moveInto(parsed.emplace_back()))
      return error;
  }
  if (!rest.empty())
    return makeArgumentError("'" + orders + "' has more orders than @" +
                             function.getName() + " has tensors");

  module.getContext()
      ->loadDialect<linalg::LinalgDialect, tensor::TensorDialect>();
  unsigned numInputs = function.getNumArguments();
  for (auto [number, order] : llvm::enumerate(parsed)) {
    if (order.empty())
      continue;
    types[number] = transposeType(types[number], order);
    if (number < numInputs) {
      transposeArgument(function.getArgument(number), order);
      continue;
    }
    for (auto exit : function.getOps<func::ReturnOp>()) {
      OpBuilder builder(exit);
      OpOperand &result = exit->getOpOperand(number - numInputs);
      result.set(transpose(builder, result.get(), order));
    }
  }
  function.setType(FunctionType::get(module.getContext(),
                                     ArrayRef(types).take_front(numInputs),
                                     ArrayRef(types).drop_front(numInputs)));
  return Error::success();
}
