//===- ShapeFunction.cpp - Slice a shape function out of a kernel ---------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ShapeFunction.h"

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/ABI/Utils.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::pooling;

namespace {

/// Fills the body of a shape function. A value is cloned when it is first
/// needed, so a division comes after the check that guards it.
class ShapeFunctionBuilder {
public:
  ShapeFunctionBuilder(func::FuncOp source, func::FuncOp shapes)
      : source(source), shapes(shapes),
        builder(source.getLoc(), source.getContext()) {
    builder.setInsertionPointToStart(shapes.addEntryBlock());
    ValueRange sizes = shapes.getArguments();
    for (Type type : getSignature(source).getInputs()) {
      int64_t rank = cast<ShapedType>(type).getRank();
      inputSizes.push_back(sizes.take_front(rank));
      sizes = sizes.drop_front(rank);
    }
  }

  LogicalResult build(Value workspaceBytes);

private:
  Value getIndex(int64_t value) {
    return arith::ConstantIndexOp::create(builder, value);
  }

  void checkInputTypes();
  /// Returns from the shape function unless `condition` holds.
  void check(Value condition, StringAttr message);

  // These return the shape function's copy of a value of the source, or report
  // an error and return null.
  Value clone(Value value);
  Value clone(OpFoldResult value);
  Value getSize(Value buffer, int64_t dim);

  func::FuncOp source;
  func::FuncOp shapes;
  ImplicitLocOpBuilder builder;
  SmallVector<ValueRange> inputSizes;
  SmallVector<Attribute> messages;
  IRMapping clones;
};

} // namespace

static Value reportNotFromSizes(Value value) {
  emitError(value.getLoc())
      << "a size or a check depends on this value, which does not follow from "
         "the sizes of the inputs";
  return {};
}

Value ShapeFunctionBuilder::clone(OpFoldResult value) {
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return getIndex(*constant);
  return clone(cast<Value>(value));
}

Value ShapeFunctionBuilder::clone(Value value) {
  if (Value known = clones.lookupOrNull(value))
    return known;
  auto dimOp = value.getDefiningOp<memref::DimOp>();
  if (dimOp && dimOp.getConstantIndex()) {
    Value size = getSize(dimOp.getSource(), *dimOp.getConstantIndex());
    clones.map(value, size);
    return size;
  }

  Operation *op = value.getDefiningOp();
  if (!op || !isMemoryEffectFree(op))
    return reportNotFromSizes(value);
  SetVector<Value> operands(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), operands);
  if (!llvm::all_of(operands, [&](Value operand) { return clone(operand); }))
    return {};
  builder.clone(*op, clones);
  return clones.lookup(value);
}

Value ShapeFunctionBuilder::getSize(Value buffer, int64_t dim) {
  OpBuilder inSource(source.front().getTerminator());
  OpFoldResult size = buildSize(inSource, buffer, dim);
  auto value = dyn_cast<Value>(size);
  auto dimOp = value ? value.getDefiningOp<memref::DimOp>() : nullptr;
  if (!dimOp || dimOp.getSource() != buffer)
    return clone(size);
  auto argument = dyn_cast<BlockArgument>(buffer);
  if (!argument || dim < 0 ||
      dim >= static_cast<int64_t>(inputSizes[argument.getArgNumber()].size()))
    return reportNotFromSizes(buffer);
  return inputSizes[argument.getArgNumber()][dim];
}

void ShapeFunctionBuilder::check(Value condition, StringAttr message) {
  messages.push_back(message);
  Block *current = builder.getBlock();
  Block *refuse = builder.createBlock(&shapes.getBody(), shapes.end());
  SmallVector<Value> results(shapes.getNumResults(), getIndex(0));
  results.front() = arith::ConstantIntOp::create(
      builder, static_cast<int64_t>(messages.size()), 32);
  func::ReturnOp::create(builder, results);

  Block *next = builder.createBlock(&shapes.getBody(), shapes.end());
  builder.setInsertionPointToEnd(current);
  cf::CondBranchOp::create(builder, condition, next, refuse);
  builder.setInsertionPointToStart(next);
}

void ShapeFunctionBuilder::checkInputTypes() {
  for (auto [number, declared, sizes] :
       llvm::enumerate(getSignature(source).getInputs(), inputSizes)) {
    if (sizes.empty())
      continue;
    ArrayRef<int64_t> shape =
        cast<ShapedType>(source.getArgument(number).getType()).getShape();
    Type type = cast<ShapedType>(declared).clone(shape);
    Value matches = arith::ConstantIntOp::create(builder, 1, 1);
    for (auto [expected, size] : llvm::zip_equal(shape, sizes)) {
      bool isDynamic = ShapedType::isDynamic(expected);
      Value fits = arith::CmpIOp::create(
          builder,
          isDynamic ? arith::CmpIPredicate::sge : arith::CmpIPredicate::eq,
          size, getIndex(isDynamic ? 0 : expected));
      matches = builder.createOrFold<arith::AndIOp>(fits, matches);
    }
    check(matches, builder.getStringAttr(
                       llvm::formatv("input {0} must be a {1}", number, type)));
  }
}

LogicalResult ShapeFunctionBuilder::build(Value workspaceBytes) {
  checkInputTypes();
  for (auto assertion : source.getOps<cf::AssertOp>()) {
    Value condition = clone(assertion.getArg());
    if (!condition)
      return failure();
    check(condition, assertion.getMsgAttr());
  }

  SmallVector<Value> results = {arith::ConstantIntOp::create(builder, 0, 32)};
  for (Value output : source.front().getTerminator()->getOperands()) {
    for (int64_t dim : llvm::seq(cast<ShapedType>(output.getType()).getRank()))
      if (!results.emplace_back(getSize(output, dim)))
        return failure();
  }
  // Each offset uses the previous one. Cloning them in order keeps the
  // recursion of `clone` shallow.
  for (auto view : source.getOps<memref::ViewOp>())
    if (view.getSource() == source.getArguments().back() &&
        !clone(view.getByteShift()))
      return failure();
  if (!results.emplace_back(clone(workspaceBytes)))
    return failure();
  func::ReturnOp::create(builder, results);
  shapes->setAttr(kChecksAttrName, builder.getArrayAttr(messages));
  eraseDeadOps(shapes);
  return success();
}

/// Appends an index for each dimension of the shaped `types`.
static void appendSizeTypes(TypeRange types, SmallVectorImpl<Type> &sizes) {
  for (Type type : types)
    sizes.append(cast<ShapedType>(type).getRank(),
                 IndexType::get(type.getContext()));
}

FunctionType pooling::getShapeFunctionType(FunctionType signature) {
  Builder builder(signature.getContext());
  SmallVector<Type> inputs;
  SmallVector<Type> results = {builder.getI32Type()};
  appendSizeTypes(signature.getInputs(), inputs);
  appendSizeTypes(signature.getResults(), results);
  results.push_back(builder.getIndexType());
  return builder.getFunctionType(inputs, results);
}

FailureOr<func::FuncOp> pooling::createShapeFunction(SymbolTable &symbols,
                                                     func::FuncOp function,
                                                     Value workspaceBytes) {
  auto shapes = func::FuncOp::create(
      function.getLoc(), (function.getName() + ".shapes").str(),
      getShapeFunctionType(getSignature(function)));
  shapes.setPrivate();
  symbols.insert(shapes, std::next(function->getIterator()));
  if (failed(ShapeFunctionBuilder(function, shapes).build(workspaceBytes)))
    return failure();
  return shapes;
}
