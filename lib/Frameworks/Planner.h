//===- Planner.h - Checks and steps that descriptors share ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_FRAMEWORKS_PLANNER_H
#define POOLING_LIB_FRAMEWORKS_PLANNER_H

#include "pooling/Frameworks/Descriptors.h"
#include "pooling/Window/WindowAxis.h"

#include "llvm/Support/FormatVariadic.h"

#include <string>

namespace mlir::pooling::frameworks {

/// Keeps the first of any number of failed requirements, so that the rules of a
/// framework read as a list.
class Requirements {
public:
  explicit Requirements(const Twine &subject) : subject(subject.str()) {}

  /// Fails with the formatted message unless `holds`, which it returns.
  template <typename... Args>
  bool require(bool holds, const char *format, const Args &...args) {
    if (!holds && isValid())
      reason = llvm::formatv(format, args...).str();
    return holds;
  }

  bool isValid() const { return reason.empty(); }
  llvm::Error getError() const {
    return llvm::createStringError(subject + ": " + reason);
  }

private:
  std::string subject, reason;
};

/// The fields of a `SlidingAttr`. Empty lists take their defaults.
struct Sliding {
  Sizes kernel, stride, dilation, low, high;
  Padding padding = Padding::Explicit;
  Rounding rounding = Rounding::Floor;
};

/// What MNN's f32 maximum starts from.
constexpr double kMnnStartValue = -(1 << 24);

enum class Activation { None, Relu, Relu1, Relu6 };

/// Returns the bounds of `activation` as values of `elementType`, or null.
ClampAttr getClamp(Activation activation, Type elementType,
                   Quantization quantization);

/// Fills in a plan. Once a requirement has failed, the methods return harmless
/// values and `finish` returns that failure.
class Planner : public Requirements {
public:
  Planner(const Twine &subject, RankedTensorType input);

  MLIRContext *getContext() const { return input.getContext(); }
  Type getElementType() const { return input.getElementType(); }
  bool isQuantized() const { return getElementType().isInteger(); }
  Type getIntegerType(unsigned width) const {
    return IntegerType::get(getContext(), width);
  }

  void requireElementType(ArrayRef<StringRef> types);
  /// Pools the spatial axes of an input that has a batch and channels.
  void setAxes(unsigned spatialRank, Format format);
  void setAxes(ArrayRef<int64_t> axes);
  /// Returns the input's sizes along the axes, which `feature` needs to know.
  Sizes getStaticSizes(StringRef feature);

  /// These check the parameter `name` and return it.
  int64_t getScalar(StringRef name, int64_t value, int64_t least);
  Sizes getList(StringRef name, const Sizes &list, size_t length,
                int64_t least);
  /// Returns the quantizations of the input and the output.
  std::pair<Quantization, Quantization> getQuantizations(const Quantizations &);

  /// Splits pairs of pads, before and after each axis.
  static void setPadPairs(Sliding &window, ArrayRef<int64_t> pairs);
  /// Requires each pad to be less than the kernel.
  void requirePadsWithinKernel(const Sliding &window);
  /// Grows the end pads until one window fits, for frameworks that let a kernel
  /// exceed the padded input: by any amount, or by up to `limits`.
  void makeRoomForKernel(Sliding &window, ArrayRef<int64_t> limits = {});
  /// Pools a kernel of the input's size, with the pads and strides of `window`.
  void setInputSizedKernel(Sliding window);
  void setWindow(const Sliding &window);
  /// Pools the first `outputs` windows, however far they reach or stop short.
  /// The high pads of `window` are not read.
  void setLeadingWindows(Sliding window, const Sizes &outputs);
  void setGlobalWindow();
  /// Describes the window that was set along each axis.
  SmallVector<WindowAxis, 3> getWindowAxes() const;
  /// Whether, for some size of the input, a window has no valid tap.
  bool mayHaveEmptyWindow() const;

  void skipNan();
  void setDivisor(DivisorKind kind);
  void setIndices(ArrayRef<int64_t> dims, Type type);
  void setActivation(Activation activation, Quantization output);
  /// Bounds a float result by the greatest finite values, unless the activation
  /// already does.
  void clampToFinite();
  /// Makes a float maximum start from `start` and not from the first tap. If no
  /// tap is greater, the result is `start` and has the index `index`.
  void setStartValue(double start, std::optional<int64_t> index = {});
  /// Makes a float mean NaN where the framework divides 0 by 0.
  void divideEmptyWindowsByZero();
  /// Checks the factor between two quantizations, and returns it.
  float requireRatio(Quantization from, Quantization to);
  /// Returns a division of raw codes.
  RescaleAttr getDivision(IntegerRounding rounding,
                          Division division = Division::Exact) const;
  /// Returns a division that also maps codes from one quantization to another.
  RescaleAttr getRescale(Quantization from, Quantization to,
                         IntegerRounding rounding, Division division,
                         bool roundLast);

  llvm::Expected<Plan> finish();

  Plan plan;

private:
  void inferTypes();

  RankedTensorType input;
  /// The input's sizes along the axes.
  Sizes sizes;
  /// The output's sizes along them, if the window gives more.
  Sizes croppedSizes;
  Type indexType;
};

inline bool isAll(int64_t value, ArrayRef<int64_t> list) {
  return llvm::all_of(list, [&](int64_t entry) { return entry == value; });
}

/// Returns the greatest finite value of a float type.
double getGreatestFinite(Type type);

/// Returns `[1, 2, 3]`.
std::string formatSizes(ArrayRef<int64_t> sizes);

} // namespace mlir::pooling::frameworks

#endif // POOLING_LIB_FRAMEWORKS_PLANNER_H
