//===- TextLimits.cpp - The limits on MLIR text ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// MLIR's parser, printer and walkers recurse once for each bracket and for each
// operator of an affine expression, and the time to lex a shape grows with the
// square of its rank. A scan in linear time bounds all three. It need not
// follow malformed text exactly, since the parser stops there.
//
//===----------------------------------------------------------------------===//

#include "pooling/Input/Input.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace mlir::pooling;

namespace {
class Scanner {
public:
  explicit Scanner(llvm::MemoryBufferRef text)
      : text(text), rest(text.getBuffer()) {}

  llvm::Error scan();

private:
  /// An open bracket, and counts since its last comma.
  struct Bracket {
    char opener;
    unsigned operators = 0;
    size_t dimensions = 0;
  };

  StringRef takeToken();
  /// Returns how deep the nesting goes in `token`.
  unsigned visit(StringRef token);
  void close(char opener);
  bool isInside(char opener) const {
    return !brackets.empty() && brackets.back().opener == opener;
  }
  llvm::Error refuse(StringRef token, const Twine &message) const;

  llvm::MemoryBufferRef text;
  StringRef rest;
  SmallVector<Bracket> brackets;
  /// The open brackets and their operators.
  unsigned depth = 0;
  /// An alias nests as deep as its definition, which is taken to end with the
  /// first line that leaves no bracket open.
  llvm::StringMap<unsigned> aliasDepths;
  unsigned *currentAliasDepth = nullptr;
};
} // namespace

static bool isWordCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.' || c == '?';
}

StringRef Scanner::takeToken() {
  size_t size = 1;
  auto extendWhile = [&](auto isPart) {
    while (size < rest.size() && isPart(rest[size]))
      ++size;
  };
  char first = rest.front();
  if (rest.starts_with("//")) {
    extendWhile([](char c) { return c != '\n' && c != '\r'; });
  } else if (rest.starts_with("->")) {
    size = 2;
  } else if (first == '"') {
    while (size < rest.size() && rest[size] != '"' && rest[size] != '\n')
      size += rest[size] == '\\' ? 2 : 1;
    ++size;
  } else if (StringRef("#!%^").contains(first)) {
    extendWhile([](char c) { return isWordCharacter(c) || c == '-'; });
  } else if (isWordCharacter(first)) {
    extendWhile(isWordCharacter);
  }
  StringRef token = rest.take_front(size);
  rest = rest.substr(size);
  return token;
}

void Scanner::close(char opener) {
  // A '<' that is still open here was a comparison.
  while (!brackets.empty()) {
    Bracket closed = brackets.pop_back_val();
    depth -= 1 + closed.operators;
    if (closed.opener == opener)
      return;
  }
}

unsigned Scanner::visit(StringRef token) {
  char first = token.front();
  if (StringRef("([{<").contains(first)) {
    brackets.push_back({first});
    ++depth;
  } else if (size_t kind = StringRef(")]}>").find(first);
             kind != StringRef::npos) {
    if (first != '>' || isInside('<'))
      close("([{<"[kind]);
  } else if (first == ',' && !brackets.empty()) {
    depth -= std::exchange(brackets.back().operators, 0);
    brackets.back().dimensions = 0;
  } else if (first == '\n' && brackets.empty()) {
    currentAliasDepth = nullptr;
  } else if (first == '#' || first == '!') {
    if (!brackets.empty() || !rest.ltrim().starts_with('='))
      return depth + aliasDepths.lookup(token);
    currentAliasDepth = &aliasDepths[token];
    *currentAliasDepth = 0;
  } else if (isInside('<')) {
    brackets.back().dimensions +=
        token.substr(0, token.find_first_not_of("0123456789?x")).count('x');
  } else if ((isInside('(') || isInside('[')) &&
             llvm::is_contained<StringRef>(
                 {"+", "-", "*", "mod", "floordiv", "ceildiv"}, token)) {
    ++brackets.back().operators;
    ++depth;
  }
  return depth;
}

llvm::Error Scanner::refuse(StringRef token, const Twine &message) const {
  StringRef before =
      text.getBuffer().take_front(token.data() - text.getBufferStart());
  size_t column = before.size() - (before.rfind('\n') + 1) + 1;
  return llvm::createStringError(text.getBufferIdentifier() + ":" +
                                 Twine(before.count('\n') + 1) + ":" +
                                 Twine(column) + ": error: " + message);
}

llvm::Error Scanner::scan() {
  while (!(rest = rest.ltrim(' ')).empty()) {
    StringRef token = takeToken();
    unsigned reached = visit(token);
    if (reached > kMaxNesting)
      return refuse(token, "the nesting reaches depth " + Twine(reached) +
                               ", but the limit is " + Twine(kMaxNesting));
    if (isInside('<') && brackets.back().dimensions > kMaxRank)
      return refuse(token, "a type has rank " +
                               Twine(brackets.back().dimensions) +
                               ", but the limit is " + Twine(kMaxRank));
    if (currentAliasDepth)
      *currentAliasDepth = std::max(*currentAliasDepth, reached);
  }
  return llvm::Error::success();
}

llvm::Error pooling::checkTextLimits(llvm::MemoryBufferRef text) {
  return Scanner(text).scan();
}
