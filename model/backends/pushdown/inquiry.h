#pragma once

#include "model/backends/pushdown/evidence.h"
#include "model/backends/pushdown/rows.h"

#include <memory>
#include <string>
#include <vector>

namespace joinlens::pushdown {

/// What all questions on one query share. Its statements see one snapshot.
class Inquiry {
public:
    Inquiry(const Evidence& known, const Progress& ofQuestion);

    /// The SELECT is made of the query's pieces. A failure is a `SqlError` at the step.
    std::shared_ptr<const Answer> ask(Statement statement, Step about) const;
    /// The only row of an aggregation.
    Row askRow(Statement statement, Step about) const;

    std::string sql(ExprId id) const { return text.expression(id); }
    Item item(ColumnRef column) const { return {.name = text.nameOf(column), .type = query[column].type}; }
    /// "Counting", and the step's name.
    std::string purpose(std::string_view doing, Step step) const;

    const Evidence& evidence;
    const BoundQuery& query;
    const QueryText& text;
    const Spelling& spelling;
    const Progress& progress;

private:
    Link::Snapshot m_snapshot;
};

/// Turns the `StatementError` or `ConnectionError` that is being handled into a `SqlError`, and rethrows any other.
[[noreturn]] void rethrowAt(SourceRange range, const Link& link);
/// Whether nothing more should be asked after it.
bool endsCounting(const SqlError& error);

/// NULL is 0.
Count countOf(const Value& value);
Value amountOf(const Value& value);
Value sumOf(const Value& a, const Value& b, std::int64_t times = 1);

/// Reads the values of a row in their order.
class Fields {
public:
    explicit Fields(Row row) : m_row(std::move(row)) {}

    const Value& next() { return m_row.at(m_next++); }
    Count count() { return countOf(next()); }
    Value amount() { return amountOf(next()); }
    Row take(std::size_t count);

private:
    Row m_row;
    std::size_t m_next = 0;
};

}  // namespace joinlens::pushdown
