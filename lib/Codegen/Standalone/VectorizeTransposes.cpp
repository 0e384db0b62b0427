//===- VectorizeTransposes.cpp - Transpose in blocks of vectors -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Standalone/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_VECTORIZETRANSPOSESPASS
#include "pooling/Codegen/Standalone/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Every CPU interleaves elements cheaply within this width. A row of a block
/// is twice as wide, unless the block would then not fit in the registers.
constexpr int64_t kShuffleBits = 128, kMaxBlockSide = 16;
/// A task takes this many rows of the input, whose cache lines it can keep
/// until it has used them up.
constexpr int64_t kStripRows = 64;
/// A smaller transpose takes less time than waking a thread.
constexpr int64_t kMinElements = 1 << 13;

/// Interleaves runs of `run` lanes from one `half` of each `group` of lanes.
static Value interleave(ImplicitLocOpBuilder &b, Value lhs, Value rhs,
                        int64_t half, int64_t group, int64_t run) {
  int64_t lanes = cast<VectorType>(lhs.getType()).getNumElements();
  SmallVector<int64_t> mask;
  for (int64_t lane : llvm::seq(lanes)) {
    int64_t inGroup = lane % group, number = inGroup / run;
    mask.push_back(number % 2 * lanes + lane - inGroup + half * group / 2 +
                   number / 2 * run + inGroup % run);
  }
  return vector::ShuffleOp::create(b, lhs, rhs, mask);
}

/// Transposes the squares of `group` rows and lanes, by as many perfect
/// shuffles as `group` has bits. If there are four, two then change places.
static void transposeBlock(ImplicitLocOpBuilder &b, SmallVector<Value> &rows,
                           int64_t group) {
  auto side = static_cast<int64_t>(rows.size());
  for (int64_t done = 1; done < group; done *= 2)
    rows = llvm::map_to_vector(llvm::seq(side), [&](int64_t row) {
      int64_t first = row - row % group + row % group / 2;
      return interleave(b, rows[first], rows[first + group / 2], row % 2, group,
                        /*run=*/1);
    });
  if (side > group)
    rows = llvm::map_to_vector(llvm::seq(side), [&](int64_t row) {
      return interleave(b, rows[row % group], rows[row % group + group],
                        row / group, side, group);
    });
}

namespace {
class Transposer {
public:
  explicit Transposer(linalg::TransposeOp op);
  void build();

private:
  Value getIndex(int64_t value) {
    return arith::ConstantIndexOp::create(b, value);
  }
  Value buildIsWorthIt();
  void buildLoops();
  void buildBlock(ArrayRef<Value> origin);

  linalg::TransposeOp op;
  ImplicitLocOpBuilder b;
  int64_t group, side;
  /// The runs of dimensions that stay together, in the input and the output.
  SmallVector<ReassociationIndices> inputRuns, outputRuns;
  /// From here on, each run counts as one dimension.
  SmallVector<int64_t> permutation;
  SmallVector<Value> sizes;
  Value input, output;
};
} // namespace

Transposer::Transposer(linalg::TransposeOp op)
    : op(op), b(op.getLoc(), op),
      group(kShuffleBits / op.getInput().getType().getElementTypeBitWidth()),
      side(std::min(2 * group, kMaxBlockSide)) {
  for (auto [position, dim] : llvm::enumerate(op.getPermutation())) {
    if (position == 0 || dim != inputRuns.back().back() + 1) {
      inputRuns.emplace_back();
      outputRuns.emplace_back();
    }
    inputRuns.back().push_back(dim);
    outputRuns.back().push_back(static_cast<int64_t>(position));
  }
  SmallVector<ReassociationIndices> inOutputOrder = inputRuns;
  llvm::sort(inputRuns);
  for (const ReassociationIndices &run : inOutputOrder)
    permutation.push_back(llvm::find(inputRuns, run) - inputRuns.begin());
}

Value Transposer::buildIsWorthIt() {
  Value count = getIndex(1);
  for (const ReassociationIndices &run : inputRuns) {
    Value &size = sizes.emplace_back(getIndex(1));
    for (int64_t dim : run)
      size = b.createOrFold<arith::MulIOp>(
          b.createOrFold<memref::DimOp>(op.getInput(), dim), size);
    count = b.createOrFold<arith::MulIOp>(size, count);
  }
  Value isWorthIt = arith::ConstantOp::create(b, b.getBoolAttr(true));
  for (auto [size, least] : {std::pair{count, kMinElements},
                             {sizes.back(), side},
                             {sizes[permutation.back()], side}})
    isWorthIt = b.createOrFold<arith::AndIOp>(
        b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::sge, size,
                                      getIndex(least)),
        isWorthIt);
  return isWorthIt;
}

void Transposer::buildBlock(ArrayRef<Value> origin) {
  auto move = [&](int64_t dim, int64_t offset) {
    SmallVector<Value> position(origin);
    position[dim] =
        b.createOrFold<arith::AddIOp>(position[dim], getIndex(offset));
    return position;
  };
  auto type = VectorType::get(side, getElementTypeOrSelf(input));
  SmallVector<Value> rows;
  for (int64_t row : llvm::seq(side))
    rows.push_back(
        vector::LoadOp::create(b, type, input, move(permutation.back(), row)));
  transposeBlock(b, rows, group);
  auto last = static_cast<int64_t>(origin.size()) - 1;
  for (int64_t row : llvm::seq(side))
    vector::StoreOp::create(b, rows[row], output,
                            applyPermutation(move(last, row), permutation));
}

/// A last block moves back over the one before it, so the last strip takes all
/// the rows that are left, and no two threads write the same element.
void Transposer::buildLoops() {
  input = memref::CollapseShapeOp::create(b, op.getInput(), inputRuns);
  output = memref::CollapseShapeOp::create(b, op.getInit(), outputRuns);
  int64_t rowDim = permutation.back();
  Value zero = getIndex(0), one = getIndex(1), step = getIndex(side);
  Value stripRows = getIndex(kStripRows), numRows = sizes[rowDim];

  SmallVector<Value> counts(ArrayRef(sizes).drop_back());
  counts[rowDim] = b.createOrFold<arith::MaxSIOp>(
      b.createOrFold<arith::DivUIOp>(numRows, stripRows), one);
  auto strips =
      scf::ParallelOp::create(b, SmallVector<Value>(counts.size(), zero),
                              counts, SmallVector<Value>(counts.size(), one));
  b.setInsertionPointToStart(strips.getBody());
  SmallVector<Value> origin = strips.getInductionVars();
  Value next = arith::AddIOp::create(b, origin[rowDim], one);
  Value isLast =
      arith::CmpIOp::create(b, arith::CmpIPredicate::eq, next, counts[rowDim]);
  Value begin = arith::MulIOp::create(b, origin[rowDim], stripRows);
  Value end = arith::SelectOp::create(
      b, isLast, numRows, arith::AddIOp::create(b, begin, stripRows));

  auto enterLoop = [&](Value from, Value to) -> Value {
    Value last = b.createOrFold<arith::SubIOp>(to, step);
    auto loop = scf::ForOp::create(b, from, to, step);
    b.setInsertionPointToStart(loop.getBody());
    return arith::MinSIOp::create(b, loop.getInductionVar(), last);
  };
  origin.push_back(enterLoop(zero, sizes.back()));
  origin[rowDim] = enterLoop(begin, end);
  buildBlock(origin);
}

void Transposer::build() {
  if (llvm::is_sorted(permutation) ||
      permutation.back() + 1 == static_cast<int64_t>(permutation.size()))
    return;
  Value isWorthIt = buildIsWorthIt();
  if (matchPattern(isWorthIt, m_Zero()))
    return;
  if (matchPattern(isWorthIt, m_One())) {
    buildLoops();
    return op.erase();
  }
  auto branch = scf::IfOp::create(b, isWorthIt, /*withElseRegion=*/true);
  op->moveBefore(branch.elseYield());
  b.setInsertionPointToStart(branch.thenBlock());
  buildLoops();
}

static bool isDenseBuffer(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  return buffer && buffer.getLayout().isIdentity() &&
         buffer.getElementType().isIntOrFloat() &&
         llvm::is_contained({8U, 16U, 32U, 64U},
                            buffer.getElementTypeBitWidth());
}

namespace {
struct VectorizeTransposesPass
    : pooling::impl::VectorizeTransposesPassBase<VectorizeTransposesPass> {
  void runOnOperation() override {
    SmallVector<linalg::TransposeOp> transposes;
    getOperation().walk([&](linalg::TransposeOp op) {
      if (llvm::all_of(op->getOperandTypes(), isDenseBuffer))
        transposes.push_back(op);
    });
    for (linalg::TransposeOp op : transposes)
      Transposer(op).build();
  }
};
} // namespace
