#pragma once

namespace joinlens {

/// While it lives, its thread serves a window, and must be given no work that grows with the data.
class UiThreadMark {
public:
    UiThreadMark() { ++marks; }
    ~UiThreadMark() { --marks; }
    UiThreadMark(const UiThreadMark&) = delete;
    UiThreadMark& operator=(const UiThreadMark&) = delete;

    /// For assertions.
    static bool isHere() { return marks > 0; }

private:
    static inline thread_local int marks = 0;
};

}  // namespace joinlens
