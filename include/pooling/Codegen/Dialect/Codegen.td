//===- Codegen.td - The schedule attribute -----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_DIALECT_CODEGEN_TD
#define POOLING_CODEGEN_DIALECT_CODEGEN_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/DialectBase.td"
include "mlir/IR/EnumAttr.td"

def PoolingCodegen_Dialect : Dialect {
  let name = "pooling_codegen";
  let cppNamespace = "::mlir::pooling";
  let summary = "How a pool in linalg form is to be computed";
  let discardableAttrs = (ins "::mlir::Attribute":$schedule);
  let useDefaultAttributePrinterParser = 1;
}

def PoolingCodegen_Processor : I32Enum<"Processor", "what runs a kernel", [
    I32EnumCase<"Cpu", 0, "cpu">, I32EnumCase<"Cuda", 1, "cuda">]> {
  let cppNamespace = "::mlir::pooling";
}

def PoolingCodegen_LaneUse : I32Enum<"LaneUse", "what a vector's lanes hold", [
    I32EnumCase<"Outputs", 0, "outputs">, I32EnumCase<"Taps", 1, "taps">]> {
  let cppNamespace = "::mlir::pooling";
}

class PoolingCodegen_Sizes<string summary>
    : ArrayRefParameter<"int64_t", summary> {
  let parser = "::mlir::pooling::parseSizes($_parser)";
  let printer = "::mlir::pooling::printSizes($_printer, $_self)";
}

class PoolingCodegen_OptionalSizes<string summary>
    : PoolingCodegen_Sizes<summary> {
  let defaultValue = cppStorageType # "()";
  let comparator = cppType # "($_lhs) == " # cppType # "($_rhs)";
}

def PoolingCodegen_LanesOver : EnumParameter<PoolingCodegen_LaneUse> {
  let defaultValue = "::mlir::pooling::LaneUse::Outputs";
}

def PoolingCodegen_ScheduleAttr : AttrDef<PoolingCodegen_Dialect, "Schedule"> {
  let mnemonic = "schedule";
  let summary = "Tiles, vectors and threads of one pool";
  let description = [{
    Goes on a pool's reduction as `pooling_codegen.schedule`. Lists have one
    entry for each dimension of the tensor that the windows lie over.

    - `tile` is the block of outputs computed together in registers, sharing
      loads and partial folds. A CUDA thread computes one tile.
    - `lanes` is the vector width along the innermost dimension. The lanes hold
      neighbouring outputs, or with `lanes_over = taps` neighbouring taps of one
      output. On a CPU it may exceed that dimension: lanes then run on through
      the next pixels if the dimension holds their channels, and are otherwise
      left idle.
    - `unroll` counts the innermost pooled dimensions whose taps are unrolled.
      The others get loops. If windows are long along just one dimension, a CPU
      loops only over the taps that all windows of a tile have in common.
    - `task` (CPU) is the number of tiles that one task covers, or 0 for all of
      them. Without it the kernel is serial.
    - `prefetch` (CPU) is the distance, in elements of the input, at which sliding
      and global windows prefetch what will be read later.
    - `defer_nan` (CPU) computes a tile's maxima or minima as if there were no
      NaN, which on x86 takes a third of the instructions, and computes the tile
      again exactly if it may have read one.
    - `block` (CUDA) is the number of threads in a block.
    - `split` (CUDA) threads share the taps of one tile along the last pooled
      dimension. They are `split_stride` threads apart, and the threads in
      between take neighbouring tiles.
    - `box` is the number of tiles that are worked on together, in either or both
      of the next two ways: by a CUDA block through shared memory, or by a CPU
      thread through its stack. On a CPU it is 1 along the dimensions that a
      second pass does not fold, and `task` counts boxes.
    - `copy_planes` (CUDA) copies the input of a box of whole planes to shared
      memory, and its results back, 16 bytes at a time whatever a row's length.
    - `two_passes` first folds the last pooled dimension into that memory, halo
      included, and then the others from there. Each pass takes `tile` along the
      dimensions that it folds, and counts `unroll` among them.

    ```mlir
    #pooling_codegen.schedule<cpu, tile = [1, 1, 1, 32], lanes = 8, unroll = 2,
                              task = [1, 1, 0, 0]>
    #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], lanes = 4,
                              lanes_over = taps, block = 256, split = 32>
    ```
  }];
  let parameters = (ins
    EnumParameter<PoolingCodegen_Processor>:$processor,
    PoolingCodegen_Sizes<"outputs per register tile">:$tile,
    DefaultValuedParameter<"int64_t", "1", "vector width">:$lanes,
    PoolingCodegen_LanesOver:$lanes_over,
    DefaultValuedParameter<"int64_t", "0", "unrolled dimensions">:$unroll,
    PoolingCodegen_OptionalSizes<"tiles per CPU task">:$task,
    DefaultValuedParameter<"int64_t", "0", "prefetch distance">:$prefetch,
    DefaultValuedParameter<"bool", "false", "check NaNs by tile">:$defer_nan,
    DefaultValuedParameter<"int64_t", "0", "threads per block">:$block,
    DefaultValuedParameter<"int64_t", "1", "threads per tile">:$split,
    DefaultValuedParameter<"int64_t", "1", "their distance">:$split_stride,
    PoolingCodegen_OptionalSizes<"tiles staged together">:$box,
    DefaultValuedParameter<"bool", "false", "stage planes">:$copy_planes,
    DefaultValuedParameter<"bool", "false", "stage row folds">:$two_passes
  );
  let assemblyFormat = [{
    `<` $processor `,` struct($tile, $lanes, $lanes_over, $unroll, $task,
                              $prefetch, $defer_nan, $block, $split,
                              $split_stride, $box, $copy_planes, $two_passes) `>`
  }];
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    /// One output at a time on one CPU thread, with loops over all taps.
    static ScheduleAttr getScalar(MLIRContext *context, unsigned rank,
                                  int64_t lanes = 1,
                                  LaneUse use = LaneUse::Outputs);

    bool isCuda() const { return getProcessor() == Processor::Cuda; }
    /// The number of neighbouring outputs, or taps, in a vector.
    int64_t getOutputLanes() const {
      return getLanesOver() == LaneUse::Outputs ? getLanes() : 1;
    }
    int64_t getTapLanes() const {
      return getLanesOver() == LaneUse::Taps ? getLanes() : 1;
    }
    /// Whether lanes or threads each fold a part of a window.
    bool dividesWindows() const { return getTapLanes() > 1 || getSplit() > 1; }
  }];
}

#endif // POOLING_CODEGEN_DIALECT_CODEGEN_TD
