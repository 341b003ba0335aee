#include "model/ksqldb/binding.h"

#include "model/ksqldb/plan.h"
#include "model/query/type_rules.h"
#include "model/query/walk.h"

#include <fmt/core.h>

#include <set>

namespace joinlens::ksqldb {

namespace {

void addPseudoColumns(Table& table)
{
    const auto add = [&table](const char* name, const char* type, bool shown) {
        if (!table.findExactColumn(name))
            table.columns.push_back(
                {.name = name, .type = typeNamed(type), .declaredType = type, .pseudo = true, .shownWithRows = shown});
    };
    add("ROWTIME", "BIGINT", true);
    add("ROWPARTITION", "INT", false);
    add("ROWOFFSET", "BIGINT", false);
    if (isWindowed(table)) {
        add("WINDOWSTART", "BIGINT", false);
        add("WINDOWEND", "BIGINT", false);
    }
}

// right.ROWTIME BETWEEN t - before AND t + after, where t is the latest timestamp on the left.
ExprId windowTerm(const JoinWindow& window, const Join& join, BoundQuery& query, const Catalog& catalog)
{
    const SourceRange range = window.range;
    const auto timestamp = [&](RelationId id) {
        const auto column = query[id].isTable() ? catalog[query[id].table].findExactColumn("ROWTIME") : std::nullopt;
        return column ? addColumn(query, {id, *column}, range, true)
                      : query.add({Opaque{"This source has no timestamps."}, {}, range});
    };
    std::vector<ExprId> times;
    for (const RelationId id : relationsUnder(query, join.left)) {
        if (times.empty() || (query[id].isTable() && isStream(catalog[query[id].table])))
            times.push_back(timestamp(id));
    }
    const ExprId latest = addCall(query, "greatest", times, range);
    const auto moved = [&](std::int64_t by) {
        const ExprId span = addLiteral(query, Value::ofInteger(by), SqlType::bigInt(), range);
        return addOperation(query, {Op::Add}, {latest, span}, range);
    };
    const RelationId right = relationsUnder(query, join.right).front();
    return addOperation(query, {Op::Between}, {timestamp(right), moved(-window.before), moved(window.after)}, range);
}

class Rules final : public EngineRules {
public:
    void adopt(Table& table) const override { addPseudoColumns(table); }

    void declare(const syntax::Create& written, Table& table) const override
    {
        table.attached.set(SourceClauses{written.properties});
    }

    void complete(const syntax::Statement& written, Table& table) const override
    {
        addPseudoColumns(table);
        const auto& creation = std::get<syntax::Create>(written.action);
        if (creation.kind == syntax::Create::Kind::Table && !written.query && table.primaryKey.empty())
            throw SqlError("table-needs-primary-key", "A ksqlDB table needs a PRIMARY KEY column.",
                           creation.name.back().range);
    }

    // Sources are streams under WITHIN or CREATE STREAM, and otherwise tables keyed on their ON column.
    void infer(const BoundStatement& statement, Catalog& catalog) const override
    {
        const BoundQuery& query = *statement.query;
        const auto isInferred = [&](const Relation& relation) {
            return relation.isTable() && catalog[relation.table].origin == TableOrigin::Inferred;
        };
        for (const Relation& relation : query.relations) {
            const bool within = relation.parent && windowOf(query[*relation.parent]);
            if (isInferred(relation) && (within || statement.role == StatementRole::CreateStream))
                catalog[relation.table].appendOnly = true;
        }
        for (const Join& join : query.joins) {
            if (!join.on)
                continue;
            for (const ColumnRef column : columnsIn(query, *join.on)) {
                const Relation& source = query[column.relation];
                if (isInferred(source) && catalog[source.table].primaryKey.empty())
                    catalog[source.table].primaryKey = {column.column};
            }
        }
    }

    void bindJoin(const syntax::Join& written, JoinId id, BoundQuery& query, const Catalog& catalog) const override
    {
        if (!written.within)
            return;
        Join& join = query.joins[id];
        JoinWindow window = *written.within;
        // ksqlDB runs a RIGHT join with its inputs exchanged, but leaves the two spans as they are written.
        if (join.kind == JoinKind::Right)
            std::swap(window.before, window.after);
        join.clauseTerm = windowTerm(window, join, query, catalog);
        join.attached.set(window);
    }

    void bindSelect(const syntax::Select& written, const std::vector<ExprId>& partitionBy, Block& block) const override
    {
        block.attached.set(SelectClauses{partitionBy, written.timeWindow, written.emits});
        block.engineKeys = partitionBy;
        if (written.timeWindow)
            block.engineGrouping = {written.timeWindow->range,
                                    "Plain SQL has no time windows, so this query can only be replayed."};
    }

    // Whether the join really has a synthetic key is for the planner to say.
    std::optional<ExprId> bindItem(const syntax::Name& name, SourceRange range, const NameSite& site,
                                   BoundQuery& query) const override
    {
        const std::optional<Source>& from = query[site.block].from;
        const auto* last = from ? std::get_if<JoinId>(&*from) : nullptr;
        if (!last || name.text != syntheticKeyName(query, site.relations))
            return std::nullopt;
        const std::vector<JoinKey> keys = classifyTerms(query, *last).keys;
        if (keys.empty())
            return query.add({Opaque{"This join has no key."}, {}, range});
        return addMergedKey(query, *last, keys[0].left, keys[0].right, range);
    }

    // The bounds of a WINDOW; and the synthetic key, which is NULL unless it is a whole item.
    std::optional<ExprId> bindName(const syntax::Name& name, SourceRange range, const NameSite& site,
                                   BoundQuery& query) const override
    {
        if (site.select.timeWindow && (name.text == "WINDOWSTART" || name.text == "WINDOWEND")) {
            CallClauses clauses;
            clauses.name = name.text;
            const Call call{.function = findFunction(name.text, query.dialect),
                            .clauses = std::make_shared<CallClauses>(clauses),
                            .owner = site.block};
            return addCall(query, call, {}, range);
        }
        if (site.inSelectList && site.relations.size() > 1 && site.select.groupBy.empty()
            && name.text == syntheticKeyName(query, site.relations))
            return query.add({Literal{.value = {}, .untyped = true}, {}, range});
        return std::nullopt;
    }

    void shapeResult(BoundStatement& statement, const Catalog& catalog, Table* sink) const override
    {
        ksqldb::shapeResult(statement, catalog, sink);
    }

    std::string_view wordForDeclaredTable() const override { return "stream or table"; }
    const char* unknownTableCode() const override { return "unknown-source"; }
    const char* insertMismatchCode() const override { return "insert-schema-mismatch"; }
};

}  // namespace

const EngineRules& engineRules()
{
    static const Rules rules;
    return rules;
}

std::string syntheticKeyName(const BoundQuery& query, const std::vector<RelationId>& sources)
{
    std::set<std::string_view> taken;
    for (const RelationId source : sources) {
        for (const RelationColumn& column : query[source].columns)
            taken.insert(column.name);
    }
    std::string name = "ROWKEY";
    for (int number = 1; taken.contains(name); ++number)
        name = fmt::format("ROWKEY_{}", number);
    return name;
}

void upperCaseNames(Table& table)
{
    table.name = asciiUpper(table.name);
    for (TableColumn& column : table.columns)
        column.name = asciiUpper(column.name);
}

}  // namespace joinlens::ksqldb
