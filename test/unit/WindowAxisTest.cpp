//===- WindowAxisTest.cpp - Window formulas against enumeration -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Window/WindowAxis.h"

#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::pooling;

static void forEachSmallAxis(function_ref<void(const WindowAxis &)> check) {
  for (int64_t size = 1; size <= 7; ++size) {
    for (int64_t outputs = 1; outputs <= 9; ++outputs)
      check(WindowAxis::adaptive(size, outputs));
    for (int64_t code = 0; code < 4 * 3 * 3 * 4 * 4; ++code) {
      WindowAxis axis = WindowAxis::sliding(size, code % 4 + 1,
                                            code / 4 % 3 + 1, code / 12 % 3 + 1)
                            .padded(code / 36 % 4, code / 144)
                            .roundedUp();
      if (axis.outputSize.getStatic() > 0)
        check(axis);
    }
  }
}

static bool contains(const IndexRange &range, int64_t value) {
  return range.begin.getStatic() <= value && value < range.end.getStatic();
}

TEST(WindowAxis, TapQueriesMatchEnumeration) {
  forEachSmallAxis([](const WindowAxis &axis) {
    for (int64_t o = 0; o < axis.outputSize.getStatic(); ++o) {
      int64_t length = axis.length(o).getStatic(), valid = 0;
      for (int64_t j = 0; j < length; ++j) {
        bool isValid = contains({0, axis.inputSize},
                                axis.start(o).getStatic() + j * axis.dilation);
        ASSERT_EQ(contains(axis.validTaps(o), j), isValid);
        valid += isValid;
      }
      ASSERT_LE(length, axis.kernel.getStatic());
      ASSERT_EQ(axis.countTaps(o).getStatic(), valid);
      ASSERT_EQ(contains(axis.interior(), o), valid == length);
      ASSERT_TRUE(valid > 0 || !axis.hasNoEmptyWindow());
    }
  });
}

TEST(WindowAxis, OutputsSpanningInvertsWindows) {
  forEachSmallAxis([](const WindowAxis &axis) {
    for (int64_t i = 0; i < axis.inputSize.getStatic(); ++i) {
      IndexRange outputs = axis.outputsSpanning(i);
      ASSERT_LE(outputs.size().getStatic(),
                axis.maxOutputsSpanning().getStatic());
      for (int64_t o = 0; o < axis.outputSize.getStatic(); ++o) {
        Index last = axis.start(o) + (axis.length(o) - 1) * axis.dilation;
        ASSERT_EQ(contains(outputs, o), contains({axis.start(o), last + 1}, i));
      }
    }
  });
}

TEST(WindowAxis, RoundingModesDisagreeOnAWindowInThePad) {
  WindowAxis axis = WindowAxis::sliding(5, 2, 2, 1).padded(1, 1);
  EXPECT_EQ(axis.outputSize.getStatic(), 3);
  EXPECT_EQ(axis.roundedUp().outputSize.getStatic(), 4);
  EXPECT_EQ(axis.roundedUp().droppingLastOutside().outputSize.getStatic(), 3);
}

TEST(WindowAxis, SamePadsUseTheDilatedExtent) {
  WindowAxis axis = WindowAxis::sliding(6, 3, 2, 2);
  EXPECT_EQ(axis.paddedSame(/*oddCellAtEnd=*/true).low.getStatic(), 1);
  EXPECT_EQ(axis.paddedSame(/*oddCellAtEnd=*/false).low.getStatic(), 2);
}

TEST(WindowAxis, UnknownAndOverflowingSizesPropagate) {
  Index unknown = WindowAxis::sliding(ShapedType::kDynamic, 3, 2, 1).outputSize;
  EXPECT_FALSE(unknown.getConstant());
  EXPECT_FALSE(unknown.hasOverflowed());
  EXPECT_TRUE(
      WindowAxis::sliding(8, 4, 1, INT64_MAX).outputSize.hasOverflowed());
}
