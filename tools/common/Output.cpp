//===- Output.cpp - What the tools write ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Output.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace mlir::pooling;

/// Writes the contents of `file` to `path`.
static Error write(const OutputFile &file, StringRef path,
                   sys::fs::CreationDisposition disposition) {
  std::error_code code;
  raw_fd_ostream stream(path, code, disposition);
  if (!code) {
    stream << file.contents;
    stream.flush();
    code = stream.error();
    stream.clear_error();
  }
  return code ? createFileError(file.path, code) : Error::success();
}

/// Returns whether `path` is a pipe or a device, which cannot be replaced.
static bool isStream(StringRef path) {
  bool isOther = false;
  return path == "-" || (!sys::fs::is_other(path, isOther) && isOther);
}

/// Returns the file that `path` stands for, through any links.
static std::string resolve(StringRef path) {
  SmallString<256> resolved;
  if (sys::fs::real_path(path, resolved)) {
    resolved = path;
    (void)sys::fs::make_absolute(resolved);
    sys::path::remove_dots(resolved);
  }
  return resolved.str().str();
}

/// Returns why the file `path`, if it exists, may not be replaced.
static std::error_code checkReplaceable(StringRef path) {
  if (sys::fs::is_directory(path))
    return std::make_error_code(std::errc::is_a_directory);
  if (!sys::fs::exists(path))
    return {};
  return sys::fs::access(path, sys::fs::AccessMode::Write);
}

/// Returns a new name beside `path`. `TempFile` would garble a folder's name
/// that holds a '%'.
static std::string nameDraft(StringRef path) {
  SmallString<256> name;
  sys::fs::createUniquePath(".pooling-%%%%%%%%%%%%", name,
                            /*MakeAbsolute=*/false);
  return (sys::path::parent_path(path) + "/" + name).str();
}

Error mlir::pooling::writeFiles(ArrayRef<OutputFile> files) {
  // Each file that is replaced, and its draft.
  StringMap<std::string> drafts;
  scope_exit discard([&] {
    for (const auto &[path, draft] : drafts) {
      (void)sys::fs::remove(draft);
      sys::DontRemoveFileOnSignal(draft);
    }
  });
  for (const OutputFile &file : files) {
    if (isStream(file.path))
      continue;
    std::string path = resolve(file.path);
    if (std::error_code code = checkReplaceable(path))
      return createFileError(file.path, code);
    std::string draft = nameDraft(path);
    if (!drafts.try_emplace(path, draft).second)
      return createStringError("two outputs go to '" + file.path + "'");
    sys::RemoveFileOnSignal(draft);
    if (Error error = write(file, draft, sys::fs::CD_CreateNew))
      return error;
    if (ErrorOr<sys::fs::perms> old = sys::fs::getPermissions(path))
      (void)sys::fs::setPermissions(draft, *old);
  }

  for (const OutputFile &file : files)
    if (isStream(file.path))
      if (Error error = write(file, file.path, sys::fs::CD_OpenExisting))
        return error;
  for (const auto &[path, draft] : drafts)
    if (std::error_code code = sys::fs::rename(draft, path))
      return createFileError(path, code);
  return Error::success();
}

int mlir::pooling::reportOutcome(Error error, StringRef program) {
  if (!error)
    return EXIT_SUCCESS;
  // A diagnostic has its own place and severity.
  std::string message = toString(std::move(error));
  if (!StringRef(message).split('\n').first.contains(": error: "))
    WithColor::error(errs(), sys::path::filename(program));
  errs() << message << "\n";
  return EXIT_FAILURE;
}
