//===- Folding.cpp - Constant folding by the interpreter ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Reference/Folding.h"

#include "Ops.h"

#include "pooling/Dialect/IR/Schedule.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "llvm/Support/Threading.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::reference;

/// The most elements in an operand or a result of an op that is folded element
/// by element. Larger constants would bloat the IR.
constexpr int64_t kMaxElements = 1 << 10;
/// The most pairs of an input and an output element in any op that is folded.
/// That bounds the taps that the interpreter visits.
constexpr double kMaxPairs = 1 << 20;

/// Counts in a `double`, which cannot overflow.
static double countElements(ArrayRef<int64_t> shape) {
  double count = 1;
  for (int64_t size : shape)
    count *= static_cast<double>(size);
  return count;
}

static Tensor toTensor(DenseElementsAttr constant) {
  ArrayRef<char> data = constant.getRawData();
  Tensor tensor{cast<RankedTensorType>(constant.getType()), {}};
  int64_t copies = constant.isSplat() ? constant.getNumElements() : 1;
  while (copies-- > 0)
    llvm::append_range(tensor.bytes, data);
  return tensor;
}

/// Interprets `op`. This fails in silence if the operands are invalid, such as
/// an index out of range: the op stays, and reports that when it runs.
static FailureOr<SmallVector<DenseElementsAttr>>
evaluateOnConstants(Operation *op, ArrayRef<DenseElementsAttr> operands) {
  ScopedDiagnosticHandler silence(
      op->getContext(), [thread = llvm::get_threadid()](Diagnostic &) {
        return success(llvm::get_threadid() == thread);
      });
  Frame frame;
  for (auto [value, constant] : llvm::zip_equal(op->getOperands(), operands))
    frame.bind(value, toTensor(constant));
  if (failed(evaluateOp(op, frame)))
    return failure();
  return llvm::map_to_vector(op->getResults(), [&](Value result) {
    const Tensor &tensor = frame.getTensor(result);
    return DenseElementsAttr::getFromRawBuffer(tensor.type, tensor.bytes);
  });
}

/// Shrinks the shapes of `op`, a pool of a splat, so that it still has every
/// kind of window. A dimension that is not pooled needs one element. An axis of
/// sliding windows needs its two borders, and one window between them.
static void shrink(PoolOpInterface op, MutableArrayRef<int64_t> input,
                   MutableArrayRef<int64_t> output) {
  for (auto [dim, inputSize, outputSize] : llvm::enumerate(input, output))
    if (!llvm::is_contained(op.getAxes(), static_cast<int64_t>(dim)))
      inputSize = outputSize = 1;

  auto window = dyn_cast<SlidingAttr>(op.getWindow());
  for (auto [number, dim] : llvm::enumerate(op.getAxes())) {
    if (!window) {
      // These windows are never empty, and an extremum ignores their length.
      if (isa<MaxOp, MinOp>(op))
        input[dim] = 1;
      continue;
    }
    auto getEntry = [number = number](ArrayRef<int64_t> list) {
      return list.empty() ? 1 : list[number];
    };
    int64_t stride = getEntry(window.getStride());
    int64_t extent =
        (window.getKernel()[number] - 1) * getEntry(window.getDilation()) + 1;
    int64_t spare = std::max<int64_t>((input[dim] - extent) / stride - 1, 0);
    input[dim] -= spare * stride;
    output[dim] -= spare;
  }
}

/// Returns the result of `op` on the splat `input`, if that is a splat too.
static DenseElementsAttr foldSplat(PoolOpInterface op,
                                   DenseElementsAttr input) {
  RankedTensorType type = op.getOutput().getType();
  Coordinates inputShape(input.getType().getShape());
  Coordinates outputShape(type.getShape());
  shrink(op, inputShape, outputShape);
  if (countElements(inputShape) * countElements(outputShape) > kMaxPairs)
    return {};

  input = input.resizeSplat(input.getType().clone(inputShape));
  Block scratch;
  IRMapping mapping;
  mapping.map(op.getInput(), scratch.addArgument(input.getType(), op.getLoc()));
  Operation *small = op->clone(mapping);
  scratch.push_back(small);
  small->getResult(0).setType(type.clone(outputShape));
  FailureOr<SmallVector<DenseElementsAttr>> results =
      evaluateOnConstants(small, input);
  if (failed(results) || !results->front().isSplat())
    return {};
  return results->front().resizeSplat(type);
}

/// Whether `type` is that of a dense constant with at least one element.
static bool isConstantType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() && !tensor.getEncoding() &&
         countElements(tensor.getShape()) > 0;
}

static bool isSmall(Type type) {
  return countElements(cast<ShapedType>(type).getShape()) <= kMaxElements;
}

namespace {
struct InterpreterFoldInterface : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;

  LogicalResult fold(Operation *op, ArrayRef<Attribute> operands,
                     SmallVectorImpl<OpFoldResult> &results) const override {
    if (hasSchedule(op) ||
        !llvm::all_of(operands, llvm::IsaAndPresentPred<DenseElementsAttr>) ||
        !llvm::all_of(op->getOperandTypes(), isConstantType) ||
        !llvm::all_of(op->getResultTypes(), isConstantType))
      return failure();
    SmallVector<DenseElementsAttr> constants =
        llvm::map_to_vector(operands, llvm::CastTo<DenseElementsAttr>);

    if (llvm::all_of(op->getOperandTypes(), isSmall) &&
        llvm::all_of(op->getResultTypes(), isSmall)) {
      FailureOr<SmallVector<DenseElementsAttr>> folded =
          evaluateOnConstants(op, constants);
      if (succeeded(folded))
        results.append(folded->begin(), folded->end());
      return folded;
    }

    auto pool = dyn_cast<PoolOpInterface>(op);
    if (!pool || pool.getSamples() || pool.getIndexSpaceAttr() ||
        !constants.front().isSplat())
      return failure();
    DenseElementsAttr splat = foldSplat(pool, constants.front());
    if (splat)
      results.push_back(splat);
    return success(static_cast<bool>(splat));
  }
};
} // namespace

void pooling::registerConstantFolding(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *, PoolingDialect *dialect) {
    dialect->addInterfaces<InterpreterFoldInterface>();
  });
}
