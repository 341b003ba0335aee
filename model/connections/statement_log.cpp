#include "model/connections/statement_log.h"

#include <algorithm>
#include <utility>

namespace joinlens {

void StatementLog::add(std::string purpose, std::string sql)
{
    constexpr std::size_t mostKept = 10'000;
    const std::scoped_lock lock(m_mutex);
    stopClock();
    const std::size_t number = m_statements.empty() ? 1 : m_statements.back().number + 1;
    m_statements.push_back({.number = number, .purpose = std::move(purpose), .sql = std::move(sql)});
    if (m_statements.size() > mostKept)
        m_statements.pop_front();
    m_lastStart = std::chrono::steady_clock::now();
}

void StatementLog::finish(std::string failure, std::string_view sql)
{
    const std::scoped_lock lock(m_mutex);
    if (m_statements.empty() || m_statements.back().number < m_firstUnfinished)
        return;
    stopClock();
    const std::size_t first = std::exchange(m_firstUnfinished, m_statements.back().number + 1);
    SentStatement* failed = &m_statements.back();
    for (auto sent = std::ranges::lower_bound(m_statements, first, {}, &SentStatement::number);
         sent != m_statements.end(); ++sent) {
        if (sent->sql.find(sql) != std::string::npos)
            failed = &*sent;
    }
    failed->failure = std::move(failure);
}

std::vector<SentStatement> StatementLog::from(std::size_t number) const
{
    const std::scoped_lock lock(m_mutex);
    return {std::ranges::lower_bound(m_statements, number, {}, &SentStatement::number), m_statements.end()};
}

std::size_t StatementLog::firstUnfinished() const
{
    const std::scoped_lock lock(m_mutex);
    return m_firstUnfinished;
}

void StatementLog::stopClock()
{
    if (!m_statements.empty() && !m_statements.back().seconds)
        m_statements.back().seconds =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - m_lastStart).count();
}

}  // namespace joinlens
