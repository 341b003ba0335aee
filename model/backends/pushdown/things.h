#pragma once

#include "model/backends/pushdown/join_input.h"
#include "model/backends/pushdown/row_keys.h"

#include <string>
#include <vector>

namespace joinlens::pushdown {

/// The rows at a step, as rows of the one relation that they are about.
class Things {
public:
    /// Of one input of a join: the rows that its keys come from.
    explicit Things(const JoinInput& input);
    Things(const Inquiry& inquiry, Origins origins, Step at);

    RelationId relation() const { return m_carried.origins.back().relation; }
    /// What the rows must have for the rest.
    const Carried& carried() const { return m_carried; }
    /// Those columns.
    Items items() const;
    /// Of a row that has them.
    std::string label(Fields& fields) const;

    RowExamples examples(const Rows& rows) const;

private:
    std::string labelOf(const Row& values, std::size_t keyColumns) const;

    const Inquiry& m_inquiry;
    Step m_step;
    LabelColumns m_labels;
    Carried m_carried;
};

}  // namespace joinlens::pushdown
