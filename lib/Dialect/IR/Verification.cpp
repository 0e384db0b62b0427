//===- Verification.cpp - Op verifiers ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Labels such as (R1) name the constraints of docs/spec.md. Those on axes and
// windows are checked on the way to a shape, in ShapeInference.cpp.
//
//===----------------------------------------------------------------------===//

#include "ShapeInference.h"
#include "Spellings.h"

#include "pooling/Dialect/IR/ElementTypes.h"
#include "pooling/Dialect/IR/Windows.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::detail;

using RankedValue = TypedValue<RankedTensorType>;

//===----------------------------------------------------------------------===//
// Shapes and element types
//===----------------------------------------------------------------------===//

/// Checks that `value` can have the `expected` shape, and fills in the sizes of
/// that which only `value` knows.
static LogicalResult mergeShape(Operation *op, StringRef name,
                                RankedValue value,
                                MutableArrayRef<int64_t> expected) {
  // (R1)
  ArrayRef<int64_t> shape = value.getType().getShape();
  if (shape.size() != expected.size())
    return op->emitOpError() << name << " must have rank " << expected.size()
                             << ", but has rank " << shape.size();
  for (auto [dim, size] : llvm::enumerate(shape)) {
    if (ShapedType::isDynamic(size))
      continue;
    if (ShapedType::isStatic(expected[dim]) && size != expected[dim])
      return op->emitOpError() << name << " must have size " << expected[dim]
                               << " along axis " << dim << ", but has " << size;
    expected[dim] = size;
  }
  return success();
}

static LogicalResult verifyElementType(Operation *op, StringRef name,
                                       Value value, Value like) {
  // (R2)
  Type type = getElementTypeOrSelf(value),
       expected = getElementTypeOrSelf(like);
  if (type != expected)
    return op->emitOpError() << name << " must have element type " << expected
                             << ", but has " << type;
  return success();
}

/// Returns the shape of the pool over `inputShape`, with what `pooled` adds.
static FailureOr<SmallVector<int64_t>>
verifyPooledShape(WindowedOpInterface op, ArrayRef<int64_t> inputShape,
                  StringRef name, RankedValue pooled) {
  FailureOr<SmallVector<int64_t>> shape =
      inferPooledShape([&] { return op.emitOpError(); }, inputShape,
                       op.getAxes(), op.getWindow());
  if (failed(shape) || failed(mergeShape(op, name, pooled, *shape)))
    return failure();
  // (W6)
  for (int64_t dim : op.getAxes())
    if ((*shape)[dim] == 0)
      return op.emitOpError() << name << " cannot be empty along axis " << dim;
  return shape;
}

//===----------------------------------------------------------------------===//
// Samples and indices
//===----------------------------------------------------------------------===//

static LogicalResult verifySamples(PoolOpInterface op) {
  // (S1)
  RankedValue samples = op.getSamples();
  if (isa<FractionalAttr>(op.getWindow()) != static_cast<bool>(samples))
    return op.emitOpError(samples
                              ? "takes samples only with a fractional window"
                              : "needs samples for a fractional window");
  if (!samples)
    return success();

  // (S2)
  SmallVector<int64_t> expected;
  for (auto [dim, size] : llvm::enumerate(op.getInput().getType().getShape()))
    if (!llvm::is_contained(op.getAxes(), static_cast<int64_t>(dim)))
      expected.push_back(size);
  for (auto [wanted, size] : llvm::zip(expected, samples.getType().getShape()))
    if (size == 1)
      wanted = 1;
  expected.push_back(op.getAxes().size());
  return mergeShape(op, "samples", samples, expected);
}

static LogicalResult verifyNotFractional(WindowedOpInterface op) {
  // (S1)
  if (isa<FractionalAttr>(op.getWindow()))
    return op.emitOpError("takes no fractional window");
  return success();
}

/// Checks that `indices` can number a space of the given `sizes`.
static LogicalResult verifyIndexWidth(Operation *op, Value indices,
                                      ArrayRef<int64_t> sizes) {
  // (I4)
  Type type = getElementTypeOrSelf(indices);
  std::optional<int64_t> count = multiplyStaticSizes(sizes);
  if (!count)
    return op->emitOpError("the size of the index space overflows 64 bits");
  if (*count - 1 > getIntegerRange(type).second)
    return op->emitOpError()
           << "index type " << type << " cannot hold the greatest index, "
           << *count - 1;
  return success();
}

/// Checks `indices` that number positions over `dims` of a tensor of `shape`.
static LogicalResult verifyPositions(Operation *op, Value indices,
                                     ArrayRef<int64_t> dims,
                                     ArrayRef<int64_t> axes,
                                     ArrayRef<int64_t> shape) {
  // (I3)
  if (dims.empty())
    return op->emitOpError("takes indices<window> only with a sliding window");
  // (I2)
  SmallVector<int64_t> sizes;
  for (auto [number, dim] : llvm::enumerate(dims)) {
    if (dim < 0 || dim >= static_cast<int64_t>(shape.size()))
      return op->emitOpError() << "index dimension " << dim
                               << " is out of range for rank " << shape.size();
    if (llvm::is_contained(dims.take_front(number), dim))
      return op->emitOpError() << "index dimension " << dim << " is repeated";
    sizes.push_back(shape[dim]);
  }
  for (int64_t axis : axes)
    if (!llvm::is_contained(dims, axis))
      return op->emitOpError() << "index dimensions must include axis " << axis;
  return verifyIndexWidth(op, indices, sizes);
}

static LogicalResult verifyIndices(WindowedOpInterface op, RankedValue indices,
                                   ArrayRef<int64_t> inputShape,
                                   MutableArrayRef<int64_t> pooledShape) {
  if (failed(mergeShape(op, "indices", indices, pooledShape)))
    return failure();
  IndexSpaceAttr space = op.getIndexSpaceAttr();
  auto sliding = dyn_cast<SlidingAttr>(op.getWindow());
  if (sliding && space.isWithinWindow())
    return verifyIndexWidth(op, indices, sliding.getKernel());
  return verifyPositions(op, indices, space.getDims(), op.getAxes(),
                         inputShape);
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

/// Whether `number` is a value of an integer type of up to 32 bits.
static bool isValueOf(Type type, double number) {
  auto [least, greatest] = getIntegerRange(type);
  return number == std::trunc(number) && number >= static_cast<double>(least) &&
         number <= static_cast<double>(greatest);
}

static LogicalResult verifyDivisor(WindowedOpInterface op) {
  DivisorAttr divisor = op.getDivisorAttr();
  if (!divisor)
    return success();
  StringRef kind = stringifyDivisorKind(divisor.getKind());
  // (D1)
  if (divisor.getKind() != DivisorKind::Counted &&
      (!divisor.getLow().empty() || !divisor.getHigh().empty()))
    return op.emitOpError() << "a " << kind << " divisor takes no low or high";
  // (D2)
  bool isConstant = divisor.getKind() == DivisorKind::Constant;
  if (isConstant && divisor.getValue() == 0)
    return op.emitOpError("a constant divisor needs a value other than 0");
  if (!isConstant && divisor.getValue() != 0)
    return op.emitOpError()
           << "a " << kind << " divisor takes no value, but got "
           << divisor.getValue();
  // (B2)
  if (auto sliding = dyn_cast<SlidingAttr>(op.getWindow());
      sliding && sliding.getBorder() != Border::None &&
      !llvm::is_contained(
          {DivisorKind::Valid, DivisorKind::Kernel, DivisorKind::Constant},
          divisor.getKind()))
    return op.emitOpError() << "a border leaves no padding for a " << kind
                            << " divisor to count";

  auto emitError = [&] { return op.emitOpError(); };
  if (failed(verifyOptionalList(emitError, "counted low pad", divisor.getLow(),
                                op.getAxes(), 0)) ||
      failed(verifyOptionalList(emitError, "counted high pad",
                                divisor.getHigh(), op.getAxes(), 0)))
    return failure();
  // (W7)
  for (auto [number, axis] : llvm::enumerate(getStaticWindowAxes(op))) {
    auto [low, high] = getCountedPads(divisor, axis, number);
    if (divisor.getKind() == DivisorKind::Counted &&
        (low + high + axis.low + axis.high + axis.inputSize).hasOverflowed())
      return op.emitOpError() << "positions along axis " << op.getAxes()[number]
                              << " overflow 64 bits with " << divisor;
  }
  return success();
}

static LogicalResult verifyPower(WindowedOpInterface op, FloatAttr power) {
  // (L1)
  if (!power.getValue().isFiniteNonZero())
    return op.emitOpError()
           << "p must be finite and not 0, but is " << power.getValueAsDouble();
  // (L2)
  if (op.getScaled() && isa<AdaptiveAttr>(op.getWindow()))
    return op.emitOpError(
        "cannot be scaled by the kernel of an adaptive window");
  return success();
}

static LogicalResult verifyRescale(PoolOpInterface op) {
  RescaleAttr rescale = op.getRescaleAttr();
  if (!rescale)
    return verifyElementType(op, "result", op.getOutput(), op.getInput());

  // (Q1)
  Type from = getElementTypeOrSelf(op.getInput());
  Type to = getElementTypeOrSelf(op.getOutput());
  if (!from.isInteger() || !to.isInteger())
    return op.emitOpError()
           << "can rescale only integers, not " << from << " to " << to;
  // (Q2)
  double scale = rescale.getScale() ? rescale.getScale().getValueAsDouble() : 1;
  if (!std::isnormal(static_cast<float>(scale)) || scale < 0)
    return op.emitOpError()
           << "scale must be positive and in the normal range of f32, but is "
           << scale;
  // (Q3)
  for (auto [name, zero, type] :
       {std::tuple("input", rescale.getInputZeroPoint(), from),
        std::tuple("output", rescale.getOutputZeroPoint(), to)})
    if (!isValueOf(type, static_cast<double>(zero)))
      return op.emitOpError() << name << " zero point " << zero
                              << " is out of range for " << type;
  // (Q4)
  Division division = rescale.getDivision();
  bool isFixed = division == Division::Fixed24 || division == Division::Fixed30;
  if (isFixed && scale != 1)
    return op.emitOpError()
           << stringifyDivision(division)
           << " division needs a scale of 1, but got " << scale;
  // (Q5)
  DivisorAttr divisor = op.getDivisorAttr();
  if (divisor && divisor.getValue() < 0 &&
      (isFixed || rescale.getRounding() == IntegerRounding::BiasTrunc))
    return op.emitOpError()
           << "fixed divisions and bias_trunc need a positive divisor, but got "
           << divisor.getValue();
  return success();
}

static LogicalResult verifyClamp(PoolOpInterface op) {
  ClampAttr clamp = op.getClampAttr();
  if (!clamp)
    return success();
  // (C1)
  Type type = getElementTypeOrSelf(op.getOutput());
  for (FloatAttr attr : {clamp.getMin(), clamp.getMax()}) {
    if (!attr)
      continue;
    double bound = attr.getValueAsDouble();
    if (std::isnan(bound))
      return op.emitOpError("cannot clamp to NaN");
    if (type.isInteger() && !isValueOf(type, bound))
      return op.emitOpError()
             << "clamp bound " << bound << " is no value of " << type;
  }
  // (C2)
  if (clamp.getMin() && clamp.getMax() &&
      clamp.getMin().getValue() > clamp.getMax().getValue())
    return op.emitOpError()
           << "clamp min " << clamp.getMin().getValueAsDouble()
           << " exceeds max " << clamp.getMax().getValueAsDouble();
  return success();
}

//===----------------------------------------------------------------------===//
// Pools
//===----------------------------------------------------------------------===//

static LogicalResult verifyPool(PoolOpInterface op, RankedValue indices = {}) {
  if (failed(verifyNoFrameworkAttributes(op)))
    return failure();
  ArrayRef<int64_t> inputShape = op.getInput().getType().getShape();
  FailureOr<SmallVector<int64_t>> shape =
      verifyPooledShape(op, inputShape, "result", op.getOutput());
  if (failed(shape))
    return failure();

  // (I1)
  if (static_cast<bool>(indices) != static_cast<bool>(op.getIndexSpaceAttr()))
    return op.emitOpError(indices ? "needs indices<...> for its second result"
                                  : "needs a second result for its indices");
  if (indices && failed(verifyIndices(op, indices, inputShape, *shape)))
    return failure();

  // (T1)
  Type type = getElementTypeOrSelf(op.getInput());
  if (type.isInteger() && (op.getAbs() || op.getAccTypeAttr()))
    return op.emitOpError() << (op.getAbs() ? "abs" : "acc_type")
                            << " needs floats, but the input holds " << type;

  return success(succeeded(verifySamples(op)) && succeeded(verifyDivisor(op)) &&
                 succeeded(verifyRescale(op)) && succeeded(verifyClamp(op)));
}

static LogicalResult verifySummingPool(PoolOpInterface op) {
  return failed(verifyNotFractional(op)) ? failure() : verifyPool(op);
}

LogicalResult MaxOp::verify() { return verifyPool(*this, getIndices()); }
LogicalResult MinOp::verify() { return verifyPool(*this, getIndices()); }
LogicalResult AvgOp::verify() { return verifySummingPool(*this); }
LogicalResult SumOp::verify() { return verifySummingPool(*this); }

LogicalResult LpOp::verify() {
  if (failed(verifySummingPool(*this)))
    return failure();
  return verifyPower(*this, getPAttr());
}

//===----------------------------------------------------------------------===//
// Inverses
//===----------------------------------------------------------------------===//

/// Checks unpool and its gradient, which move elements between `values`, of the
/// shape of `indices`, and the positions in `target` that those name.
static LogicalResult verifyScatter(Operation *op, ArrayRef<int64_t> axes,
                                   IndexSpaceAttr space, RankedValue indices,
                                   StringRef valuesName, RankedValue values,
                                   StringRef targetName, RankedValue target) {
  if (failed(verifyNoFrameworkAttributes(op)))
    return failure();
  SmallVector<int64_t> shape(indices.getType().getShape());
  if (failed(
          verifyAxes([&] { return op->emitOpError(); }, axes, shape.size())) ||
      failed(mergeShape(op, valuesName, values, shape)))
    return failure();
  for (int64_t dim : axes)
    shape[dim] = ShapedType::kDynamic;
  if (failed(mergeShape(op, targetName, target, shape)) ||
      failed(
          verifyElementType(op, "result", op->getResult(0), op->getOperand(0))))
    return failure();
  // (W7)
  if (!multiplyStaticSizes(shape))
    return op->emitOpError() << "the number of elements of " << target.getType()
                             << " overflows 64 bits";
  return verifyPositions(op, indices, space.getDims(), axes, shape);
}

LogicalResult UnpoolOp::verify() {
  if (failed(verifyScatter(*this, getAxes(), getIndexSpace(), getIndices(),
                           "input", getInput(), "result", getOutput())))
    return failure();
  // (U1)
  size_t dynamicAxes = llvm::count_if(
      getAxes(), [&](int64_t dim) { return getType().isDynamicDim(dim); });
  if (getSizes().size() != dynamicAxes)
    return emitOpError() << "expects one size for each of " << dynamicAxes
                         << " dynamic axes, but got " << getSizes().size();
  return success();
}

LogicalResult UnpoolGradOp::verify() {
  return verifyScatter(*this, getAxes(), getIndexSpace(), getIndices(),
                       "result", getInputGrad(), "grad", getGrad());
}

/// Checks the gradient of a pool, which may have read the pool's `output` or
/// `indices`.
static LogicalResult verifyGradient(WindowedOpInterface op, RankedValue grad,
                                    RankedValue output, RankedValue indices) {
  if (failed(verifyNoFrameworkAttributes(op)))
    return failure();
  auto result = cast<RankedValue>(op->getResult(0));
  SmallVector<int64_t> inputShape(op.getInput().getType().getShape());
  if (failed(mergeShape(op, "result", result, inputShape)) ||
      failed(verifyElementType(op, "result", result, op.getInput())) ||
      failed(verifyElementType(op, "grad", grad, op.getInput())))
    return failure();
  FailureOr<SmallVector<int64_t>> shape =
      verifyPooledShape(op, inputShape, "grad", grad);
  if (failed(shape))
    return failure();
  if (output &&
      (failed(mergeShape(op, "output", output, *shape)) ||
       failed(verifyElementType(op, "output", output, op.getInput()))))
    return failure();
  if (indices)
    return verifyIndices(op, indices, inputShape, *shape);
  return failed(verifyNotFractional(op)) ? failure() : verifyDivisor(op);
}

LogicalResult SelectGradOp::verify() {
  return verifyGradient(*this, getGrad(), /*output=*/{}, getIndices());
}

LogicalResult AvgGradOp::verify() {
  return verifyGradient(*this, getGrad(), /*output=*/{}, /*indices=*/{});
}

LogicalResult LpGradOp::verify() {
  if (failed(verifyGradient(*this, getGrad(), getOutput(), /*indices=*/{})))
    return failure();
  return verifyPower(*this, getPAttr());
}
