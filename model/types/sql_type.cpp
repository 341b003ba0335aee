#include "model/types/sql_type.h"

#include <algorithm>

namespace joinlens {
namespace {

// Each number converts to those of a higher rank without being asked to.
int numericRank(const SqlType& type)
{
    switch (type.kind) {
    case TypeKind::Boolean: return 1;
    case TypeKind::Integer: return 2;
    case TypeKind::Money: return 3;
    case TypeKind::Decimal: return 4;
    case TypeKind::Float: return 5;
    default: return 0;
    }
}

SqlType widerInteger(const SqlType& a, const SqlType& b)
{
    if (a == SqlType::bigInt() || b == SqlType::bigInt())
        return SqlType::bigInt();
    if (a.precision == SqlType::unlimited || b.precision == SqlType::unlimited)
        return TypeKind::Integer;
    return {TypeKind::Integer, std::max(a.precision, b.precision)};
}

SqlType commonOfOneKind(const SqlType& a, const SqlType& b)
{
    if (a == b)
        return a;
    switch (a.kind) {
    case TypeKind::Integer: return widerInteger(a, b);
    case TypeKind::Timestamp: return a.withZone || b.withZone ? SqlType::timestampWithZone() : TypeKind::Timestamp;
    case TypeKind::Array:
    case TypeKind::List: return SqlType::of(a.kind, commonType(a.element(), b.element()));
    case TypeKind::Row:
    case TypeKind::Map:
    case TypeKind::Struct: return a;
    case TypeKind::Float: return TypeKind::Float;
    default: return a.unconstrained();
    }
}

SqlType asGuess(SqlType type)
{
    type.guessed = true;
    return type;
}

SqlType commonOfTwoKinds(const SqlType& a, const SqlType& b)
{
    if (a == TypeKind::Unknown || b == TypeKind::Unknown) {
        // What is of no known type may hold a fraction or text, which no conversion should spoil.
        const SqlType& known = a == TypeKind::Unknown ? b : a;
        return asGuess(known == TypeKind::Integer || isString(known) ? SqlType() : known.unconstrained());
    }
    if (numericRank(a) > 0 && numericRank(b) > 0)
        return (numericRank(a) > numericRank(b) ? a : b).unconstrained();
    if (isInstant(a) && isInstant(b))
        return (a == TypeKind::Timestamp ? a : b).unconstrained();
    // Each converts to the other, and then the first stays.
    if (isString(a) && isString(b))
        return a.unconstrained();
    // PostgreSQL refuses the rest. Every value has a text, and other engines settle for that.
    return asGuess(TypeKind::Text);
}

}  // namespace

SqlType SqlType::timestampWithZone()
{
    SqlType type(TypeKind::Timestamp);
    type.withZone = true;
    return type;
}

SqlType SqlType::of(TypeKind container, SqlType element)
{
    return of(container, {TypeMember{"", std::move(element)}});
}

SqlType SqlType::of(TypeKind container, std::vector<TypeMember> members)
{
    SqlType type(container);
    type.guessed = std::ranges::any_of(members, [](const TypeMember& member) { return member.type.guessed; });
    type.m_members = std::make_shared<const std::vector<TypeMember>>(std::move(members));
    return type;
}

const std::vector<TypeMember>& SqlType::members() const
{
    static const std::vector<TypeMember> none;
    return m_members ? *m_members : none;
}

const SqlType& SqlType::element() const
{
    static const SqlType unknown;
    return members().empty() ? unknown : members().back().type;
}

SqlType SqlType::unconstrained() const
{
    SqlType type = *this;
    if (kind != TypeKind::Integer && kind != TypeKind::Float)
        type.precision = unlimited;
    type.scale = 0;
    return type;
}

bool SqlType::operator==(const SqlType& other) const
{
    return kind == other.kind && withZone == other.withZone && precision == other.precision && scale == other.scale
           && (m_members == other.m_members || members() == other.members());
}

bool isNumeric(const SqlType& type)
{
    return numericRank(type) > numericRank(TypeKind::Boolean);
}

bool isInstant(const SqlType& type)
{
    return type == TypeKind::Date || type == TypeKind::Timestamp;
}

bool isString(const SqlType& type)
{
    return type == TypeKind::Text || type == TypeKind::Char;
}

bool isJson(const SqlType& type)
{
    return type == TypeKind::Json || type == TypeKind::Jsonb;
}

bool isStructured(const SqlType& type)
{
    return type == TypeKind::List || type == TypeKind::Map || type == TypeKind::Struct;
}

SqlType commonType(const SqlType& a, const SqlType& b)
{
    SqlType common = a.kind == b.kind ? commonOfOneKind(a, b) : commonOfTwoKinds(a, b);
    common.guessed = common.guessed || a.guessed || b.guessed;
    return common;
}

bool storedAlike(const SqlType& from, const SqlType& to)
{
    if (from == to || to == TypeKind::Unknown)
        return true;
    if (from == TypeKind::Text && to == TypeKind::Char)
        return to.precision == SqlType::unlimited;
    if (from.kind != to.kind)
        return false;
    switch (to.kind) {
    case TypeKind::Integer: return to.precision == SqlType::unlimited || widerInteger(from, to) == to;
    case TypeKind::Array: return storedAlike(from.element(), to.element());
    // A REAL is stored as the double that it widens to, but has a shorter text.
    case TypeKind::Float: return false;
    default: return to.precision == SqlType::unlimited && from.withZone == to.withZone;
    }
}

}  // namespace joinlens
