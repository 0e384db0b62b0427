//===- Codegen.cpp - The schedule attribute -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Dialect/Codegen.h"

#include "pooling/Window/SizeList.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling;

#include "pooling/Codegen/Dialect/CodegenDialect.cpp.inc"
#include "pooling/Codegen/Dialect/CodegenEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "pooling/Codegen/Dialect/CodegenAttrs.cpp.inc"

void PoolingCodegenDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "pooling/Codegen/Dialect/CodegenAttrs.cpp.inc"
      >();
}

ScheduleAttr ScheduleAttr::getScalar(MLIRContext *context, unsigned rank,
                                     int64_t lanes, LaneUse use) {
  return get(context, Processor::Cpu, SmallVector<int64_t>(rank, 1), lanes, use,
             /*unroll=*/0, /*task=*/{},
             /*prefetch=*/0, /*defer_nan=*/false,
             /*block=*/0, /*split=*/1, /*split_stride=*/1, /*box=*/{},
             /*copy_planes=*/false, /*two_passes=*/false);
}

LogicalResult ScheduleAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                   Processor processor, ArrayRef<int64_t> tile,
                                   int64_t lanes, LaneUse, int64_t unroll,
                                   ArrayRef<int64_t> task, int64_t prefetch,
                                   bool deferNaN, int64_t block, int64_t split,
                                   int64_t splitStride, ArrayRef<int64_t> box,
                                   bool copyPlanes, bool twoPasses) {
  for (auto [name, value] : {std::pair{"lanes", lanes},
                             {"split", split},
                             {"split_stride", splitStride}})
    if (value < 1 || value > kMaxScheduleFactor || !llvm::isPowerOf2_64(value))
      return emitError() << "'" << name << "' must be a power of two up to "
                         << kMaxScheduleFactor << ", but is " << value;
  for (auto [name, sizes] : {std::pair{"tile", tile}, {"box", box}})
    for (int64_t size : sizes)
      if (size < 1 || size > kMaxScheduleFactor)
        return emitError() << "'" << name << "' sizes must lie in [1, "
                           << kMaxScheduleFactor << "], but one is " << size;
  for (auto [name, sizes] : {std::pair{"task", task}, {"box", box}})
    if (!sizes.empty() && sizes.size() != tile.size())
      return emitError() << "'" << name << "' has " << sizes.size()
                         << " sizes, but 'tile' has " << tile.size();
  for (int64_t size : task)
    if (size < 0 || size > INT32_MAX)
      return emitError() << "'task' sizes must lie in [0, 2^31), but one is "
                         << size;
  for (auto [name, value] :
       {std::pair{"unroll", unroll}, {"prefetch", prefetch}})
    if (value < 0 || value > INT32_MAX)
      return emitError() << "'" << name << "' must lie in [0, 2^31), but is "
                         << value;

  if (box.empty() == (copyPlanes || twoPasses))
    return emitError() << "'box' goes with 'copy_planes' or 'two_passes'";

  if (processor == Processor::Cpu) {
    if (block != 0 || split != 1 || splitStride != 1 || copyPlanes)
      return emitError() << "'block', 'split', 'split_stride' and "
                            "'copy_planes' are for cuda";
    return success();
  }
  if (!task.empty() || prefetch != 0 || deferNaN)
    return emitError() << "'task', 'prefetch' and 'defer_nan' are for cpu";
  int64_t granule = std::max(kWarpSize, split * splitStride);
  if (block < 1 || block > kMaxScheduleFactor || block % granule != 0)
    return emitError() << "'block' must be a multiple of " << granule
                       << " up to " << kMaxScheduleFactor << ", but is "
                       << block;
  return success();
}
