//===- Scatter.cpp - Recognise gathers that stand for scatters ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Scatter.h"

#include "pooling/Codegen/Support/Utils.h"
#include "pooling/Support/ScatterMark.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::pooling;

/// Returns the one `OpTy` in `root` that `isWanted` accepts, or null.
template <typename OpTy>
static OpTy findOnly(Operation *root, function_ref<bool(OpTy)> isWanted = {}) {
  SmallVector<OpTy> found;
  root->walk([&](OpTy op) {
    if (!isWanted || isWanted(op))
      found.push_back(op);
  });
  return found.size() == 1 ? found.front() : OpTy();
}

static LogicalResult matchUnpool(Scatter &scatter) {
  auto winners =
      scatter.gather.getInputs()[0].getDefiningOp<bufferization::ToTensorOp>();
  auto read = findOnly<tensor::ExtractOp>(scatter.gather);
  if (!winners || !winners->hasOneUse() || !read ||
      getElementTypeOrSelf(read.getTensor()) !=
          getElementTypeOrSelf(scatter.gather.getResult(0)))
    return failure();
  auto buffer = winners.getBuffer().getDefiningOp<memref::AllocOp>();
  if (!buffer || !buffer.getResult().hasNUses(3))
    return failure();

  linalg::FillOp fill;
  linalg::GenericOp search;
  for (Operation *user : buffer->getUsers()) {
    if (isa<linalg::FillOp>(user))
      fill = cast<linalg::FillOp>(user);
    if (isa<memref::AtomicRMWOp>(user))
      search = user->getParentOfType<linalg::GenericOp>();
  }
  if (!fill || !search || search->getBlock() != scatter.gather->getBlock() ||
      search->getNumOperands() != 1 ||
      !search.getIndexingMapsArray().front().isIdentity())
    return failure();
  auto check = findOnly<cf::AssertOp>(search);
  if (!check)
    return failure();

  scatter.values = read.getTensor();
  scatter.indices = search->getOperand(0);
  scatter.hasSignedIndices =
      llvm::any_of(search.getBody()->getArgument(0).getUsers(),
                   llvm::IsaPred<arith::ExtSIOp>);
  scatter.winnerOps = {search, fill};
  scatter.badIndexMessage = check.getMsgAttr();
  return success();
}

static LogicalResult matchGradient(Scatter &scatter) {
  linalg::GenericOp op = scatter.gather;
  auto fill = op.getOutputs()[0].getDefiningOp<linalg::FillOp>();
  auto sum = findOnly<arith::AddFOp>(op);
  auto index = findOnly<tensor::ExtractOp>(
      op, [](tensor::ExtractOp read) { return read.getType().isInteger(); });
  AffineMap firstTable = op.getIndexingMapsArray().front();
  if (!fill || !matchPattern(fill.value(), m_AnyZeroFloat()) || !sum ||
      !isa<FloatType>(sum.getType()) || !index ||
      firstTable.getNumResults() != 1 || !firstTable.isProjectedPermutation() ||
      !op.getIndexingMapsArray().back().isProjectedPermutation())
    return failure();
  scatter.indices = index.getTensor();

  Value term = sum.getRhs();
  while (auto select = term.getDefiningOp<arith::SelectOp>()) {
    if (!matchPattern(select.getFalseValue(), m_AnyZeroFloat()))
      break;
    term = select.getTrueValue();
  }
  if (auto extension = term.getDefiningOp<arith::ExtFOp>())
    term = extension.getIn();
  // The read of a uniform gradient folds to a scalar.
  if (op.getRegion().isAncestor(term.getParentRegion())) {
    auto read = term.getDefiningOp<tensor::ExtractOp>();
    if (!read || !llvm::equal(read.getIndices(), index.getIndices()))
      return failure();
    term = read.getTensor();
  }
  scatter.values = term;

  SmallVector<int64_t> ranges = op.getStaticLoopRanges();
  ArrayRef<int64_t> windows =
      ArrayRef(ranges).take_back(op.getNumReductionLoops());
  if (!ShapedType::isStaticShape(windows))
    return failure();
  scatter.adds = true;
  for (int64_t count : windows)
    if (llvm::MulOverflow(scatter.overlap, count, scatter.overlap))
      return failure();
  scatter.firstAxis = firstTable.getDimPosition(0);
  scatter.overlapAlongFirstAxis = windows.front();
  return success();
}

/// Whether `op` may compute only a tile of a result of type `whole`.
static bool mayBeTile(linalg::GenericOp op, Type whole) {
  return failed(verifyCompatibleShape(op.getResult(0).getType(), whole)) ||
         containsOp(op, llvm::IsaPred<affine::AffineApplyOp>) ||
         llvm::any_of(op->getOperands(), [](Value operand) {
           return operand.getDefiningOp<tensor::ExtractSliceOp>();
         });
}

/// Whether `dims` are, in some order, consecutive dimensions of `type`.
static bool areAdjacent(SmallVector<int64_t> dims, RankedTensorType type) {
  llvm::sort(dims);
  return !dims.empty() && dims.front() >= 0 && dims.back() < type.getRank() &&
         llvm::equal(dims, llvm::seq_inclusive(dims.front(), dims.back()));
}

FailureOr<Scatter> Scatter::match(linalg::GenericOp gather) {
  auto mark = gather->getAttrOfType<DictionaryAttr>(kScatterAttrName);
  if (!mark || gather.getNumResults() != 1 || gather.getInputs().empty())
    return failure();
  auto dims = mark.getAs<DenseI64ArrayAttr>(kScatterDimsKey);
  auto whole = mark.getAs<TypeAttr>(kScatterTypeKey);
  if (!dims || !whole || mayBeTile(gather, whole.getValue()))
    return failure();

  Scatter scatter;
  scatter.gather = gather;
  scatter.dims = llvm::to_vector(dims.asArrayRef());
  if (failed(gather.getNumReductionLoops() > 0 ? matchGradient(scatter)
                                               : matchUnpool(scatter)))
    return failure();
  auto type = cast<RankedTensorType>(gather.getResult(0).getType());
  auto indices = dyn_cast<RankedTensorType>(scatter.indices.getType());
  // Upstream cannot bufferise the collapse of a 0 with a dynamic size.
  if (!indices || indices.getRank() != type.getRank() ||
      !indices.getElementType().isInteger() ||
      !type.getElementType().isIntOrFloat() || type.getEncoding() ||
      llvm::is_contained(indices.getShape(), 0) ||
      llvm::is_contained(type.getShape(), 0) ||
      !areAdjacent(scatter.dims, type))
    return failure();
  return scatter;
}
