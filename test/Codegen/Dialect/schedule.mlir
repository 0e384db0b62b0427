// RUN: pooling-opt %s --split-input-file --verify-diagnostics | pooling-opt --split-input-file --mlir-print-local-scope | FileCheck %s

// CHECK: schedule<cpu, tile = [1, 32], lanes = 8, unroll = 2, task = [1, 0], defer_nan = true>
module attributes {test.schedule = #pooling_codegen.schedule<cpu, task = [1, 0], defer_nan = true, unroll = 2, lanes = 8, tile = [1, 32]>} {}

// -----

// CHECK: schedule<cuda, tile = [1], lanes = 4, lanes_over = taps, block = 256, split = 8, split_stride = 4>
module attributes {test.schedule = #pooling_codegen.schedule<cuda, tile = [1], lanes = 4, lanes_over = taps, block = 256, split = 8, split_stride = 4>} {}

// -----

// CHECK: schedule<cpu, tile = [1]>
module attributes {test.schedule = #pooling_codegen.schedule<cpu, tile = [1], lanes = 1, lanes_over = outputs, unroll = 0>} {}

// -----

// expected-error @below {{'lanes' must be a power of two up to 1024, but is 6}}
#lanes = #pooling_codegen.schedule<cpu, tile = [6], lanes = 6>

// -----

// expected-error @below {{'tile' sizes must lie in [1, 1024], but one is 0}}
#tile = #pooling_codegen.schedule<cpu, tile = [4, 0]>

// -----

// expected-error @below {{'task' has 1 sizes, but 'tile' has 2}}
#task = #pooling_codegen.schedule<cpu, tile = [4, 4], task = [1]>

// -----

// expected-error @below {{'block', 'split', 'split_stride' and 'copy_planes' are for cuda}}
#block_on_cpu = #pooling_codegen.schedule<cpu, tile = [4], block = 32>

// -----

// expected-error @below {{'task', 'prefetch' and 'defer_nan' are for cpu}}
#task_on_cuda = #pooling_codegen.schedule<cuda, tile = [4], task = [1], block = 32>

// -----

// expected-error @below {{'block' must be a multiple of 64 up to 1024, but is 96}}
#partial_team = #pooling_codegen.schedule<cuda, tile = [1], block = 96, split = 16, split_stride = 4>
