#include "model/evaluate/engine.h"

#include "model/evaluate/sql_functions.h"

#include <QScopeGuard>

namespace joinlens {

Engine::Engine(const Progress& progress) : m_progress(progress), m_slots(m_connection, progress)
{
    m_connection.watch(&progress);
    Statement(m_connection, "PRAGMA case_sensitive_like = ON").step();
    Statement(m_connection, "PRAGMA temp_store = MEMORY").step();
    defineNumberFunctions(m_connection);
    defineTextFunctions(m_connection);
    defineDateFunctions(m_connection);
    defineStructureFunctions(m_connection);
    defineJavaFunctions(m_connection);
    defineAggregates(m_connection);
}

void Engine::run(const std::string& sql, const std::vector<ValueView>& parameters,
                 const std::function<void(const Statement&)>& onRow)
{
    // The search for a counterexample runs the same few statements thousands of times.
    constexpr std::size_t mostPrepared = 256;
    if (m_prepared.size() >= mostPrepared)
        m_prepared.clear();
    Statement& statement = m_prepared.try_emplace(sql, m_connection, sql).first->second;
    const auto rewind = qScopeGuard([&statement] { statement.reset(); });
    for (int i = 0; i < std::ssize(parameters); ++i)
        statement.bind(i, parameters[i]);
    while (statement.step())
        onRow(statement);
}

Value Engine::value(const std::string& expression, const std::vector<ValueView>& parameters)
{
    Value result;
    run("SELECT " + expression, parameters, [&result](const Statement& row) { result = Value(row[0]); });
    return result;
}

}  // namespace joinlens
