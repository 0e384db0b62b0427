//===- Permutes.cpp - Shuffles by a vector of indices ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// LLVM's x86 back end knows this idiom too, but only within one basic block,
// and the optimiser moves its parts out of loops.
//
//===----------------------------------------------------------------------===//

#include "Permutes.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {
struct Permute {
  unsigned bits, lanes;
  StringLiteral features;
  Intrinsic::ID intrinsic;
};
} // namespace

/// A vector takes the first of these that it fits.
constexpr Permute kPermutes[] = {
    {16, 8, "+avx512bw,+avx512vl", Intrinsic::x86_avx512_permvar_hi_128},
    {16, 16, "+avx512bw,+avx512vl", Intrinsic::x86_avx512_permvar_hi_256},
    {16, 32, "+avx512bw", Intrinsic::x86_avx512_permvar_hi_512},
    {32, 8, "+avx2", Intrinsic::x86_avx2_permd},
    {32, 16, "+avx512f", Intrinsic::x86_avx512_permvar_si_512},
    {64, 4, "+avx512vl", Intrinsic::x86_avx512_permvar_di_256},
    {64, 8, "+avx512f", Intrinsic::x86_avx512_permvar_di_512},
};

/// Matches a chain of insertions that ends in `last`.
static bool matchPermute(Value *last, Value *&source, Value *&indices) {
  auto *type = dyn_cast<FixedVectorType>(last->getType());
  if (!type ||
      !match(last, m_InsertElt(
                       m_Value(),
                       m_ExtractElt(m_Value(source),
                                    m_ExtractElt(m_Value(indices), m_Value())),
                       m_Value())))
    return false;
  return source->getType() == type && !type->isPtrOrPtrVectorTy() &&
         cast<VectorType>(indices->getType())->getElementCount() ==
             type->getElementCount() &&
         all_of(reverse(seq(type->getNumElements())), [&](unsigned lane) {
           auto index = m_ExtractElt(m_Specific(indices), m_SpecificInt(lane));
           return match(last,
                        m_InsertElt(m_Value(last),
                                    m_ExtractElt(m_Specific(source), index),
                                    m_SpecificInt(lane)));
         });
}

static Value *buildPermute(IRBuilder<> &builder, const Permute &permute,
                           Value *source, Value *indices) {
  auto *type = cast<FixedVectorType>(source->getType());
  unsigned lanes = type->getNumElements();
  auto *integers = VectorType::getInteger(type);
  auto widen = [&](Value *vector) {
    return builder.CreateShuffleVector(
        builder.CreateZExtOrTrunc(vector,
                                  integers->getWithNewBitWidth(permute.bits)),
        createSequentialMask(0, lanes, permute.lanes - lanes));
  };
  Value *result = builder.CreateIntrinsic(
      permute.intrinsic,
      {widen(builder.CreateBitCast(source, integers)), widen(indices)});
  result =
      builder.CreateShuffleVector(result, createSequentialMask(0, lanes, 0));
  return builder.CreateBitCast(builder.CreateTrunc(result, integers), type);
}

void mlir::pooling::selectPermutes(Function &function,
                                   const TargetMachine &machine) {
  if (!machine.getTargetTriple().isX86())
    return;
  SmallVector<WeakTrackingVH> replaced;
  for (Instruction &last : instructions(function)) {
    llvm::Value *source = nullptr, *indices = nullptr;
    if (!matchPermute(&last, source, indices))
      continue;
    auto *type = cast<llvm::FixedVectorType>(last.getType());
    const Permute *permute = find_if(kPermutes, [&](const Permute &own) {
      return own.bits >= type->getScalarSizeInBits() &&
             own.lanes >= type->getNumElements() &&
             machine.getMCSubtargetInfo()->checkFeatures(own.features);
    });
    if (permute == std::end(kPermutes))
      continue;
    IRBuilder<> builder(&last);
    last.replaceAllUsesWith(buildPermute(builder, *permute, source, indices));
    replaced.emplace_back(&last);
  }
  RecursivelyDeleteTriviallyDeadInstructions(replaced);
}
