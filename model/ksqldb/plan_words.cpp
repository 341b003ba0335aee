#include "model/ksqldb/plan_words.h"

#include "model/base/text.h"
#include "model/ksqldb/type_names.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <fmt/core.h>

namespace joinlens::ksqldb {

namespace {

std::string inputName(const BoundQuery& query, const JoinStep& step, Side side)
{
    const auto* source = std::get_if<RelationId>(side == Side::Left ? &query[step.join].left : &query[step.join].right);
    return source ? shortened(query[*source].alias, 24) : "the left input";
}

Repartition repartitionOf(const JoinStep& step, Side side)
{
    // A table that would need a new key is a rejection, not a repartition.
    const Repartition cause = step.repartitions.at(static_cast<std::size_t>(side));
    const bool stream = side == Side::Left ? step.leftIsStream : step.rightIsStream;
    return cause == Repartition::NewKey && !stream ? Repartition::None : cause;
}

void addRepartitionReasons(const BoundQuery& query, const JoinStep& step, std::vector<std::string>& reasons)
{
    for (const Side side : {Side::Left, Side::Right}) {
        const std::string input = inputName(query, step, side);
        if (repartitionOf(step, side) == Repartition::NewKey)
            reasons.push_back(
                fmt::format("{} is not the whole, plain key of {}, so its records are repartitioned first.",
                            describe(query, step.key.value_or(JoinKey()).on(side)), input));
        else if (repartitionOf(step, side) == Repartition::KeyFormat)
            reasons.push_back(fmt::format("The join's key format is {}, so {} is repartitioned to convert its keys.",
                                          step.keyFormat, input));
        else if (repartitionOf(step, side) == Repartition::SchemaRegistry)
            appendOnce(reasons, std::string("Keys from Schema Registry carry a schema's id, so a source is "
                                            "repartitioned to make equal keys equal bytes."));
    }
}

std::vector<std::string> syntheticKeyReasons(const BoundQuery& query, const Plan& plan, const JoinStep& step)
{
    std::vector<std::string> reasons{
        query[step.join].kind == JoinKind::Full
            ? "In a FULL JOIN either side can be missing, so no column always holds the key."
            : "Neither side of = is a plain column, so no column holds the key."};
    const std::string& name = plan.syntheticName;
    if (step.join != plan.steps.back().join || !plan.syntheticKey)
        reasons.emplace_back("A later step gives the records another key, so this one cannot be selected.");
    else if (name != "ROWKEY")
        reasons.push_back(
            fmt::format("The sources already use ROWKEY{}, so it gets the first free number.",
                        name == "ROWKEY_1" ? "" : " and each number below " + name.substr(name.find('_') + 1)));
    return reasons;
}

}  // namespace

std::string_view stepKind(const JoinStep& step)
{
    if (step.leftIsStream)
        return step.rightIsStream ? "stream-stream" : "stream-table";
    if (step.foreignKey)
        return "foreign-key";
    return step.rightIsStream ? "table-stream" : "table-table";
}

bool isRepartitioned(const JoinStep& step, Side side)
{
    return repartitionOf(step, side) != Repartition::None;
}

std::string sourceKeyText(const Table& source)
{
    std::vector<std::string> names;
    for (const int column : source.primaryKey)
        names.push_back(source.columns[column].name);
    const std::string key = names.empty() ? "no key" : "key: " + shortened(joined(names, ", "), 40);
    return key + (isWindowed(source) ? ", windowed" : "");
}

std::string resultRepartitionText(const QueryPart& part)
{
    const BoundQuery& query = part.query();
    if (!rekeysResult(part.plan, query, part.script->catalog))
        return {};
    return fmt::format("repartitioned for {} BY", query[query.root].groupBy.empty() ? "PARTITION" : "GROUP");
}

Remarks remarksOnSource(const Table& source)
{
    const Badge kind = isStream(source) ? Badge{"stream", Tone::Info} : Badge{"table"};
    return {.badges = {kind}, .lines = {sourceKeyText(source)}};
}

Remarks remarksOnJoin(const QueryPart& part, JoinId join)
{
    const JoinStep* step = part.stepOf(join);
    if (!step)
        return {};
    Remarks remarks{.badges = {{std::string(stepKind(*step))}}, .lines = repartitionTexts(part, *step)};
    remarks.lines.push_back(recordKeyText(part, *step));
    return remarks;
}

std::string recordKeyText(const QueryPart& part, const JoinStep& step)
{
    const BoundQuery& query = part.query();
    if (!step.key)
        return "no key";
    if (step.foreignKey)
        return "key: that of " + inputName(query, step, Side::Left);
    if (step.synthetic()) {
        const std::string& name = part.plan.syntheticName;
        const bool named = part.plan.syntheticKey && step.join == part.plan.steps.back().join;
        return fmt::format("key: {}synthetic, {}{}", named ? name + ", " : "",
                           query[step.join].kind == JoinKind::Full ? "as the join is FULL" : "as no side is a column",
                           named && name != "ROWKEY" ? "; lower numbers are taken" : "");
    }
    std::vector<std::string> viable;
    for (const ExprId key : step.viable)
        viable.push_back(describe(query, key));
    return "key: " + shortened(listed(viable, "or"), 70);
}

std::vector<std::string> recordKeyReasons(const QueryPart& part, const JoinStep& step)
{
    const BoundQuery& query = part.query();
    if (!step.key)
        return {"ksqlDB needs one equality between the two inputs."};
    std::vector<std::string> reasons;
    if (step.foreignKey)
        reasons.push_back(fmt::format("{} is not the left table's key, so each output row keeps its left row's key.",
                                      describe(query, step.key->left)));
    else if (step.synthetic())
        reasons = syntheticKeyReasons(query, part.plan, step);
    else
        reasons.emplace_back(
            "A plain column in the condition holds the key. Of several, the first that the query selects names it.");
    if (!step.foreignKey && !step.synthetic() && isOuter(query[step.join].kind))
        reasons.emplace_back(
            "The key column always holds the record's key, also where that column's own side is missing.");
    addRepartitionReasons(query, step, reasons);
    return reasons;
}

std::vector<std::string> repartitionTexts(const QueryPart& part, const JoinStep& step)
{
    std::vector<std::string> texts;
    for (const Side side : {Side::Left, Side::Right}) {
        const std::string start = "repartitions " + inputName(part.query(), step, side);
        if (repartitionOf(step, side) == Repartition::NewKey)
            texts.push_back(start + " by " + describe(part.query(), step.key.value_or(JoinKey()).on(side), 30)
                            + ", not its key");
        else if (repartitionOf(step, side) != Repartition::None)
            texts.push_back(start
                            + (step.foreignKey ? " for Schema Registry" : " for the key format " + step.keyFormat));
    }
    return texts;
}

Remarks remarksOnResult(const QueryPart& part)
{
    constexpr std::size_t mostLines = 8;
    if (part.statement->hasErrors)
        return {};
    const BoundQuery& query = part.query();
    const Block& block = query[query.root];
    const Plan& plan = part.plan;
    std::vector<std::string> lines;
    if (std::string repartition = resultRepartitionText(part); !repartition.empty())
        lines.push_back(std::move(repartition));
    const char* persistentKind = plan.resultIsStream ? "stream" : "table";
    lines.push_back(fmt::format("a {} of", plan.persistent ? persistentKind : "push query"));
    const char* keyClause = plan.resultIsStream ? " KEY" : " PRIMARY KEY";
    for (const bool keys : {true, false}) {
        for (const OutputColumn& column : block.columns) {
            if (contains(plan.keyColumns, column.name) == keys)
                lines.push_back(shortened(trimmed(column.name + " " + nameOfType(query[column.expr].type)), 44)
                                + (keys ? keyClause : ""));
        }
    }
    if (const std::size_t all = lines.size(); all > mostLines) {
        lines.resize(mostLines);
        lines.back() = fmt::format("and {} more", all - mostLines + 1);
    }
    return {.badges = {}, .lines = lines};
}

}  // namespace joinlens::ksqldb
