#pragma once

#include "model/connections/connection.h"

#include <optional>
#include <string>
#include <string_view>

namespace joinlens::pushdown {

/// How one product writes what the counting statements need beyond plain SQL. The patterns are for `fmt::format`.
struct Spelling {
    Dialect dialect = {};
    std::string_view textPattern;  // The text, which compares as its characters do.
    std::string_view countPattern = "CAST({} AS BIGINT)";
    std::string_view replacePattern;  // Of a text, a regular expression and a replacement.
    std::string_view matchPattern;
    std::string_view firstGroup = "\\1";
    std::string_view lengthPattern = "LENGTH({})";  // In characters.
    bool namesDerivedColumns = true;                // As in `(SELECT ...) t (a, b)`.
    bool offsetComesFirst = false;
    /// It has SEMI JOIN and ANTI JOIN, and makes a cross product of an EXISTS whose key is an expression.
    bool needsSemiJoins = false;
    bool sharesWithQueries = false;    // One that is read twice is made once, and read on all cores.
    bool sortsGroupsOfUnions = false;  // It expects them to be few, so grouping them again is dear.
    bool typesItsLiterals = false;     // A date must be written DATE '...'.
    /// It runs a subquery once for each outer row, unless that reads a grouped table, which it indexes.
    bool indexesOnlyGroups = false;

    std::string text(std::string_view sql) const;
    /// Sums of counts are wider than they need be, which is slow and may turn a product into a float.
    std::string count(std::string_view sql) const;
    std::string replaced(std::string_view sql, std::string_view pattern, std::string_view replacement) const;
    std::string matches(std::string_view sql, std::string_view pattern) const;
    std::string length(std::string_view sql) const;
    std::string quoted(std::string_view text) const;
    std::string limit(std::uint64_t count, std::uint64_t offset = 0) const;
    /// A table in FROM, with the query's columns under these names.
    std::string renamed(const std::string& select, const std::vector<std::string>& names) const;
    /// A test that the expression has that value. Nothing if equality cannot be relied on for such a value.
    std::optional<std::string> hasValue(std::string_view sql, const Value& value, const SqlType& type) const;
};

const Spelling& spellingOf(Product product);

/// Whether every engine can sort and group values of this type.
bool isSortable(const SqlType& type);
/// A name for a table in FROM, which differs from those of other tables.
std::string aliasFor(std::string_view select);

}  // namespace joinlens::pushdown
