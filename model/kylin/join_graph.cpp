#include "model/kylin/join_graph.h"

#include "model/sql/text.h"

namespace joinlens::kylin {

std::string canonicalText(const Condition& condition, bool negated)
{
    if (condition.op == "NOT" && condition.operands.size() == 1)
        return canonicalText(condition.operands[0], !negated);
    const bool junction = condition.op == "AND" || condition.op == "OR";
    std::vector<std::string> parts;
    for (const Condition& operand : condition.operands)
        parts.push_back(canonicalText(operand, junction && negated));
    if (junction) {
        std::sort(parts.begin(), parts.end());
        return parts.size() == 1 ? parts[0]
                                 : "(" + joined(parts, (condition.op == "AND") != negated ? " AND " : " OR ") + ")";
    }
    for (Op op : {Op::Equal, Op::NotEqual, Op::Less, Op::LessOrEqual, Op::Greater, Op::GreaterOrEqual}) {
        if (condition.op != infixSymbol(op) || parts.size() != 2)
            continue;
        op = negated ? opposite(op) : op;
        const bool swap = parts[1] < parts[0];
        return parts[swap ? 1 : 0] + " " + std::string(infixSymbol(swap ? mirrored(op) : op)) + " "
               + parts[swap ? 0 : 1];
    }
    return (negated ? "NOT " : "") + condition.op + (parts.empty() ? "" : "(" + joined(parts, ", ") + ")");
}

std::string identityOf(std::string_view database, std::string_view table)
{
    return asciiUpper(database.empty() ? "DEFAULT" : database) + "." + asciiUpper(table);
}

bool* Settings::find(std::string_view name)
{
    if (name == optimizationSetting)
        return &optimization;
    if (name == "kylin.query.match-partial-inner-join-model")
        return &partialInner;
    if (name == "kylin.query.match-partial-non-equi-join-model")
        return &partialNonEqui;
    return name == "kylin.query.non-equi-join-model-enabled" ? &nonEquiModels : nullptr;
}

}  // namespace joinlens::kylin
