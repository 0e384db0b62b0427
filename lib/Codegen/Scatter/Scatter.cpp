//===- Scatter.cpp - Recognise gathers that stand for scatters ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Scatter.h"

#include "../Match/Body.h"
#include "../Match/Neighbours.h"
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

static bool readsValues(tensor::ExtractOp read) {
  return read->hasAttr(kValuesAttrName);
}

/// Whether `op` may compute only a tile of a result of type `whole`.
static bool mayBeTile(linalg::GenericOp op, Type whole) {
  return failed(verifyCompatibleShape(op.getResult(0).getType(), whole)) ||
         containsOp(op, llvm::IsaPred<affine::AffineApplyOp>) ||
         llvm::any_of(op->getOperands(), [](Value operand) {
           return operand.getDefiningOp<tensor::ExtractSliceOp>();
         });
}

/// Returns the mark of `gather`, if it still speaks of all that the op does.
static DictionaryAttr getMark(linalg::GenericOp gather) {
  auto mark = gather->getAttrOfType<DictionaryAttr>(kScatterAttrName);
  if (!mark || gather.getNumResults() != 1 || gather.getInputs().empty())
    return {};
  auto whole = mark.getAs<TypeAttr>(kScatterTypeKey);
  return whole && !mayBeTile(gather, whole.getValue()) ? mark
                                                       : DictionaryAttr();
}

static bool hasPlainTypes(const Scatter &scatter) {
  auto type = cast<RankedTensorType>(scatter.last->getResult(0).getType());
  auto indices = dyn_cast<RankedTensorType>(scatter.indices.getType());
  // Upstream cannot bufferise the collapse of a 0 with a dynamic size.
  return indices && indices.getRank() == type.getRank() &&
         indices.getElementType().isInteger() &&
         type.getElementType().isIntOrFloat() && !type.getEncoding() &&
         !llvm::is_contained(indices.getShape(), 0) &&
         !llvm::is_contained(type.getShape(), 0);
}

//===----------------------------------------------------------------------===//
// Unpool
//===----------------------------------------------------------------------===//

/// Whether `dims` are, in some order, consecutive dimensions below `rank`.
static bool areAdjacent(SmallVector<int64_t> dims, int64_t rank) {
  llvm::sort(dims);
  return !dims.empty() && dims.front() >= 0 && dims.back() < rank &&
         llvm::equal(dims, llvm::seq_inclusive(dims.front(), dims.back()));
}

FailureOr<UnpoolScatter> UnpoolScatter::match(linalg::GenericOp gather) {
  DictionaryAttr mark = getMark(gather);
  auto dims = mark ? mark.getAs<DenseI64ArrayAttr>(kScatterDimsKey) : nullptr;
  if (!dims || gather.getNumReductionLoops() != 0)
    return failure();
  auto winners =
      gather.getInputs()[0].getDefiningOp<bufferization::ToTensorOp>();
  auto read = findOnly<tensor::ExtractOp>(gather, readsValues);
  if (!winners || !winners->hasOneUse() || !read ||
      getElementTypeOrSelf(read.getTensor()) !=
          getElementTypeOrSelf(gather.getResult(0)))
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
  if (!fill || !search || search->getBlock() != gather->getBlock() ||
      search->getNumOperands() != 1 ||
      !search.getIndexingMapsArray().front().isIdentity())
    return failure();
  auto check = findOnly<cf::AssertOp>(search);
  if (!check)
    return failure();

  UnpoolScatter scatter;
  scatter.last = gather;
  scatter.dims = llvm::to_vector(dims.asArrayRef());
  scatter.values = read.getTensor();
  scatter.indices = search->getOperand(0);
  scatter.hasSignedIndices =
      llvm::any_of(search.getBody()->getArgument(0).getUsers(),
                   llvm::IsaPred<arith::ExtSIOp>);
  scatter.helpers = {search, fill};
  scatter.badIndexMessage = check.getMsgAttr();
  if (!hasPlainTypes(scatter) ||
      !areAdjacent(scatter.dims, gather.getNumLoops()))
    return failure();
  return scatter;
}

//===----------------------------------------------------------------------===//
// Gradients
//===----------------------------------------------------------------------===//

static LogicalResult matchOperands(GradientScatter &scatter) {
  linalg::GenericOp op = scatter.last;
  auto fill = op.getOutputs()[0].getDefiningOp<linalg::FillOp>();
  auto sum = findOnly<arith::AddFOp>(op);
  auto index = findOnly<tensor::ExtractOp>(
      op, [](tensor::ExtractOp read) { return read.getType().isInteger(); });
  if (!fill || !matchPattern(fill.value(), m_AnyZeroFloat()) || !sum ||
      !isa<Float32Type, Float64Type>(sum.getType()) || !index ||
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
  auto read = term.getDefiningOp<tensor::ExtractOp>();
  if (!read || !readsValues(read) ||
      !llvm::equal(read.getIndices(), index.getIndices()))
    return failure();
  scatter.values = read.getTensor();
  return success();
}

static LogicalResult matchWindows(GradientScatter &scatter,
                                  DictionaryAttr mark) {
  auto getList = [&](StringRef key) {
    auto list = mark.getAs<DenseI64ArrayAttr>(key);
    return list ? list.asArrayRef() : ArrayRef<int64_t>();
  };
  ArrayRef<int64_t> axes = getList(kScatterAxesKey),
                    kernels = getList(kScatterKernelKey),
                    dilations = getList(kScatterDilationKey),
                    strides = getList(kScatterStrideKey),
                    lows = getList(kScatterLowKey);
  if (axes.empty() ||
      !llvm::all_equal({axes.size(), kernels.size(), dilations.size(),
                        strides.size(), lows.size()}))
    return failure();
  int64_t rank = cast<ShapedType>(scatter.indices.getType()).getRank();
  scatter.windows.resize(rank);
  for (auto [dim, kernel, dilation, stride, low] :
       llvm::zip_equal(axes, kernels, dilations, strides, lows)) {
    if (dim < 0 || dim >= rank || std::min({kernel, dilation, stride}) < 1 ||
        low < 0 ||
        !llvm::isInt<32>(std::max({kernel, dilation, stride, low})) ||
        !llvm::isInt<32>((kernel - 1) * dilation))
      return failure();
    WindowAxis &window = scatter.windows[dim];
    window.kernel = kernel;
    window.dilation = dilation;
    window.stride = stride;
    window.low = low;
  }
  scatter.firstAxis = *llvm::min_element(axes);
  return success();
}

/// Returns the generic that is the only reader of the one result of `op`.
static linalg::GenericOp getOnlyReader(linalg::GenericOp op) {
  if (!op || op.getNumResults() != 1)
    return {};
  SmallVector<OpOperand *> reads = getReads(op.getResult(0));
  return reads.size() == 1 && reads[0]->getOwner()->getBlock() == op->getBlock()
             ? dyn_cast<linalg::GenericOp>(reads[0]->getOwner())
             : linalg::GenericOp();
}

/// Whether `computeOnLanes` takes `op`.
static bool isArithmetic(linalg::GenericOp op) {
  auto isPlain = [](Operation &inner) {
    return isSignCast(&inner) || isa<linalg::IndexOp, linalg::YieldOp>(inner) ||
           isa_and_present<arith::ArithDialect>(inner.getDialect());
  };
  return op.hasPureTensorSemantics() && op.getNumResults() == 1 &&
         op.getIndexingMapsArray().back().isIdentity() &&
         op.getRegionOutputArgs().front().use_empty() &&
         hasByteSizedElements(op) && llvm::all_of(*op.getBody(), isPlain) &&
         !findUnvectorizableOp(*op.getBody(), /*isSpeculated=*/false) &&
         llvm::all_of(op.getDpsInputOperands(), [&](OpOperand *input) {
           AffineMap map = op.getMatchingIndexingMap(input);
           return isa<RankedTensorType>(input->get().getType()) &&
                  (map.isIdentity() ||
                   (map.getNumResults() == 1 && map.isProjectedPermutation()));
         });
}

/// Finds the op that gives the targets, and the two after it that check them.
static LogicalResult matchTargets(GradientScatter &scatter, Attribute link) {
  Operation *op = scatter.last;
  while (op && (!link || op->getDiscardableAttr(kTargetsAttrName) != link))
    op = op->getPrevNode();
  auto targets = dyn_cast_if_present<linalg::GenericOp>(op);
  linalg::GenericOp report = getOnlyReader(getOnlyReader(targets));
  auto check = report ? findOnly<cf::AssertOp>(report) : cf::AssertOp();
  if (!check || report.getNumResults() != 0 || !isArithmetic(targets) ||
      targets.getNumLoops() != scatter.windows.size() ||
      !llvm::is_contained(llvm::map_range(targets.getInputs(), skipCasts),
                          skipCasts(scatter.indices)))
    return failure();
  Type type = getElementTypeOrSelf(targets.getResult(0));
  scatter.targets = targets;
  scatter.helpers = {report};
  scatter.badIndexMessage = check.getMsgAttr();
  return success(type.isSignlessInteger(32) || type.isSignlessInteger(64));
}

/// Whether `op` can run on the sums as one long row.
static bool isFlatEpilogue(linalg::GenericOp op) {
  return op && isArithmetic(op) && !op.hasIndexSemantics() &&
         isElementwise(op, /*isSpeculated=*/true) &&
         op.getOutputs()[0].getDefiningOp<tensor::EmptyOp>() &&
         llvm::all_of(op.getIndexingMapsArray(),
                      std::mem_fn(&AffineMap::isIdentity));
}

FailureOr<GradientScatter> GradientScatter::match(linalg::GenericOp gather) {
  GradientScatter scatter;
  scatter.last = gather;
  DictionaryAttr mark = getMark(gather);
  if (!mark || gather.getNumReductionLoops() == 0 ||
      failed(matchOperands(scatter)) || !hasPlainTypes(scatter) ||
      failed(matchWindows(scatter, mark)) ||
      failed(matchTargets(scatter, mark.get(kScatterTargetsKey))))
    return failure();
  scatter.sums = gather.getResult(0);
  if (linalg::GenericOp reader = getOnlyReader(gather); isFlatEpilogue(reader))
    scatter.last = reader;
  return scatter;
}
