#include "model/ksqldb/differences.h"

#include "model/backends/memory/memory_backend.h"
#include "model/query/walk.h"

#include <set>

namespace joinlens::ksqldb {

namespace {

class Classifier {
public:
    Classifier(const BoundQuery& query, const Plan& plan, const QueryReplay& replay, std::vector<char> isFinal)
        : m_query(query), m_plan(plan), m_isFinal(std::move(isFinal))
    {
        for (const Stored& stored : replay.stored) {
            if (stored.pendingUntil == INT_MAX)
                m_pending.insert(prefix(stored.parts, stored.step + 2));
        }
        for (const Note& note : replay.notes) {
            const bool missed = note.outcome == Outcome::NotFound || note.outcome == Outcome::NotFoundKept;
            if (missed && replay.arrivals[note.arrival].source <= note.step)
                m_missedLookups.emplace(note.arrival, note.step);
        }
    }

    Difference classify(const ComparedRow& row) const
    {
        const Parts& parts = row.parts;
        for (std::size_t i = 0; i < m_plan.steps.size(); ++i) {
            const JoinStep& step = m_plan.steps[i];
            const int left = *std::max_element(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(i) + 1);
            const int right = parts[i + 1];
            if (row.inSql && m_pending.contains(prefix(parts, i + 2)))
                return Difference::StillPending;
            if (i > 0 && !step.leftRekeyed && keyIsNotTheColumn(parts, i))
                return Difference::RecordKey;
            if (step.leftIsStream && !step.rightIsStream && right != absent && (m_isFinal[right] == 0 || right > left))
                return right > left && m_missedLookups.contains({left, i}) ? Difference::TableRowTooLate
                                                                           : Difference::TableRowChanged;
        }
        for (std::size_t i = m_plan.steps.size(); i-- > 0;) {
            const JoinStep& step = m_plan.steps[i];
            const bool padded = parts[i + 1] == absent || prefix(parts, i + 1) == Parts(i + 1, absent);
            if (step.leftIsStream && !step.rightIsStream && padded)
                return row.inKsqldb ? Difference::TableRowTooLate : Difference::TableRowChanged;
            if (step.rightIsStream && padded && row.inKsqldb)
                return windowOf(m_query[step.join])->grace ? Difference::PartnerTooLate : Difference::EarlyUnmatched;
        }
        return row.inSql && std::ranges::any_of(m_plan.steps, &JoinStep::rightIsStream) ? Difference::PartnerTooLate
                                                                                        : Difference::Other;
    }

private:
    static Parts prefix(Parts parts, std::size_t size)
    {
        parts.resize(size, absent);
        return parts;
    }

    bool keyIsNotTheColumn(const Parts& parts, std::size_t step) const
    {
        const ExprId key = m_plan.steps[step].key.value_or(JoinKey()).left;
        for (std::size_t source = 0; source <= step; ++source) {
            if ((m_query[key].relationMask & maskOf(m_plan.sources[source])) != 0 && parts[source] == absent)
                return true;
        }
        return m_plan.steps[step - 1].foreignKey && containsShape(m_query, m_plan.steps[step - 1].equivalent, key);
    }

    const BoundQuery& m_query;
    const Plan& m_plan;
    std::vector<char> m_isFinal;
    std::set<Parts> m_pending;
    std::set<std::pair<int, std::size_t>> m_missedLookups;
};

}  // namespace

std::optional<std::vector<ComparedRow>> compareWithSql(const BoundQuery& query, const Catalog& catalog,
                                                       const Plan& plan, const Replay& whole, const QueryReplay& replay,
                                                       const Run& run)
{
    const Block& block = query[query.root];
    const Step lastStep = block.where ? Step(StageId{query.root, 0}) : stepOf(block.from.value());
    const std::optional<Count> rows = run.rows(lastStep);
    if (!rows || whole.error)
        return std::nullopt;

    std::vector<Parts> sqlRows(*rows, Parts(plan.sources.size(), absent));
    std::vector<char> isFinal(replay.arrivals.size());
    for (std::size_t source = 0; source < plan.sources.size(); ++source) {
        const TableId table = query[plan.sources[source]].table;
        std::vector<int> arrivalOf(whole.logs.at(table).size());
        for (int i = 0; i < std::ssize(replay.arrivals); ++i) {
            if (replay.arrivals[i].source == source)
                arrivalOf[replay.arrivals[i].index] = i;
        }
        // A query that was stopped, or that replaced another, has not seen all that SQL has.
        if (std::ranges::count(replay.arrivals, source, &Arrival::source) != std::ssize(arrivalOf))
            return std::nullopt;
        const std::vector<std::size_t> contents = finalContents(catalog[table], whole.logs.at(table));
        for (const std::size_t record : contents)
            isFinal[arrivalOf[record]] = 1;
        const Lineage lineage = MemoryBackend::lineageOf(run, lastStep, plan.sources[source]);
        for (std::size_t row = 0; row < lineage.size(); ++row) {
            if (const std::optional<std::size_t> held = lineage[row])
                sqlRows[row][source] = arrivalOf[contents[*held]];
        }
    }
    std::ranges::sort(sqlRows);

    const Classifier classifier(query, plan, replay, std::move(isFinal));
    std::vector<ComparedRow> compared;
    auto sql = sqlRows.begin();
    for (auto own = replay.joined.begin(); sql != sqlRows.end() || own != replay.joined.end();) {
        const bool inSql = own == replay.joined.end() || (sql != sqlRows.end() && *sql <= *own);
        const bool inKsqldb = sql == sqlRows.end() || (own != replay.joined.end() && *own <= *sql);
        ComparedRow& row = compared.emplace_back(ComparedRow{inSql ? *sql : *own, inSql, inKsqldb});
        row.difference = inSql && inKsqldb ? Difference::None : classifier.classify(row);
        sql += inSql ? 1 : 0;
        own += inKsqldb ? 1 : 0;
    }
    std::ranges::stable_sort(compared, {}, [](const ComparedRow& row) { return std::ranges::max(row.parts); });
    return compared;
}

std::string_view differenceName(Difference difference)
{
    switch (difference) {
    case Difference::None: break;
    case Difference::EarlyUnmatched: return "early unmatched row";
    case Difference::TableRowTooLate: return "table row arrived too late";
    case Difference::StillPending: return "still waiting for its grace period";
    case Difference::TableRowChanged: return "table row changed since";
    case Difference::PartnerTooLate: return "partner arrived too late";
    case Difference::RecordKey: return "matched on the record key";
    case Difference::Other: return "order of arrival";
    }
    return {};
}

std::string_view differenceCause(Difference difference)
{
    switch (difference) {
    case Difference::None: break;
    case Difference::EarlyUnmatched:
        return "Without GRACE PERIOD it is emitted at once, and a later match retracts nothing.";
    case Difference::TableRowTooLate: return "A stream record sees the table as it stands when the record arrives.";
    case Difference::StillPending: return "It comes out only when a later record moves time past its window and grace.";
    case Difference::TableRowChanged:
        return "SQL sees only the table's last row for the key; ksqlDB saw the one of that moment.";
    case Difference::PartnerTooLate:
        return "The window had closed, or the stored record had expired, when the other arrived.";
    case Difference::RecordKey: return "Without a repartition ksqlDB matches on the record's key, not on the column.";
    case Difference::Other: return "ksqlDB joins each record to what has arrived so far.";
    }
    return {};
}

}  // namespace joinlens::ksqldb
