#include "model/query/exact_types.h"

#include "model/sql/text.h"

namespace joinlens {

namespace {

std::string normalised(std::string type)
{
    for (const auto& [synonym, name] : {std::pair<std::string_view, std::string_view>{"INTEGER", "INT"},
                                        {"VARCHAR(STRING)", "STRING"},
                                        {"VARCHAR", "STRING"}}) {
        for (std::size_t at = type.find(synonym); at != std::string::npos; at = type.find(synonym, at + 1)) {
            if (std::count(type.begin(), type.begin() + static_cast<std::ptrdiff_t>(at), '`') % 2 == 0)
                type.replace(at, synonym.size(), name);
        }
    }
    return type;
}

// What stands between the outer angle brackets, split at its own commas.
std::vector<std::string> membersOf(std::string_view type)
{
    std::vector<std::string> members(1);
    int depth = 0;
    bool quoted = false;
    for (const char c : type) {
        quoted = quoted != (c == '`');
        depth -= !quoted && (c == '>' || c == ')') ? 1 : 0;
        if (!quoted && depth == 1 && c == ',')
            members.emplace_back();
        else if (depth > 0)
            members.back() += c;
        depth += !quoted && (c == '<' || c == '(') ? 1 : 0;
    }
    return members;
}

std::string wider(const std::string& a, const std::string& b)
{
    if (a.empty() || b.empty() || a.starts_with("DECIMAL") || b.starts_with("DECIMAL"))
        return a == "DOUBLE" || b == "DOUBLE" ? "DOUBLE" : "";
    for (const char* type : {"STRING", "DOUBLE", "BIGINT"}) {
        if (a == type || b == type)
            return type;
    }
    return a;
}

std::string operationType(const BoundQuery& query, const Catalog& catalog, const Expr& expr)
{
    const Operation& node = *expr.as<Operation>();
    const auto operand = [&](std::size_t i) { return exactType(query, catalog, expr.operands[i]); };
    if (node.op == Op::Cast)
        return normalised(node.detail);
    if (node.op == Op::Negate)
        return operand(0);
    if (node.op == Op::Subscript)
        return elementType(operand(0));
    if (node.op == Op::Case || node.op == Op::SimpleCase)
        return operand(node.op == Op::Case ? 1 : 2);
    if (node.op >= Op::Add && node.op <= Op::Modulo)
        return wider(operand(0), operand(1));
    for (const auto& [name, type] : node.op == Op::Field ? fieldsOf(operand(0)) : fieldsOf("")) {
        if (name == node.detail)
            return type;
    }
    return {};
}

std::string callType(const BoundQuery& query, const Catalog& catalog, const Expr& expr)
{
    const Call& call = *expr.as<Call>();
    const auto operand = [&](std::size_t i) {
        return i < expr.operands.size() ? exactType(query, catalog, expr.operands[i]) : "";
    };
    const auto isAny = [&call](std::initializer_list<std::string_view> names) {
        return call.function && contains(names, call.function->name);
    };
    if (call.is("struct")) {
        std::vector<std::string> fields;
        for (std::size_t i = 0; i + 1 < expr.operands.size(); i += 2) {
            const auto* name = query[expr.operands[i]].as<Literal>();
            if (!name || operand(i + 1).empty())
                return {};
            fields.push_back("`" + plainText(name->value.view()) + "`" + operand(i + 1));
        }
        return "STRUCT<" + joined(fields, ",") + ">";
    }
    if (isAny({"array", "collect_list", "collect_set", "topk", "split"}))
        return operand(0).empty() ? "" : "ARRAY<" + operand(0) + ">";
    if (call.is("map"))
        return operand(0).empty() || operand(1).empty() ? "" : "MAP<" + operand(0) + "," + operand(1) + ">";
    if (isAny({"count", "count_distinct", "windowstart", "windowend", "stringtotimestamp", "unix_timestamp"}))
        return "BIGINT";
    if (isAny({"length", "strpos", "sign", "array_length"}))
        return "INT";
    if (isAny({"avg", "sqrt", "exp", "ln", "power"}))
        return "DOUBLE";
    const bool asFirst =
        call.function && (call.function->result == ResultRule::First || call.function->nulls == NullRule::FirstNonNull);
    return asFirst ? operand(0) : "";
}

}  // namespace

std::string elementType(std::string_view type)
{
    return membersOf(type).back();
}

std::vector<std::pair<std::string, std::string>> fieldsOf(std::string_view type)
{
    std::vector<std::pair<std::string, std::string>> fields;
    for (const std::string& member : type.starts_with("STRUCT<") ? membersOf(type) : std::vector<std::string>()) {
        const std::size_t end = member.find('`', 1);
        if (end != std::string::npos)
            fields.emplace_back(member.substr(1, end - 1), member.substr(end + 1));
    }
    return fields;
}

std::string exactType(const TableColumn& column)
{
    return normalised(column.declaredType);
}

std::string exactType(const BoundQuery& query, const Catalog& catalog, ExprId id)
{
    const Expr& expr = query[id];
    if (const auto* column = expr.as<ColumnRef>()) {
        const Relation& relation = query[column->relation];
        return relation.isTable() ? exactType(catalog[relation.table].columns[column->column]) : "";
    }
    if (const auto* literal = expr.as<Literal>(); literal && expr.type == Type::Integer)
        return std::abs(literal->value.view().number()) <= INT32_MAX ? "INT" : "BIGINT";
    if (expr.type == Type::Text || expr.type == Type::Boolean)
        return expr.type == Type::Text ? "STRING" : "BOOLEAN";
    if (expr.as<Operation>())
        return operationType(query, catalog, expr);
    if (isInstant(expr.type) || expr.type == Type::Time)
        return std::string(typeName(expr.type));
    if (expr.as<Call>())
        return callType(query, catalog, expr);
    return expr.as<MergedKey>() ? exactType(query, catalog, expr.operands[0]) : "";
}

}  // namespace joinlens
