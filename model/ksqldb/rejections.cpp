#include "model/ksqldb/rejections.h"

#include "model/base/text.h"
#include "model/ksqldb/fixes.h"
#include "model/ksqldb/type_names.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <fmt/core.h>

#include <set>

namespace joinlens::ksqldb {

namespace {

/// Each check throws `SqlError`. They come in ksqlDB's own order, since it reports only the first.
class Checker {
public:
    Checker(const BoundStatement& statement, const Catalog& catalog, const Plan& plan)
        : m_statement(statement), m_query(*statement.query), m_block(m_query[m_query.root]), m_catalog(catalog),
          m_plan(plan)
    {
    }

    void run() const
    {
        for (std::size_t i = 0; i < m_plan.steps.size(); ++i) {
            if (!checkCondition(i))
                return;
        }
        if (m_statement.hasErrors && m_statement.role != StatementRole::Insert)
            return;
        checkNamesAndFormats();
        for (std::size_t i = 0; i < m_plan.steps.size(); ++i)
            checkSourceKinds(i);
        checkGrouping();
        checkComparisons();
        checkProjection();
        for (std::size_t i = 0; i < m_plan.steps.size(); ++i)
            checkTopology(i);
        checkSink();
    }

private:
    const Table& table(RelationId id) const { return m_catalog[m_query[id].table]; }
    const Table& rightTable(std::size_t step) const { return table(m_plan.sources[step + 1]); }
    std::string text(ExprId id) const { return describe(m_query, id); }
    JoinKey keyOf(std::size_t step) const { return m_plan.steps[step].key.value_or(JoinKey()); }

    // False if an error that is already reported stands in the way.
    bool checkCondition(std::size_t step) const
    {
        const Join& join = m_query[m_plan.steps[step].join];
        const RelationId added = m_plan.sources[step + 1];
        for (std::size_t i = 0; i <= step; ++i) {
            if (m_query[m_plan.sources[i]].table == m_query[added].table)
                throw SqlError(
                    "self-join",
                    fmt::format("ksqlDB cannot join {} to itself, even under another alias.", m_query[added].name),
                    m_query[added].range);
        }
        if (!join.on)
            return false;
        const Expr& on = m_query[*join.on];
        if ((on.is(Op::And) || on.is(Op::Or))
            && std::ranges::all_of(on.operands, [this](ExprId id) { return m_query[id].is(Op::Equal); }))
            throw SqlError("join-multiple-conditions",
                           "ksqlDB joins on one equality only. Combine the columns into one expression, or test the "
                           "rest in WHERE.",
                           on.range);
        if (!on.is(Op::Equal) && !on.as<Opaque>())
            throw SqlError("join-not-equality", "In ksqlDB, ON must be a single = between the two inputs.", on.range);
        bool opaque = false;
        walk(m_query, *join.on, [&](ExprId id) { return !(opaque = opaque || m_query[id].as<Opaque>()); });
        if (opaque)
            return false;
        std::vector<RelationId> used;
        for (const ExprId operand : on.operands) {
            const std::vector<RelationId> sources = relationsIn(m_query, operand);
            if (sources.size() != 1)
                throw SqlError("join-side-not-one-source",
                               fmt::format("Each side of = must use the columns of exactly one source; {} uses {}.",
                                           text(operand), sources.size()),
                               m_query[operand].range);
            used.push_back(sources[0]);
        }
        if (used[0] == used[1])
            throw SqlError("join-sides-same-source",
                           fmt::format("Both sides of = use {}. One must use each input.", m_query[used[0]].alias),
                           on.range);
        if (isWindowed(table(used[0])) != isWindowed(table(used[1])))
            throw SqlError(
                "windowed-with-unwindowed",
                "A windowed source can be joined only to another windowed source, since the window is part of the key.",
                on.range);
        if (equalsIgnoringCase(propertyOf(table(used[0]), "WINDOW_TYPE"), "SESSION")
            != equalsIgnoringCase(propertyOf(table(used[1]), "WINDOW_TYPE"), "SESSION"))
            throw SqlError("window-kinds-differ", "Session windows can be joined only to session windows.", on.range);
        if (!contains(used, added))
            throw SqlError(
                "join-ignores-new-source",
                fmt::format("This condition does not use {}, the source that the join adds.", m_query[added].alias),
                on.range);
        return m_plan.steps[step].key.has_value();
    }

    void checkNamesAndFormats() const
    {
        if (m_plan.persistent) {
            for (const OutputColumn& column : m_block.columns) {
                const bool windowBound = column.name == "WINDOWSTART" || column.name == "WINDOWEND";
                if (column.name == "ROWTIME" || column.name == "ROWPARTITION" || column.name == "ROWOFFSET"
                    || (windowBound && !column.fromStar))
                    throw SqlError("reserved-column-name",
                                   fmt::format("{} is reserved. Give this column another name with AS.", column.name),
                                   column.range);
            }
        }
        if (m_plan.steps.empty())
            return;
        for (const RelationId source : m_plan.sources) {
            if (formatOf(table(source), "VALUE_FORMAT") == "KAFKA")
                throw SqlError(
                    "kafka-value-format",
                    fmt::format("{} has the value format KAFKA, which cannot be joined.", m_query[source].name),
                    m_query[source].range);
        }
    }

    void checkSourceKinds(std::size_t index) const
    {
        const JoinStep& step = m_plan.steps[index];
        const Join& join = m_query[step.join];
        const JoinKey key = keyOf(index);
        if (!step.leftIsStream && step.rightIsStream)
            throw SqlError("table-stream-order",
                           "A table cannot be joined to a stream on its right. Put the stream first.", join.keywords,
                           swapSides(m_query, join));
        if (step.leftIsStream && !step.rightIsStream && preserves(join.kind, Side::Right))
            throw SqlError("stream-table-join-type",
                           "Only stream records trigger a stream-table join, so it can be only INNER or LEFT.",
                           join.keywords, dropRightOuter(join));
        if (!step.rightIsStream && step.rightRekeyed) {
            throw SqlError(
                step.leftIsStream ? "stream-table-not-on-key" : "table-table-not-on-key",
                fmt::format("A table can be joined only on its primary key, and {} is not the whole, plain key of {}.",
                            text(key.right), rightTable(index).name),
                m_query[key.right].range);
        }
        if (step.foreignKey && preserves(join.kind, Side::Right))
            throw SqlError(
                "fk-join-type",
                fmt::format(
                    "{} is not the left table's key, so this is a foreign-key join, which can be only INNER or LEFT.",
                    text(key.left)),
                join.keywords, dropRightOuter(join));
        if (step.foreignKey && index > 0)
            throw SqlError(
                "fk-join-not-first",
                fmt::format("{} is not the key of the left input, and only the first join can be a foreign-key join.",
                            text(key.left)),
                m_query[key.left].range);
        const std::string left = nameOfType(m_query[key.left].type);
        const std::string right = nameOfType(m_query[key.right].type);
        if (!left.empty() && !right.empty() && left != right)
            throw SqlError("join-key-types-differ",
                           fmt::format("The keys must have exactly the same type, but {} is {} and {} is {}.",
                                       text(key.left), left, text(key.right), right),
                           m_query[key.term].range, castKey(m_query, step, key, left, right));
        if (step.foreignKey && isWindowed(rightTable(index)))
            throw SqlError("fk-join-windowed", "Windowed tables cannot have a foreign-key join.", join.keywords);
    }

    void checkGrouping() const
    {
        const bool ofStream =
            std::ranges::any_of(m_plan.sources, [this](RelationId id) { return isStream(table(id)); });
        if (!clausesOf(m_block).partitionBy.empty() && (!ofStream || !m_block.groupBy.empty()))
            throw SqlError("partition-by-not-allowed", "PARTITION BY is only for a stream, without GROUP BY.",
                           m_query[clausesOf(m_block).partitionBy[0]].range);
        if (clausesOf(m_block).timeWindow && (!ofStream || m_block.groupBy.empty()))
            throw SqlError("window-not-allowed", "WINDOW is only for a stream with GROUP BY.",
                           clausesOf(m_block).timeWindow->range);
        if (!m_block.aggregates.empty() && m_block.groupBy.empty() && m_plan.persistent)
            throw SqlError("aggregate-needs-group-by", "In ksqlDB an aggregate needs GROUP BY.",
                           m_query[m_block.aggregates[0]].range);
    }

    void checkComparisons() const
    {
        for (const std::optional<Filter>& filter : {m_block.where, m_block.having}) {
            if (!filter)
                continue;
            for (const ExprId term : filter->terms) {
                walk(m_query, term, [this](ExprId id) {
                    const Expr& expr = m_query[id];
                    const bool mixed =
                        expr.as<Operation>() && isComparison(expr.as<Operation>()->op)
                        && (isNumeric(m_query[expr.operands[0]].type) || isNumeric(m_query[expr.operands[1]].type));
                    const std::string a = mixed ? nameOfType(m_query[expr.operands[0]].type) : "";
                    const std::string b = mixed ? nameOfType(m_query[expr.operands[1]].type) : "";
                    if (!a.empty() && !b.empty() && (a == "STRING") != (b == "STRING"))
                        throw SqlError("comparison-type-mismatch",
                                       fmt::format("ksqlDB does not compare {} with {}. Cast one of them.", a, b),
                                       expr.range);
                    return true;
                });
            }
        }
    }

    void checkProjection() const
    {
        for (const OutputColumn& column : m_block.columns) {
            if (m_query[column.expr].as<MergedKey>() && !m_plan.syntheticKey)
                throw SqlError(
                    "unknown-column",
                    fmt::format("There is no column {}: this query's key is not synthetic.", m_plan.syntheticName),
                    column.range);
        }
        if (!m_plan.persistent || m_block.columns.empty())
            return;
        for (std::size_t i = 0; i < m_plan.keyItems.size(); ++i) {
            if (m_plan.keyItems[i].size() > 1)
                throw SqlError(
                    "key-more-than-once",
                    fmt::format("The key {} is selected more than once. For a copy in the value, use AS_VALUE.",
                                m_plan.keyDescriptions[i]),
                    m_block.columns[m_plan.keyItems[i][1]].range,
                    copyIntoValue(m_query, m_block.columns[m_plan.keyItems[i][1]]));
        }
        if (m_plan.valueColumns.empty())
            throw SqlError("no-value-columns", "The result needs a column besides its key.", m_block.columns[0].range);
        checkKeyIsSelected();
        std::set<std::string> names;
        for (const OutputColumn& column : m_block.columns) {
            if (!names.insert(column.name).second)
                throw SqlError("duplicate-column", fmt::format("Two columns of the result are called {}.", column.name),
                               column.range);
        }
    }

    void checkKeyIsSelected() const
    {
        std::vector<std::string> missing;
        for (std::size_t i = 0; i < m_plan.keyItems.size(); ++i) {
            if (m_plan.keyItems[i].empty())
                missing.push_back(m_plan.keyDescriptions[i]);
        }
        if (missing.empty())
            return;
        const JoinStep* last =
            m_plan.steps.empty() || !m_block.groupBy.empty() || !clausesOf(m_block).partitionBy.empty()
                ? nullptr
                : &m_plan.steps.back();
        std::string advice = fmt::format("Select {}.", listed(missing));
        if (m_plan.syntheticKey) {
            advice = fmt::format("No column of a source holds this join's key, so ksqlDB makes one, {0}. Select {0}.",
                                 missing[0]);
            missing[0] += " AS " + keyAlias(m_query, m_plan);
        } else if (last && !last->foreignKey) {
            std::vector<std::string> viable;
            for (const ExprId key : last->viable)
                viable.push_back(text(key));
            advice = fmt::format("Select {}.", listed(viable, "or"));
        }
        const SourceRange list = spanning(m_block.columns.front().range, m_block.columns.back().range);
        throw SqlError(last && last->foreignKey ? "fk-key-missing-from-projection" : "key-missing-from-projection",
                       "Key missing from projection. " + advice, list,
                       {{"Add " + joined(missing, ", "),
                         {{{list.begin, list.begin}, joined(missing, ", ") + ", "}},
                         "Adds the key column to the result."}});
    }

    void checkTopology(std::size_t index) const
    {
        const JoinStep& step = m_plan.steps[index];
        const Join& join = m_query[step.join];
        const Table& first = table(m_plan.sources[0]);
        const Table& right = rightTable(index);
        const std::string partitions = propertyOf(first, "PARTITIONS");
        if (!step.foreignKey && !partitions.empty() && !propertyOf(right, "PARTITIONS").empty()
            && partitions != propertyOf(right, "PARTITIONS"))
            throw SqlError("partition-count-mismatch",
                           fmt::format("{} has {} partitions and {} has {}; joined inputs need the same number.",
                                       first.name, partitions, right.name, propertyOf(right, "PARTITIONS")),
                           join.keywords);
        const int afterSource = m_query[m_plan.sources[index + 1]].range.end;
        if (step.rightIsStream && !windowOf(join))
            throw SqlError("within-required",
                           "Joining two streams needs WITHIN, to say how far apart in time two records may be.",
                           join.keywords, {{"Add WITHIN 1 HOUR", {{{afterSource, afterSource}, " WITHIN 1 HOUR"}}}});
        if (!step.rightIsStream && windowOf(join))
            throw SqlError("within-not-allowed", "WITHIN is only for joining two streams.", windowOf(join)->range,
                           {{"Remove WITHIN", {{{afterSource, windowOf(join)->range.end}, ""}}}});
        const bool registry = usesSchemaRegistry(step.keyFormat);
        const auto windowOf = [](const Table& source) {
            return std::pair(asciiUpper(propertyOf(source, "WINDOW_TYPE")), windowSizeOf(source));
        };
        if (isWindowed(right)
            && (step.leftRekeyed || step.rightRekeyed
                || (registry ? !step.rightIsStream : windowOf(first) != windowOf(right))))
            throw SqlError("windowed-repartition",
                           "A windowed source cannot be repartitioned. Join on its key, with the same window type and "
                           "size on both sides.",
                           join.range);
        if (!step.leftIsStream && step.leftRekeyed)
            throw SqlError(
                "table-repartition",
                fmt::format(
                    "The table that the earlier joins make is not keyed by {}, and a table cannot be repartitioned.",
                    text(keyOf(index).left)),
                join.range);
        if (nameOfType(m_query[keyOf(index).left].type).find("MAP<") != std::string::npos)
            throw SqlError("map-key", "A MAP cannot be a key, or part of one.", m_query[keyOf(index).term].range);
    }

    void checkSink() const
    {
        const SourceRange head{m_statement.range.begin, m_block.range.begin};
        if (!m_plan.persistent)
            return;
        const Table* target = m_statement.role == StatementRole::Insert && m_statement.load
                                  ? &m_catalog[m_statement.load->table]
                                  : nullptr;
        if (m_plan.resultIsStream == (m_statement.role == StatementRole::CreateTable) || (target && !isStream(*target)))
            throw SqlError("wrong-result-type",
                           fmt::format("This query gives a {}, which this statement cannot hold.",
                                       m_plan.resultIsStream ? "stream" : "table"),
                           head);
        if (!target)
            return;
        std::array<std::vector<std::string>, 2> wanted;
        for (int i = 0; i < std::ssize(target->columns); ++i) {
            if (!target->columns[i].pseudo)
                wanted.at(contains(target->primaryKey, i) ? 0 : 1).push_back(target->columns[i].name);
        }
        const auto typeDiffers = [&](const OutputColumn& column) {
            const std::string type = nameOfType(m_query[column.expr].type);
            const std::string declared =
                nameOfType(target->columns[target->findExactColumn(column.name).value_or(0)].type);
            return !type.empty() && !declared.empty() && type != declared;
        };
        if (wanted[0] != m_plan.keyColumns || wanted[1] != m_plan.valueColumns
            || std::ranges::any_of(m_block.columns, typeDiffers))
            throw SqlError(
                "insert-schema-mismatch",
                fmt::format("The result must have the key ({}) and the values ({}) of {}, with the same types.",
                            joined(wanted[0], ", "), joined(wanted[1], ", "), target->name),
                head);
    }

    const BoundStatement& m_statement;
    const BoundQuery& m_query;
    const Block& m_block;
    const Catalog& m_catalog;
    const Plan& m_plan;
};

}  // namespace

Diagnostics checkStatement(const BoundStatement& statement, const Catalog& catalog, const Plan& plan)
{
    if (statement.broken)
        return {};
    const Checker checker(statement, catalog, plan);
    try {
        checker.run();
    } catch (const SqlError& error) {
        return {error.diagnostic()};
    }
    return statement.hasErrors ? Diagnostics() : hintsFor(*statement.query, plan);
}

}  // namespace joinlens::ksqldb
