//===- Teams.cpp - Threads that share a reduction -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Teams.h"

#include "../Builders/FlatMemRef.h"
#include "../Builders/Loops.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::pooling;

namespace {
/// Gets a value from the thread whose number differs in the bit `distance`.
/// Every GPU shuffles words of 32 bits, and some nothing else.
struct Butterfly {
  Value shuffleWord(Value word) const {
    return gpu::ShuffleOp::create(b, word, distance, subgroup,
                                  gpu::ShuffleMode::XOR)
        .getShuffleResult();
  }
  Value shuffle(Value value) const;

  ImplicitLocOpBuilder &b;
  int32_t distance, subgroup;
};
} // namespace

Value Butterfly::shuffle(Value value) const {
  Type type = value.getType(), word = b.getI32Type();
  if (isa<VectorType>(type)) {
    SmallVector<Value> elements;
    for (Value element : vector::ToElementsOp::create(b, value).getResults())
      elements.push_back(shuffle(element));
    return vector::FromElementsOp::create(b, type, elements);
  }
  unsigned width = type.getIntOrFloatBitWidth();
  if (width == 32)
    return shuffleWord(value);

  Type integer = b.getIntegerType(width);
  auto convert = [&](Value bits, Type to) {
    return convertScalarToDtype(b, b.getLoc(), bits, to,
                                /*isUnsignedCast=*/true);
  };
  Value bits = b.createOrFold<arith::BitcastOp>(integer, value);
  Value result = convert(shuffleWord(convert(bits, word)), integer);
  for (unsigned first = 32; first < width; first += 32) {
    Value shift = arith::ConstantIntOp::create(b, integer, first);
    Value part =
        shuffleWord(convert(arith::ShRUIOp::create(b, bits, shift), word));
    result = arith::OrIOp::create(
        b, result, arith::ShLIOp::create(b, convert(part, integer), shift));
  }
  return b.createOrFold<arith::BitcastOp>(type, result);
}

static Value combine(ImplicitLocOpBuilder &b, Region &reduction, Value lhs,
                     Value rhs) {
  IRMapping copies;
  copies.map(reduction.getArguments(), ValueRange{lhs, rhs});
  for (Operation &op : reduction.front().without_terminator())
    b.clone(op, copies);
  return copies.lookupOrDefault(
      reduction.front().getTerminator()->getOperand(0));
}

/// Combines `count` values from number `first` on, pairwise.
static Value combinePairwise(ImplicitLocOpBuilder &b, Region &reduction,
                             int64_t first, int64_t count,
                             function_ref<Value(int64_t)> get) {
  if (count == 1)
    return get(first);
  Value low = combinePairwise(b, reduction, first, count / 2, get);
  return combine(
      b, reduction, low,
      combinePairwise(b, reduction, first + count / 2, count / 2, get));
}

namespace {
/// Shared memory in which each thread of a block has a slot for each of its
/// partial results.
class Slots {
public:
  Slots(ImplicitLocOpBuilder &b, gpu::LaunchOp launch, MappingAttr mapping,
        TargetAttr target, ValueRange partials)
      : b(b), lanes(countLanes(partials.front())),
        shared(b, target, allocate(launch, mapping, partials)),
        thread(b, launch.getThreadIds().x) {}

  const Index &getThread() const { return thread; }

  void store(ValueRange partials) const {
    for (auto [index, partial] : llvm::enumerate(partials))
      shared.store(partial, getOffset(index, thread));
  }

  /// Combines `partials` with those of the `count - 1` threads that follow
  /// `first` at steps of `distance`.
  SmallVector<Value> combine(Operation *reduce, ValueRange partials,
                             const Index &first, int64_t count,
                             int64_t distance) const {
    return llvm::map_to_vector(llvm::seq(partials.size()), [&](size_t index) {
      return combinePairwise(
          b, reduce->getRegion(index), 0, count, [&](int64_t other) -> Value {
            return other == 0
                       ? partials[index]
                       : shared.load(getOffset(index, first + other * distance),
                                     lanes);
          });
    });
  }

private:
  static int64_t countLanes(Value partial) {
    auto vector = dyn_cast<VectorType>(partial.getType());
    return vector ? vector.getNumElements() : 1;
  }
  Value allocate(gpu::LaunchOp launch, MappingAttr mapping,
                 ValueRange partials) const {
    auto type = MemRefType::get(
        {static_cast<int64_t>(partials.size()), mapping.getBlock(), lanes},
        getElementTypeOrSelf(partials.front()), AffineMap(),
        b.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup));
    return launch.addWorkgroupAttribution(type, b.getLoc());
  }
  Index getOffset(size_t index, const Index &owner) const {
    return shared.getOffset({static_cast<int64_t>(index), owner, 0});
  }

  ImplicitLocOpBuilder &b;
  int64_t lanes;
  FlatMemRef shared;
  Index thread;
};
} // namespace

/// Combines a team that has no shuffles. In each round, one in every few of the
/// members that are left takes over the partial results of the others.
static void combineInRounds(ImplicitLocOpBuilder &b, const Slots &slots,
                            Operation *reduce, const Index &member,
                            MappingAttr mapping, SmallVector<Value> &partials) {
  // A barrier costs about as much as this many loads of shared memory.
  constexpr int64_t kRadix = 16;
  int64_t split = mapping.getSplit();
  auto isLeft = [&](int64_t step) {
    return buildIsLess(b, delinearize(b, member, {split / step, step})[1], 1);
  };
  for (int64_t step = 1; step < split; step *= kRadix) {
    {
      // The slots of the others may still be read.
      OpBuilder::InsertionGuard guard(b);
      if (step > 1)
        enterIf(b, isLeft(step));
      slots.store(partials);
    }
    gpu::BarrierOp::create(b);

    int64_t count = std::min(kRadix, split / step);
    auto branch = scf::IfOp::create(b, ValueRange(partials).getTypes(),
                                    isLeft(step * count),
                                    /*withElseRegion=*/true);
    b.setInsertionPointToStart(branch.thenBlock());
    scf::YieldOp::create(b,
                         slots.combine(reduce, partials, slots.getThread(),
                                       count, step * mapping.getSplitStride()));
    b.setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(b, partials);
    b.setInsertionPointAfter(branch);
    partials = branch.getResults();
  }
}

void pooling::mapTeam(ImplicitLocOpBuilder &b, scf::ParallelOp team,
                      Value member, gpu::LaunchOp launch, MappingAttr mapping,
                      TargetAttr target) {
  Operation *reduce = team.getBody()->getTerminator();
  team.getInductionVars().front().replaceAllUsesWith(member);
  team->getBlock()->getOperations().splice(
      team->getIterator(), team.getBody()->getOperations(),
      team.getBody()->begin(), reduce->getIterator());
  SmallVector<Value> partials(reduce->getOperands());

  int64_t distance = mapping.getSplitStride();
  int64_t subgroup = target.getShuffleWidth();
  int64_t span = distance * mapping.getSplit();
  for (; distance < std::min(span, subgroup); distance *= 2) {
    Butterfly butterfly{b, static_cast<int32_t>(distance),
                        static_cast<int32_t>(subgroup)};
    for (auto [partial, reduction] :
         llvm::zip_equal(partials, reduce->getRegions()))
      partial = combine(b, reduction, partial, butterfly.shuffle(partial));
  }

  if (distance < span && !partials.empty()) {
    Slots slots(b, launch, mapping, target, partials);
    if (target.getShuffles()) {
      slots.store(partials);
      gpu::BarrierOp::create(b);
      // Only the first member stores; the others read along to stay in bounds.
      SmallVector<Index> place =
          delinearize(b, slots.getThread(),
                      {mapping.getBlock() / span, span / distance, distance});
      partials = slots.combine(reduce, partials, place[0] * span + place[2],
                               span / distance, distance);
    } else {
      combineInRounds(b, slots, reduce, Index(b, member), mapping, partials);
    }
  }
  IRRewriter(b).replaceOp(team, partials);
}
