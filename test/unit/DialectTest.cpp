//===- DialectTest.cpp - The ops as a C++ builder meets them --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/IR/Pooling.h"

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
