//===- WordMutator.cpp - Mutates MLIR text a word at a time ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Few changes of bytes get past the parser, since a size or a type has to
// change in all the places that repeat it.
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

#include <random>
#include <string>

using namespace llvm;

/// The words of a group can stand in for each other.
constexpr StringLiteral kGroups[] = {
    ("0 1 2 3 4 5 7 8 ? -1 127 128 255 256 65536 2147483647 2147483648 "
     "4294967296 3037000500 4611686018427387904 9223372036854775807 "
     "-9223372036854775808"),
    ("0.0 -0.0 0.5 1.0 2.0 -1.0 6.0 255.0 1.0e-320 1.0e-45 1.0e39 1.0e308 "
     "0x7FF0000000000000 0xFFF0000000000000 0x7FF8000000000000"),
    ("f16 bf16 f32 f64 f80 f8E5M2 i1 i4 i8 ui8 si8 i16 ui16 i32 ui32 i64 ui64 "
     "i128 index"),
    "max min avg sum lp",
    "kernel stride dilation low high size",
    "floor ceil ceil_drop",
    "explicit same_end same_begin",
    "pinned free disjoint",
    "valid padded mirrored counted constant",
    "half_even half_away half_up trunc bias_trunc",
    "exact reciprocal fixed24 fixed30",
};

/// Splits `text` into numbers, words and single characters. The `x` of a shape
/// is one of the last.
static SmallVector<StringRef> tokenize(StringRef text) {
  SmallVector<StringRef> tokens;
  for (; !text.empty(); text = text.drop_front(tokens.back().size())) {
    StringRef token;
    if (isDigit(text.front()))
      token = text.take_while([](char c) { return isDigit(c) || c == '.'; });
    else if (text.front() != 'x')
      token = text.take_while([](char c) { return isAlnum(c) || c == '_'; });
    tokens.push_back(token.empty() ? text.take_front() : token);
  }
  return tokens;
}

/// Returns the words that may replace `token`.
static SmallVector<StringRef> getAlternatives(StringRef token) {
  if (isDigit(token.front()))
    token = token.contains('.') ? "0.0" : "0";
  for (StringRef group : kGroups)
    if (auto words = to_vector_of<StringRef>(split(group, ' '));
        is_contained(words, token))
      return words;
  return {};
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  // NOLINTEND(readability-identifier-naming)
  std::minstd_rand random(seed);
  SmallVector<StringRef> tokens = tokenize(toStringRef(ArrayRef(data, size)));
  // Most tokens have no alternatives, so bytes still get their turn.
  for (int attempt = 0; attempt < 6 && !tokens.empty(); ++attempt) {
    StringRef &chosen = tokens[random() % tokens.size()];
    SmallVector<StringRef> words = getAlternatives(chosen);
    if (words.empty())
      continue;
    StringRef word = words[random() % words.size()];
    if (random() % 2 == 0)
      chosen = word;
    else
      replace(tokens, StringRef(chosen), word);
    std::string text = join(tokens, "");
    return copy(StringRef(text).take_front(maxSize), data) - data;
  }
  return LLVMFuzzerMutate(data, size, maxSize);
}
