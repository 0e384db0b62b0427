//===- TensorOps.cpp - The upstream ops around pools ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Ops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/TypeSwitch.h"

#include <algorithm>
#include <cmath>
#include <functional>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::reference;

static LogicalResult refuse(Operation *op) {
  return op->emitOpError("is not supported by the interpreter");
}

//===----------------------------------------------------------------------===//
// Scalars and constants
//===----------------------------------------------------------------------===//

/// Evaluates an op on scalars with its own folder.
static LogicalResult foldScalarOp(Operation *op, Frame &frame) {
  auto isScalar = [](Type type) { return type.isIntOrIndexOrFloat(); };
  if (op->getNumRegions() != 0 || op->getNumResults() != 1 ||
      !llvm::all_of(op->getOperandTypes(), isScalar) ||
      !llvm::all_of(op->getResultTypes(), isScalar))
    return refuse(op);

  // Folders may change their op, so they get a copy that stands alone.
  Block scratch;
  IRMapping mapping;
  for (Value operand : op->getOperands())
    mapping.map(operand, scratch.addArgument(operand.getType(), op->getLoc()));
  scratch.push_back(op->clone(mapping));
  SmallVector<Attribute> operands = llvm::map_to_vector(
      op->getOperands(), [&](Value value) { return frame.getScalar(value); });

  SmallVector<OpFoldResult> folded;
  if (failed(scratch.front().fold(operands, folded)) || folded.empty())
    return op->emitOpError()
           << "has no value for the operands " << ArrayRef(operands);
  auto result = dyn_cast<Attribute>(folded.front());
  if (!result)
    result = operands[cast<BlockArgument>(cast<Value>(folded.front()))
                          .getArgNumber()];
  if (!isa<IntegerAttr, FloatAttr>(result))
    return refuse(op);
  frame.bind(op->getResult(0), result);
  return success();
}

static int64_t getBits(Attribute scalar) {
  return (isa<FloatAttr>(scalar)
              ? cast<FloatAttr>(scalar).getValue().bitcastToAPInt()
              : cast<IntegerAttr>(scalar).getValue())
      .getSExtValue();
}

static Attribute getElement(const Tensor &tensor, int64_t offset) {
  Type type = tensor.type.getElementType();
  APInt bits(type.getIntOrFloatBitWidth(),
             Format::of(tensor).loadInteger(tensor, offset),
             /*isSigned=*/!type.isUnsignedInteger());
  if (auto real = dyn_cast<FloatType>(type))
    return FloatAttr::get(type, APFloat(real.getFloatSemantics(), bits));
  return IntegerAttr::get(type, bits);
}

static void fill(Tensor &tensor, Attribute scalar) {
  Format format = Format::of(tensor);
  int64_t bits = getBits(scalar);
  for (int64_t offset : llvm::seq(tensor.type.getNumElements()))
    format.storeInteger(tensor, offset, bits);
}

static LogicalResult evaluate(arith::ConstantOp op, Frame &frame) {
  auto elements = dyn_cast<DenseElementsAttr>(op.getValue());
  if (!elements || !isa<TensorType>(op.getType()))
    return foldScalarOp(op, frame);
  Tensor *result = frame.create(op, elements.getType().getShape());
  if (!result)
    return failure();
  if (elements.isSplat())
    fill(*result, elements.getSplatValue<Attribute>());
  else
    llvm::copy(elements.getRawData(), result->bytes.begin());
  return success();
}

static LogicalResult evaluate(cf::AssertOp op, Frame &frame) {
  if (cast<IntegerAttr>(frame.getScalar(op.getArg())).getValue().isZero())
    return op.emitError(op.getMsg());
  return success();
}

static LogicalResult evaluate(tensor::DimOp op, Frame &frame) {
  RankedTensorType type = frame.getTensor(op.getSource()).type;
  int64_t dim = frame.getSizes({op.getIndex()}).front();
  if (dim < 0 || dim >= type.getRank())
    return op.emitOpError() << "finds no dimension " << dim << " in " << type;
  frame.bind(op, IntegerAttr::get(op.getType(), type.getDimSize(dim)));
  return success();
}

static LogicalResult evaluate(tensor::ExtractOp op, Frame &frame) {
  const Tensor &source = frame.getTensor(op.getTensor());
  ArrayRef<int64_t> shape = source.type.getShape();
  Coordinates position = frame.getSizes(getAsOpFoldResult(op.getIndices()));
  for (auto [dim, coordinate, size] : llvm::enumerate(position, shape))
    if (coordinate < 0 || coordinate >= size)
      return op.emitOpError() << "reads position " << coordinate
                              << " along axis " << dim << " of " << source.type;
  frame.bind(op, getElement(source, getOffset(position, shape)));
  return success();
}

static LogicalResult evaluate(tensor::EmptyOp op, Frame &frame) {
  return success(frame.create(op, frame.getSizes(op.getMixedSizes())));
}

static LogicalResult evaluate(tensor::SplatOp op, Frame &frame) {
  Tensor *result = frame.create(
      op, frame.getSizes(getMixedValues(
              op.getType().getShape(), op.getDynamicSizes(), op.getContext())));
  if (result)
    fill(*result, frame.getScalar(op.getInput()));
  return success(result);
}

//===----------------------------------------------------------------------===//
// Moving elements
//===----------------------------------------------------------------------===//

/// Gives `op` the elements of its first operand in another shape.
static LogicalResult reshape(Operation *op, Frame &frame,
                             ArrayRef<int64_t> shape) {
  const Tensor &source = frame.getTensor(op->getOperand(0));
  Tensor *result = frame.create(op->getResult(0), shape);
  if (!result)
    return failure();
  if (result->bytes.size() != source.bytes.size())
    return op->emitOpError()
           << "cannot reshape " << source.type << " to " << result->type;
  result->bytes = source.bytes;
  return success();
}

static LogicalResult evaluate(tensor::CastOp op, Frame &frame) {
  return reshape(op, frame, frame.getTensor(op.getSource()).type.getShape());
}

static LogicalResult evaluate(tensor::ExpandShapeOp op, Frame &frame) {
  return reshape(op, frame, frame.getSizes(op.getMixedOutputShape()));
}

static LogicalResult evaluate(tensor::CollapseShapeOp op, Frame &frame) {
  ArrayRef<int64_t> sourceShape = frame.getTensor(op.getSrc()).type.getShape();
  Coordinates shape;
  for (ArrayRef<int64_t> group : op.getReassociationIndices())
    shape.push_back(ShapedType::getNumElements(pick(sourceShape, group)));
  return reshape(op, frame, shape);
}

/// Gives each position of `result`, seen as having `shape`, the element of
/// `source` at which `locate` points, unless that is outside it.
static void
gather(Tensor &result, ArrayRef<int64_t> shape, const Tensor &source,
       function_ref<void(ArrayRef<int64_t>, Coordinates &)> locate) {
  int64_t width = Format::of(source).getByteWidth();
  ArrayRef<int64_t> sourceShape = source.type.getShape();
  Coordinates from(sourceShape.size());
  forEachPosition(shape, [&](ArrayRef<int64_t> position, int64_t offset) {
    locate(position, from);
    for (auto [coordinate, size] : llvm::zip_equal(from, sourceShape))
      if (coordinate < 0 || coordinate >= size)
        return;
    std::copy_n(&source.bytes[getOffset(from, sourceShape) * width], width,
                &result.bytes[offset * width]);
  });
}

static LogicalResult evaluate(linalg::TransposeOp op, Frame &frame) {
  const Tensor &source = frame.getTensor(op.getInput());
  ArrayRef<int64_t> permutation = op.getPermutation();
  Coordinates shape = pick(source.type.getShape(), permutation);
  if (failed(checkShape(op, "init", frame.getTensor(op.getInit()), shape)))
    return failure();
  Tensor *result = frame.create(op->getResult(0), shape);
  if (!result)
    return failure();
  gather(*result, shape, source, [&](ArrayRef<int64_t> to, Coordinates &from) {
    for (auto [dim, coordinate] : llvm::zip_equal(permutation, to))
      from[dim] = coordinate;
  });
  return success();
}

/// Returns what the region of `op` gives at `position`, or null if it fails.
static Attribute evaluatePadding(tensor::PadOp op, Frame &frame,
                                 ArrayRef<int64_t> position) {
  Block &body = *op.getBody();
  for (auto [argument, at] : llvm::zip_equal(body.getArguments(), position))
    frame.bind(argument, IntegerAttr::get(argument.getType(), at));
  for (Operation &nested : body.without_terminator())
    if (failed(evaluateUpstreamOp(&nested, frame)))
      return {};
  return frame.getScalar(body.back().getOperand(0));
}

static LogicalResult evaluate(tensor::PadOp op, Frame &frame) {
  const Tensor &source = frame.getTensor(op.getSource());
  Coordinates low = frame.getSizes(op.getMixedLowPad());
  Coordinates shape = frame.getSizes(op.getMixedHighPad());
  for (auto [dim, size] : llvm::enumerate(source.type.getShape()))
    shape[dim] += low[dim] + size;
  Tensor *result = frame.create(op, shape);
  if (!result)
    return failure();
  gather(*result, shape, source, [&](ArrayRef<int64_t> to, Coordinates &from) {
    for (size_t dim : llvm::seq(to.size()))
      from[dim] = to[dim] - low[dim];
  });

  std::optional<Attribute> value;
  forEachPosition(shape, [&](ArrayRef<int64_t> position, int64_t offset) {
    bool isInside = llvm::all_of(llvm::seq(shape.size()), [&](size_t dim) {
      int64_t from = position[dim] - low[dim];
      return from >= 0 && from < source.type.getDimSize(dim);
    });
    if (isInside || value == Attribute())
      return;
    if (!value || !op.getConstantPaddingValue())
      value = evaluatePadding(op, frame, position);
    if (*value)
      Format::of(*result).storeInteger(*result, offset, getBits(*value));
  });
  return failure(value == Attribute());
}

static LogicalResult evaluate(tensor::ExtractSliceOp op, Frame &frame) {
  const Tensor &source = frame.getTensor(op.getSource());
  Coordinates offsets = frame.getSizes(op.getMixedOffsets());
  Coordinates sizes = frame.getSizes(op.getMixedSizes());
  Coordinates strides = frame.getSizes(op.getMixedStrides());
  llvm::SmallBitVector dropped = op.getDroppedDims();
  Coordinates shape;
  for (auto [dim, size] : llvm::enumerate(source.type.getShape())) {
    int64_t last = offsets[dim] + (sizes[dim] - 1) * strides[dim];
    if (sizes[dim] > 0 && (std::min(offsets[dim], last) < 0 ||
                           std::max(offsets[dim], last) >= size))
      return op.emitOpError()
             << "reads positions " << offsets[dim] << " to " << last
             << " along axis " << dim << " of " << source.type;
    if (!dropped[dim])
      shape.push_back(sizes[dim]);
  }
  Tensor *result = frame.create(op, shape);
  if (!result)
    return failure();
  gather(*result, sizes, source, [&](ArrayRef<int64_t> to, Coordinates &from) {
    for (size_t dim : llvm::seq(to.size()))
      from[dim] = offsets[dim] + to[dim] * strides[dim];
  });
  return success();
}

static LogicalResult evaluate(tensor::ConcatOp op, Frame &frame) {
  uint64_t axis = op.getDim();
  Coordinates shape(frame.getTensor(op.getInputs().front()).type.getShape());
  int64_t total = 0;
  for (Value input : op.getInputs()) {
    const Tensor &part = frame.getTensor(input);
    shape[axis] = part.type.getDimSize(axis);
    total += shape[axis];
    if (failed(checkShape(op, "input", part, shape)))
      return failure();
  }
  shape[axis] = total;
  Tensor *result = frame.create(op, shape);
  if (!result)
    return failure();

  int64_t start = 0;
  for (Value input : op.getInputs()) {
    const Tensor &part = frame.getTensor(input);
    gather(*result, shape, part, [&](ArrayRef<int64_t> to, Coordinates &from) {
      from.assign(to);
      from[axis] -= start;
    });
    start += part.type.getDimSize(axis);
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Elementwise ops
//===----------------------------------------------------------------------===//

/// Evaluates a cast that changes only the signedness of integers.
static LogicalResult evaluate(UnrealizedConversionCastOp op, Frame &frame) {
  if (op->getNumOperands() != 1 || op->getNumResults() != 1)
    return refuse(op);
  Value source = op->getOperand(0), result = op->getResult(0);
  auto from = dyn_cast<IntegerType>(getElementTypeOrSelf(source));
  auto to = dyn_cast<IntegerType>(getElementTypeOrSelf(result));
  if (!from || !to || from.getWidth() != to.getWidth())
    return refuse(op);
  if (isa<TensorType>(source.getType()) && isa<TensorType>(result.getType()))
    return reshape(op, frame, frame.getTensor(source).type.getShape());
  if (source.getType() != from || result.getType() != to)
    return refuse(op);
  APInt bits = cast<IntegerAttr>(frame.getScalar(source)).getValue();
  frame.bind(result, IntegerAttr::get(to, bits));
  return success();
}

/// Creates the result of the elementwise `op`, whose operands are tensors.
static Tensor *createElementwiseResult(Operation *op, Frame &frame) {
  ArrayRef<int64_t> shape = frame.getTensor(op->getOperand(0)).type.getShape();
  const Tensor &rhs = frame.getTensor(op->getOperands().back());
  if (failed(checkShape(op, "rhs", rhs, shape)))
    return nullptr;
  return frame.create(op->getResult(0), shape);
}

/// Evaluates a cast from integers.
static LogicalResult evaluateIntegerCast(Operation *op, Frame &frame) {
  Tensor *result = createElementwiseResult(op, frame);
  if (!result)
    return failure();
  const Tensor &source = frame.getTensor(op->getOperand(0));
  auto floatType = dyn_cast<FloatType>(result->type.getElementType());
  bool isSigned = !isa<arith::ExtUIOp, arith::UIToFPOp>(op);
  Format from = Format::of(source), to = Format::of(*result);
  for (int64_t offset : llvm::seq(source.type.getNumElements())) {
    APInt bits(8 * from.getByteWidth(), from.loadInteger(source, offset),
               /*isSigned=*/true);
    if (floatType) {
      APFloat value(floatType.getFloatSemantics());
      value.convertFromAPInt(bits, isSigned, APFloat::rmNearestTiesToEven);
      bits = value.bitcastToAPInt();
    }
    bits = isSigned ? bits.sext(64) : bits.zext(64);
    to.storeInteger(*result, offset, bits.getSExtValue());
  }
  return success();
}

/// Evaluates an op on floats as `compute` does in f64. For the basic
/// operations, rounding that to a narrower type gives the type's own result.
static LogicalResult
evaluateOnFloats(Operation *op, Frame &frame,
                 function_ref<double(double, double)> compute) {
  Tensor *result = createElementwiseResult(op, frame);
  if (!result)
    return failure();
  const Tensor &lhs = frame.getTensor(op->getOperand(0));
  const Tensor &rhs = frame.getTensor(op->getOperands().back());
  Format from = Format::of(lhs), to = Format::of(*result);
  for (int64_t offset : llvm::seq(lhs.type.getNumElements())) {
    double value = compute(from.load(lhs, offset), from.load(rhs, offset));
    if (to.isFloat()) {
      to.store(*result, offset, value);
      continue;
    }
    // Out of range the result is poison, so any value will do.
    llvm::APSInt integer(64, /*isUnsigned=*/false);
    bool isExact = false;
    APFloat(value).convertToInteger(integer, APFloat::rmTowardZero, &isExact);
    to.storeInteger(*result, offset, integer.getSExtValue());
  }
  return success();
}

/// Whether the max or min `op` prefers the element of `rhs` at `offset`.
static bool prefersRhs(Operation *op, Format format, const Tensor &lhs,
                       const Tensor &rhs, int64_t offset) {
  auto isBetter = [&](auto left, auto right) {
    return isa<arith::MaximumFOp, arith::MaxNumFOp, arith::MaxSIOp,
               arith::MaxUIOp>(op)
               ? right > left
               : right < left;
  };
  if (format.isFloat()) {
    double left = format.load(lhs, offset), right = format.load(rhs, offset);
    bool ignoresNan = isa<arith::MaxNumFOp, arith::MinNumFOp>(op);
    return std::isnan(ignoresNan ? left : right) || isBetter(left, right) ||
           (left == right &&
            isBetter(!std::signbit(left), !std::signbit(right)));
  }
  int64_t left = format.loadInteger(lhs, offset);
  int64_t right = format.loadInteger(rhs, offset);
  // Sign extension keeps the order of unsigned numbers.
  if (isa<arith::MaxUIOp, arith::MinUIOp>(op))
    return isBetter(static_cast<uint64_t>(left), static_cast<uint64_t>(right));
  return isBetter(left, right);
}

static LogicalResult evaluateExtremum(Operation *op, Frame &frame) {
  Tensor *result = createElementwiseResult(op, frame);
  if (!result)
    return failure();
  const Tensor &lhs = frame.getTensor(op->getOperand(0));
  const Tensor &rhs = frame.getTensor(op->getOperand(1));
  Format format = Format::of(lhs);
  for (int64_t offset : llvm::seq(lhs.type.getNumElements())) {
    const Tensor &chosen = prefersRhs(op, format, lhs, rhs, offset) ? rhs : lhs;
    format.storeInteger(*result, offset, format.loadInteger(chosen, offset));
  }
  return success();
}

/// Evaluates an elementwise op on tensors.
static LogicalResult evaluateElementwise(Operation *op, Frame &frame) {
  auto onFloats = [&](auto compute) {
    return [&, compute](Operation *) {
      return evaluateOnFloats(op, frame, compute);
    };
  };
  auto truncation = dyn_cast<arith::TruncFOp>(op);
  if (truncation && truncation.getRoundingmode())
    return refuse(op);
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<arith::AddFOp>(onFloats(std::plus()))
      .Case<arith::SubFOp>(onFloats(std::minus()))
      .Case<arith::MulFOp>(onFloats(std::multiplies()))
      .Case<arith::DivFOp>(onFloats(std::divides()))
      .Case<math::RoundEvenOp>(
          onFloats([](double x, double) { return std::nearbyint(x); }))
      .Case<arith::ExtFOp, arith::TruncFOp, arith::FPToSIOp>(
          onFloats([](double x, double) { return x; }))
      .Case<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp, arith::SIToFPOp,
            arith::UIToFPOp>(
          [&](Operation *) { return evaluateIntegerCast(op, frame); })
      .Case<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp,
            arith::MinNumFOp, arith::MaxSIOp, arith::MinSIOp, arith::MaxUIOp,
            arith::MinUIOp>(
          [&](Operation *) { return evaluateExtremum(op, frame); })
      .Default(refuse);
}

/// Evaluates the ops on floats whose folders refuse some operands: those
/// outside a function's domain, and those that a narrower type must round.
static LogicalResult evaluateFunction(Operation *op, Frame &frame) {
  auto type = cast<FloatType>(op->getResult(0).getType());
  auto get = [&](Value operand) {
    return cast<FloatAttr>(frame.getScalar(operand)).getValueAsDouble();
  };
  double x = get(op->getOperand(0));
  double value = TypeSwitch<Operation *, double>(op)
                     .Case([&](arith::TruncFOp) { return x; })
                     .Case([&](math::LogOp) { return std::log(x); })
                     .Case([&](math::Log1pOp) { return std::log1p(x); })
                     .Case([&](math::SqrtOp) { return std::sqrt(x); })
                     .Case([&](math::PowFOp pow) {
                       return std::pow(x, get(pow.getRhs()));
                     });
  frame.bind(op->getResult(0), FloatAttr::get(type, value));
  return success();
}

/// Evaluates the body of `op` for the element at `position`.
static LogicalResult evaluateBody(linalg::GenericOp op, Frame &frame,
                                  ArrayRef<AffineMap> maps,
                                  ArrayRef<int64_t> position) {
  Block &body = *op.getBody();
  for (auto [argument, operand, map] :
       llvm::zip_equal(body.getArguments(), op->getOperands(), maps)) {
    const Tensor &tensor = frame.getTensor(operand);
    int64_t offset =
        getOffset(applyPermutationMap(map, position), tensor.type.getShape());
    frame.bind(argument, getElement(tensor, offset));
  }
  for (Operation &nested : body.without_terminator()) {
    if (auto index = dyn_cast<linalg::IndexOp>(nested))
      frame.bind(index,
                 IntegerAttr::get(index.getType(), position[index.getDim()]));
    else if (failed(evaluateUpstreamOp(&nested, frame)))
      return failure();
  }
  return success();
}

/// Evaluates an elementwise generic. Its inputs may be broadcast or transposed.
static LogicalResult evaluate(linalg::GenericOp op, Frame &frame) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  if (!op.hasPureTensorSemantics() || op.getNumResults() == 0 ||
      !llvm::all_of(op->getOperandTypes(), llvm::IsaPred<TensorType>) ||
      !llvm::all_of(
          maps, [](AffineMap map) { return map.isProjectedPermutation(); }) ||
      !llvm::all_of(ArrayRef(maps).take_back(op.getNumResults()),
                    [](AffineMap map) { return map.isIdentity(); }))
    return refuse(op);
  ArrayRef<int64_t> shape =
      frame.getTensor(op->getOperands().back()).type.getShape();
  for (auto [operand, map] : llvm::zip_equal(op->getOperands(), maps))
    if (failed(checkShape(op, "operand", frame.getTensor(operand),
                          applyPermutationMap(map, shape))))
      return failure();
  SmallVector<Tensor *> results;
  for (Value result : op->getResults())
    if (!results.emplace_back(frame.create(result, shape)))
      return failure();

  bool isValid = true;
  forEachPosition(shape, [&](ArrayRef<int64_t> position, int64_t offset) {
    isValid = isValid && succeeded(evaluateBody(op, frame, maps, position));
    if (!isValid)
      return;
    for (auto [result, value] :
         llvm::zip_equal(results, op.getBody()->back().getOperands()))
      Format::of(*result).storeInteger(*result, offset,
                                       getBits(frame.getScalar(value)));
  });
  return success(isValid);
}

LogicalResult reference::evaluateUpstreamOp(Operation *op, Frame &frame) {
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<arith::ConstantOp, cf::AssertOp, linalg::GenericOp,
            tensor::ExtractOp, tensor::ConcatOp, UnrealizedConversionCastOp,
            linalg::TransposeOp, tensor::CastOp, tensor::CollapseShapeOp,
            tensor::DimOp, tensor::EmptyOp, tensor::ExpandShapeOp,
            tensor::ExtractSliceOp, tensor::PadOp, tensor::SplatOp>(
          [&](auto known) { return ::evaluate(known, frame); })
      .Default([&](Operation *) {
        if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
          return evaluateElementwise(op, frame);
        auto truncation = dyn_cast<arith::TruncFOp>(op);
        if ((isa<math::LogOp, math::Log1pOp, math::PowFOp, math::SqrtOp>(op) ||
             (truncation && !truncation.getRoundingmode())) &&
            isa<FloatType>(op->getResult(0).getType()))
          return evaluateFunction(op, frame);
        return foldScalarOp(op, frame);
      });
}
