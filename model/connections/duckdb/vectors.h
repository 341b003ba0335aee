// DuckDB's types and values as ours.

#pragma once

#include "model/connections/duckdb/c_api.h"
#include "model/types/sql_type.h"
#include "model/types/value.h"

namespace joinlens::duck {

struct VectorType {
    TypeId id = TypeId::Varchar;
    SqlType type = {};  // Unknown if we have none for it, in which case its values cannot be read.
    TypeId storage = id;
    std::vector<VectorType> parts = {};
    std::vector<std::string> labels = {};  // Of an enum.
    Index arraySize = 0;
};

/// It destroys the logical type.
VectorType vectorTypeOf(Handle logicalType);

class VectorReader {
public:
    VectorReader(const VectorType& type, Handle vector);

    Value operator[](Index row) const;
    bool isNull(Index row) const { return m_validity && !m_api.isValid(m_validity, row); }
    std::string_view bytes(Index row) const;

private:
    template <typename Stored>
    Stored at(Index row) const
    {
        return static_cast<const Stored*>(m_data)[row];
    }
    std::int64_t integer(Index row) const;
    std::string digits(Index row) const;
    Value elements(RawList list) const;
    Value fields(Index row) const;
    Value entries(RawList list) const;

    const Api& m_api = api();
    const VectorType& m_type;
    void* m_data;
    std::uint64_t* m_validity;
    std::vector<VectorReader> m_parts;
};

}  // namespace joinlens::duck
