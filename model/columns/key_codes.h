#pragma once

#include "model/base/progress.h"
#include "model/columns/columns.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace joinlens {

/// Gives equal keys the same number, and unequal keys different ones. NULL equals NULL here.
/// Which number a key gets may depend on the machine, and some numbers may go unused.
class KeyCodes {
public:
    /// That of the key whose every part is NULL.
    static constexpr RowNumber nullCode = 0;

    /// Learns the keys of the first `rows` rows, and puts the code of each into `codes`.
    static std::unique_ptr<const KeyCodes> of(const Columns& keys, std::size_t rows, const Progress& progress,
                                              RowNumbers& codes);
    virtual ~KeyCodes() = default;

    /// Every code is less.
    virtual std::size_t limit() const = 0;
    /// A key that was not learned gets `noRow`, or a code that no learned key has.
    virtual RowNumber find(std::span<const ValueView> key) const = 0;
    RowNumbers findAll(const Columns& probe, std::size_t rows, const Progress& progress) const;

private:
    virtual RowNumbers findEach(const Columns& probe, std::size_t rows, const Progress& progress) const = 0;
};

}  // namespace joinlens
