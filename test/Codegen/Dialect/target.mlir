// RUN: pooling-opt %s --split-input-file --verify-diagnostics | pooling-opt --split-input-file | FileCheck %s

// CHECK: target<cpu, vector_bits = 128, registers = 32, scratch_bytes = 4096, nan_max = true, l1_ways = 4>
module attributes {pooling_codegen.target = #pooling_codegen.target<cpu,
    l1_ways = 4, nan_max = true, registers = 32, vector_bits = 128, scratch_bytes = 4096, cache_line = 64>} {}

// -----

// expected-error @below {{'subgroup' must be a power of two up to 128, but is 48}}
#subgroup = #pooling_codegen.target<gpu, vector_bits = 128, registers = 64, scratch_bytes = 0, subgroup = 48>

// -----

// expected-error @below {{'registers' must lie in [1, 2^31), but is 0}}
#registers = #pooling_codegen.target<cpu, vector_bits = 128, registers = 0, scratch_bytes = 0>

// -----

// expected-error @below {{'pooling_codegen.target' must be a #pooling_codegen.target, but is "avx2"}}
module attributes {pooling_codegen.target = "avx2"} {}

// -----

// expected-error @below {{'split' is for 'threads'}}
#split = #pooling_codegen.mapping<blocks, block = 64, split = 2>
