//===- BorderPad.cpp - A border as a tensor.pad ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Window/BorderPad.h"

#include "pooling/Window/WindowAxis.h"

#include "mlir/Analysis/FlatLinearValueConstraints.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IntegerSet.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpIPredicate;

constexpr StringLiteral kBorderAttrName = "pooling.border";

//===----------------------------------------------------------------------===//
// Building
//===----------------------------------------------------------------------===//

void pooling::markAsBorder(tensor::PadOp pad, Border border) {
  pad->setDiscardableAttr(
      kBorderAttrName,
      StringAttr::get(pad.getContext(), stringifyEnum(border)));
}

Value pooling::buildBorderPosition(ImplicitLocOpBuilder &b, Border border,
                                   Value position, Value size) {
  auto getConstant = [&](int64_t value) -> Value {
    return arith::ConstantOp::create(b,
                                     b.getIntegerAttr(size.getType(), value));
  };
  Value zero = getConstant(0);
  Value last = b.createOrFold<arith::SubIOp>(size, getConstant(1));
  if (border == Border::Edge)
    return b.createOrFold<arith::MinSIOp>(
        b.createOrFold<arith::MaxSIOp>(position, zero), last);

  bool wraps = border == Border::Wrap;
  Value before = wraps ? b.createOrFold<arith::AddIOp>(position, size)
                       : b.createOrFold<arith::SubIOp>(zero, position);
  Value after = wraps
                    ? b.createOrFold<arith::SubIOp>(position, size)
                    : b.createOrFold<arith::SubIOp>(
                          b.createOrFold<arith::AddIOp>(last, last), position);
  Value isAfter =
      b.createOrFold<arith::CmpIOp>(CmpIPredicate::sgt, position, last);
  Value notBefore = b.createOrFold<arith::SelectOp>(isAfter, after, position);
  Value isBefore =
      b.createOrFold<arith::CmpIOp>(CmpIPredicate::slt, position, zero);
  return b.createOrFold<arith::SelectOp>(isBefore, before, notBefore);
}

Value pooling::createBorderPad(ImplicitLocOpBuilder &b, Value source,
                               Border border, ArrayRef<OpFoldResult> low,
                               ArrayRef<OpFoldResult> high) {
  SmallVector<OpFoldResult> sizes =
      tensor::getMixedSizes(b, b.getLoc(), source);
  auto pad = tensor::PadOp::create(b, /*resultType=*/Type(), source, low, high);
  markAsBorder(pad, border);

  OpBuilder::InsertionGuard guard(b);
  Block *body = b.createBlock(&pad.getRegion(), {},
                              SmallVector<Type>(low.size(), b.getIndexType()),
                              SmallVector<Location>(low.size(), b.getLoc()));
  auto getValue = [&](OpFoldResult amount) {
    return getValueOrCreateConstantIndexOp(b, b.getLoc(), amount);
  };
  SmallVector<Value> position(body->getArguments());
  for (auto [dim, own] : llvm::enumerate(position)) {
    if (isZeroInteger(low[dim]) && isZeroInteger(high[dim]))
      continue;
    own = b.createOrFold<arith::SubIOp>(own, getValue(low[dim]));
    own = buildBorderPosition(b, border, own, getValue(sizes[dim]));
  }
  tensor::YieldOp::create(b, tensor::ExtractOp::create(b, source, position));
  return pad;
}

//===----------------------------------------------------------------------===//
// Matching
//===----------------------------------------------------------------------===//

static Value skipCasts(Value tensor) {
  while (auto cast = tensor.getDefiningOp<tensor::CastOp>())
    tensor = cast.getSource();
  return tensor;
}

namespace {
/// States indices as affine expressions, under assumptions that decide their
/// minima, maxima and selections. What it cannot see through becomes a symbol.
class IndexAnalysis {
public:
  explicit IndexAnalysis(MLIRContext *context) : context(context) {}

  AffineExpr getExpr(OpFoldResult index);
  /// Follows a size back to where it comes from, as canonicalisation does.
  AffineExpr getSize(Value tensor, int64_t dim);

  /// Returns a copy that also assumes that none of `exprs` is negative.
  IndexAnalysis assuming(ArrayRef<AffineExpr> exprs) const;
  bool isEqual(AffineExpr lhs, AffineExpr rhs) const {
    return isAtLeast(lhs, rhs) && isAtLeast(rhs, lhs);
  }

private:
  bool isAtLeast(AffineExpr lhs, AffineExpr rhs) const;
  std::optional<bool> decide(Value condition);
  AffineExpr getExtremum(ArrayRef<AffineExpr> exprs, bool isMax) const;
  SmallVector<AffineExpr> apply(AffineMap map, ValueRange operands);
  /// These give null for what they cannot see through.
  AffineExpr lookThrough(Operation *op);
  AffineExpr traceSize(OpResult tensor, int64_t dim);
  AffineExpr remember(Value value, int64_t dim,
                      function_ref<AffineExpr(OpResult)> trace);
  AffineExpr createSymbol() {
    return getAffineSymbolExpr(numSymbols++, context);
  }

  /// Bounds the recursion, and the size of expressions.
  static constexpr unsigned kMaxDepth = 64;

  MLIRContext *context;
  SmallVector<AffineExpr> assumptions;
  /// Sizes of tensors, and with a dimension of -1 indices.
  DenseMap<std::pair<Value, int64_t>, AffineExpr> known;
  unsigned numSymbols = 0, depth = 0;
};
} // namespace

IndexAnalysis IndexAnalysis::assuming(ArrayRef<AffineExpr> exprs) const {
  IndexAnalysis narrowed = *this;
  llvm::append_range(narrowed.assumptions, exprs);
  return narrowed;
}

bool IndexAnalysis::isAtLeast(AffineExpr lhs, AffineExpr rhs) const {
  if (lhs == rhs)
    return true;
  SmallVector<AffineExpr> opposite = assumptions;
  opposite.push_back(rhs - lhs - 1);
  return FlatLinearValueConstraints(
             IntegerSet::get(/*dimCount=*/0, numSymbols, opposite,
                             SmallVector<bool>(opposite.size(), false)))
      .isEmpty();
}

std::optional<bool> IndexAnalysis::decide(Value condition) {
  auto compare = condition.getDefiningOp<arith::CmpIOp>();
  if (!compare || !compare.getLhs().getType().isIndex())
    return std::nullopt;
  AffineExpr lhs = getExpr(compare.getLhs()), rhs = getExpr(compare.getRhs());
  auto isNotBelow = [&](AffineExpr a, AffineExpr b) -> std::optional<bool> {
    if (isAtLeast(a, b))
      return true;
    return isAtLeast(b, a + 1) ? std::optional(false) : std::nullopt;
  };
  switch (compare.getPredicate()) {
  case CmpIPredicate::sge:
    return isNotBelow(lhs, rhs);
  case CmpIPredicate::sgt:
    return isNotBelow(lhs, rhs + 1);
  case CmpIPredicate::sle:
    return isNotBelow(rhs, lhs);
  case CmpIPredicate::slt:
    return isNotBelow(rhs, lhs + 1);
  default:
    return std::nullopt;
  }
}

AffineExpr IndexAnalysis::getExtremum(ArrayRef<AffineExpr> exprs,
                                      bool isMax) const {
  const AffineExpr *found = llvm::find_if(exprs, [&](AffineExpr own) {
    return llvm::all_of(exprs, [&](AffineExpr other) {
      return isMax ? isAtLeast(own, other) : isAtLeast(other, own);
    });
  });
  return found == exprs.end() ? AffineExpr() : *found;
}

SmallVector<AffineExpr> IndexAnalysis::apply(AffineMap map,
                                             ValueRange operands) {
  SmallVector<AffineExpr> exprs = llvm::map_to_vector(
      operands, [&](Value operand) { return getExpr(operand); });
  return llvm::map_to_vector(map.getResults(), [&](AffineExpr result) {
    result = result.replaceDimsAndSymbols(
        ArrayRef(exprs).take_front(map.getNumDims()),
        ArrayRef(exprs).drop_front(map.getNumDims()));
    return result.isPureAffine() ? result : createSymbol();
  });
}

AffineExpr IndexAnalysis::lookThrough(Operation *op) {
  auto operand = [&](unsigned number) {
    return getExpr(op->getOperand(number));
  };
  return TypeSwitch<Operation *, AffineExpr>(op)
      .Case([&](arith::AddIOp) { return operand(0) + operand(1); })
      .Case([&](arith::SubIOp) { return operand(0) - operand(1); })
      .Case([&](arith::MulIOp) { return operand(0) * operand(1); })
      .Case<arith::MaxSIOp, arith::MinSIOp>([&](auto) {
        return getExtremum({operand(0), operand(1)}, isa<arith::MaxSIOp>(op));
      })
      .Case([&](arith::SelectOp select) {
        std::optional<bool> holds = decide(select.getCondition());
        return holds ? operand(*holds ? 1 : 2) : AffineExpr();
      })
      .Case([&](affine::AffineApplyOp map) {
        return apply(map.getMap(), map.getOperands()).front();
      })
      .Case<affine::AffineMaxOp, affine::AffineMinOp>([&](auto map) {
        return getExtremum(apply(map.getMap(), map.getOperands()),
                           isa<affine::AffineMaxOp>(op));
      })
      .Case([&](tensor::DimOp query) {
        std::optional<int64_t> dim = query.getConstantIndex();
        return dim ? getSize(query.getSource(), *dim) : AffineExpr();
      })
      .Default(AffineExpr());
}

AffineExpr IndexAnalysis::remember(Value value, int64_t dim,
                                   function_ref<AffineExpr(OpResult)> trace) {
  if (AffineExpr found = known.lookup({value, dim}))
    return found;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  auto result = dyn_cast<OpResult>(value);
  AffineExpr expr = result && depth < kMaxDepth ? trace(result) : AffineExpr();
  return known[{value, dim}] = expr && expr.isPureAffine()
                                   ? simplifyAffineExpr(expr, 0, numSymbols)
                                   : createSymbol();
}

AffineExpr IndexAnalysis::getExpr(OpFoldResult index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return llvm::isInt<48>(*constant)
               ? getAffineConstantExpr(*constant, context)
               : createSymbol();
  return remember(cast<Value>(index), /*dim=*/-1, [&](OpResult result) {
    return lookThrough(result.getOwner());
  });
}

AffineExpr IndexAnalysis::traceSize(OpResult tensor, int64_t dim) {
  auto equateAll = [&](ArrayRef<std::pair<Value, unsigned>> equals) {
    AffineExpr size = getSize(equals.back().first, equals.back().second);
    for (auto [operand, own] : equals)
      if (AffineExpr other = getSize(operand, own); other != size)
        llvm::append_values(assumptions, size - other, other - size);
    return size;
  };
  SmallVector<std::pair<Value, unsigned>> equals;
  return TypeSwitch<Operation *, AffineExpr>(tensor.getOwner())
      .Case([&](tensor::CastOp op) { return getSize(op.getSource(), dim); })
      .Case([&](tensor::EmptyOp op) { return getExpr(op.getDynamicSize(dim)); })
      .Case([&](tensor::PadOp op) {
        return getExpr(op.getMixedLowPad()[dim]) +
               getSize(op.getSource(), dim) +
               getExpr(op.getMixedHighPad()[dim]);
      })
      .Case([&](tensor::ExtractSliceOp op) {
        return op.getDroppedDims().none() ? getExpr(op.getMixedSizes()[dim])
                                          : AffineExpr();
      })
      .Case([&](tensor::ExpandShapeOp op) {
        return getExpr(op.getMixedOutputShape()[dim]);
      })
      .Case([&](tensor::CollapseShapeOp op) {
        SmallVector<ReassociationIndices> groups = op.getReassociationIndices();
        AffineExpr size = getAffineConstantExpr(1, context);
        for (int64_t own : groups[dim])
          size = size * getSize(op.getSrc(), own);
        return size;
      })
      .Case([&](linalg::LinalgOp op) {
        auto loop = dyn_cast<AffineDimExpr>(
            op.getIndexingMapMatchingResult(tensor).getResult(dim));
        if (loop)
          op.mapIterationSpaceDimToAllOperandDims(loop.getPosition(), equals);
        equals.emplace_back(op.getDpsInits()[tensor.getResultNumber()], dim);
        return equateAll(equals);
      })
      .Default([&](Operation *op) {
        if (op->hasTrait<OpTrait::Elementwise>())
          for (Value operand : op->getOperands())
            if (isa<TensorType>(operand.getType()))
              equals.emplace_back(operand, dim);
        return equals.empty() ? AffineExpr() : equateAll(equals);
      });
}

AffineExpr IndexAnalysis::getSize(Value tensor, int64_t dim) {
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  if (!type || dim < 0 || dim >= type.getRank())
    return createSymbol();
  if (!type.isDynamicDim(dim))
    return getExpr(getAsIndexOpFoldResult(context, type.getDimSize(dim)));
  return remember(tensor, dim,
                  [&](OpResult result) { return traceSize(result, dim); });
}

/// Drops from `borders` those that do not read `read` along `dim`.
static void keepBordersThatFit(SmallVectorImpl<Border> &borders,
                               tensor::PadOp pad, unsigned dim, Value read) {
  Value argument = pad.getBody()->getArgument(dim);
  OpFoldResult lowPad = pad.getMixedLowPad()[dim];
  OpFoldResult highPad = pad.getMixedHighPad()[dim];
  if (read == argument && isZeroInteger(lowPad) && isZeroInteger(highPad))
    return;

  IndexAnalysis analysis(pad.getContext());
  AffineExpr size = analysis.getSize(pad.getSource(), dim), last = size - 1;
  AffineExpr low = analysis.getExpr(lowPad), high = analysis.getExpr(highPad);
  AffineExpr at = analysis.getExpr(argument) - low;
  auto keepIf = [&](AffineExpr from, AffineExpr to, AffineExpr edge,
                    AffineExpr reflected, AffineExpr wrapped) {
    IndexAnalysis part = analysis.assuming({last, at - from, to - at});
    AffineExpr position = part.getExpr(read);
    llvm::erase_if(borders, [&](Border border) {
      return !part.isEqual(position, border == Border::Edge      ? edge
                                     : border == Border::Reflect ? reflected
                                                                 : wrapped);
    });
  };
  AffineExpr zero = getAffineConstantExpr(0, pad.getContext());
  keepIf(-low, zero - 1, zero, -at, at + size);
  keepIf(zero, last, at, at, at);
  keepIf(size, last + high, last, last * 2 - at, at - size);

  // Such a region would read outside the source.
  int64_t widest = std::max(getConstantIntValue(lowPad).value_or(0),
                            getConstantIntValue(highPad).value_or(0));
  auto known = dyn_cast<AffineConstantExpr>(size);
  WindowAxis axis{known ? known.getValue() : ShapedType::kDynamic};
  llvm::erase_if(borders, [&](Border border) {
    axis.border = border;
    return axis.inputSize.is(0) ||
           axis.borderLimit().getConstant().value_or(widest) < widest;
  });
}

Border pooling::matchBorderPad(tensor::PadOp pad) {
  auto read =
      pad.getBody()->back().getOperand(0).getDefiningOp<tensor::ExtractOp>();
  if (!read || skipCasts(read.getTensor()) != skipCasts(pad.getSource()) ||
      !llvm::all_of(llvm::make_pointer_range(*pad.getBody()),
                    isMemoryEffectFree))
    return Border::None;
  SmallVector<Border> borders{Border::Edge, Border::Reflect, Border::Wrap};
  if (auto note = pad->getAttrOfType<StringAttr>(kBorderAttrName))
    for (Border border : borders)
      if (note == stringifyEnum(border))
        return border;
  for (auto [dim, position] : llvm::enumerate(read.getIndices()))
    keepBordersThatFit(borders, pad, dim, position);
  return borders.empty() ? Border::None : borders.front();
}
