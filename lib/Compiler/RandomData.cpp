//===- RandomData.cpp - Inputs to time a function on ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Compiler/RandomData.h"

#include <random>

using namespace llvm;

const fltSemantics *mlir::pooling::getFloatSemantics(PoolingElementType type) {
  switch (type) {
  case POOLING_F64:
    return &APFloat::IEEEdouble();
  case POOLING_F32:
    return &APFloat::IEEEsingle();
  case POOLING_F16:
    return &APFloat::IEEEhalf();
  case POOLING_BF16:
    return &APFloat::BFloat();
  default:
    return nullptr;
  }
}

void mlir::pooling::fillRandomly(MutableArrayRef<char> bytes,
                                 PoolingElementType type, uint64_t seed) {
  std::mt19937_64 generator(seed);
  const fltSemantics *semantics = getFloatSemantics(type);
  size_t step = semantics ? APFloat::getSizeInBits(*semantics) / 8 : 1;
  for (size_t offset = 0; offset < bytes.size(); offset += step) {
    APInt bits(64, generator());
    if (semantics) {
      APFloat number(static_cast<double>(bits.getZExtValue() >> 11) * 0x1p-53);
      bool isInexact = false;
      // Rounding to the nearest could give 1.
      number.convert(*semantics, APFloat::rmTowardZero, &isInexact);
      bits = number.bitcastToAPInt();
    }
    StoreIntToMemory(bits, reinterpret_cast<uint8_t *>(&bytes[offset]), step);
  }
}
