#include "model/ksqldb/type_names.h"

#include "model/base/text.h"

#include <fmt/core.h>

namespace joinlens::ksqldb {
namespace {

std::string nameOfStructure(const SqlType& type)
{
    std::vector<std::string> members;
    for (const TypeMember& member : type.members()) {
        const std::string name = nameOfType(member.type);
        if (name.empty())
            return {};
        members.push_back(type == TypeKind::Struct ? quotedWith(member.name, '`') + name : name);
    }
    const std::string whole = typeName(type);
    return members.empty() ? "" : fmt::format("{}<{}>", whole.substr(0, whole.find('<')), joined(members, ","));
}

}  // namespace

std::string nameOfType(const SqlType& type)
{
    const bool sized = type.precision != SqlType::unlimited;
    if (type.guessed || (!sized && (type == TypeKind::Integer || type == TypeKind::Decimal)))
        return {};
    if (isStructured(type))
        return nameOfStructure(type);
    switch (type.kind) {
    case TypeKind::Integer: return type == SqlType::bigInt() ? "BIGINT" : "INT";
    case TypeKind::Float: return "DOUBLE";
    case TypeKind::Text: return "STRING";
    case TypeKind::Blob: return "BYTES";
    default: return typeName(type);
    }
}

}  // namespace joinlens::ksqldb
