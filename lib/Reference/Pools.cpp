//===- Pools.cpp - Max, min, avg, sum and lp ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Ops.h"
#include "Windows.h"

#include <algorithm>
#include <cmath>
#include <limits>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::reference;

namespace {
/// What a pool does with each window.
class Pool {
public:
  Pool(PoolOpInterface op, const Tensor &input, const Windows &windows)
      : input(input), windows(windows), format(Format::of(input)),
        accumulator(*Format::get(op.getAccTypeAttr()
                                     ? op.getAccTypeAttr().getValue()
                                     : Float64Type::get(op.getContext()))),
        rescale(op.getRescaleAttr()),
        zeroPoint(rescale ? rescale.getInputZeroPoint() : 0),
        takesMagnitudes(op.getAbs()),
        ignoresNan(format.isFloat() && op.getNan() == NanMode::Ignore) {}

  /// Returns the greatest or least value, and the number of its tap among the
  /// valid ones unless there is none.
  std::pair<double, std::optional<int64_t>> select(const Window &window,
                                                   bool isMax) {
    double best = ignoresNan        ? std::numeric_limits<double>::quiet_NaN()
                  : !isMax          ? format.getGreatest()
                  : takesMagnitudes ? 0
                                    : format.getLeast();
    std::optional<int64_t> winner;
    int64_t number = 0;
    windows.forEachTap(window, [&](int64_t tap) {
      double value = load(tap);
      bool isBetter = isMax ? value > best : value < best;
      bool winsByNan = ignoresNan ? std::isnan(best) && !std::isnan(value)
                                  : std::isnan(value);
      if (!winner || isBetter || winsByNan) {
        best = value;
        winner = number;
      }
      ++number;
    });
    if (rescale)
      best = divideIntegers(static_cast<int64_t>(best) - zeroPoint, 1, rescale);
    return {best, winner};
  }

  double mean(const Window &window, int64_t divisor) {
    if (format.isFloat())
      return accumulator.convert(sumPowers(window, 1) /
                                 static_cast<double>(divisor));
    int64_t sum = 0;
    windows.forEachTap(window, [&](int64_t tap) {
      sum += format.loadInteger(input, tap) - zeroPoint;
    });
    return divideIntegers(sum, divisor, rescale);
  }

  double norm(const Window &window, double p, double gain, int64_t divisor) {
    double mean = gain * sumPowers(window, p) / static_cast<double>(divisor);
    return accumulator.convert(power(mean, 1 / p));
  }

private:
  double load(int64_t tap) const {
    double value = format.load(input, tap);
    return takesMagnitudes ? std::abs(value) : value;
  }

  double sumPowers(const Window &window, double p) {
    double sum = 0;
    windows.forEachTap(window, [&](int64_t tap) {
      double term = p == 1 ? load(tap) : power(load(tap), p);
      sum += accumulator.convert(term);
    });
    // Rounding each addition would make the error grow with the window.
    return accumulator.convert(sum);
  }

  const Tensor &input;
  const Windows &windows;
  Format format, accumulator;
  RescaleAttr rescale;
  int64_t zeroPoint;
  bool takesMagnitudes, ignoresNan;
};
} // namespace

static double getBound(FloatAttr bound, double absent) {
  return bound ? bound.getValueAsDouble() : absent;
}

/// Checks that the type of `indices` holds every index of an input of `shape`.
static LogicalResult checkIndexWidth(PoolOpInterface op, const Tensor &indices,
                                     ArrayRef<int64_t> shape) {
  int64_t greatest = ShapedType::getNumElements(
                         pick(shape, op.getIndexSpaceAttr().getDims())) -
                     1;
  if (static_cast<double>(greatest) > Format::of(indices).getGreatest())
    return op.emitOpError() << "index type " << indices.type.getElementType()
                            << " cannot hold the greatest index, " << greatest;
  return success();
}

LogicalResult reference::evaluate(PoolOpInterface op, Frame &frame) {
  const Tensor &input = frame.getTensor(op.getInput());
  FailureOr<Windows> windows = Windows::get(
      op, input.type.getShape(),
      op.getSamples() ? &frame.getTensor(op.getSamples()) : nullptr);
  if (failed(windows))
    return failure();
  Tensor *output = frame.create(op.getOutput(), windows->getPooledShape());
  if (!output)
    return failure();
  Tensor *indices = nullptr;
  if (op.getIndexSpaceAttr()) {
    indices = frame.create(op->getResult(1), windows->getPooledShape());
    if (!indices ||
        failed(checkIndexWidth(op, *indices, input.type.getShape())))
      return failure();
  }

  Format format = Format::of(*output);
  ClampAttr clamp = op.getClampAttr();
  double least = getBound(clamp ? clamp.getMin() : nullptr, format.getLeast());
  double greatest =
      getBound(clamp ? clamp.getMax() : nullptr, format.getGreatest());
  auto fold = [&](function_ref<double(const Window &)> reduce) {
    windows->forEach([&](const Window &window) {
      format.store(*output, window.offset,
                   std::clamp(reduce(window), least, greatest));
    });
    return success();
  };

  Pool pool(op, input, *windows);
  if (isa<SumOp>(op))
    return fold([&](const Window &window) { return pool.mean(window, 1); });
  if (isa<AvgOp>(op))
    return fold([&](const Window &window) {
      return pool.mean(window, windows->getDivisor(window));
    });
  if (auto lp = dyn_cast<LpOp>(*op))
    return fold([&](const Window &window) {
      return pool.norm(window, lp.getPAttr().getValueAsDouble(),
                       lp.getScaled() ? window.getKernelSize() : 1,
                       lp.getDivisor() ? windows->getDivisor(window) : 1);
    });

  bool isMax = isa<MaxOp>(op);
  Format indexFormat = indices ? Format::of(*indices) : Format();
  return fold([&](const Window &window) {
    auto [value, tap] = pool.select(window, isMax);
    if (indices && tap)
      indexFormat.storeInteger(*indices, window.offset,
                               windows->getIndex(window, *tap));
    return value;
  });
}
