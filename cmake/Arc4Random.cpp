//===- Arc4Random.cpp - Lets the wheel load before glibc 2.36 -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include <cstdint>
#include <random>

// This is all that LLVM takes from glibc 2.36, which Ubuntu 22.04 lacks. It
// names temporary files with it.
extern "C" uint32_t arc4random() noexcept { return std::random_device()(); }
