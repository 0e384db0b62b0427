//===- Unpool.cpp - Lower unpool and its gradient -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "GenericBuilder.h"
#include "IndexSpace.h"
#include "Lowerings.h"
#include "pooling/Support/ScatterMark.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpIPredicate;

/// Reads the current element of `indices`, and reports it if it names no
/// position of `space`.
static IndexSpace::Entry readIndex(GenericBuilder &b, const Checks &checks,
                                   Value indices, const IndexSpace &space) {
  IndexSpace::Entry entry = space.read(b, indices, b.getIndexType());
  checks.within(b).require(entry.isInRange, "an index is out of range");
  return entry;
}

/// Returns the element of `tensor` that `read` gives if `condition` holds, and
/// otherwise 0.
static Value extractIf(GenericBuilder &b, Value condition, Value tensor,
                       function_ref<Value()> read) {
  Type type = getElementTypeOrSelf(tensor);
  Value zero = b.constant(getSignless(type), 0);
  auto branch =
      scf::IfOp::create(b, zero.getType(), condition, /*withElseRegion=*/true);
  b.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(b, read());
  b.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(b, zero);
  b.setInsertionPointAfter(branch);
  return b.reinterpret(branch.getResult(0), type);
}

/// Returns a tensor of `shape` that holds, for each position, the row-major
/// number of the last index that names it, or -1. A maximum gives the same
/// winner in whichever order threads run.
static Value findWinners(ImplicitLocOpBuilder &builder, UnpoolOp op,
                         ArrayRef<Index> inputShape, ArrayRef<Index> shape) {
  IndexSpace sources(llvm::to_vector(llvm::seq<int64_t>(shape.size())),
                     inputShape);
  IndexSpace targets(op.getIndexSpace().getDims(), shape);
  Type type = getIntegerUpTo(builder.getContext(), sources.size);
  auto winners =
      memref::AllocOp::create(builder, getFoldResults(builder, shape), type);
  Value none = arith::ConstantOp::create(builder, getInteger(type, -1));
  linalg::FillOp::create(builder, none, winners.getResult());

  GenericBuilder b(builder, inputShape);
  auto [index, isInRange] =
      readIndex(b, Checks(builder, op), op.getIndices(), targets);
  auto branch = scf::IfOp::create(b, isInRange, /*withElseRegion=*/false);
  b.setInsertionPointToStart(branch.thenBlock());
  Value number = sources.linearize(
      b, type, [&](int64_t dim) { return b.loop(dim, type); });
  memref::AtomicRMWOp::create(b, arith::AtomicRMWKind::maxs, number, winners,
                              targets.delinearize(b, index));
  b.setInsertionPointAfter(branch);
  b.yield({});

  return bufferization::ToTensorOp::create(
      builder, RankedTensorType::get(winners.getType().getShape(), type),
      winners, /*restrict=*/true);
}

static Value flatten(ImplicitLocOpBuilder &builder, Value tensor) {
  auto type = cast<ShapedType>(tensor.getType());
  int64_t rank = type.getRank();
  if (rank == 1)
    return tensor;
  // Upstream cannot bufferise the collapse of a 0 with a dynamic size.
  if (llvm::is_contained(type.getShape(), 0))
    return tensor::EmptyOp::create(builder, ArrayRef<int64_t>{0},
                                   type.getElementType());
  ReassociationIndices dims = llvm::to_vector(llvm::seq(rank));
  return tensor::CollapseShapeOp::create(builder, tensor, dims);
}

SmallVector<Value> pooling::lower(ImplicitLocOpBuilder &builder, UnpoolOp op) {
  Checks checks(builder, op);
  Shape inputShape = getShape(builder, op.getInput()), shape = inputShape;
  checks.requireShape(op.getIndices(), "indices", inputShape);
  auto nextSize = op.getSizes().begin();
  for (int64_t dim : op.getAxes()) {
    if (!op.getType().isDynamicDim(dim)) {
      shape[dim] = op.getType().getDimSize(dim);
      continue;
    }
    Index size(builder, *nextSize++);
    checks.requireAtLeast(size, 0,
                          "the size of axis " + Twine(dim) + " is negative");
    // No type can hold a negative constant, even after a failed check.
    shape[dim] = size.getConstant() ? max(size, 0) : size;
  }

  Value winners = findWinners(builder, op, inputShape, shape);
  Value values = flatten(builder, pinElements(builder, op.getInput()));
  GenericBuilder b(builder, shape);
  Value winner = b.read(winners);
  Value isNamed =
      b.compare(CmpIPredicate::sge, winner, b.constant(winner.getType(), 0));
  SmallVector<Value> results = b.yield(extractIf(b, isNamed, values, [&] {
    return b.extractScattered(values, b.convert(winner, b.getIndexType()));
  }));
  NamedAttribute dims(kScatterDimsKey,
                      b.getDenseI64ArrayAttr(op.getIndexSpace().getDims()));
  markAsScatter(results.front(), ArrayRef(dims));
  return results;
}

SmallVector<Value> pooling::lower(ImplicitLocOpBuilder &builder,
                                  UnpoolGradOp op) {
  Checks checks(builder, op);
  Shape shape = getShape(builder, op.getIndices());
  Shape gradShape = getShape(builder, op.getGrad()), expected = shape;
  for (int64_t dim : op.getAxes())
    expected[dim] = gradShape[dim];
  checks.requireShape(op.getGrad(), "grad", expected);

  IndexSpace space(op.getIndexSpace().getDims(), gradShape);
  GenericBuilder b(builder, shape);
  IndexSpace::Entry named = readIndex(b, checks, op.getIndices(), space);
  return b.yield(extractIf(b, named.isInRange, op.getGrad(), [&] {
    return b.extract(op.getGrad(), space.delinearize(b, named.index));
  }));
}
