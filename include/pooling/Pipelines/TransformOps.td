//===- TransformOps.td - Ops for transform scripts ---------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PIPELINES_TRANSFORMOPS_TD
#define POOLING_PIPELINES_TRANSFORMOPS_TD

include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "pooling/Codegen/Dialect/CodegenAttrs.td"

class Pooling_TransformOp<string mnemonic, list<Trait> traits>
    : Op<Transform_Dialect, "pooling." # mnemonic,
         !listconcat(traits, [TransformOpInterface, TransformEachOpTrait])> {
  let cppNamespace = "::mlir::pooling";
  let extraClassDeclaration = [{
    ::mlir::DiagnosedSilenceableFailure
    applyToOne(::mlir::transform::TransformRewriter &rewriter,
               ::mlir::Operation *payload,
               ::mlir::transform::ApplyToEachResultList &results,
               ::mlir::transform::TransformState &state);
  }];
}

def Pooling_ApplyCodegenOp : Pooling_TransformOp<"apply_codegen",
    [FunctionalStyleTransformOpTrait, MemoryEffectsOpInterface]> {
  let summary = "Run --pooling-codegen on functions or modules";
  let description = [{
    Turns the pools in each op of `root` into vector code. The clauses are the
    options of `--pooling-codegen`, and come in any order.

    ```mlir
    %compiled = transform.pooling.apply_codegen %function target = "cuda" chip = "sm_90"
        : (!transform.any_op) -> !transform.any_op
    ```

    The op consumes `root`, which invalidates the handles to ops inside it, and
    returns a handle to the same functions or modules.

    The failure is silenceable if an op is neither a module nor a function, and
    definite if the pipeline fails or the op holds the running script.
  }];
  let arguments = (ins
    TransformHandleTypeInterface:$root,
    OptionalAttr<StrAttr>:$target,
    OptionalAttr<StrAttr>:$chip,
    OptionalAttr<StrAttr>:$triple,
    OptionalAttr<StrAttr>:$cpu,
    OptionalAttr<StrAttr>:$features,
    UnitAttr:$all_reductions
  );
  let results = (outs TransformHandleTypeInterface:$compiled);
  let assemblyFormat = [{
    $root oilist(`target` `=` $target | `chip` `=` $chip | `triple` `=` $triple
                 | `cpu` `=` $cpu | `features` `=` $features
                 | `all_reductions` $all_reductions)
    attr-dict `:` functional-type(operands, results)
  }];
}

def Pooling_SetScheduleOp : Pooling_TransformOp<"set_schedule",
    [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Put a schedule on pools";
  let description = [{
    Sets [`pooling_codegen.schedule`](schedule.md#scheduleattr) on each op of
    `pools`, in place of any that it has. Code generation checks that the
    schedule fits the pool and the target.

    ```mlir
    transform.pooling.set_schedule #pooling_codegen.schedule<cpu, tile = [1, 16], lanes = 8> on %pool
        : !transform.any_op
    ```

    The op only reads its handle. The failure is silenceable for an op that is
    not a pooling op with a reduction, a TOSA pool or a linalg reduction.
  }];
  let arguments = (ins
    TransformHandleTypeInterface:$pools,
    PoolingCodegen_ScheduleAttr:$schedule
  );
  let assemblyFormat =
      "qualified($schedule) `on` $pools attr-dict `:` type($pools)";
}

#endif // POOLING_PIPELINES_TRANSFORMOPS_TD
