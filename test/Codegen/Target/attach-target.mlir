// DEFINE: %{x86} = triple=x86_64-linux-gnu

// RUN: pooling-opt %s --pooling-attach-target='%{x86} cpu=x86-64' | FileCheck %s --check-prefix=SSE2
// SSE2: target<cpu, vector_bits = 128, registers = 16, scratch_bytes = 131072>

// RUN: pooling-opt %s --pooling-attach-target='%{x86} cpu=znver3' | FileCheck %s --check-prefix=AVX2
// RUN: pooling-opt %s --pooling-attach-target='%{x86} cpu=x86-64-v3 vector-bits=256' | FileCheck %s --check-prefix=AVX2
// AVX2: target<cpu, vector_bits = 256, registers = 16, scratch_bytes = 131072, masked_load_bits = 32>

// RUN: pooling-opt %s --pooling-attach-target='%{x86} cpu=skylake-avx512' | FileCheck %s --check-prefix=AVX512
// AVX512: target<cpu, vector_bits = 512, registers = 32, {{.*}}masked_load_bits = 8, masked_store = true, shuffle_bits = 512>

// RUN: pooling-opt %s --pooling-attach-target='triple=aarch64-linux-gnu cpu=apple-m1' | FileCheck %s --check-prefix=NEON
// NEON: target<cpu, vector_bits = 128, registers = 32, scratch_bytes = 131072, nan_max = true

// RUN: pooling-opt %s --pooling-attach-target=target=cuda | FileCheck %s --check-prefix=CUDA
// CUDA: target<gpu, vector_bits = 128, registers = 255, scratch_bytes = 49152, {{.*}}subgroup = 32>

// RUN: pooling-opt %s --pooling-attach-target='target=rocm chip=gfx90a' -o %t.cdna
// RUN: FileCheck %s --input-file=%t.cdna --check-prefix=CDNA
// A target that is there already is kept.
// RUN: pooling-opt %t.cdna --pooling-attach-target | FileCheck %s --check-prefix=CDNA
// CDNA: target<gpu, {{.*}}scratch_bytes = 65536, {{.*}}subgroup = 64>

// RUN: pooling-opt %s --pooling-attach-target='target=rocm chip=gfx1100' | FileCheck %s --check-prefix=RDNA
// RDNA: subgroup = 32>

// RUN: pooling-opt %s --pooling-attach-target='target=opencl chip=adreno' | FileCheck %s --check-prefix=ADRENO
// ADRENO: scratch_bytes = 32768, subgroup = 64, max_block = 256, {{.*}}shuffles = false, f64 = false, atomic_bits = 32>
// Without shuffles, the subgroup decides only speed.
// RUN: pooling-opt %s --pooling-attach-target='target=opencl chip=mali' \
// RUN:   | pooling-opt --pooling-attach-target=target=cuda | FileCheck %s --check-prefix=MALI
// MALI: subgroup = 16, {{.*}}shuffles = false, f64 = false>

// RUN: pooling-opt %t.cdna --pooling-detach-target | FileCheck %s --check-prefix=NONE
// NONE: module {

// RUN: not pooling-opt %t.cdna --pooling-attach-target=target=cpu 2>&1 | FileCheck %s --check-prefix=KIND
// KIND: the source is for a gpu, but the target is cpu
// RUN: not pooling-opt %t.cdna --pooling-attach-target=target=cuda 2>&1 | FileCheck %s --check-prefix=SUBGROUP
// SUBGROUP: the source is for subgroups of 64 with 65536 bytes of shared memory, but cuda has 32 and 49152
// RUN: not pooling-opt %t.cdna --pooling-attach-target=target=opencl 2>&1 | FileCheck %s --check-prefix=SHUFFLES
// SHUFFLES: the source is for a GPU with shuffles, which opencl lacks
// RUN: not pooling-opt %s --pooling-attach-target=target=tpu 2>&1 | FileCheck %s --check-prefix=FAMILY
// FAMILY: unknown target 'tpu'; the targets are cpu, cuda, opencl and rocm
// RUN: not pooling-opt %s --pooling-attach-target='target=cuda chip=gfx942' 2>&1 | FileCheck %s --check-prefix=CHIP
// CHIP: unknown chip 'gfx942' for cuda

module {}
