//===- DialectTest.cpp - The ops as a C++ builder meets them --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/IR/Pooling.h"

#include "pooling/Dialect/IR/Windows.h"
#include "pooling/Dialect/Transforms/ValueBoundsOpInterfaceImpl.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/IR/ValueBoundsOpInterfaceImpl.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"
#include "mlir/Support/DebugStringHelper.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::pooling;

TEST(Dialect, InfersTypesSilentlyWithoutALocation) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<PoolingDialect>();
  Builder b(&context);
  int diagnostics = 0;
  ScopedDiagnosticHandler handler(&context,
                                  [&](Diagnostic &) { ++diagnostics; });

  Block block;
  Value input = block.addArgument(RankedTensorType::get(4, b.getF32Type()),
                                  b.getUnknownLoc());
  SmallVector<Type> types;
  auto infer = [&](int64_t axis, std::optional<Location> location) {
    MaxOp::Properties properties;
    properties.setAxes(b.getDenseI64ArrayAttr(axis));
    properties.setWindow(GlobalAttr::get(&context));
    return succeeded(MaxOp::inferReturnTypes(
        &context, location, input, b.getDictionaryAttr({}), &properties,
        /*regions=*/{}, types));
  };

  EXPECT_FALSE(infer(1, std::nullopt));
  EXPECT_EQ(diagnostics, 0);
  EXPECT_FALSE(infer(1, b.getUnknownLoc()));
  EXPECT_EQ(diagnostics, 1);
  ASSERT_TRUE(infer(0, std::nullopt));
  EXPECT_EQ(types, SmallVector<Type>{RankedTensorType::get(1, b.getF32Type())});
}

/// Checks that value bounds, which see `size` only through a cast, find the
/// size that shape inference gives.
static void expectExactBounds(SlidingAttr window, int64_t size) {
  ImplicitLocOpBuilder b(UnknownLoc::get(window.getContext()),
                         window.getContext());
  ScopedDiagnosticHandler ignore(b.getContext(), [](Diagnostic &) {});
  FailureOr<SmallVector<int64_t>> expected =
      inferPooledShape([&] { return b.emitError(); }, size, /*axes=*/0, window);
  if (failed(expected))
    return;
  Block block;
  b.setInsertionPointToStart(&block);
  auto type = RankedTensorType::get(ShapedType::kDynamic, b.getF32Type());
  Value input = tensor::CastOp::create(
      b, type, block.addArgument(type.clone(size), b.getLoc()));
  SumOp::Properties properties;
  properties.setAxes(b.getDenseI64ArrayAttr(0));
  properties.setWindow(window);
  Value output = SumOp::create(b, TypeRange(type), input, properties);

  auto neverStop = [](auto &&...) { return false; };
  for (auto side : {presburger::BoundType::LB, presburger::BoundType::UB}) {
    std::optional<int64_t> bound =
        ValueBoundsConstraintSet::computeConstantBound(
            side, {output, 0}, neverStop, /*closedUB=*/true);
    EXPECT_EQ(bound, expected->front())
        << debugString(window) << " on " << size;
  }
}

TEST(Dialect, ValueBoundsOfSlidingWindowsAreExact) {
  DialectRegistry registry;
  pooling::registerValueBoundsOpInterfaceExternalModels(registry);
  tensor::registerValueBoundsOpInterfaceExternalModels(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.loadDialect<PoolingDialect>();

  SmallVector<SlidingAttr> windows;
  for (int64_t kernel : {1, 2, 3}) {
    for (int64_t stride : {1, 2, 3, 5}) {
      for (Padding padding : {Padding::SameEnd, Padding::SameBegin})
        windows.push_back(SlidingAttr::get(&context, kernel, stride, {2}, {},
                                           {}, padding, Rounding::Floor));
      for (Rounding rounding :
           {Rounding::Floor, Rounding::Ceil, Rounding::CeilDrop})
        for (int64_t low : {0, 1, 4})
          for (int64_t high : {0, 1, 2, 7})
            windows.push_back(SlidingAttr::get(&context, kernel, stride, {2},
                                               low, high, Padding::Explicit,
                                               rounding));
    }
  }
  for (SlidingAttr window : windows)
    for (int64_t size = 1; size <= 10; ++size)
      expectExactBounds(window, size);
}
