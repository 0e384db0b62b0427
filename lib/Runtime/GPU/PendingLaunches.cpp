//===- PendingLaunches.cpp - Launches that may still run ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "PendingLaunches.h"

using namespace mlir::pooling::runtime;

bool PendingLaunches::add(Stream stream) {
  int status = 0;
  Graph graph = nullptr;
  if (!driver.getCaptureInfo(stream, &status, nullptr, &graph, nullptr,
                             nullptr))
    return false;
  return status == kCaptureStatusActive ? addCaptured(graph)
                                        : addQueued(stream);
}

// The driver destroys a user object once the graph, its clones and its
// instances are gone and have finished. It does so on a thread of its own,
// which may not call the driver.
bool PendingLaunches::addCaptured(Graph graph) {
  auto onDestroy = [](void *self) {
    --static_cast<PendingLaunches *>(self)->numCaptured;
  };
  UserObject object = nullptr;
  if (!driver.createUserObject(&object, this, onDestroy, /*references=*/1,
                               kUserObjectNoDestructorSync))
    return false;
  ++numCaptured;
  bool isRetained =
      driver.retainInGraph(graph, object, /*references=*/1, /*flags=*/0);
  return driver.releaseUserObject(object, /*references=*/1) && isRetained;
}

bool PendingLaunches::addQueued(Stream stream) {
  unsigned long long id = 0;
  if (!driver.getStreamId(stream, id))
    return false;
  std::lock_guard lock(mutex);
  auto found = events.find(id);
  if (found == events.end()) {
    // A caller may make a new stream for each run.
    forgetFinished();
    Event event = nullptr;
    if (!driver.createEvent(&event, kEventDisableTiming))
      return false;
    found = events.emplace(id, event).first;
  }
  return driver.recordEvent(found->second, stream);
}

bool PendingLaunches::wait() {
  std::lock_guard lock(mutex);
  RelaxedCaptureScope relaxed(driver);
  bool succeeded = true;
  for (auto [id, event] : events)
    succeeded &= driver.awaitEvent(event);
  forgetFinished();
  return succeeded;
}

void PendingLaunches::forgetFinished() {
  std::lock_guard lock(mutex);
  RelaxedCaptureScope relaxed(driver);
  for (auto entry = events.begin(); entry != events.end();) {
    // After any other error, the stream runs nothing more.
    if (driver.queryEvent.address(entry->second) == kErrorNotReady) {
      ++entry;
      continue;
    }
    driver.destroyEvent.address(entry->second);
    entry = events.erase(entry);
  }
}
