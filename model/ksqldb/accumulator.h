#pragma once

#include "model/query/bound_query.h"

#include <set>

namespace joinlens::ksqldb {

/// One aggregate of one group, kept up to date record by record.
class Accumulator {
public:
    enum class Kind {
        Count,
        Sum,
        Average,
        Min,
        Max,
        Latest,
        Earliest,
        CountDistinct,
        List,
        Set,
        TopK,
        WindowStart,
        WindowEnd
    };

    /// Throws `SqlError` for an aggregate that ksqlDB lacks or, with `retracts`, cannot apply to a table.
    Accumulator(const BoundQuery& query, ExprId call, bool retracts);

    Kind kind() const { return m_kind; }
    /// Its value is the group's window's, so it takes no records.
    bool isWindowBound() const { return m_kind == Kind::WindowStart || m_kind == Kind::WindowEnd; }
    /// `sequence` grows with each record.
    void add(const Value& value, int sequence);
    void remove(const Value& value);
    /// For sessions that run together.
    void merge(const Accumulator& other);
    Value result() const;

private:
    void keep(const Value& value, int sequence);

    Kind m_kind{};
    SqlType m_type = TypeKind::Unknown;
    std::size_t m_mostKept = 1;
    bool m_givesList = false;
    bool m_keepsNulls = false;
    std::int64_t m_count = 0;
    std::uint64_t m_wholeSum = 0;  // Wraps around, as Java's does.
    double m_sum = 0;
    Decimal m_exactSum;
    std::vector<std::pair<Value, int>> m_kept;
    std::set<std::string> m_distinct;
};

}  // namespace joinlens::ksqldb
