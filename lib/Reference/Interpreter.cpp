//===- Interpreter.cpp - The reference interpreter ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Reference/Interpreter.h"

#include "Ops.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::reference;

Coordinates Frame::getSizes(ArrayRef<OpFoldResult> sizes) const {
  return llvm::map_to_vector(sizes, [&](OpFoldResult size) {
    Attribute known =
        isa<Value>(size) ? getScalar(cast<Value>(size)) : cast<Attribute>(size);
    return cast<IntegerAttr>(known).getInt();
  });
}

Tensor *Frame::create(Value result, ArrayRef<int64_t> shape) {
  FailureOr<Tensor> tensor = allocate(result, shape);
  if (failed(tensor))
    return nullptr;
  bind(result, std::move(*tensor));
  return tensors[result].get();
}

LogicalResult reference::evaluateOp(Operation *op, Frame &frame) {
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<PoolOpInterface, UnpoolOp, UnpoolGradOp, SelectGradOp, AvgGradOp,
            LpGradOp>([&](auto known) { return evaluate(known, frame); })
      .Default([&](Operation *) { return evaluateUpstreamOp(op, frame); });
}

static LogicalResult checkCall(func::FuncOp function,
                               ArrayRef<Tensor> arguments) {
  if (!function.getBody().hasOneBlock())
    return function.emitOpError("needs a body of one block to be interpreted");
  for (Type type : function.getResultTypes())
    if (!isa<TensorType>(type))
      return function.emitOpError() << "returns " << type << ", not a tensor";
  if (arguments.size() != function.getNumArguments())
    return function.emitOpError() << "takes " << function.getNumArguments()
                                  << " arguments, but got " << arguments.size();

  for (auto [number, argument] : llvm::enumerate(arguments)) {
    Type expected = function.getArgumentTypes()[number];
    Type element = argument.type.getElementType();
    std::optional<Format> format = Format::get(element);
    if (!isa<TensorType>(expected) ||
        getElementTypeOrSelf(expected) != element ||
        failed(verifyCompatibleShape(expected, argument.type)))
      return function.emitOpError() << "takes " << expected << " as argument "
                                    << number << ", but got " << argument.type;
    if (!format || !argument.type.hasStaticShape() ||
        static_cast<int64_t>(argument.bytes.size()) !=
            argument.type.getNumElements() * format->getByteWidth())
      return function.emitOpError()
             << "cannot read " << argument.bytes.size() << " bytes as "
             << argument.type << " for argument " << number;
  }
  return success();
}

FailureOr<SmallVector<Tensor>> pooling::interpret(func::FuncOp function,
                                                  ArrayRef<Tensor> arguments) {
  if (failed(checkCall(function, arguments)))
    return failure();
  Frame frame;
  for (auto [value, tensor] :
       llvm::zip_equal(function.getArguments(), arguments))
    frame.bind(value, tensor);

  Block &body = function.front();
  for (Operation &op : body.without_terminator())
    if (failed(evaluateOp(&op, frame)))
      return failure();

  if (!isa<func::ReturnOp>(body.back()))
    return body.back().emitOpError("is not supported by the interpreter");
  SmallVector<Tensor> results;
  for (Value value : body.back().getOperands())
    results.push_back(frame.getTensor(value));
  return results;
}
