#include "model/connections/mysql/fields.h"

#include "model/connections/engine_text.h"

namespace joinlens::mysql {

SqlType typeOf(const MYSQL_FIELD& field)
{
    constexpr unsigned binaryCharacterSet = 63;
    switch (field.type) {
    case MYSQL_TYPE_NULL: return {};
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
    case MYSQL_TYPE_BIT: return TypeKind::Integer;
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL: return TypeKind::Decimal;
    case MYSQL_TYPE_FLOAT: return SqlType::real();
    case MYSQL_TYPE_DOUBLE: return TypeKind::Float;
    case MYSQL_TYPE_DATE:
    case MYSQL_TYPE_NEWDATE: return TypeKind::Date;
    case MYSQL_TYPE_TIME: return TypeKind::Time;
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP: return TypeKind::Timestamp;
    case MYSQL_TYPE_JSON: return TypeKind::Jsonb;
    default: return field.charsetnr == binaryCharacterSet ? TypeKind::Blob : TypeKind::Text;
    }
}

Value valueOf(std::string_view cell, const MYSQL_FIELD& field, const SqlType& type)
{
    if (type == TypeKind::Blob)
        return Value(ValueView::ofBlob(cell));
    // A BIT that is stored comes as its bytes, but one that is computed may come as digits. Only MariaDB flags that.
    const bool mayBeBytes =
        (field.flags & BINARY_FLAG) == 0 && field.length > 1 && cell.size() == (field.length + 7) / 8;
    if (field.type != MYSQL_TYPE_BIT || (allDigits(cell) && !mayBeBytes))
        return valueFromEngine(cell, type);
    std::uint64_t bits = 0;
    for (const char byte : cell)
        bits = bits << 8U | static_cast<unsigned char>(byte);
    return valueFromEngine(std::to_string(bits), type);
}

}  // namespace joinlens::mysql
