#pragma once

// Handing work to another thread, and its result back.

#include <functional>

class QObject;
class QThreadPool;

namespace joinlens {

/// Threads with room for the deepest query.
void configureForAnalysis(QThreadPool& pool);
void startIn(QThreadPool& pool, std::function<void()> work);
/// Runs the action later on the receiver's thread, unless the receiver is gone by then.
void postTo(QObject& receiver, std::function<void()> action);

}  // namespace joinlens
