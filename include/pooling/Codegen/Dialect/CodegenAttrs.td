//===- CodegenAttrs.td - Schedules and targets -------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_DIALECT_CODEGENATTRS_TD
#define POOLING_CODEGEN_DIALECT_CODEGENATTRS_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/DialectBase.td"
include "mlir/IR/EnumAttr.td"

def PoolingCodegen_Dialect : Dialect {
  let name = "pooling_codegen";
  let cppNamespace = "::mlir::pooling";
  let summary = "How, and on what, a pool in linalg form is computed";
  let discardableAttrs = (ins
    "::mlir::Attribute":$schedule,
    "::mlir::pooling::GroupAttr":$group,
    "::mlir::pooling::TargetAttr":$target,
    "::mlir::pooling::MappingAttr":$mapping
  );
  let hasOperationAttrVerify = 1;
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
    Goes on a pool's reduction as `pooling_codegen.schedule`. The first word is
    `cpu`, or `cuda` for the blocks and threads of any GPU. Lists have one entry
    for each dimension of the tensor that the windows lie over.

    - `tile` is the register tile: the block of outputs that are computed
      together and share loads and partial results. A GPU thread computes one.
    - `lanes` is the vector width along the innermost dimension. The lanes hold
      neighbouring outputs, or with `lanes_over = taps` neighbouring taps of one
      output. On a CPU `lanes` may exceed that dimension. If the dimension holds
      channels, as in an RGB image, a vector then spans several pixels;
      otherwise the spare lanes are idle.
    - `unroll` counts the innermost pooled dimensions whose taps are unrolled.
      The others get loops. If windows are long along just one dimension, a CPU
      loops only over the taps that all windows of a tile have in common.
    - `task` (CPU) is the number of tiles that one parallel task covers, or 0
      for all of them. Without `task` the kernel is serial.
    - `prefetch` (CPU) is the software prefetch distance, in elements. It holds
      for the input, for what the epilogue reads and for the results.
    - `defer_nan` (CPU) computes a tile's maxima or minima as if there were no
      NaN, which on x86 takes a third of the instructions, and computes the tile
      again exactly if it may have read one.
    - `block` (GPU) is the number of threads in a block.
    - `split` (GPU) threads, a team, share the taps of one tile along the last
      pooled dimension. They are `split_stride` threads apart, and the threads
      in between take neighbouring tiles.
    - `box` is the number of tiles that are staged together in scratch memory:
      a GPU block's shared memory, or a CPU thread's stack. The next two fields
      say what is staged. On a CPU, `box` is 1 along the dimensions that the
      second sweep does not reduce, and `task` counts boxes. A CPU's box may
      also stage nothing, if windows are long along just one dimension: its
      tiles then reduce the taps that they all have in common once.
    - `copy_planes` (GPU) stages the input and the results of a box of whole
      planes, so that global memory is accessed in aligned vectors whatever a
      row's length.
    - `two_passes` runs the pool as a separable filter. A first sweep reduces
      the last pooled dimension into scratch memory, halo included, and a second
      reduces the others from there. Each sweep takes `tile` along the
      dimensions that it reduces, and counts `unroll` among them.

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
    DefaultValuedParameter<"bool", "false", "stage the first sweep">:$two_passes
  );
  let assemblyFormat = [{
    `<` $processor `,` struct($tile, $lanes, $lanes_over, $unroll, $task,
                              $prefetch, $defer_nan, $block, $split,
                              $split_stride, $box, $copy_planes, $two_passes) `>`
  }];
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    /// Returns a schedule for the same processor that computes one vector at a
    /// time, with loops over all taps.
    ScheduleAttr withLoops(int64_t lanes, LaneUse use) const;

    bool isForGpu() const { return getProcessor() != Processor::Cpu; }
    /// The number of neighbouring outputs, or taps, in a vector.
    int64_t getOutputLanes() const {
      return getLanesOver() == LaneUse::Outputs ? getLanes() : 1;
    }
    int64_t getTapLanes() const {
      return getLanesOver() == LaneUse::Taps ? getLanes() : 1;
    }
    /// Whether lanes or threads each reduce a part of a window.
    bool dividesWindows() const { return getTapLanes() > 1 || getSplit() > 1; }
  }];
}

def PoolingCodegen_GroupAttr : AttrDef<PoolingCodegen_Dialect, "Group"> {
  let mnemonic = "group";
  let summary = "Pools that share one nest, and the boxes that it runs over";
  let description = [{
    Goes on the reduction and the epilogue of each member of a
    [group](../groups.md) as `pooling_codegen.group`. The ops of one block that
    have equal attributes form one group.

    A CPU task or a GPU block computes one box of every member in turn. `box`
    has its size along each dimension, or 0 for the whole dimension. It counts
    the outputs of the member that lies behind the largest strides.

    ```mlir
    #pooling_codegen.group<0, box = [1, 1, 32, 0]>
    ```
  }];
  let parameters = (ins
    AttrParameter<"int64_t", "tells the groups of a block apart">:$number,
    PoolingCodegen_Sizes<"outputs per box">:$box
  );
  let assemblyFormat = "`<` $number `,` struct($box) `>`";
  let genVerifyDecl = 1;
}

def PoolingCodegen_TargetKind : I32Enum<"TargetKind", "how a target runs tiles", [
    I32EnumCase<"Cpu", 0, "cpu">, I32EnumCase<"Gpu", 1, "gpu">]> {
  let cppNamespace = "::mlir::pooling";
}

class PoolingCodegen_Count<string default, string summary>
    : DefaultValuedParameter<"int64_t", default, summary>;
class PoolingCodegen_Flag<string summary>
    : DefaultValuedParameter<"bool", "false", summary>;

def PoolingCodegen_TargetAttr : AttrDef<PoolingCodegen_Dialect, "Target"> {
  let mnemonic = "target";
  let summary = "The facts about a processor that code generation depends on";
  let description = [{
    Goes on a module, or on any other op around the pools, as
    `pooling_codegen.target`. `--pooling-attach-target` fills it from LLVM's
    target information or from a table of GPUs. It can also be written by hand.

    A CPU's facts decide only speed: code that was generated for one CPU is
    right on any other. A GPU's `subgroup` must be that of the device, unless
    `shuffles` is false: threads then meet only in shared memory, at barriers.

    On a `cpu`, tiles are grouped into tasks, and a vector may lie anywhere in
    memory. On a `gpu`, each thread computes one tile, and accesses memory in
    naturally aligned vectors of up to `vector_bits` that have no lane masks.

    ```mlir
    // AVX2.
    #pooling_codegen.target<cpu, vector_bits = 256, registers = 16,
                            scratch_bytes = 131072, masked_load_bits = 32>
    // AMD's CDNA.
    #pooling_codegen.target<gpu, vector_bits = 128, registers = 256,
                            scratch_bytes = 65536, half_max = true, subgroup = 64>
    ```
  }];
  let parameters = (ins
    EnumParameter<PoolingCodegen_TargetKind>:$kind,
    AttrParameter<"int64_t",
        "width of a CPU's vector register, or of a GPU thread's widest access">
        :$vector_bits,
    AttrParameter<"int64_t",
        "vector registers of a CPU, or 32-bit registers of a GPU thread">
        :$registers,
    AttrParameter<"int64_t",
        "stack that a CPU task may take, or shared memory of a GPU block">
        :$scratch_bytes,
    PoolingCodegen_Count<"0",
        "narrowest element that has a cheap masked load; 0 for none">
        :$masked_load_bits,
    PoolingCodegen_Flag<"whether masked stores are cheap">:$masked_store,
    PoolingCodegen_Count<"128",
        "width within which 8-bit and 16-bit elements shuffle cheaply">
        :$shuffle_bits,
    PoolingCodegen_Flag<"whether one instruction gives a maximum that keeps NaN">
        :$nan_max,
    PoolingCodegen_Flag<"whether f16 and bf16 have a maximum of their own">
        :$half_max,
    PoolingCodegen_Count<"64", "size of a cache line">:$cache_line,
    PoolingCodegen_Count<"32768", "size of the L1 data cache">:$l1_bytes,
    PoolingCodegen_Count<"8", "associativity of the L1 data cache">:$l1_ways,
    PoolingCodegen_Count<"1048576", "size of a core's L2 cache">:$l2_bytes,
    PoolingCodegen_Count<"16777216", "size of the last-level cache">:$llc_bytes,
    PoolingCodegen_Count<"1", "threads in a warp or wavefront">:$subgroup,
    PoolingCodegen_Count<"1024", "most threads in a block">:$max_block,
    PoolingCodegen_Count<"131072", "threads that saturate a GPU's memory system">
        :$saturating_threads,
    DefaultValuedParameter<"bool", "true",
        "whether a subgroup's threads exchange registers">:$shuffles,
    DefaultValuedParameter<"bool", "true", "whether a GPU has f64">:$f64,
    PoolingCodegen_Count<"64", "widest integer that a GPU updates atomically">
        :$atomic_bits
  );
  let assemblyFormat = [{
    `<` $kind `,` struct($vector_bits, $registers, $scratch_bytes,
                         $masked_load_bits, $masked_store, $shuffle_bits,
                         $nan_max, $half_max, $cache_line, $l1_bytes, $l1_ways,
                         $l2_bytes, $llc_bytes, $subgroup, $max_block,
                         $saturating_threads, $shuffles, $f64, $atomic_bits) `>`
  }];
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    /// Returns the target of `op` or of the nearest op around it, or null.
    static TargetAttr lookup(Operation *op);

    bool isGpu() const { return getKind() == TargetKind::Gpu; }
    /// Whether vectors must be aligned in memory. They can then neither overlap
    /// nor be masked, so a position is guarded by a branch or a clamp.
    bool needsAlignedVectors() const { return isGpu(); }
    /// Whether a thread stalls on the first use of a load, so that it should
    /// issue all its loads first.
    bool issuesInOrder() const { return isGpu(); }
    /// The threads that exchange values without shared memory.
    int64_t getShuffleWidth() const { return getShuffles() ? getSubgroup() : 1; }
    int64_t getVectorBytes() const { return getVectorBits() / 8; }
    bool hasMaskedLoads(unsigned elementBits) const {
      return getMaskedLoadBits() != 0 && elementBits >= getMaskedLoadBits();
    }
  }];
}

def PoolingCodegen_Worker : I32Enum<"Worker", "what runs a loop's iterations", [
    I32EnumCase<"Threads", 0, "threads">, I32EnumCase<"Blocks", 1, "blocks">]> {
  let cppNamespace = "::mlir::pooling";
}

def PoolingCodegen_MappingAttr : AttrDef<PoolingCodegen_Dialect, "Mapping"> {
  let mnemonic = "mapping";
  let summary = "How a parallel loop over tiles runs on a GPU";
  let description = [{
    Goes on the outermost loop of a GPU's nest as `pooling_codegen.mapping`, and
    tells `--pooling-map-tiles` how to launch it.

    - With `threads`, each iteration gets one thread, or a team of `split`
      threads that are `split_stride` apart.
    - With `blocks`, each iteration gets one block, whose threads share the
      parallel loops and the copies in its body.

    ```mlir
    #pooling_codegen.mapping<threads, block = 256, split = 32>
    ```
  }];
  let parameters = (ins
    EnumParameter<PoolingCodegen_Worker>:$worker,
    AttrParameter<"int64_t", "threads per block">:$block,
    PoolingCodegen_Count<"1", "threads per iteration">:$split,
    PoolingCodegen_Count<"1", "their distance">:$split_stride
  );
  let assemblyFormat = "`<` $worker `,` struct($block, $split, $split_stride) `>`";
  let genVerifyDecl = 1;
}

#endif // POOLING_CODEGEN_DIALECT_CODEGENATTRS_TD
