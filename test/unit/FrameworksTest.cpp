//===- FrameworksTest.cpp - The C++ side of the descriptors ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The rules themselves are tested from Python, where the results can be run.
//
//===----------------------------------------------------------------------===//

#include "pooling/Frameworks/Descriptors.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"

#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

namespace {
class FrameworksTest : public testing::Test {
protected:
  FrameworksTest() { builder.setInsertionPointToStart(&block); }

  RankedTensorType getType(ArrayRef<int64_t> shape) {
    return RankedTensorType::get(shape, builder.getF32Type());
  }
  Value addInput(ArrayRef<int64_t> shape) {
    return block.addArgument(getType(shape), loc);
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OpBuilder builder{&context};
  Location loc = builder.getUnknownLoc();
  Block block;
  std::string diagnostic;
  ScopedDiagnosticHandler handler{
      &context, [this](Diagnostic &emitted) { diagnostic = emitted.str(); }};
};
} // namespace

TEST_F(FrameworksTest, TakesMnnToNnapi) {
  mnn::Pool pool;
  pool.kernelX = pool.kernelY = 3;
  pool.strideX = pool.strideY = 2;
  FailureOr<Results> results =
      build(builder, loc, addInput({1, 4, 7, 10}), pool);
  ASSERT_TRUE(succeeded(results)) << diagnostic;
  EXPECT_EQ(results->output.getType(), getType({1, 4, 3, 5}));
  EXPECT_FALSE(results->indices);

  auto op = results->output.getDefiningOp<PoolOpInterface>();
  EXPECT_TRUE(succeeded(verify(op)));
  llvm::Expected<nnapi::ExplicitPool> back = nnapi::fromOp(op);
  ASSERT_TRUE(static_cast<bool>(back)) << toString(back.takeError());
  std::array<int32_t, 10> operands = {0, 1, 0, 0, 2, 2, 3, 3, 0, 1};
  EXPECT_EQ(back->getOperands(), operands);
}

TEST_F(FrameworksTest, RefusalBuildsNothing) {
  paddle::Pool pool{3};
  pool.kernelSize = {2, 2};
  EXPECT_TRUE(failed(build(builder, loc, addInput({1, 1, 4, 4, 4}), pool)));
  EXPECT_EQ(diagnostic,
            "pool3d: kernel_size must have 3 entries, but is [2, 2]");
  EXPECT_TRUE(block.empty());
}

TEST_F(FrameworksTest, ValidateEmitsNothing) {
  acl::PoolingLayer layer;
  layer.poolInfo.poolSize = {2, 2};
  EXPECT_EQ(toString(validate(getType({1, 1, 4, 4}), layer)), "");
  layer.dstType = getType({1, 1, 2, 2});
  EXPECT_EQ(toString(validate(getType({1, 1, 4, 4}), layer)),
            "NEPoolingLayer: dst must be tensor<1x1x3x3xf32>, but is "
            "tensor<1x1x2x2xf32>");
  EXPECT_EQ(diagnostic, "");
}

TEST_F(FrameworksTest, RefusesCodesThatAreNoEnumerator) {
  nnapi::ImplicitPool valid;
  valid.strideWidth = valid.strideHeight = 1;
  valid.filterWidth = valid.filterHeight = 1;
  auto getReason = [&](auto field, int code) {
    nnapi::ImplicitPool pool = valid;
    pool.*field = static_cast<std::decay_t<decltype(pool.*field)>>(code);
    return toString(validate(getType({1, 1, 1, 1}), pool));
  };
  EXPECT_EQ(getReason(&nnapi::ImplicitPool::operation, 3),
            "NNAPI pool: operation 3 is no pool");
  EXPECT_EQ(getReason(&nnapi::ImplicitPool::paddingScheme, 0),
            "NNAPI pool: padding_scheme must be 1 or 2, but is 0");
  EXPECT_EQ(getReason(&nnapi::ImplicitPool::fuseCode, 4),
            "NNAPI pool: the fused activation must be 0 to 3, but is 4");
}

TEST_F(FrameworksTest, TakesSamplesOnlyInPlaceOfADraw) {
  paddle::FractionalMaxPool pool;
  pool.outputSize = {2, 2};
  Value input = addInput({1, 1, 5, 5}), samples = addInput({1, 1, 2});
  EXPECT_TRUE(succeeded(build(builder, loc, input, pool, samples)));
  EXPECT_TRUE(failed(build(builder, loc, input, pool)));
  EXPECT_EQ(diagnostic,
            "this descriptor needs samples of type 'tensor<1x1x2xf32>'");
  pool.randomU = 0.5;
  EXPECT_TRUE(failed(build(builder, loc, input, pool, samples)));
  EXPECT_EQ(diagnostic, "this descriptor takes no samples");
}
