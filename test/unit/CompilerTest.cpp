//===- CompilerTest.cpp - Tests of the C API and the thread pool ----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Compiler.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include <array>
#include <atomic>
#include <memory>
#include <string_view>
#include <thread>
#include <vector>

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

using Handle = std::unique_ptr<PoolingExecutable, decltype(&poolingDestroy)>;

/// The second function keeps its first pool in the workspace, since no group
/// spans a reshape.
constexpr std::string_view kSource = R"(
  func.func @max(%x: tensor<?xf32>) -> tensor<?xf32> {
    %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]>
        : tensor<?xf32> -> tensor<?xf32>
    return %y : tensor<?xf32>
  }
  func.func @sum_of_maxima(%x: tensor<4xf32>) -> tensor<1xf32> {
    %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]>
        : tensor<4xf32> -> tensor<2xf32>
    %row = tensor.expand_shape %y [[0, 1]] output_shape [1, 2]
        : tensor<2xf32> into tensor<1x2xf32>
    %sum = pooling.sum %row axes [1] global : tensor<1x2xf32> -> tensor<1x1xf32>
    %z = tensor.collapse_shape %sum [[0, 1]] : tensor<1x1xf32> into tensor<1xf32>
    return %z : tensor<1xf32>
  }
  func.func @unpool(%x: tensor<2xf32>, %i: tensor<2xi32>) -> tensor<4xf32> {
    %y = pooling.unpool %x, %i axes [0] indices<[0]>
        : tensor<2xf32>, tensor<2xi32> -> tensor<4xf32>
    return %y : tensor<4xf32>
  }
)";
enum { Max, SumOfMaxima, Unpool };

static PoolingStatus compile(std::string_view source, const char *option,
                             Handle &handle) {
  const char *options[] = {option, nullptr};
  PoolingExecutable *executable = nullptr;
  PoolingStatus status =
      poolingCompile(source.data(), source.size(), options, &executable);
  handle.reset(executable);
  return status;
}

namespace {
class CAPI : public testing::Test {
protected:
  void SetUp() override {
    static Handle shared{nullptr, poolingDestroy};
    if (!shared)
      ASSERT_EQ(compile(kSource, nullptr, shared), POOLING_SUCCESS)
          << poolingLastError();
    executable = shared.get();
  }

  PoolingStatus run(int32_t function, const void *input, void *output,
                    void *workspace = nullptr) const {
    return poolingRun(executable, function, &size, &input, &output, workspace,
                      nullptr);
  }

  const PoolingExecutable *executable = nullptr;
  int64_t size = 4;
  std::array<float, 4> x = {1, 4, 3, 2};
  std::array<float, 2> y = {};
};
} // namespace

#define EXPECT_REFUSAL(call, status, text)                                     \
  EXPECT_EQ(call, status);                                                     \
  EXPECT_THAT(poolingLastError(), HasSubstr(text))
#define EXPECT_INVALID(call, text)                                             \
  EXPECT_REFUSAL(call, POOLING_INVALID_ARGUMENT, text)

TEST_F(CAPI, ListsFunctions) {
  const PoolingModule &module = *poolingGetModule(executable);
  EXPECT_EQ(module.abiVersion, POOLING_ABI_VERSION);
  ASSERT_EQ(module.numFunctions, 3);
  EXPECT_EQ(module.functions[Max].inputs[0].sizes[0], POOLING_DYNAMIC_SIZE);
  EXPECT_FALSE(module.functions[Max].reportsBadIndex);
  const PoolingFunction &unpool = module.functions[Unpool];
  EXPECT_STREQ(unpool.name, "unpool");
  ASSERT_EQ(unpool.numInputs, 2);
  EXPECT_EQ(unpool.inputs[1].elementType, POOLING_I32);
  EXPECT_EQ(unpool.outputs[0].sizes[0], 4);
  EXPECT_TRUE(unpool.reportsBadIndex);
}

TEST_F(CAPI, RunsInTwoPhases) {
  int64_t outputSize = 0;
  int64_t workspaceBytes = 0;
  ASSERT_EQ(poolingGetSizes(executable, SumOfMaxima, &size, &outputSize,
                            &workspaceBytes),
            POOLING_SUCCESS);
  EXPECT_EQ(outputSize, 1);
  ASSERT_EQ(workspaceBytes, 64);
  alignas(POOLING_WORKSPACE_ALIGNMENT) char workspace[128];
  ASSERT_EQ(run(SumOfMaxima, x.data(), y.data(), workspace), POOLING_SUCCESS);
  EXPECT_THAT(y, ElementsAre(7, 0));

  EXPECT_INVALID(run(SumOfMaxima, x.data(), y.data()), "the workspace is null");
  EXPECT_INVALID(run(SumOfMaxima, x.data(), y.data(), workspace + 16),
                 "the workspace is not aligned to 64 bytes");
  EXPECT_INVALID(run(SumOfMaxima, x.data(), workspace + 8, workspace),
                 "the workspace overlaps output 0");
}

TEST_F(CAPI, RefusesBadCalls) {
  EXPECT_INVALID(run(3, x.data(), y.data()), "there is no function 3");
  EXPECT_INVALID(run(Max, nullptr, y.data()), "input 0 is null");
  EXPECT_INVALID(run(Max, x.data(), reinterpret_cast<char *>(y.data()) + 1),
                 "output 0 is not aligned to 4 bytes");
  EXPECT_INVALID(run(Max, x.data(), &x[2]), "output 0 overlaps input 0");
  EXPECT_INVALID(
      poolingRun(executable, Max, nullptr, nullptr, nullptr, nullptr, nullptr),
      "'inputSizes' is null");
  EXPECT_INVALID(poolingGetSizes(nullptr, Max, &size, nullptr, nullptr),
                 "'executable' is null");
  size = 1;
  EXPECT_INVALID(run(Max, x.data(), y.data()), "window is larger");
  EXPECT_INVALID(run(SumOfMaxima, x.data(), y.data()),
                 "input 0 must be a tensor<4xf32>");
  size = -2;
  EXPECT_INVALID(run(Max, x.data(), y.data()), "cannot have size -2");
  size = INT64_MAX;
  EXPECT_INVALID(run(Max, x.data(), y.data()), "is too large");
  EXPECT_THAT(y, Each(0));
}

TEST_F(CAPI, SkipsAndReportsBadIndex) {
  int64_t sizes[] = {2, 2};
  std::array<float, 2> values = {5, 6};
  int32_t indices[] = {1, 4};
  const void *inputs[] = {values.data(), indices};
  void *output = x.data();
  alignas(POOLING_WORKSPACE_ALIGNMENT) char workspace[1024];
  auto unpool = [&] {
    return poolingRun(executable, Unpool, sizes, inputs, &output, workspace,
                      nullptr);
  };
  EXPECT_REFUSAL(unpool(), POOLING_BAD_INDEX,
                 "an index or a sample out of range");
  EXPECT_THAT(x, ElementsAre(0, 5, 0, 0));
  indices[1] = 3;
  EXPECT_EQ(unpool(), POOLING_SUCCESS);
  EXPECT_THAT(x, ElementsAre(0, 5, 0, 6));
}

TEST_F(CAPI, UsesTheCallersThreadPool) {
  size = 1 << 20;
  std::vector<float> input(size, 3);
  std::vector<float> result(size / 2);
  int64_t iterations = 0;
  PoolingContext context = {};
  context.userData = &iterations;
  context.parallelFor = [](const PoolingContext *context, int64_t count,
                           PoolingTask task, void *closure) {
    *static_cast<int64_t *>(context->userData) += count;
    while (count-- > 0)
      task(count, count + 1, closure);
  };
  const void *inputs = input.data();
  void *outputs = result.data();
  ASSERT_EQ(
      poolingRun(executable, Max, &size, &inputs, &outputs, nullptr, &context),
      POOLING_SUCCESS);
  EXPECT_GT(iterations, 1);
  EXPECT_THAT(result, Each(3));
}

TEST_F(CAPI, KeepsAnErrorForEachThread) {
  EXPECT_INVALID(run(3, x.data(), y.data()), "function 3");
  std::thread([&] {
    EXPECT_INVALID(run(4, x.data(), y.data()), "function 4");
  }).join();
  EXPECT_THAT(poolingLastError(), HasSubstr("function 3"));
}

TEST_F(CAPI, CallsTheInterpreter) {
  Handle reference{nullptr, poolingDestroy};
  ASSERT_EQ(compile(kSource, "target=reference", reference), POOLING_SUCCESS);
  executable = reference.get();
  EXPECT_INVALID(run(Max, x.data(), y.data()), "only through poolingCall");

  PoolingAllocator allocate = [](void *memory, int32_t,
                                 const PoolingTensorType *type, void **buffer) {
    *buffer = memory;
    return type->sizes[0] == 2 ? POOLING_SUCCESS : POOLING_INVALID_ARGUMENT;
  };
  const void *input = x.data();
  auto call = [&](int32_t function) {
    return poolingCall(executable, function, &size, &input, allocate, y.data(),
                       nullptr);
  };
  EXPECT_EQ(call(Max), POOLING_SUCCESS);
  EXPECT_THAT(y, ElementsAre(4, 3));
  EXPECT_INVALID(call(SumOfMaxima), "the allocator refused a tensor<1xf32>");
}

TEST_F(CAPI, RefusesToCompile) {
  Handle handle{nullptr, poolingDestroy};
  EXPECT_REFUSAL(compile("\n  pool", nullptr, handle), POOLING_COMPILE_ERROR,
                 "<source>:2:3: error:");
  EXPECT_INVALID(compile(kSource, "speed=high", handle),
                 "unknown option 'speed'");
  EXPECT_EQ(handle, nullptr);
}

TEST_F(CAPI, RefusesNullArguments) {
  PoolingExecutable *none = nullptr;
  int64_t outputSize = 0;
  const void *input = x.data();
  EXPECT_INVALID(poolingCompile(nullptr, 1, nullptr, &none), "'source' is");
  EXPECT_INVALID(poolingCompile("", 0, nullptr, nullptr), "'executable' is");
  EXPECT_INVALID(poolingGetSizes(executable, -1, &size, &outputSize, &size),
                 "there is no function -1");
  EXPECT_INVALID(poolingGetSizes(executable, Max, &size, nullptr, &outputSize),
                 "'outputSizes' is null");
  EXPECT_INVALID(poolingGetSizes(executable, Max, &size, &outputSize, nullptr),
                 "'workspaceBytes' is null");
  EXPECT_INVALID(
      poolingRun(executable, Max, &size, nullptr, nullptr, nullptr, nullptr),
      "'inputs' is null");
  EXPECT_INVALID(
      poolingRun(executable, Max, &size, &input, nullptr, nullptr, nullptr),
      "'outputs' is null");
  EXPECT_INVALID(
      poolingCall(executable, Max, &size, &input, nullptr, nullptr, nullptr),
      "'allocate' is null");
  EXPECT_INVALID(poolingGetDeviceContext(executable, 0, nullptr),
                 "'context' is null");
  EXPECT_EQ(poolingGetModule(nullptr), nullptr);
  poolingDestroy(nullptr);
}

TEST_F(CAPI, ReportsExhaustedMemory) {
  PoolingAllocator allocate = [](void *, int32_t, const PoolingTensorType *,
                                 void **) -> PoolingStatus {
    throw std::bad_alloc();
  };
  const void *input = x.data();
  EXPECT_INVALID(
      poolingCall(executable, Max, &size, &input, allocate, nullptr, nullptr),
      "not enough memory");
}

TEST(ParallelFor, CoversEachIterationOnce) {
  for (int32_t numThreads : {0, 1, 2, 5}) {
    for (int64_t count : {1, 2, 4, 7, 100}) {
      std::vector<std::atomic<int>> visits(count);
      PoolingContext context = {};
      context.numThreads = numThreads;
      PoolingTask task = [](int64_t begin, int64_t end, void *closure) {
        EXPECT_LT(begin, end);
        for (int64_t i = begin; i < end; ++i)
          ++static_cast<std::atomic<int> *>(closure)[i];
      };
      poolingParallelFor(&context, count, task, visits.data());
      EXPECT_THAT(std::vector<int>(visits.begin(), visits.end()), Each(1));
    }
  }
}
