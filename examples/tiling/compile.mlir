// Gives each average vectors of 4 outputs, and compiles the module's pools.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.consumed}) {
    %pool = transform.structured.match ops{["pooling.avg"]} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.pooling.set_schedule
        #pooling_codegen.schedule<cpu, tile = [4], lanes = 4, unroll = 1> on %pool : !transform.any_op
    %compiled = transform.pooling.apply_codegen %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
