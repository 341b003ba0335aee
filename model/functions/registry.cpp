#include "model/base/text.h"
#include "model/functions/function_table.h"

#include <algorithm>
#include <cassert>

namespace joinlens {
namespace {

using ByName = std::unordered_map<std::string_view, const Function*>;

TypePattern patternFrom(std::string_view text)
{
    using Form = TypePattern::Form;
    TypePattern pattern;
    if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
        pattern.name = text.substr(0, colon);
        text.remove_prefix(colon + 1);
    }
    for (const auto& [word, form] : {std::pair("any", Form::Any),
                                     {"T", Form::Same},
                                     {"T[]", Form::ArrayOfSame},
                                     {"whole", Form::Whole},
                                     {"loose", Form::Loose}}) {
        if (text == word)
            pattern.form = form;
    }
    if (pattern.form == Form::Fixed)
        pattern.type = typeNamed(text);
    assert(pattern.form != Form::Fixed || pattern.type != TypeKind::Unknown);
    return pattern;
}

Overload overloadFrom(const Signature& signature)
{
    Overload overload;
    overload.implementation = signature.implementation;
    const std::size_t arrow = signature.text.find("->");
    const std::string_view parameters = trimmed(signature.text.substr(0, arrow));
    for (std::string_view parameter : splitText(parameters, ", ")) {
        if (parameter.empty())
            continue;
        overload.repeatsLast = parameter.ends_with("...");
        parameter.remove_suffix(overload.repeatsLast ? 3 : 0);
        if (parameter.ends_with('?'))
            parameter.remove_suffix(1);
        else
            ++overload.fewestArguments;
        overload.parameters.push_back(patternFrom(parameter));
    }
    for (const std::string_view result : splitText(trimmed(signature.text.substr(arrow + 2)), ", "))
        overload.results.push_back(patternFrom(result));
    return overload;
}

ByName byName(const std::vector<Function>& functions)
{
    ByName names;
    for (const Function& function : functions)
        names[function.name] = &function;
    return names;
}

ByName standardNames()
{
    static const std::vector<std::pair<std::string_view, std::string_view>> synonyms = {
        {"ceiling", "ceil"},
        {"truncate", "trunc"},
        {"pow", "power"},
        {"^", "power"},
        {"char", "chr"},
        {"ucase", "upper"},
        {"lcase", "lower"},
        {"len", "length"},
        {"char_length", "length"},
        {"character_length", "length"},
        {"btrim", "trim"},
        {"substr", "substring"},
        {"instr", "strpos"},
        {"locate", "position"},
        {"charindex", "position"},
        {"dayofmonth", "day"},
        {"dateadd", "timestampadd"},
        {"nvl", "ifnull"},
        {"iif", "if"},
        {"iff", "if"},
        {"rand", "random"},
        {"curdate", "current_date"},
        {"now", "current_timestamp"},
        {"transaction_timestamp", "current_timestamp"},
        {"statement_timestamp", "current_timestamp"},
        {"getdate", "localtimestamp"},
        {"localtime", "current_time"},
        {"stddev", "stddev_samp"},
        {"variance", "var_samp"},
        {"row_to_json", "to_json"},
        {"every", "bool_and"},
        {"group_concat", "string_agg"},
        {"listagg", "string_agg"},
    };
    ByName names = byName(standardFunctions());
    for (const auto& [synonym, name] : synonyms)
        names[synonym] = names.at(name);
    return names;
}

}  // namespace

void FunctionTable::add(std::string_view name, FunctionKind kind, NullRule nulls,
                        std::initializer_list<Signature> signatures)
{
    Function& function = m_functions.emplace_back(Function{name, kind, nulls, {}});
    for (const Signature& signature : signatures)
        function.overloads.push_back(overloadFrom(signature));
}

bool Function::takes(std::size_t count) const
{
    return std::ranges::any_of(overloads, [count](const Overload& overload) { return overload.takes(count); });
}

std::int64_t Arguments::integer(std::size_t i) const
{
    if (m_values[i].kind == ValueKind::Integer)
        return m_values[i].integer;
    // Rounding a fraction that a whole-number column holds would give a wrong answer.
    return converted(ValueView::ofText(plainText(m_values[i])), TypeKind::Text, TypeKind::Integer).view().integer;
}

double Arguments::real(std::size_t i) const
{
    return m_values[i].isNumber() ? m_values[i].number() : looseNumber(m_values[i]).view().number();
}

const std::vector<Function>& standardFunctions()
{
    static const FunctionTable table = [] {
        FunctionTable all;
        for (const auto addGroup : {addArithmetic, addNumberFunctions, addTextFunctions, addPatternFunctions,
                                    addDateFunctions, addFormatFunctions, addArrayFunctions, addJsonFunctions,
                                    addGeneralFunctions, addSeriesFunctions, addAggregates, addStatistics})
            addGroup(all);
        return all;
    }();
    return table.functions();
}

std::vector<std::string_view> standardFunctionNames()
{
    std::vector<std::string_view> names;
    for (const auto& [name, function] : standardNames())
        names.push_back(name);
    return names;
}

const Function& unknownAggregate()
{
    static const Function unknown{"", FunctionKind::Aggregate, NullRule::Unknown, {overloadFrom({"any?... -> any"})}};
    return unknown;
}

const Function* findFunction(std::string_view name)
{
    static const ByName standard = standardNames();
    const auto found = standard.find(asciiLower(name));
    return found == standard.end() ? nullptr : found->second;
}

}  // namespace joinlens
