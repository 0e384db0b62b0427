//===- InterpreterTest.cpp - The interpreter against worked examples ------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Reference/Interpreter.h"
#include "pooling/Dialect/IR/Pooling.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include "gtest/gtest.h"

#include <string>

using namespace mlir;
using namespace mlir::pooling;

namespace {
class InterpreterTest : public testing::Test {
protected:
  InterpreterTest() : context(MLIRContext::Threading::DISABLED) {
    context.loadDialect<PoolingDialect, func::FuncDialect,
                        linalg::LinalgDialect>();
  }

  /// Runs `body`, which defines `%y`. Returns the elements of that as text, or
  /// the diagnostic.
  std::string run(StringRef body, StringRef type) {
    std::string text;
    ScopedDiagnosticHandler handler(
        &context, [&](Diagnostic &diagnostic) { text = diagnostic.str(); });
    auto module = parseSourceString<ModuleOp>(
        llvm::formatv(
            "func.func @f() -> tensor<{0}> {{\n{1}\nreturn %y : tensor<{0}> }",
            type, body)
            .str(),
        &context);
    if (!module)
      return "does not verify: " + text;
    FailureOr<SmallVector<Tensor>> results =
        interpret(*module->getOps<func::FuncOp>().begin(), {});
    if (failed(results))
      return text;

    auto elements = DenseElementsAttr::getFromRawBuffer(results->front().type,
                                                        results->front().bytes);
    llvm::raw_string_ostream stream(text);
    llvm::interleave(
        elements.getValues<Attribute>(), stream,
        [&](Attribute element) {
          if (auto real = dyn_cast<FloatAttr>(element))
            stream << llvm::format("%.4g", real.getValueAsDouble());
          else
            stream << cast<IntegerAttr>(element).getValue();
        },
        " ");
    return text;
  }

  /// Defines `name` as a row whose size the verifier cannot see.
  static std::string row(StringRef name, StringRef values, StringRef type) {
    return llvm::formatv(
        "{0}_static = arith.constant dense<[{1}]> : tensor<{3}x{2}>\n"
        "{0} = tensor.cast {0}_static : tensor<{3}x{2}> to tensor<?x{2}>\n",
        name, values, type, values.count(',') + 1);
  }

  std::string pool(StringRef op, StringRef values,
                   const std::string &attributes, StringRef type = "f32") {
    return run(row("%x", values, type) +
                   llvm::formatv("%y = pooling.{0} %x axes [0] {1} : "
                                 "tensor<?x{2}> -> tensor<?x{2}>",
                                 op, attributes, type)
                       .str(),
               ("?x" + type).str());
  }

  std::string argmax(StringRef values, const std::string &attributes) {
    return run(row("%x", values, "f32") + "%v, %y = pooling.max %x axes [0] " +
                   attributes +
                   " : tensor<?xf32> -> tensor<?xf32>, tensor<?xi64>",
               "?xi64");
  }

  MLIRContext context;
};
} // namespace

static constexpr const char *kFive = "1.0, 2.0, 3.0, 4.0, 5.0";
static constexpr const char *kSix = "1.0, 2.0, 3.0, 4.0, 5.0, 6.0";

TEST_F(InterpreterTest, RoundsAndPads) {
  std::string window = "sliding<kernel = [2], stride = [2], ";
  std::string padded = window + "low = [1], high = [1], ";
  EXPECT_EQ(pool("max", kFive, padded + "rounding = ceil_drop>"), "1 3 5");
  EXPECT_EQ(pool("max", kFive, padded + "rounding = ceil>"), "1 3 5 -inf");
  EXPECT_EQ(pool("avg", kFive, padded + "rounding = ceil>"), "1 2.5 4.5 0");
  EXPECT_EQ(pool("max", kFive, window + "padding = same_end>"), "2 4 5");
  EXPECT_EQ(pool("max", kFive, window + "padding = same_begin>"), "1 3 5");
  EXPECT_EQ(pool("max", kFive,
                 "sliding<kernel = [2], dilation = [2], padding = same_end>"),
            "2 3 4 5 4");
  EXPECT_EQ(pool("min", kFive, "adaptive<size = [3]>"), "1 2 4");
}

TEST_F(InterpreterTest, Divides) {
  std::string ceil = "sliding<kernel = [3], stride = [2], low = [1], high = "
                     "[1], rounding = ceil>";
  EXPECT_EQ(pool("avg", kSix, ceil), "1.5 3 5 6");
  EXPECT_EQ(pool("avg", kSix, ceil + " divisor<padded>"), "1 3 5 3");
  EXPECT_EQ(pool("avg", kSix, ceil + " divisor<kernel>"), "1 3 5 2");
  EXPECT_EQ(pool("avg", kSix, ceil + " divisor<counted, high = [2]>"),
            "1.5 3 5 2");
  EXPECT_EQ(
      pool("avg", kFive,
           "sliding<kernel = [3], stride = [3], high = [1]> divisor<mirrored>"),
      "2 4.5");
  EXPECT_EQ(pool("sum", "2048.0, 1.0, 1.0", "global", "f16"), "2050");
  // A sum is rounded to its accumulator once, and not after each term.
  EXPECT_EQ(pool("sum", "2048.0, 1.0, 1.0", "global acc_type f16", "f16"),
            "2050");
  EXPECT_EQ(pool("avg", "2048.0, 0.5, 0.5", "global", "f16"), "683");
  EXPECT_EQ(pool("avg", "2048.0, 0.5, 0.5", "global acc_type f16", "f16"),
            "682.5");
}

TEST_F(InterpreterTest, TakesPowers) {
  EXPECT_EQ(pool("lp", "3.0, 4.0", "global p 2.0 divisor<valid>"), "3.536");
  EXPECT_EQ(pool("lp", "-3.0, -4.0", "global p 1.0"), "-7");
  EXPECT_EQ(pool("lp", "-3.0, -4.0", "global p 3.0 abs"), "4.498");
  EXPECT_EQ(pool("lp", "3.0, 4.0, 5.0",
                 "sliding<kernel = [2], stride = [2], rounding = ceil> p 2.0 "
                 "divisor<valid> scaled"),
            "5 7.071");
}

TEST_F(InterpreterTest, PicksFirstMaximumAndLastNan) {
  StringRef nans = "0x7FC00000, 5.0, 0x7FC00000, 5.0";
  EXPECT_EQ(pool("max", nans, "global clamp<max = 1.0>"), "nan");
  EXPECT_EQ(pool("max", nans, "global nan<ignore>"), "5");
  EXPECT_EQ(argmax(nans, "global indices<[0]>"), "2");
  EXPECT_EQ(argmax(nans, "global nan<ignore> indices<[0]>"), "1");
  EXPECT_EQ(argmax("0xFF800000, 0xFF800000",
                   "sliding<kernel = [3], low = [2]> indices<window>"),
            "2 1");
}

TEST_F(InterpreterTest, RoundsIntegers) {
  auto average = [&](const std::string &rescale) {
    return pool("avg", "2, 3, -2, -3, -2, -2",
                "adaptive<size = [3]> rescale<" + rescale + ">", "i8");
  };
  EXPECT_EQ(average("rounding = half_away"), "3 -3 -2");
  EXPECT_EQ(average("rounding = half_even"), "2 -2 -2");
  EXPECT_EQ(average("rounding = half_up"), "3 -2 -2");
  EXPECT_EQ(average("rounding = bias_trunc"), "3 -2 -1");
  EXPECT_EQ(average("rounding = half_up, division = fixed30"), "3 -3 -2");
  EXPECT_EQ(average("rounding = half_even, output_zero_point = 1"), "3 -1 -1");
  EXPECT_EQ(
      average("rounding = half_even, output_zero_point = 1, round_last = true"),
      "4 -2 -1");
  EXPECT_EQ(average("rounding = floor, scale = 55.0, division = reciprocal"),
            "127 -128 -110");
  EXPECT_EQ(pool("avg", "3, 3, 3",
                 "global rescale<rounding = floor, division = fixed24>", "i8"),
            "2");
}

TEST_F(InterpreterTest, PlacesFractionalWindows) {
  auto starts = [&](const std::string &window) {
    return run(row("%x", "0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11", "i8") +
                   row("%u", "0.9", "f32") +
                   "%y = pooling.min %x, %u axes [0] fractional<size = [4], " +
                   window + "> : tensor<?xi8>, tensor<?xf32> -> tensor<?xi8>",
               "?xi8");
  };
  EXPECT_EQ(starts("kernel = [2]"), "0 4 7 10");
  EXPECT_EQ(starts("kernel = [2], placement = free"), "0 4 7 11");
  EXPECT_EQ(starts("placement = disjoint"), "0 3 6 9");
}

TEST_F(InterpreterTest, KeepsFractionalWindowsOnTheData) {
  // In f32, 1 + u is 2 and 2 + u is 3, which is past the last cell.
  auto maxima = [&](const std::string &window) {
    return run(row("%x", "1, 2, 3", "i8") + row("%u", "0.99999994", "f32") +
                   "%y = pooling.max %x, %u axes [0] fractional<size = [3], " +
                   window + "> : tensor<?xi8>, tensor<?xf32> -> tensor<?xi8>",
               "?xi8");
  };
  EXPECT_EQ(maxima("kernel = [1], placement = free"), "1 3 3");
  EXPECT_EQ(maxima("placement = disjoint"), "2 3 3");
}

TEST_F(InterpreterTest, ScattersAndChecksIndices) {
  auto scatter = [&](StringRef indices, const std::string &op) {
    return run(row("%x", kFive, "f32") + row("%d", "1.0, 2.0, 4.0", "f32") +
                   row("%i", indices, "i64") + "%y = pooling." + op +
                   " tensor<?xf32>, tensor<?xi64> -> tensor<5xf32>",
               "5xf32");
  };
  std::string unpool = "unpool %d, %i axes [0] indices<[0]> :";
  EXPECT_EQ(scatter("2, 2, 4", unpool), "0 0 2 0 4");
  EXPECT_EQ(scatter("2, 5, 4", unpool),
            "'pooling.unpool' op index 5 is out of range for 5 positions");
  std::string gradient = "select_grad %d, %x, %i axes [0] sliding<kernel = "
                         "[3]> indices<[0]> : tensor<?xf32>,";
  EXPECT_EQ(scatter("2, 2, 4", gradient), "0 0 3 0 4");
  EXPECT_EQ(scatter("3, 2, 4", gradient),
            "'pooling.select_grad' op index 3 is out of range for its window");
  EXPECT_EQ(scatter("2, 2", gradient),
            "'pooling.select_grad' op expects 'tensor<3xi64>' as indices, but "
            "got 'tensor<2xi64>'");
}

TEST_F(InterpreterTest, RefusesSizesThatMakeAnOpInvalid) {
  EXPECT_EQ(pool("max", kFive, "sliding<kernel = [6]>"),
            "'pooling.max' op cannot pool axis 0 of size 5: no window fits");
  EXPECT_EQ(pool("max", kFive, "sliding<kernel = [1], high = [99999999995]>"),
            "'pooling.max' op gives 'tensor<100000000000xf32>', which is too "
            "large for the interpreter");
}

TEST_F(InterpreterTest, RunsTheOpsAroundPools) {
  EXPECT_EQ(run(row("%x", kFive, "f32") + R"(
      %c0 = arith.constant 0 : index
      %c4 = arith.constant 4 : index
      %size = tensor.dim %x, %c0 : tensor<?xf32>
      %low = arith.subi %size, %c4 : index
      %nine = arith.constant 9.0 : f32
      %p = tensor.pad %x low[%low] high[0] {
      ^bb0(%j: index):
        tensor.yield %nine : f32
      } : tensor<?xf32> to tensor<6xf32>
      %m = tensor.expand_shape %p [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
      %e = tensor.empty() : tensor<3x2xf32>
      %t = linalg.transpose ins(%m : tensor<2x3xf32>) outs(%e : tensor<3x2xf32>) permutation = [1, 0]
      %f = tensor.collapse_shape %t [[0, 1]] : tensor<3x2xf32> into tensor<6xf32>
      %s = tensor.extract_slice %f[1] [2] [4] : tensor<6xf32> to tensor<2xf32>
      %c = tensor.concat dim(0) %f, %s : (tensor<6xf32>, tensor<2xf32>) -> tensor<8xf32>
      %six = arith.constant dense<6.0> : tensor<8xf32>
      %y = arith.minimumf %c, %six : tensor<8xf32>)",
                "8xf32"),
            "6 3 1 4 2 5 3 5");
}
