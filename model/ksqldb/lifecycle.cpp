#include "model/ksqldb/lifecycle.h"

#include "model/base/text.h"
#include "model/ksqldb/clauses.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::ksqldb {

namespace {

bool reads(const BoundStatement& statement, const std::string& source)
{
    return std::ranges::find(statement.query->relations, source, &Relation::name) != statement.query->relations.end();
}

// The server calls a query CSAS_ORDERS_7, CTAS_TOTALS_9 or INSERTQUERY_11.
bool mayHaveId(const BoundStatement& statement, const std::string& id)
{
    if (statement.role == StatementRole::Insert)
        return id.starts_with("INSERTQUERY");
    const std::string start =
        (statement.role == StatementRole::CreateStream ? "CSAS_" : "CTAS_") + asciiUpper(statement.target) + "_";
    return id.starts_with(start) && allDigits(id.substr(start.size()));
}

class Follower {
public:
    explicit Follower(const BoundScript& script) : m_script(script), m_catalog(script.catalog) {}

    Lifecycle run() &&
    {
        for (std::size_t i = 0; i < m_script.statements.size(); ++i)
            follow(m_script.syntax->statements[i], m_script.statements[i]);
        for (const TableId id : m_catalog.ids()) {
            Lifetime& lifetime = m_result.sources[id];
            for (const auto& [topic, offset] : m_deletions) {
                if (topic == topicOf(m_catalog[id]) && offset < m_catalog[id].visibleFrom)
                    lifetime.from = offset;
            }
        }
        m_result.generatedAt = endOfQueries(m_script);
        return std::move(m_result);
    }

private:
    void report(const char* code, Severity severity, std::string message, SourceRange range)
    {
        m_result.diagnostics.push_back({code, severity, std::move(message), range});
    }

    void follow(const syntax::Statement& written, const BoundStatement& statement)
    {
        if (const auto* drop = std::get_if<syntax::Drop>(&written.action)) {
            for (const syntax::Path& name : drop->names)
                followDrop(name.back(), drop->deletesTopic, written.range);
        } else if (const auto* termination = std::get_if<syntax::Terminate>(&written.action)) {
            stop(
                [&](const BoundStatement& query) {
                    return termination->query.empty() || mayHaveId(query, asciiUpper(termination->query));
                },
                "TERMINATE", written.range);
        } else if (const auto* creation = std::get_if<syntax::Create>(&written.action)) {
            followCreate(*creation, statement);
        } else if (const auto* insertion = std::get_if<syntax::Insert>(&written.action); insertion && statement.load) {
            if (clausesOf(m_catalog[statement.load->table]).readOnly)
                report("read-only-source", Severity::Error,
                       fmt::format("{} is created with SOURCE, so nothing can be inserted into it.", statement.target),
                       insertion->name.back().range);
            else
                start(statement, 0);
        } else if (statement.role == StatementRole::Query) {
            m_result.queries[&statement] = {};
        }
    }

    void start(const BoundStatement& statement, int from)
    {
        if (!statement.holdsSelect || !statement.load || statement.hasErrors)
            return;
        m_result.queries[&statement] = {from};
        m_running.push_back(&statement);
    }

    template <typename Test>
    void stop(const Test& isStopped, std::string_view cause, SourceRange place)
    {
        for (const BoundStatement* query : m_running) {
            if (!isStopped(*query))
                continue;
            m_result.queries[query].until = place.begin;
            const int line = LineIndex(*m_script.text).placeOf(place.begin).line;
            report("query-stopped", Severity::Info,
                   fmt::format("{} on line {} stops this query, so later records do not reach it.", cause, line),
                   {query->range.begin, query->range.begin});
        }
        std::erase_if(m_running, [&isStopped](const BoundStatement* query) { return isStopped(*query); });
    }

    void followCreate(const syntax::Create& creation, const BoundStatement& statement)
    {
        const SourceRange name = creation.name.back().range;
        const std::optional<TableId> existing = m_catalog.find(creation.name, statement.range.begin);
        if (creation.ifNotExists && existing && m_catalog[*existing].origin == TableOrigin::Script) {
            report("statement-skipped", Severity::Info,
                   fmt::format("{} exists already, so this statement does nothing.", statement.target), name);
            return;
        }
        const auto fillsIt = [&statement](const BoundStatement& query) {
            return query.target == statement.target && query.role != StatementRole::Insert;
        };
        const auto replaced =
            std::ranges::find_if(m_running, [&](const BoundStatement* query) { return fillsIt(*query); });
        if (!creation.orReplace || !statement.holdsSelect || replaced == m_running.end()) {
            start(statement, 0);
            return;
        }
        if (!(*replaced)->query->joins.empty() || !statement.query->joins.empty()) {
            report("upgrade-not-supported", Severity::Error,
                   fmt::format(
                       "ksqlDB cannot replace a running query where either version joins. Drop {} and create it again.",
                       statement.target),
                   name);
            return;
        }
        if (statement.query->blocks[statement.query->root].grouped)
            report("groups-start-anew", Severity::Info,
                   "The replay starts this query's groups anew. A server carries over those of the query that it "
                   "replaces.",
                   name);
        stop(fillsIt, "CREATE OR REPLACE", statement.range);
        start(statement, statement.range.begin);
    }

    void followDrop(const syntax::Name& name, bool deletesTopic, SourceRange statement)
    {
        const std::optional<TableId> id = m_catalog.find("", name.text, statement.begin);
        if (!id || m_catalog[*id].origin != TableOrigin::Script)
            return;
        std::vector<std::string> readers;
        for (const BoundStatement* query : m_running) {
            if (reads(*query, name.text) && query->target != name.text)
                appendOnce(readers, query->target);
        }
        if (!readers.empty()) {
            report("source-in-use", Severity::Error,
                   fmt::format("{0} cannot be dropped while the query of {1} reads it. Drop {1} first.", name.text,
                               shortened(listed(readers), 80)),
                   name.range);
            return;
        }
        stop([&name](const BoundStatement& query) { return query.target == name.text; }, "DROP", statement);
        m_result.sources[*id].until = statement.begin;
        if (deletesTopic)
            m_deletions.emplace_back(topicOf(m_catalog[*id]), statement.begin);
    }

    const BoundScript& m_script;
    const Catalog& m_catalog;
    Lifecycle m_result;
    std::vector<const BoundStatement*> m_running;
    std::vector<std::pair<std::string, int>> m_deletions;  // Of topics, each with its offset.
};

}  // namespace

int endOfQueries(const BoundScript& script)
{
    const auto last = std::find_if(script.statements.rbegin(), script.statements.rend(),
                                   [](const BoundStatement& statement) { return statement.holdsSelect; });
    return last == script.statements.rend() ? static_cast<int>(script.text->size()) : last->range.end - 1;
}

Lifecycle lifecycleOf(const BoundScript& script)
{
    return Follower(script).run();
}

}  // namespace joinlens::ksqldb
