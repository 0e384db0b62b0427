//===- CodegenOps.td - The tile op -------------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_DIALECT_CODEGENOPS_TD
#define POOLING_CODEGEN_DIALECT_CODEGENOPS_TD

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "pooling/Codegen/Dialect/CodegenAttrs.td"

def PoolingCodegen_TileOp
    : Op<PoolingCodegen_Dialect, "tile", [AttrSizedOperandSegments]> {
  let summary = "Compute one tile of a pool into its destination";
  let description = [{
    Stores a block of `values`, the results of a scheduled pool in
    [linalg form](../linalg-forms.md), to `destinations`. The linalg ops only
    state the pool: they are never run, and are erased with their last tile.

    The block has `sizes` outputs from `origin` on, along the dimensions of the
    tensor that the windows lie over. `inputs` are the tensors at which the pool
    begins, its source first, and the tile reads them from `views`. A view or a
    destination may have any positive strides that keep a vector's lanes contiguous.
    If the source's view, or the destinations, are scratch memory that holds no
    more than the tile's box needs, `at` gives the position of their first element.

    `shifted` lists other buffers that do not begin where their tensor does, by
    their numbers among views and destinations, and then the positions of their
    first elements, one after the other. Such a buffer is a concatenation that
    the tensor lies in, or the scratch memory of [a group](../groups.md). The tile
    may read up to a vector beyond its taps there.

    A vector holds the schedule's `lanes` outputs along dimension `row`. If
    `pixel` is above 1, the next dimension has that size, and a vector spans
    both.

    The other clauses are promises, which spare the tile's code its guards:

    - `origins` gives the values that each coordinate of `origin` can take.
    - `interior` lists the dimensions along which no tap lies in a pad.
    - `partial` lists the only dimensions along which the block may reach past
      the last output. Those outputs are not stored.

    ```mlir
    affine.for %h = 0 to 28 {
      pooling_codegen.tile %max[0, %c, %h * 2, 16] [1, 1, 2, 32] row 3
          origins [0, 0 to 63, 0 to 54 step 2, 16] interior [3]
          ins(%x : tensor<1x64x112x112xf32> in %xBuffer : memref<1x64x112x112xf32>)
          outs(%yBuffer : memref<1x64x56x56xf32>) : tensor<1x64x56x56xf32>
    }
    ```
  }];
  let arguments = (ins
    Variadic<AnyRankedTensor>:$values,
    Variadic<Index>:$origin,
    Variadic<AnyRankedTensor>:$inputs,
    Arg<Variadic<AnyStridedMemRef>, "the inputs in memory", [MemRead]>:$views,
    Variadic<Index>:$view_origin,
    Arg<Variadic<AnyStridedMemRef>, "the results in memory", [MemWrite]>:$destinations,
    Variadic<Index>:$destination_origin,
    Variadic<Index>:$shifts,
    AffineMapAttr:$origin_map,
    DenseI64ArrayAttr:$sizes,
    ConfinedAttr<I64Attr, [IntNonNegative]>:$row,
    DefaultValuedAttr<ConfinedAttr<I64Attr, [IntPositive]>, "1">:$pixel,
    DenseI64ArrayAttr:$first_origins,
    DenseI64ArrayAttr:$last_origins,
    DenseI64ArrayAttr:$origin_steps,
    DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$interior,
    DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$partial,
    OptionalAttr<AffineMapAttr>:$view_origin_map,
    OptionalAttr<AffineMapAttr>:$destination_origin_map,
    DefaultValuedAttr<DenseI64ArrayAttr, "{}">:$shifted,
    OptionalAttr<AffineMapAttr>:$shift_map
  );
  let assemblyFormat = [{
    $values `` custom<Position>($origin, $origin_map) $sizes
    `row` $row (`pixel` $pixel^)?
    `origins` custom<Ranges>($first_origins, $last_origins, $origin_steps)
    (`interior` $interior^)? (`partial` $partial^)?
    `ins` `(` $inputs `:` type($inputs) `in` $views `:` type($views) `)`
    (`at` custom<Position>($view_origin, $view_origin_map)^)?
    `outs` `(` $destinations `:` type($destinations) `)`
    (`at` custom<Position>($destination_origin, $destination_origin_map)^)?
    (`shifted` $shifted^ `at` custom<Position>($shifts, $shift_map))?
    attr-dict `:` type($values)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// Returns the views, and then the destinations.
    SmallVector<Value> getBuffers() {
      return llvm::to_vector(llvm::concat<Value>(getViews(), getDestinations()));
    }
  }];
}

#endif // POOLING_CODEGEN_DIALECT_CODEGENOPS_TD
