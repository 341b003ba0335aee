#include "model/base/text.h"
#include "model/query/contained_views.h"
#include "model/query/inference.h"
#include "model/query/script_binder.h"
#include "model/sql/parser.h"

namespace joinlens {

namespace {

void bindAll(BoundScript& script, const std::vector<Table>& outside, const BindOptions& options)
{
    script.catalog = Catalog(options.dialect);
    script.statements.clear();
    script.diagnostics = script.syntax->diagnostics;
    for (Table table : outside) {
        engineRulesOf(script).adopt(table);
        table.changedAt.reset();
        script.catalog.add(std::move(table));
    }
    ScriptBinder binder(script, *script.syntax,
                        options.shownAt ? containedViews(script, *options.shownAt) : std::set<int>());
    for (const syntax::Statement& statement : script.syntax->statements)
        binder.bind(statement, true);
}

void inferTables(BoundScript& script)
{
    for (const BoundStatement& statement : script.statements) {
        if (statement.query)
            engineRulesOf(script).infer(statement, script.catalog);
    }
    inferFromUse(script.catalog, script.statements);
}

std::vector<Table> tablesFrom(const Catalog& catalog, TableOrigin origin)
{
    std::vector<Table> tables;
    for (const TableId id : catalog.ids()) {
        if (catalog[id].origin == origin)
            tables.push_back(catalog[id]);
    }
    return tables;
}

}  // namespace

BoundScript bindScript(std::string text, const BindOptions& options)
{
    BoundScript script;
    script.text = std::make_shared<const std::string>(std::move(text));
    script.dialect = options.dialect;
    script.engineRules = options.engineRules;
    script.syntax = std::make_shared<const syntax::Script>(parseScript(*script.text, options.dialect));
    bindAll(script, options.tables, options);
    if (tablesFrom(script.catalog, TableOrigin::Inferred).empty())
        return script;

    // The first pass collects the columns of undeclared tables. The second sees them from the start.
    inferTables(script);
    SqlType guessedInteger = TypeKind::Integer;
    guessedInteger.guessed = true;
    std::vector<Table> outside = options.tables;
    std::erase_if(outside, [](const Table& table) { return table.origin == TableOrigin::Inferred; });
    for (Table& table : tablesFrom(script.catalog, TableOrigin::Inferred)) {
        if (std::ranges::all_of(table.columns, &TableColumn::pseudo))
            table.columns.push_back({options.dialect->names.upperCasesBare ? "ID" : "id", guessedInteger});
        outside.push_back(std::move(table));
    }
    bindAll(script, outside, options);
    return script;
}

BoundScript bindBeside(const BoundScript& script, std::string text)
{
    BoundScript beside;
    beside.text = std::make_shared<const std::string>(std::move(text));
    beside.dialect = script.dialect;
    beside.engineRules = script.engineRules;
    beside.catalog = script.catalog;
    beside.syntax = std::make_shared<const syntax::Script>(parseScript(*beside.text, script.dialect));
    for (const TableId id : beside.catalog.ids()) {
        Table& table = beside.catalog[id];
        table.visibleFrom = 0;
        table.visibleUntil = table.visibleUntil == INT_MAX && !table.view ? INT_MAX : 0;
    }

    for (const bool typesKnown : {false, true}) {
        beside.statements.clear();
        beside.diagnostics = beside.syntax->diagnostics;
        ScriptBinder binder(beside, *beside.syntax);
        for (const syntax::Statement& statement : beside.syntax->statements)
            binder.bind(statement, false);
        if (!typesKnown)
            inferTables(beside);
    }
    return beside;
}

BoundScript rebindStatement(const BoundScript& script, const BoundStatement& statement,
                            const std::vector<TextEdit>& edits)
{
    BoundScript edited;
    edited.text =
        std::make_shared<const std::string>(applyEdits(textIn(*script.text, {0, statement.range.end}), edits));
    edited.dialect = script.dialect;
    edited.engineRules = script.engineRules;
    edited.syntax = script.syntax;
    edited.catalog = script.catalog;
    const syntax::Script syntax = parseScript(*edited.text, script.dialect, statement.range.begin);
    edited.diagnostics = syntax.diagnostics;
    ScriptBinder binder(edited, syntax);
    for (const syntax::Statement& earlier : script.syntax->statements) {
        if (earlier.range.end <= statement.range.begin)
            binder.remember(earlier);
    }
    if (!syntax.statements.empty())
        binder.bind(syntax.statements.back(), false);
    return edited;
}

}  // namespace joinlens
