//===- Tuner.cpp - Choose schedules by timing them ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Pools are tuned one after the other, each within its whole function. A trial
// and the code that it challenges take turns, so that a drift in the machine's
// speed touches both alike. The best of many noisy trials looks better than it
// is, so it must then beat the default again.
//
//===----------------------------------------------------------------------===//

#include "Tuner.h"

#include "TestBench.h"

#include "pooling/Codegen/ABI/Variants.h"
#include "pooling/Codegen/Schedule/Alternatives.h"
#include "pooling/Compiler/TensorTypes.h"
#include "pooling/Support/Interrupts.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

constexpr unsigned kMaxTrials = 20;
constexpr unsigned kTurnsInRace = 7, kFinalRaces = 3;
/// A winner takes less than this share of its rival's time.
constexpr double kClearLead = 0.98;

namespace {
/// The least time of each side, since other processes can only add to one.
struct Race {
  double getRatio() const { return challenger / rival; }
  bool isWon() const { return getRatio() < kClearLead; }

  double challenger = HUGE_VAL, rival = HUGE_VAL;
};

class FunctionTuner {
public:
  FunctionTuner(func::FuncOp function, int32_t threads, TrialLoader load,
                Progress progress)
      : function(function), load(load), progress(progress), bench(threads) {}

  /// Compiles the function as it is, and runs it on inputs of `shapes`.
  Error prepare(ArrayRef<SmallVector<int64_t>> shapes);
  Error tune(Operation *pool, unsigned number, unsigned count);

private:
  Expected<std::unique_ptr<Executable>> compile();
  Expected<Race> race(const Executable &challenger, const Executable &rival);
  Expected<Race> challenge(const Executable &rival,
                           std::unique_ptr<Executable> &challenger);

  func::FuncOp function;
  TrialLoader load;
  Progress progress;
  TestBench bench;
  /// The function's code with the schedules that have won so far.
  std::unique_ptr<Executable> incumbent;
};
} // namespace

static Attribute getSchedule(Operation *op) {
  return op->getDiscardableAttr(getScheduleAttrName());
}

static void setSchedule(Operation *op, Attribute schedule) {
  op->setDiscardableAttr(getScheduleAttrName(), schedule);
}

static bool addsFloats(Operation *op) {
  return op->walk([](arith::AddFOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

/// Returns the function alone, compiled.
Expected<std::unique_ptr<Executable>> FunctionTuner::compile() {
  auto whole = function->getParentOfType<ModuleOp>();
  OwningOpRef<ModuleOp> module = whole.cloneWithoutRegions();
  Block &body = module->getBodyRegion().emplaceBlock();
  for (Operation &op : whole.getOps())
    if (auto other = dyn_cast<func::FuncOp>(op);
        !other || other == function || !other.isPublic())
      body.push_back(op.clone());
  // Its variants are tuned by themselves.
  for (Operation &op : body)
    op.removeDiscardableAttr(kVariantsAttrName);
  return load(*module);
}

static Expected<SmallVector<int64_t>>
getInputSizes(const PoolingFunction &function,
              ArrayRef<SmallVector<int64_t>> shapes) {
  SmallVector<int64_t> sizes;
  for (const PoolingTensorType &type : getInputs(function))
    llvm::append_range(sizes, getShape(type));
  if (!llvm::is_contained(sizes, POOLING_DYNAMIC_SIZE))
    return sizes;
  std::string inputs = toString(getInputs(function));
  if (shapes.empty())
    return makeArgumentError("it needs a shape for each of its inputs " +
                             inputs);
  auto fits = [](const PoolingTensorType &type, ArrayRef<int64_t> shape) {
    return isInstance(
        {type.elementType, static_cast<int32_t>(shape.size()), shape.data()},
        type);
  };
  if (!llvm::equal(getInputs(function), shapes, fits))
    return makeArgumentError("the shapes do not fit its inputs " + inputs);
  sizes.clear();
  for (ArrayRef<int64_t> shape : shapes)
    llvm::append_range(sizes, shape);
  return sizes;
}

Error FunctionTuner::prepare(ArrayRef<SmallVector<int64_t>> shapes) {
  if (Error error = compile().moveInto(incumbent))
    return error;
  Expected<SmallVector<int64_t>> sizes =
      getInputSizes(*incumbent->getModule().functions, shapes);
  if (!sizes)
    return sizes.takeError();
  return llvm::handleErrors(
      bench.prepare(*incumbent, *sizes), [](const StatusError &cause) {
        return makeError(cause.getStatus(),
                         cause.getStatus() == POOLING_BAD_INDEX
                             ? "it takes indices, and random ones are invalid"
                             : cause.message());
      });
}

Expected<Race> FunctionTuner::race(const Executable &challenger,
                                   const Executable &rival) {
  Race race;
  for (unsigned turn = 0; turn < kTurnsInRace; ++turn) {
    double own = 0, other = 0;
    if (Error error = bench.time(rival).moveInto(other))
      return error;
    if (Error error = bench.time(challenger).moveInto(own))
      return error;
    race = {std::min(race.challenger, own), std::min(race.rival, other)};
  }
  return race;
}

/// Compiles, checks and races the function as it is now.
Expected<Race>
FunctionTuner::challenge(const Executable &rival,
                         std::unique_ptr<Executable> &challenger) {
  if (Error error = compile().moveInto(challenger))
    return error;
  if (Error error = bench.check(*challenger, addsFloats(function)))
    return error;
  return race(*challenger, rival);
}

Error FunctionTuner::tune(Operation *pool, unsigned number, unsigned count) {
  Attribute original = getSchedule(pool), best = original;
  std::unique_ptr<Executable> bestCode;
  progress(formatv("tuning @{0}, pool {1} of {2}, from {3}", function.getName(),
                   number, count, original));

  // Once all alternatives have had their trial, the leader's follow.
  SetVector<Attribute> queue;
  queue.insert(original);
  for (unsigned trial = 1; trial <= kMaxTrials; ++trial) {
    if (trial == queue.size()) {
      setSchedule(pool, best);
      queue.insert_range(listAlternativeSchedules(pool));
      if (trial == queue.size())
        break;
    }
    setSchedule(pool, queue[trial]);
    std::unique_ptr<Executable> code;
    Expected<Race> race = challenge(bestCode ? *bestCode : *incumbent, code);
    std::string outcome;
    if (race) {
      outcome = formatv("{0,10:F1} us, {1:F2} of the best so far",
                        race->challenger * 1e6, race->getRatio());
      if (race->isWon()) {
        best = queue[trial];
        bestCode = std::move(code);
      }
    } else if (InterruptScope::poll()) {
      return race.takeError();
    } else {
      outcome = "dropped, as " + toString(race.takeError());
    }
    progress(formatv("{0,4}. {1}: {2}", trial, outcome, queue[trial]));
  }

  setSchedule(pool, original);
  auto conclude = [&](const std::string &line) {
    progress(line);
    return Error::success();
  };
  if (!bestCode)
    return conclude("kept the default");
  double ratio = 0;
  for (unsigned round = 0; round < kFinalRaces; ++round) {
    Expected<Race> decider = race(*bestCode, *incumbent);
    if (!decider)
      return decider.takeError();
    if (!decider->isWon())
      return conclude("kept the default, as the lead over it did not repeat");
    ratio = std::max(ratio, decider->getRatio());
  }
  setSchedule(pool, best);
  incumbent = std::move(bestCode);
  return conclude(
      formatv("chose {0}, at {1:F2} of the default's time", best, ratio));
}

DenseSet<Attribute> pooling::collectSchedules(ModuleOp module) {
  DenseSet<Attribute> schedules;
  module.walk([&](Operation *op) {
    if (Attribute schedule = getSchedule(op))
      schedules.insert(schedule);
  });
  return schedules;
}

Error pooling::tuneSchedules(ModuleOp module, const DenseSet<Attribute> &fixed,
                             const TuningOptions &options, TrialLoader load,
                             Progress progress) {
  SmallVector<std::string> refusals;
  bool hasTuned = false;
  for (auto function : module.getOps<func::FuncOp>()) {
    SmallVector<Operation *> pools;
    function.walk([&](Operation *op) {
      if (!fixed.contains(getSchedule(op)) &&
          !op->hasAttr(getGroupAttrName()) &&
          !listAlternativeSchedules(op).empty())
        pools.push_back(op);
    });
    if (pools.empty() || !function.isPublic())
      continue;

    FunctionTuner tuner(function, options.threads, load, progress);
    if (Error error = tuner.prepare(options.shapes)) {
      // A variant for other sizes than the given ones keeps its default.
      std::string reason = toString(std::move(error));
      if (llvm::is_contained(getListedFunctions(module), function))
        refusals.push_back(
            formatv("cannot tune @{0}: {1}", function.getName(), reason));
      continue;
    }
    hasTuned = true;
    for (auto [index, pool] : llvm::enumerate(pools))
      if (Error error = tuner.tune(pool, index + 1, pools.size()))
        return error;
  }
  if (!hasTuned && !refusals.empty())
    return makeArgumentError(refusals.front());
  if (!hasTuned)
    progress("no pool has a schedule left to choose");
  for (const std::string &refusal : refusals)
    progress(refusal);
  return Error::success();
}
