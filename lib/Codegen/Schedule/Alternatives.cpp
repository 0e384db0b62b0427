//===- Alternatives.cpp - Other schedules worth timing --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Schedule/Alternatives.h"

#include "CpuSchedule.h"
#include "TileWork.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::pooling;

/// A tile with more loads than this takes seconds to compile.
constexpr double kMaxUnrolledLoads = 600;

namespace {
class AlternativeList {
public:
  AlternativeList(const Pool &pool, TargetAttr target, ScheduleAttr current)
      : pool(pool), target(target), current(pool, target, current) {}

  void addRejectedChoices();
  void addNeighbours();
  SmallVector<ScheduleAttr> take() { return schedules.takeVector(); }

private:
  void add(const Candidate &candidate);
  void addResized(Candidate candidate);
  void addDoubleAndHalf(function_ref<int64_t &(Candidate &)> getField,
                        int64_t step);

  const Pool &pool;
  TargetAttr target;
  Candidate current;
  SetVector<ScheduleAttr, SmallVector<ScheduleAttr>> schedules;
};
} // namespace

void AlternativeList::add(const Candidate &candidate) {
  // Invalid candidates are expected, and concern nobody.
  ScopedDiagnosticHandler silence(pool.reduction->getContext(),
                                  [](Diagnostic &) {});
  ScheduleAttr schedule = candidate.getCheckedAttr();
  if (!schedule || schedule == current.getAttr() ||
      failed(checkSchedule(pool, schedule, target)))
    return;
  if (candidate.hasTwoSweeps ||
      TileWork(candidate).unrolledLoads <=
          std::max(kMaxUnrolledLoads, TileWork(current).unrolledLoads))
    schedules.insert(schedule);
}

/// Adds `candidate`, with tasks and a prefetch distance that suit its tile.
void AlternativeList::addResized(Candidate candidate) {
  if (!target.isGpu()) {
    distributeCpuTiles(candidate);
    if (current.prefetch == 0)
      candidate.prefetch = 0;
  }
  add(candidate);
}

void AlternativeList::addRejectedChoices() {
  for (Decision decision :
       llvm::enum_seq_inclusive(Decision::None, Decision::Last,
                                llvm::force_iteration_on_noniterable_enum))
    add(chooseSchedule(pool, target, decision));
  Candidate chosen = chooseSchedule(pool, target);
  for (ArrayRef<int64_t> tile : chosen.rivalTiles) {
    Candidate rival = chosen;
    rival.tile.assign(tile);
    addResized(rival);
  }
}

/// The field stays a multiple of `step`.
void AlternativeList::addDoubleAndHalf(
    function_ref<int64_t &(Candidate &)> getField, int64_t step) {
  int64_t steps = getField(current) / step;
  for (int64_t count : {2 * steps, (steps + 1) / 2}) {
    Candidate neighbour = current;
    getField(neighbour) = count * step;
    addResized(neighbour);
  }
}

void AlternativeList::addNeighbours() {
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(pool.dims.size()))) {
    if (current.getWindow(dim).outputSize.is(1))
      continue;
    // Unpooled dimensions share nothing, and only add accumulators.
    if (pool.dims[dim].isPooled() || dim == current.innermost ||
        current.tile[dim] > 1) {
      bool hasLanes =
          dim == current.innermost && current.laneUse == LaneUse::Outputs;
      addDoubleAndHalf([&](Candidate &c) -> int64_t & { return c.tile[dim]; },
                       hasLanes ? current.lanes : 1);
    }
    if (!current.box.empty())
      addDoubleAndHalf([&](Candidate &c) -> int64_t & { return c.box[dim]; },
                       /*step=*/1);
  }
  if (!target.isGpu())
    return;
  addDoubleAndHalf(std::mem_fn(&Candidate::block), target.getSubgroup());
  if (current.split > 1)
    addDoubleAndHalf(std::mem_fn(&Candidate::split), /*step=*/1);
}

SmallVector<ScheduleAttr> pooling::listAlternativeSchedules(Operation *op) {
  auto reduction = dyn_cast<linalg::GenericOp>(op);
  auto schedule = op->getAttrOfType<ScheduleAttr>(getScheduleAttrName());
  std::optional<Pool> pool;
  if (reduction && schedule)
    pool = llvm::expectedToOptional(Pool::match(reduction));
  if (!pool)
    return {};
  AlternativeList list(*pool, getScheduleTarget(op), schedule);
  list.addRejectedChoices();
  list.addNeighbours();
  return list.take();
}
