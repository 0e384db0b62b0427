//===- Spellings.cpp - Errors for names that we lack ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Spellings.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

/// If `name` is a parameter of a framework's pool, returns how to say it here.
static StringRef getOurSpelling(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Cases({"kernel", "kernel_shape", "kernel_size", "ksize", "pool_size",
              "window_dimensions", "window_shape"},
             "sliding<kernel = [...]>")
      .Cases({"stride", "strides", "window_strides"},
             "sliding<..., stride = [...]>")
      .Cases({"dilation", "dilation_rate", "dilations", "window_dilations"},
             "sliding<..., dilation = [...]>")
      .Cases({"explicit_paddings", "pad", "padding", "paddings", "pads"},
             "sliding<..., low = [...], high = [...]>")
      .Cases({"auto_pad", "pad_mode", "padding_algorithm"},
             "sliding<..., padding = same_end> or same_begin")
      .Cases({"border", "padding_mode"},
             "sliding<..., border = edge>, reflect or wrap")
      .Cases({"ceil_mode", "rounding", "rounding_type"},
             "sliding<..., rounding = ceil>, or ceil_drop as in PyTorch")
      .Cases({"count_include_pad", "exclude_pad", "exclusive"},
             "divisor<padded> to count the padding, or divisor<valid> not to")
      .Case("divisor_override", "divisor<constant, value = ...>")
      .Cases({"include_batch_in_index", "return_indices", "storage_order"},
             "indices<[...]>")
      .Cases({"channels_last", "data_format"}, "axes [...]")
      .Case("output_size", "adaptive<size = [...]>")
      .Case("global_pooling", "global")
      .Case("nan_mode", "nan<ignore> or nan<propagate>")
      .Case("norm_type", "pooling.lp with p ...")
      .Case("fused_activation_function", "clamp<min = ..., max = ...>")
      .Cases({"input_zp", "output_zp"},
             "rescale<input_zero_point = ..., output_zero_point = ...>")
      .Default({});
}

std::string pooling::detail::listNames(ArrayRef<StringRef> names) {
  std::string list;
  for (auto [number, name] : llvm::enumerate(names)) {
    if (number > 0)
      list += number + 1 == names.size() ? " or " : ", ";
    list += ("'" + name + "'").str();
  }
  return list;
}

std::string pooling::detail::suggestNames(StringRef name,
                                          ArrayRef<StringRef> allowed) {
  std::string text = "; expected " + listNames(allowed);
  if (StringRef spelling = getOurSpelling(name); !spelling.empty())
    text += ("; for '" + name + "', write " + spelling).str();
  return text;
}

LogicalResult pooling::detail::verifyNoFrameworkAttributes(Operation *op) {
  for (NamedAttribute attr : op->getDiscardableAttrs()) {
    StringRef name = attr.getName();
    if (StringRef spelling = getOurSpelling(name); !spelling.empty())
      return op->emitOpError()
             << "has no attribute '" << name << "'; write " << spelling;
  }
  return success();
}
