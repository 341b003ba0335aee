// INSERT: which columns it fills, and with what.

#include "model/base/text.h"
#include "model/query/script_binder.h"

#include <fmt/core.h>

namespace joinlens {

void ScriptBinder::insert(const syntax::Insert& insertion, const syntax::Statement& written, BoundStatement& statement)
{
    statement.role = StatementRole::Insert;
    statement.target = insertion.name.back().text;
    shapeResult(statement, nullptr);
    if (isSkippedForLackOf(insertion.name, written, statement.holdsSelect))
        return;
    Load load{declared(insertion.name, written)};
    Table& table = m_catalog[load.table];
    load.onConflict = insertion.onConflict;
    load.columns = columnsForInsert(table, insertion, statement);
    load.conflictKey = columnsNamed(table, insertion.conflictKey);
    if (insertion.onConflict == syntax::Insert::OnConflict::Update) {
        QueryBinder binder(m_context, m_syntax, written);
        binder.bindConflictUpdate(load.table, insertion);
        load.conflictUpdate = binder.result();
    }

    const auto expectWidth = [&](std::size_t width, SourceRange range) {
        // Without a list, the values are for the first columns.
        if (insertion.columns.empty() && dialect()->semantics.insertsFirstColumns && load.rows.empty() && width > 0
            && width < load.columns.size())
            load.columns.resize(width);
        if (width != load.columns.size()) {
            throw SqlError(statement.holdsSelect ? m_context.engine.insertMismatchCode() : "column-count-mismatch",
                           fmt::format("There are {} for {} of {}.{}", counted(width, "value"),
                                       counted(load.columns.size(), "column"), table.name,
                                       table.open ? " Its columns are not declared, so list them." : ""),
                           range);
        }
    };
    if (insertion.values) {
        std::optional<QueryBinder> binder;
        for (const syntax::ValuesRow& row : insertion.values->rows) {
            expectWidth(row.values.size(), row.range);
            load.rows.push_back({{}, row.range});
            for (const syntax::ExprId value : row.values)
                load.rows.back().cells.push_back(cell(value, binder, written));
        }
        statement.query = binder ? binder->result() : nullptr;
    } else if (const Block& root = (*statement.query)[statement.query->root]; !root.mayHaveMoreColumns) {
        expectWidth(root.columns.size(), root.range);
    }
    statement.load = std::move(load);
}

std::vector<int> ScriptBinder::columnsForInsert(Table& table, const syntax::Insert& insertion,
                                                const BoundStatement& statement) const
{
    if (!insertion.columns.empty())
        return columnsNamed(table, insertion.columns);
    std::vector<int> columns;
    if (table.open && statement.holdsSelect) {
        for (const OutputColumn& column : (*statement.query)[statement.query->root].columns)
            columns.push_back(table.inferColumn(column.name, dialect()));
        return columns;
    }
    if (dialect()->semantics.keyedRecords)
        columns = table.primaryKey;
    for (int i = 0; i < std::ssize(table.columns); ++i) {
        if (!table.columns[i].pseudo && !contains(columns, i))
            columns.push_back(i);
    }
    return columns;
}

// Most values are literals, and a long script of them should not pay for a bound query each.
InsertedCell ScriptBinder::cell(syntax::ExprId id, std::optional<QueryBinder>& binder, const syntax::Statement& written)
{
    const syntax::Expr& expr = m_syntax.expressions[id];
    if (const auto* literal = std::get_if<syntax::Literal>(&expr.node))
        return {literal->value, expr.range};
    if (equalsIgnoringCase(textIn(*m_context.script.text, expr.range), "DEFAULT"))
        return {{}, expr.range};
    QueryBinder& ready = binder ? *binder : binder.emplace(m_context, m_syntax, written);
    return {ready.bindConstant(id), expr.range};
}

}  // namespace joinlens
