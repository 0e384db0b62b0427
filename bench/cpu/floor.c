//===- floor.c - The least memory traffic that a pool can have ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include <stdint.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

typedef int32_t Bits __attribute__((vector_size(VECTOR_BYTES)));

/// Four vectors, so that loads need not wait for each other.
typedef struct Block {
  Bits a, b, c, d;
} Block;

/// Alternates reads and writes in their overall proportion, as a pool does.
/// Each write depends on all reads before it, which keeps them alive.
static void streamBlocks(const Block *input, int64_t inputCount, Block *output,
                         int64_t outputCount) {
  Block seen = {0};
  int64_t owed = 0;
  for (int64_t i = 0; i < outputCount; ++i) {
    for (owed += inputCount; owed >= outputCount; owed -= outputCount) {
      seen.a ^= input->a;
      seen.b ^= input->b;
      seen.c ^= input->c;
      seen.d ^= input->d;
      ++input;
    }
    output[i].a = seen.a;
    output[i].b = seen.b;
    output[i].c = seen.c;
    output[i].d = seen.d;
  }
}

/// Reads the whole blocks of `input` once and writes those of `output` once.
/// Both are aligned to a vector.
void stream(const Block *input, int64_t inputBytes, Block *output,
            int64_t outputBytes, int threads) {
  int64_t inputCount = inputBytes / (int64_t)sizeof(Block);
  int64_t outputCount = outputBytes / (int64_t)sizeof(Block);
  int64_t parts = threads < outputCount ? threads : outputCount;
#pragma omp parallel for num_threads(threads) if (threads > 1)
  for (int64_t part = 0; part < parts; ++part) {
    int64_t read = inputCount * part / parts;
    int64_t written = outputCount * part / parts;
    streamBlocks(input + read, inputCount * (part + 1) / parts - read,
                 output + written, outputCount * (part + 1) / parts - written);
  }
}
