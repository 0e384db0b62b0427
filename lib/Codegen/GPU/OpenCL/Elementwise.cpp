//===- Elementwise.cpp - Arithmetic in OpenCL C ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling::opencl;

/// Returns the expression of an op that OpenCL C has as it is, or null.
static const char *findPlainForm(StringRef op) {
  return llvm::StringSwitch<const char *>(op)
      .Cases({"arith.addi", "arith.addf"}, "{0} + {1}")
      .Cases({"arith.subi", "arith.subf"}, "{0} - {1}")
      .Case("arith.mulf", "{0} * {1}")
      .Case("arith.divui", "{0} / {1}")
      .Case("arith.remui", "{0} % {1}")
      .Case("arith.andi", "{0} & {1}")
      .Case("arith.ori", "{0} | {1}")
      .Case("arith.xori", "{0} ^ {1}")
      .Case("arith.shli", "{0} << {1}")
      .Case("arith.shrui", "{0} >> {1}")
      .Case("arith.negf", "-({0})")
      .Case("arith.maxui", "max({0}, {1})")
      .Case("arith.minui", "min({0}, {1})")
      .Case("arith.maxnumf", "fmax({0}, {1})")
      .Case("arith.minnumf", "fmin({0}, {1})")
      .Case("arith.remf", "fmod({0}, {1})")
      .Cases({"math.fma", "vector.fma"}, "fma({0}, {1}, {2})")
      .Case("math.absf", "fabs({0})")
      .Case("math.atan2", "atan2({0}, {1})")
      .Case("math.copysign", "copysign({0}, {1})")
      .Case("math.ctlz", "clz({0})")
      .Case("math.ctpop", "popcount({0})")
      .Case("math.powf", "pow({0}, {1})")
      .Case("math.roundeven", "rint({0})")
      .Default(nullptr);
}

/// The same for an op on signed integers.
static const char *findSignedForm(StringRef op) {
  return llvm::StringSwitch<const char *>(op)
      .Case("arith.divsi", "{0} / {1}")
      .Case("arith.remsi", "{0} % {1}")
      .Case("arith.shrsi", "{0} >> {1}")
      .Case("arith.maxsi", "max({0}, {1})")
      .Case("arith.minsi", "min({0}, {1})")
      .Case("math.absi", "abs({0})")
      .Default(nullptr);
}

static const char *getComparison(arith::CmpFPredicate predicate) {
  static constexpr const char *kForms[] = {/*false*/ "{0} < {0}",
                                           /*oeq*/ "{0} == {1}",
                                           /*ogt*/ "{0} > {1}",
                                           /*oge*/ "{0} >= {1}",
                                           /*olt*/ "{0} < {1}",
                                           /*ole*/ "{0} <= {1}",
                                           /*one*/ "{0} < {1} || {0} > {1}",
                                           /*ord*/ "{0} == {0} && {1} == {1}",
                                           /*ueq*/ "!({0} < {1} || {0} > {1})",
                                           /*ugt*/ "!({0} <= {1})",
                                           /*uge*/ "!({0} < {1})",
                                           /*ult*/ "!({0} >= {1})",
                                           /*ule*/ "!({0} > {1})",
                                           /*une*/ "{0} != {1}",
                                           /*uno*/ "isnan({0}) || isnan({1})",
                                           /*true*/ "!({0} < {0})"};
  return kForms[llvm::to_underlying(predicate)];
}

namespace {
/// Spells one piece of the result of an elementwise op.
struct PiecePrinter {
  std::optional<std::string> print(Operation *op) const;

  std::string compare(arith::CmpIPredicate predicate) const;
  std::string select() const;
  std::string multiply() const;
  std::string divide() const;
  std::string pickExtreme(bool isMaximum, arith::FastMathFlags flags) const;
  std::string convertInteger(bool isSigned) const;
  std::optional<std::string> convertFloat(Operation *op) const;

  /// Defines a function from `body` ahead of the kernels, and returns its name.
  /// In `body`, {0} is that name, {1} the result's type, {2} the operands' type
  /// and {3} the suffix of both.
  std::string define(StringRef stem, const char *body) const {
    std::string name = stem.str() + result.getSuffix();
    preamble.functions.insert(format(body, name, result.getName(),
                                     type.getName(), result.getSuffix()));
    return name;
  }

  Preamble &preamble;
  /// The types of the first operand and of the result.
  CType type, result;
  std::string a, b, c;
  unsigned resultNumber;
};
} // namespace

std::string PiecePrinter::compare(arith::CmpIPredicate predicate) const {
  static constexpr StringLiteral kSigns[] = {"==", "!=", "<",  "<=", ">",
                                             ">=", "<",  "<=", ">",  ">="};
  bool isSigned = arith::stringifyCmpIPredicate(predicate).starts_with("s");
  return type.toCondition(format("{0} {1} {2}", isSigned ? type.asSigned(a) : a,
                                 kSigns[llvm::to_underlying(predicate)],
                                 isSigned ? type.asSigned(b) : b));
}

std::string PiecePrinter::select() const {
  if (!type.isVector())
    return format("{0} ? {1} : {2}", a, b, c);
  return format("select({0}, {1}, {2})", c, b,
                result.bits == type.bits ? a : result.convertToSigned(a));
}

/// C would promote two `ushort` to `int`, in which their product overflows.
std::string PiecePrinter::multiply() const {
  bool isPromoted = !type.isVector() && type.bits == 16;
  return format(isPromoted ? "(uint){0} * {1}" : "{0} * {1}", a, b);
}

/// A device may be 2.5 ulp off, which would round integer averages wrongly.
std::string PiecePrinter::divide() const {
  if (type.bits == 64)
    return format("{0} / {1}", a, b);
  return format("{0}({1}, {2})",
                define("divide", R"(static {1} {0}({1} a, {1} b) {{
  {1} q = a / b;
#ifndef POOLING_EXACT_DIVISION
  {1} error = fma(-b, q, a) / b;
  q = isfinite(error) && error != 0.0f ? q + error : q;
#endif
  return q;
})"),
                a, b);
}

/// `fmax` would drop a NaN.
std::string PiecePrinter::pickExtreme(bool isMaximum,
                                      arith::FastMathFlags flags) const {
  std::string extreme = format("{0} {2} {1} || isnan({0}) ? {0} : {1}", a, b,
                               isMaximum ? ">" : "<");
  if (arith::bitEnumContainsAll(flags, arith::FastMathFlags::nsz))
    return extreme;
  // Equal numbers differ at most in the sign of a zero.
  return format("{0} == {1} ? as_{2}(as_{3}({0}) {4} as_{3}({1})) : ({5})", a,
                b, type.getName(), type.getInteger().getName(),
                isMaximum ? "&" : "|", extreme);
}

std::string PiecePrinter::convertInteger(bool isSigned) const {
  if (result.isCondition())
    return type.testLowBit(a);
  if (type.getName() == result.getName())
    return a;
  return result.convert(isSigned ? type.asSigned(a) : type.asUnsigned(a));
}

/// These two built-ins need no extension, but work only through memory.
std::optional<std::string> PiecePrinter::convertFloat(Operation *op) const {
  if (auto truncation = dyn_cast<arith::TruncFOp>(op);
      truncation && truncation.getRoundingmode())
    return std::nullopt;
  Type from = getElementTypeOrSelf(op->getOperand(0));
  Type to = getElementTypeOrSelf(op->getResult(0));
  if (from.isF16() && to.isF32())
    return format("{0}({1})", define("from_half", R"(static {1} {0}({2} bits) {{
  return vload_half{3}(0, (const half *)&bits);
})"),
                  a);
  if (from.isF32() && to.isF16())
    return format("{0}({1})", define("to_half", R"(static {1} {0}({2} x) {{
  {1} bits;
  vstore_half{3}_rte(x, 0, (half *)&bits);
  return bits;
})"),
                  a);
  if (type.isFloat() && result.isFloat())
    return result.convert(a);
  return std::nullopt;
}

std::optional<std::string> PiecePrinter::print(Operation *op) const {
  StringRef name = op->getName().getStringRef();
  if (const char *form = findPlainForm(name))
    return format(form, a, b, c);
  if (const char *form = findSignedForm(name))
    return type.fromSigned(format(form, type.asSigned(a), type.asSigned(b)));
  StringRef function = op->getName().stripDialect();

  using namespace arith;
  using namespace math;
  return TypeSwitch<Operation *, std::optional<std::string>>(op)
      .Case<AcosOp, AcoshOp, AsinOp, AsinhOp, AtanOp, AtanhOp, CbrtOp, CeilOp,
            CosOp, CoshOp, ErfOp, ErfcOp, ExpOp, Exp2Op, ExpM1Op, FloorOp,
            LogOp, Log10Op, Log1pOp, Log2Op, RoundOp, RsqrtOp, SinOp, SinhOp,
            SqrtOp, TanOp, TanhOp, TruncOp>(
          [&](Operation *) { return format("{0}({1})", function, a); })
      .Case<IsFiniteOp, IsInfOp, IsNaNOp, IsNormalOp>([&](Operation *) {
        return type.toCondition(format("{0}({1})", function, a));
      })
      .Case([&](CountTrailingZerosOp) {
        return format("popcount(({0})(~{1} & ({1} - {2})))", type.getName(), a,
                      type.getSplat(1));
      })
      .Case([&](FPowIOp power) -> std::optional<std::string> {
        if (!getElementTypeOrSelf(power.getRhs()).isInteger(32))
          return std::nullopt;
        return format("pown({0}, as_int{1}({2}))", a, type.getSuffix(), b);
      })
      .Case([&](MulIOp) { return multiply(); })
      .Case([&](MulUIExtendedOp) {
        return resultNumber ? format("mul_hi({0}, {1})", a, b) : multiply();
      })
      .Case([&](MulSIExtendedOp) {
        return resultNumber
                   ? type.fromSigned(format("mul_hi({0}, {1})",
                                            type.asSigned(a), type.asSigned(b)))
                   : multiply();
      })
      .Case([&](AddUIExtendedOp) {
        return resultNumber ? type.toCondition(format("{0} > ({1})(~{2})", a,
                                                      type.getName(), b))
                            : format("{0} + {1}", a, b);
      })
      .Case([&](DivFOp) { return divide(); })
      .Case<MaximumFOp, MinimumFOp>([&](auto extreme) {
        return pickExtreme(isa<MaximumFOp>(op), extreme.getFastmath());
      })
      .Case(
          [&](CmpIOp comparison) { return compare(comparison.getPredicate()); })
      .Case([&](CmpFOp comparison) {
        return type.toCondition(
            format(getComparison(comparison.getPredicate()), a, b));
      })
      .Case([&](SelectOp) { return select(); })
      .Case<ExtSIOp, IndexCastOp, SIToFPOp>(
          [&](Operation *) { return convertInteger(/*isSigned=*/true); })
      .Case<ExtUIOp, IndexCastUIOp, TruncIOp, UIToFPOp>(
          [&](Operation *) { return convertInteger(/*isSigned=*/false); })
      .Case([&](FPToSIOp) {
        return result.fromSigned(result.convertToSigned(a));
      })
      .Case([&](FPToUIOp) { return result.convert(a); })
      .Case<ExtFOp, TruncFOp>([&](Operation *) { return convertFloat(op); })
      .Case([&](arith::BitcastOp) {
        return type.getName() == result.getName()
                   ? a
                   : format("as_{0}({1})", result.getName(), a);
      })
      .Default([](Operation *) { return std::nullopt; });
}

/// Whether `op` would compute on the bits of an f16 or a bf16 as an integer.
static bool computesOnHalves(Operation *op) {
  auto isHalf = [](Type type) {
    return isa<Float16Type, BFloat16Type>(getElementTypeOrSelf(type));
  };
  return !isa<arith::SelectOp, arith::BitcastOp, arith::ExtFOp,
              arith::TruncFOp>(op) &&
         (llvm::any_of(op->getOperandTypes(), isHalf) ||
          llvm::any_of(op->getResultTypes(), isHalf));
}

bool pooling::opencl::printElementwise(Emitter &out, Operation *op) {
  if (!op->hasTrait<OpTrait::Elementwise>() || op->getNumOperands() == 0 ||
      op->getNumResults() == 0 || computesOnHalves(op) ||
      llvm::any_of(op->getResultTypes(), llvm::IsaPred<MemRefType>))
    return false;
  if (out.getElement(op->getOperand(0).getType()).isWide() ||
      out.getElement(op->getResult(0).getType()).isWide())
    return printWideArithmetic(out, op);
  for (OpResult result : op->getResults()) {
    SmallVector<CType, 1> types = out.split(op->getOperand(0).getType());
    Pieces pieces;
    for (auto [index, type] : llvm::enumerate(out.split(result.getType()))) {
      // A scalar condition selects in all pieces.
      auto pick = [index = index](const auto &all) {
        return all[std::min(index, all.size() - 1)];
      };
      auto getOperand = [&](unsigned number) {
        return number < op->getNumOperands()
                   ? pick(out.get(op->getOperand(number)))
                   : "";
      };
      std::optional<std::string> piece = PiecePrinter{out.preamble,
                                                      pick(types),
                                                      type,
                                                      getOperand(0),
                                                      getOperand(1),
                                                      getOperand(2),
                                                      result.getResultNumber()}
                                             .print(op);
      if (!piece)
        return false;
      pieces.push_back(std::move(*piece));
    }
    out.define(result, pieces);
  }
  return true;
}
