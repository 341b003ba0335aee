#pragma once

namespace joinlens {

/// What a lesson keeps from the learner just now.
enum class Secrecy {
    None,
    Exercise,    // Whatever tells how to mend the query.
    Prediction,  // Also whatever tells what the query does.
};

}  // namespace joinlens
