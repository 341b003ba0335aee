#include "model/backends/pushdown/pushdown_backend.h"

#include "model/backends/pushdown/counting.h"
#include "model/backends/pushdown/pushdown_run.h"
#include "model/backends/pushdown/remote_grid.h"
#include "model/backends/pushdown/row_keys.h"
#include "model/backends/pushdown/server_tables.h"
#include "model/connections/single_select.h"
#include "model/sql/lexer.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::pushdown {

namespace {

// Whether it would change what the names or the values in later queries mean.
bool changesSession(const BoundScript& script, const BoundStatement& statement)
{
    Lexer lexer(textIn(*script.text, statement.range), script.dialect);
    const Token first = lexer.next();
    Token setting = lexer.next();
    if (setting.isAny({"SESSION", "LOCAL", "GLOBAL"}))
        setting = lexer.next();
    const bool isVariable = setting.kind == TokenKind::Parameter && !setting.text.starts_with("@@");
    return first.isAny({"SET", "RESET", "USE", "PRAGMA"}) && !isVariable
           && !setting.isAny({"NAMES", "TRANSACTION", "client_encoding", "client_min_messages", "statement_timeout",
                              "lock_timeout", "work_mem", "threads", "memory_limit"});
}

}  // namespace

PushdownBackend::PushdownBackend(std::shared_ptr<Link> link, std::shared_ptr<const BoundScript> script,
                                 const Progress& progress, Watcher watcher)
    : m_link(std::move(link)), m_script(std::move(script)), m_progress(progress), m_watcher(std::move(watcher))
{
}

SharedRun PushdownBackend::open(std::shared_ptr<const BoundQuery> query, Budget /*budget*/)
{
    Evidence evidence{
        .link = m_link, .script = m_script, .query = std::move(query), .changedTables = m_changed, .error = m_obstacle};
    const auto counted = [&](Milestone reached) {
        if (m_watcher)
            m_watcher(std::make_shared<const PushdownRun>(evidence), reached);
    };
    if (!m_obstacle)
        gatherEvidence(evidence, m_progress, counted);
    return std::make_shared<const PushdownRun>(std::move(evidence));
}

void PushdownBackend::follow(const BoundStatement& statement, const Run* run, Diagnostics& diagnostics)
{
    if (changesSession(*m_script, statement)) {
        m_obstacle = {"cannot-run", Severity::Error,
                      "Only queries are sent, so this would not hold for those after it. Take it out. A schema can be "
                      "named in the connection, or before each table.",
                      statement.range};
    }
    std::vector<TableId> changed = statement.spoiled;
    append(changed, statement.truncated);
    if (statement.load)
        changed.push_back(statement.load->table);
    if (statement.query && statement.query->change)
        changed.push_back((*statement.query)[statement.query->change->target].table);
    m_changed.insert(changed.begin(), changed.end());
    if (!changed.empty() && !(run && statement.role == StatementRole::Change)) {
        const std::string counted = run ? " Only its query is." : "";
        diagnostics.push_back({"not-sent",
                               Severity::Info,
                               "JoinLens only reads, so this statement is not sent." + counted,
                               {statement.range.begin, statement.range.begin}});
    }
}

SharedGrid PushdownBackend::contents(TableId table, Fetch fetch)
{
    const Table* stored = serverTableOf(m_script->catalog, table);
    if (fetch == Fetch::IfAtHand || !stored)
        return nullptr;
    const Dialect dialect = m_script->dialect;
    Listed listed{.purpose = "Fetching the rows of " + stored->name, .about = BlockId()};
    Items columns;
    for (const TableColumn& column : m_script->catalog[table].columns) {
        const std::optional<int> place = stored->findColumn(column.name);
        columns.push_back({"", quotedName(place ? stored->columns[*place].name : column.name, dialect), column.type});
        listed.columns.push_back({column.name});
    }
    listed.shape = [table](const Row& values) {
        GridRow row{.cells = {}, .ref = RowRef{table, RowValues{values}}};
        for (const Value& value : values)
            row.cells.push_back({value});
        return row;
    };
    // A grid belongs to a query, and this table may be in none.
    const auto script = std::make_shared<const BoundScript>(bindScript("SELECT 1", {.dialect = dialect}));
    Evidence evidence{.link = m_link, .script = script, .query = script->statements.front().query};
    evidence.text = std::make_shared<const QueryText>(*script, *evidence.query);
    try {
        return gridOfRows({evidence, m_progress}, {nameOnServer(*stored) + " listed"}, columns, std::move(listed));
    } catch (const SqlError& error) {
        throw SqlError(error.diagnostic().code, error.what(), {});
    }
}

std::vector<Row> PushdownBackend::rowsOf(TableId table)
{
    return valuesOf(*contents(table, Fetch::Always), m_progress);
}

}  // namespace joinlens::pushdown
