#include "model/compare/unchecked_rules.h"

#include "model/base/text.h"

namespace joinlens {
namespace {

bool mayBreakType(const syntax::DeclareType& type, std::string_view declaration, const SmallTable& table)
{
    const std::string words = asciiUpper(declaration);
    const bool constrained = words.find("CHECK") != std::string::npos || words.find("NULL") != std::string::npos;
    const std::vector<TableColumn>& columns = table.definition().columns;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const auto mayBreak = [&](const Row& row) {
            return type.isEnum
                       ? !row[i].isNull() && declaration.find(sqlLiteral(row[i].view())) == std::string_view::npos
                       : constrained;
        };
        const std::string& declared = columns[i].declaredType;
        if (equalsIgnoringCase(declared.substr(0, declared.find('[')), type.name.text)
            && std::ranges::any_of(table.rows, mayBreak))
            return true;
    }
    return false;
}

bool mayBreakRuleOf(const BoundScript& script, const SmallTable& table)
{
    const auto namesTable = [&table](const syntax::Path& path) {
        return equalsIgnoringCase(path.back().text, table.definition().name);
    };
    const auto mayBreak = [&](const syntax::Statement& statement) {
        if (const auto* type = std::get_if<syntax::DeclareType>(&statement.action))
            return mayBreakType(*type, textIn(*script.text, statement.range), table);
        const auto* skipped = std::get_if<syntax::Skipped>(&statement.action);
        return skipped && skipped->effect == syntax::Skipped::Effect::None && table.rows.size() > 1
               && std::ranges::any_of(skipped->tables, namesTable);
    };
    return std::ranges::any_of(script.syntax->statements, mayBreak);
}

}  // namespace

bool mayBreakUncheckedRule(const BoundScript& script, const SmallTable& table)
{
    const Table& definition = table.definition();
    // The rows of a stored view follow from other tables, and cannot be chosen.
    if (definition.storedQuery)
        return true;
    if (table.rows.empty())
        return false;
    return std::ranges::any_of(definition.columns, &TableColumn::computed) || mayBreakRuleOf(script, table)
           || (definition.declaredIn && mayBreakRuleOf(definition.declaredIn->script, table));
}

}  // namespace joinlens
