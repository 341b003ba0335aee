#pragma once

#include "model/functions/function.h"

namespace joinlens {

/// An aggregate that can be put together from those over parts of its rows, as a wide window frame is.
class MergingAggregator : public Aggregator {
public:
    /// Adds the rows of another of the same class, which come after its own. No row can be taken back afterwards.
    virtual void mergeWith(const Aggregator& later) = 0;
};

/// `Self` has `void merge(const Self& later)`.
template <typename Self>
class MergesAs : public MergingAggregator {
public:
    void mergeWith(const Aggregator& later) final { static_cast<Self*>(this)->merge(static_cast<const Self&>(later)); }
};

}  // namespace joinlens
