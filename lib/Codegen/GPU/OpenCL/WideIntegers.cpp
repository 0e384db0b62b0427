//===- WideIntegers.cpp - Arithmetic on i128 ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// An exact average of integers needs 128 bits where a window may be huge. Only
// the step after the sum does, so lanes are computed one by one.
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::pooling::opencl;

constexpr StringLiteral kFunctions =
    R"(// A ulong2 holds the low and the high half of an integer of 128 bits.
static ulong2 wide_add(ulong2 a, ulong2 b) {
  return (ulong2)(a.x + b.x, a.y + b.y + (a.x + b.x < a.x));
}
static ulong2 wide_sub(ulong2 a, ulong2 b) {
  return (ulong2)(a.x - b.x, a.y - b.y - (a.x < b.x));
}
static ulong2 wide_mul(ulong2 a, ulong2 b) {
  return (ulong2)(a.x * b.x, mul_hi(a.x, b.x) + a.x * b.y + a.y * b.x);
}
static bool wide_ult(ulong2 a, ulong2 b) {
  return a.y == b.y ? a.x < b.x : a.y < b.y;
}
static bool wide_slt(ulong2 a, ulong2 b) {
  return a.y == b.y ? a.x < b.x : (long)a.y < (long)b.y;
}
static ulong2 wide_sign(ulong2 a) { return (ulong2)((long)a.y >> 63); }
static ulong2 wide_negate_if(ulong2 a, ulong2 sign) {
  return wide_sub(a ^ sign, sign);
}
static ulong2 wide_abs(ulong2 a) { return wide_negate_if(a, wide_sign(a)); }
static uint wide_clz(ulong2 a) { return a.y ? clz(a.y) : 64 + clz(a.x); }
static ulong2 wide_shl(ulong2 a, uint n) {
  return n >= 64 ? (ulong2)(0ul, a.x << (n - 64))
                 : (ulong2)(a.x << n, a.y << n | a.x >> 1 >> (63 - n));
}
static ulong2 wide_shru(ulong2 a, uint n) {
  return n >= 64 ? (ulong2)(a.y >> (n - 64), 0ul)
                 : (ulong2)(a.x >> n | a.y << 1 << (63 - n), a.y >> n);
}
static ulong2 wide_shrs(ulong2 a, uint n) {
  return wide_shru(a ^ wide_sign(a), n) ^ wide_sign(a);
}
static ulong2 wide_divu(ulong2 a, ulong2 b) {
  if ((a.y | b.y) == 0)
    return (ulong2)(a.x / b.x, 0ul);
  ulong2 q = 0;
  for (int n = (int)wide_clz(b) - (int)wide_clz(a); n >= 0; --n) {
    q = wide_shl(q, 1);
    if (!wide_ult(a, wide_shl(b, n))) {
      a = wide_sub(a, wide_shl(b, n));
      q.x |= 1;
    }
  }
  return q;
}
static ulong2 wide_divs(ulong2 a, ulong2 b) {
  return wide_negate_if(wide_divu(wide_abs(a), wide_abs(b)), wide_sign(a ^ b));
}
// The leading 64 bits, rounded to odd, and how many follow them.
static int wide_excess(ulong2 a) { return 64 - clz(a.y); }
static ulong wide_lead(ulong2 a) {
  ulong2 lead = wide_shru(a, wide_excess(a));
  return lead.x | (wide_shl(lead, wide_excess(a)).x != a.x);
})";

static const char *getComparison(arith::CmpIPredicate predicate) {
  static constexpr const char *kForms[] = {
      "all({0} == {1})",     "any({0} != {1})",     "wide_slt({0}, {1})",
      "!wide_slt({1}, {0})", "wide_slt({1}, {0})",  "!wide_slt({0}, {1})",
      "wide_ult({0}, {1})",  "!wide_ult({1}, {0})", "wide_ult({1}, {0})",
      "!wide_ult({0}, {1})"};
  return kForms[llvm::to_underlying(predicate)];
}

/// In the expression, {3} is the result's type and {4} the first operand as a
/// signed number.
static const char *findForm(Operation *op, CType result) {
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return getComparison(comparison.getPredicate());
  StringRef name = op->getName().getStringRef();
  if (result.isCondition())
    return name == "arith.trunci" ? "({0}.x & 1) != 0" : nullptr;
  if (result.isFloat())
    return llvm::StringSwitch<const char *>(name)
        .Case("arith.uitofp", "ldexp(({3})wide_lead({0}), wide_excess({0}))")
        .Case(
            "arith.sitofp",
            "ldexp(({3})wide_lead(wide_abs({0})), wide_excess(wide_abs({0}))) "
            "* ((long){0}.y < 0 ? -1 : 1)")
        .Default(nullptr);
  if (!result.isWide())
    return isa<arith::TruncIOp, arith::IndexCastOp, arith::IndexCastUIOp>(op)
               ? "({3}){0}.x"
               : nullptr;
  return llvm::StringSwitch<const char *>(name)
      .Cases({"arith.extsi", "arith.index_cast"},
             "(ulong2)((long){4}, (long){4} >> 63)")
      .Cases({"arith.extui", "arith.index_castui"}, "(ulong2)((ulong){0}, 0ul)")
      .Case("arith.select", "{0} ? {1} : {2}")
      .Case("arith.andi", "{0} & {1}")
      .Case("arith.ori", "{0} | {1}")
      .Case("arith.xori", "{0} ^ {1}")
      .Case("arith.addi", "wide_add({0}, {1})")
      .Case("arith.subi", "wide_sub({0}, {1})")
      .Case("arith.muli", "wide_mul({0}, {1})")
      .Case("arith.divsi", "wide_divs({0}, {1})")
      .Case("arith.divui", "wide_divu({0}, {1})")
      .Case("arith.remsi", "wide_sub({0}, wide_mul(wide_divs({0}, {1}), {1}))")
      .Case("arith.remui", "wide_sub({0}, wide_mul(wide_divu({0}, {1}), {1}))")
      .Case("arith.shli", "wide_shl({0}, {1}.x)")
      .Case("arith.shrsi", "wide_shrs({0}, {1}.x)")
      .Case("arith.shrui", "wide_shru({0}, {1}.x)")
      .Case("arith.maxsi", "wide_slt({0}, {1}) ? {1} : {0}")
      .Case("arith.minsi", "wide_slt({0}, {1}) ? {0} : {1}")
      .Case("arith.maxui", "wide_ult({0}, {1}) ? {1} : {0}")
      .Case("arith.minui", "wide_ult({0}, {1}) ? {0} : {1}")
      .Case("math.absi", "wide_abs({0})")
      .Case("math.ctlz", "(ulong2)((ulong)wide_clz({0}), 0ul)")
      .Default(nullptr);
}

bool pooling::opencl::printWideArithmetic(Emitter &out, Operation *op) {
  CType result = out.getElement(op->getResult(0).getType());
  const char *form = findForm(op, result);
  if (!form)
    return false;
  out.preamble.functions.insert(kFunctions.str());

  SmallVector<SmallVector<std::string>, 3> operands;
  for (Value operand : op->getOperands())
    operands.push_back(out.getScalars(operand));
  CType first = out.getElement(op->getOperand(0).getType());
  SmallVector<Lane> lanes;
  for (size_t lane : llvm::seq(operands.back().size())) {
    // A scalar condition selects in all lanes.
    auto get = [&](size_t number) {
      ArrayRef<std::string> all =
          operands[std::min(number, operands.size() - 1)];
      return all[std::min(lane, all.size() - 1)];
    };
    lanes.push_back({format(form, get(0), get(1), get(2), result.getName(),
                            first.isWide() ? "" : first.asSigned(get(0)))});
  }
  out.defineLanes(op->getResult(0), lanes);
  return true;
}
