#include "model/kylin/model_sql.h"

#include "model/base/files.h"
#include "model/base/text.h"
#include "model/kylin/conditions.h"
#include "model/kylin/contexts.h"
#include "model/query/bound_script.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <fmt/core.h>

namespace joinlens::kylin {

namespace {

std::string spelled(std::string_view name)
{
    return spellName(name, kylinDialect());
}

std::string tableSql(const GraphTable& table)
{
    const std::size_t dot = table.identity.find('.');
    const std::string database = table.identity.substr(0, dot);
    const std::string name = table.identity.substr(dot + 1);
    return (database == "DEFAULT" ? "" : spelled(database) + ".") + spelled(name)
           + (table.alias == name ? "" : " " + spelled(table.alias));
}

std::string keySql(const Model& model, int table, const std::string& column, bool expand)
{
    const auto computed = std::ranges::find_if(model.computed, [&](const ComputedColumn& other) {
        return expand && other.table == table && other.name == column;
    });
    return computed == model.computed.end() ? columnSql(model.graph.tables[table].alias, column)
                                            : "(" + computed->sql + ")";
}

// The expression as the one item of a SELECT over the graph's tables. Null if it cannot be read.
std::shared_ptr<const BoundQuery> selecting(const JoinGraph& graph, const std::string& sql)
{
    std::vector<std::string> tables;
    for (const GraphTable& table : graph.tables)
        tables.push_back(tableSql(table));
    const BoundScript script =
        bindScript(fmt::format("SELECT ({}\n) FROM {}", sql, joined(tables, " CROSS JOIN ")), {kylinDialect()});
    if (script.statements.size() != 1 || script.statements[0].hasErrors || !script.statements[0].holdsSelect)
        return nullptr;
    const std::shared_ptr<BoundQuery>& query = script.statements[0].query;
    return (*query)[query->root].kind == BlockKind::Select ? query : nullptr;
}

}  // namespace

std::string columnSql(const std::string& alias, const std::string& column)
{
    return spelled(alias) + "." + spelled(column);
}

std::string modelSql(const Model& model, bool expand)
{
    std::string sql = "SELECT *\nFROM " + tableSql(model.graph.tables[0]);
    for (const int index : joinsInOrder(model.graph)) {
        const GraphJoin& join = model.graph.joins[index];
        std::vector<std::string> terms;
        for (std::size_t i = 0; i < join.parentColumns.size(); ++i)
            terms.push_back(keySql(model, join.parent, join.parentColumns[i], expand) + " = "
                            + keySql(model, join.child, join.childColumns[i], expand));
        if (!join.nonEquiSql.empty())
            terms.push_back(join.nonEquiSql);
        sql += fmt::format("\n{} JOIN {}\n  ON {}", joinKeyword(join.kind), tableSql(model.graph.tables[join.child]),
                           joined(terms, "\n  AND "));
    }
    return model.filter.empty() ? sql : sql + "\nWHERE " + model.filter;
}

std::string modelScript(const Model& model)
{
    return fmt::format("CREATE VIEW {} AS\n{};\n", spelled(model.name), modelSql(model, false));
}

std::vector<Model> modelsFromSql(std::string sql, const std::string& path)
{
    const BoundScript script = bindScript(std::move(sql), {kylinDialect()});
    const auto fail = [&](SourceRange range, const std::string& cause) {
        const Place place = LineIndex(*script.text).placeOf(range.begin);
        return FileError(fmt::format("{}:{}:{}", path, place.line, place.column), cause);
    };
    for (const Diagnostic& diagnostic : script.diagnostics) {
        if (diagnostic.severity == Severity::Error)
            throw fail(diagnostic.range, diagnostic.message);
    }
    std::vector<Model> models;
    for (const BoundStatement& statement : script.statements) {
        if (!statement.holdsSelect)
            continue;
        const BoundQuery& query = *statement.query;
        Contexts cut = contextsOf(query, script.catalog, {.nonEquiModels = true});
        if (!cut.cuts.empty())
            throw fail(query[cut.cuts[0].join].keywords, "a model cannot have this join, because " + cut.cuts[0].why);
        if (cut.contexts.size() != 1 || query.blocks.size() != 1)
            throw fail(statement.range, "a model is one SELECT that joins tables to a fact table");
        const std::string unnamed = fileStem(path) + (models.empty() ? "" : fmt::format("_{}", models.size() + 1));
        Model& model = models.emplace_back(
            Model{statement.target.empty() ? unnamed : statement.target, path, std::move(cut.contexts[0].graph)});
        std::vector<ExprId> filters = query[query.root].where ? query[query.root].where->terms : std::vector<ExprId>();
        for (const GraphJoin& join : model.graph.joins)
            append(filters, join.filters);
        for (const ExprId term : filters)
            model.filter += (model.filter.empty() ? "(" : " AND (") + sqlOf(query, term) + ")";
    }
    return models;
}

std::string canonicalExpression(const JoinGraph& graph, const std::string& sql)
{
    const std::shared_ptr<const BoundQuery> query = selecting(graph, sql);
    return query ? shapeOf(*query, (*query)[query->root].columns.at(0).expr) : "";
}

std::string canonicalCondition(const JoinGraph& graph, const std::string& sql)
{
    const std::shared_ptr<const BoundQuery> query = selecting(graph, sql);
    return query ? conditionSignature(*query, flattened(*query, (*query)[query->root].columns.at(0).expr, Op::And))
                 : sql;
}

}  // namespace joinlens::kylin
