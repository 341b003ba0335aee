#pragma once

#include "model/run/row_choice.h"

#include <string>

namespace joinlens {

enum class DataValues { Shown, Hidden };

/// Puts a finding's facts into words. Whatever comes from the data goes through here, so that it can be hidden.
class Wording {
public:
    Wording(const BoundQuery& query, DataValues values) : m_query(query), m_values(values) {}

    const BoundQuery& query() const { return m_query; }
    /// For a sentence that is nothing without its values.
    bool showsValues() const { return m_values == DataValues::Shown; }

    /// "Bo, Cy and 3 more", or else "5 rows"
    std::string rows(const RowExamples& examples) const;
    /// "927,564"
    std::string amount(const Value& amount) const;
    /// Text that was made from values.
    std::string data(std::string text) const { return showsValues() ? std::move(text) : "•••"; }

private:
    const BoundQuery& m_query;
    DataValues m_values;
};

/// Empty for a diagnostic that is no finding, since its message may quote anything.
std::string messageWithoutValues(const Diagnostic& diagnostic, const BoundQuery& query);

}  // namespace joinlens
