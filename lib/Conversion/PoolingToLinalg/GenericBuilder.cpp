//===- GenericBuilder.cpp - Build a linalg.generic from its body ----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "GenericBuilder.h"

#include "pooling/Support/ScatterMark.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::pooling;

/// Larger tables are computed at run time, to keep the IR and its code small.
static constexpr int64_t kMaxConstantEntries = 4096;

Shape pooling::getShape(ImplicitLocOpBuilder &builder, Value tensor) {
  Shape shape;
  for (auto [dim, size] :
       llvm::enumerate(cast<ShapedType>(tensor.getType()).getShape())) {
    if (ShapedType::isStatic(size))
      shape.emplace_back(size);
    else
      shape.emplace_back(
          builder, tensor::DimOp::create(builder, tensor, dim).getResult());
  }
  return shape;
}

SmallVector<OpFoldResult> pooling::getFoldResults(ImplicitLocOpBuilder &builder,
                                                  ArrayRef<Index> shape) {
  return llvm::map_to_vector(
      shape, [&](const Index &size) { return size.getFoldResult(builder); });
}

Index pooling::getProduct(ArrayRef<Index> sizes) {
  Index product = 1;
  for (const Index &size : sizes)
    product = product * size;
  return product;
}

IntegerType pooling::getIntegerUpTo(MLIRContext *context, const Index &bound) {
  std::optional<int64_t> known = bound.getConstant();
  return IntegerType::get(context, known && llvm::isInt<32>(*known) ? 32 : 64);
}

Value pooling::createEmpty(ImplicitLocOpBuilder &builder, ArrayRef<Index> shape,
                           Type elementType) {
  return tensor::EmptyOp::create(builder, getFoldResults(builder, shape),
                                 elementType);
}

Value pooling::createFilled(ImplicitLocOpBuilder &builder,
                            ArrayRef<Index> shape, TypedAttr value) {
  Value scalar = arith::ConstantOp::create(builder, value);
  Value empty = createEmpty(builder, shape, value.getType());
  return linalg::FillOp::create(builder, scalar, empty).getResult(0);
}

Table pooling::tabulate(ImplicitLocOpBuilder &builder, int64_t loop,
                        const Index &size, Type type, bool isStatic,
                        function_ref<Index(const Index &)> entry) {
  if (isStatic && size.getStatic() <= kMaxConstantEntries) {
    SmallVector<Attribute> entries;
    for (int64_t i : llvm::seq(size.getStatic())) {
      int64_t value = entry(i).getStatic();
      if (type.isFloat())
        entries.push_back(FloatAttr::get(type, static_cast<double>(value)));
      else
        entries.push_back(getInteger(type, value));
    }
    auto dense = DenseElementsAttr::get(
        RankedTensorType::get(size.getStatic(), type), entries);
    return {arith::ConstantOp::create(builder, dense), {loop}};
  }

  GenericBuilder table(builder, size);
  Value value;
  {
    // Indices create their ops through the builder that they came with.
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToEnd(table.getInsertionBlock());
    value = entry({builder, table.parallelLoop(0)}).getValue(builder);
  }
  return {table.yield(table.convert(value, type)).front(), {loop}};
}

GenericBuilder::GenericBuilder(ImplicitLocOpBuilder &outer,
                               ArrayRef<Index> shape, unsigned numReductions)
    : ScalarBuilder(outer.getLoc(), outer.getContext()), outer(outer),
      shape(shape), numLoops(shape.size() + numReductions) {
  setInsertionPointToEnd(&body.emplaceBlock());
  // A `linalg.index` may not be nested any deeper than this.
  for (unsigned number : llvm::seq(numLoops))
    counters.push_back(linalg::IndexOp::create(*this, number));
}

SmallVector<AffineExpr> GenericBuilder::getLoopExprs(unsigned begin,
                                                     unsigned end) {
  return llvm::map_to_vector(llvm::seq(begin, end), [&](unsigned number) {
    return getAffineDimExpr(number);
  });
}

AffineMap GenericBuilder::getMap(ArrayRef<AffineExpr> position) {
  return AffineMap::get(numLoops, /*symbolCount=*/0, position, getContext());
}

Value GenericBuilder::read(Value tensor, ArrayRef<AffineExpr> position) {
  Type type = getElementTypeOrSelf(tensor);
  Value element = body.front().insertArgument(inputs.size(), type, getLoc());
  inputs.push_back(tensor);
  maps.push_back(getMap(position));
  return reinterpret(element, getSignless(type));
}

Value GenericBuilder::read(const Table &table) {
  return read(table.tensor, llvm::map_to_vector(table.loops, [&](int64_t loop) {
                return getAffineDimExpr(loop);
              }));
}

Value GenericBuilder::read(Value tensor) {
  return read(tensor, getLoopExprs(0, shape.size()));
}

void GenericBuilder::boundReductions(ArrayRef<Index> sizes, Type elementType) {
  read(createEmpty(outer, sizes, elementType),
       getLoopExprs(shape.size(), numLoops));
}

Value GenericBuilder::accumulate(TypedAttr start) {
  inits.push_back(createFilled(outer, shape, start));
  return body.addArgument(start.getType(), getLoc());
}

Value GenericBuilder::extract(Value tensor, ValueRange position) {
  Value element = tensor::ExtractOp::create(*this, tensor, position);
  return reinterpret(element, getSignless(element.getType()));
}

Value GenericBuilder::extractScattered(Value tensor, ValueRange position) {
  auto element = tensor::ExtractOp::create(*this, tensor, position);
  element->setDiscardableAttr(kValuesAttrName, getUnitAttr());
  return reinterpret(element, getSignless(element.getType()));
}

Value GenericBuilder::loop(int64_t number, Type type) {
  return convert(counters[number], type);
}

SmallVector<Value> GenericBuilder::parallelLoops() {
  return llvm::to_vector(ArrayRef(counters).take_front(shape.size()));
}

Value GenericBuilder::reductionLoop(unsigned number, Type type) {
  return loop(static_cast<int64_t>(shape.size() + number), type);
}

Value GenericBuilder::capture(const Index &index, Type type) {
  if (std::optional<int64_t> known = index.getConstant())
    return constant(type, *known);
  Value value = index.getValue(outer);
  return ScalarBuilder(getLoc(), outer).convert(value, type);
}

SmallVector<Value> GenericBuilder::yield(ValueRange values) {
  AffineMap resultMap = getMap(getLoopExprs(0, shape.size()));
  if (inits.empty()) {
    if (!values.empty() && llvm::equal(values, body.getArguments()) &&
        llvm::all_of(maps, [&](AffineMap map) { return map == resultMap; }))
      return inputs;
    for (Type type : values.getTypes()) {
      inits.push_back(createEmpty(outer, shape, type));
      body.addArgument(type, getLoc());
    }
  }
  linalg::YieldOp::create(*this, values);

  maps.append(inits.size(), resultMap);
  SmallVector<utils::IteratorType> iterators(shape.size(),
                                             utils::IteratorType::parallel);
  iterators.resize(numLoops, utils::IteratorType::reduction);
  auto op = linalg::GenericOp::create(outer, ValueRange(inits).getTypes(),
                                      inputs, inits, maps, iterators);
  op.getRegion().takeBody(body);
  if (OpBuilder::Listener *listener = outer.getListener())
    op.getRegion().walk([&](Operation *nested) {
      listener->notifyOperationInserted(nested, /*previous=*/{});
    });
  return op.getResults();
}

Value pooling::pinElements(ImplicitLocOpBuilder &builder, Value tensor) {
  for (auto cast = tensor.getDefiningOp<tensor::CastOp>();
       cast && cast.getSource().getType().hasRank();
       cast = tensor.getDefiningOp<tensor::CastOp>())
    tensor = cast.getSource();
  SplatElementsAttr splat;
  if (!matchPattern(tensor, m_Constant(&splat)) &&
      !isa_and_present<linalg::FillOp, tensor::GenerateOp, tensor::SplatOp>(
          tensor.getDefiningOp()))
    return tensor;
  GenericBuilder b(builder, getShape(builder, tensor));
  Value element = b.extract(tensor, b.parallelLoops());
  return b.yield(b.reinterpret(element, getElementTypeOrSelf(tensor))).front();
}
