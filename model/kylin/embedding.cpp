#include "model/kylin/embedding.h"

#include <set>

namespace joinlens::kylin {

namespace {

bool sameSet(const std::vector<std::string>& a, const std::vector<std::string>& b)
{
    return std::ranges::all_of(a, [&b](const std::string& name) { return contains(b, name); })
           && std::ranges::all_of(b, [&a](const std::string& name) { return contains(a, name); });
}

/// A join of the query, followed away from the table that stands for the fact table.
struct Branch {
    int join = 0;
    int table = 0;
    bool forward = true;
};

std::vector<Branch> branchesOf(const JoinGraph& query, int table, int cameBy)
{
    std::vector<Branch> branches;
    for (int i = 0; i < std::ssize(query.joins); ++i) {
        const GraphJoin& join = query.joins[i];
        if (i != cameBy && (join.parent == table || join.child == table))
            branches.push_back({i, join.parent == table ? join.child : join.parent, join.parent == table});
    }
    return branches;
}

std::vector<int> joinsBelow(const JoinGraph& model, int table)
{
    std::vector<int> joins;
    for (int i = 0; i < std::ssize(model.joins); ++i) {
        if (model.joins[i].parent == table)
            joins.push_back(i);
    }
    return joins;
}

// Kuhn's step. It never unmatches a vertex, so those that must be matched can simply go first.
bool augment(std::size_t from, const std::vector<std::vector<int>>& edges, std::vector<int>& own,
             std::vector<int>& other, std::vector<bool>& seen)
{
    for (const int to : edges[from]) {
        if (seen[to])
            continue;
        seen[to] = true;
        if (other[to] < 0 || augment(other[to], edges, own, other, seen)) {
            own[from] = to;
            other[to] = static_cast<int>(from);
            return true;
        }
    }
    return false;
}

class Embedder {
public:
    explicit Embedder(const Attempt& attempt) : m_attempt(attempt) {}

    // Whether the query's tables beyond `table` fit below the model's table.
    bool fits(int table, int cameBy, int modelTable)
    {
        if (m_attempt.query.tables[table].identity != m_attempt.model.tables[modelTable].identity)
            return false;
        const auto key = std::tuple(table, cameBy, modelTable);
        if (!m_chosen.contains(key))
            m_chosen[key] = assign(branchesOf(m_attempt.query, table, cameBy), joinsBelow(m_attempt.model, modelTable));
        return m_chosen[key].has_value();
    }

    void collect(int table, int cameBy, int modelTable, Mapping& mapping)
    {
        mapping[table] = modelTable;
        const std::vector<Branch> branches = branchesOf(m_attempt.query, table, cameBy);
        const std::vector<int> chosen = m_chosen[{table, cameBy, modelTable}].value_or(std::vector<int>());
        for (std::size_t i = 0; i < chosen.size(); ++i)
            collect(branches[i].table, branches[i].join, m_attempt.model.joins[chosen[i]].child, mapping);
    }

private:
    // A model join for each branch, such that every required one is used.
    std::optional<std::vector<int>> assign(const std::vector<Branch>& branches, const std::vector<int>& modelJoins)
    {
        std::vector<std::vector<int>> ofBranch(branches.size());
        std::vector<std::vector<int>> ofJoin(modelJoins.size());
        for (int b = 0; b < std::ssize(branches); ++b) {
            const Branch branch = branches[b];
            for (int j = 0; j < std::ssize(modelJoins); ++j) {
                if (m_attempt.sameType(branch.join, modelJoins[j], branch.forward)
                    && m_attempt.sameKeys(branch.join, modelJoins[j], branch.forward)
                    && fits(branch.table, branch.join, m_attempt.model.joins[modelJoins[j]].child)) {
                    ofBranch[b].push_back(j);
                    ofJoin[j].push_back(b);
                }
            }
        }
        std::vector<int> joinOf(branches.size(), -1);
        std::vector<int> branchOf(modelJoins.size(), -1);
        for (std::size_t j = 0; j < modelJoins.size(); ++j) {
            std::vector<bool> seen(branches.size());
            if (m_attempt.isRequired(modelJoins[j]) && !augment(j, ofJoin, branchOf, joinOf, seen))
                return std::nullopt;
        }
        for (std::size_t b = 0; b < branches.size(); ++b) {
            std::vector<bool> seen(modelJoins.size());
            if (joinOf[b] < 0 && !augment(b, ofBranch, joinOf, branchOf, seen))
                return std::nullopt;
        }
        for (int& join : joinOf)
            join = modelJoins[join];
        return joinOf;
    }

    const Attempt& m_attempt;
    std::map<std::tuple<int, int, int>, std::optional<std::vector<int>>> m_chosen;
};

// The best pairs of joins are taken first.
void extendGreedily(const Attempt& attempt, int table, int cameBy, Mapping& mapping)
{
    const std::vector<Branch> branches = branchesOf(attempt.query, table, cameBy);
    std::multimap<int, std::pair<Branch, int>, std::greater<>> pairs;
    for (const Branch branch : branches) {
        for (const int join : joinsBelow(attempt.model, mapping[table])) {
            const int child = attempt.model.joins[join].child;
            if (attempt.query.tables[branch.table].identity == attempt.model.tables[child].identity)
                pairs.emplace((attempt.sameKeys(branch.join, join, branch.forward) ? 2 : 0)
                                  + (attempt.sameType(branch.join, join, branch.forward) ? 1 : 0),
                              std::pair(branch, child));
        }
    }
    for (const auto& [score, pair] : pairs) {
        if (mapping[pair.first.table] != unmapped || contains(mapping, pair.second))
            continue;
        mapping[pair.first.table] = pair.second;
        extendGreedily(attempt, pair.first.table, pair.first.join, mapping);
    }
}

}  // namespace

bool Attempt::sameKeys(int queryJoin, int modelJoin, bool forward) const
{
    const GraphJoin& asked = query.joins[queryJoin];
    const GraphJoin& offered = model.joins[modelJoin];
    if (asked.assumedKeys || offered.assumedKeys)
        return true;
    const auto agree = [&](bool straight) {
        return sameSet(asked.parentColumns, straight ? offered.parentColumns : offered.childColumns)
               && sameSet(asked.childColumns, straight ? offered.childColumns : offered.parentColumns);
    };
    // Kylin compares columns by table and name, so an INNER self-join also matches with its keys reversed.
    const bool reversible = offered.kind == JoinKind::Inner
                            && model.tables[offered.parent].identity == model.tables[offered.child].identity;
    return asked.nonEqui == offered.nonEqui && (agree(forward) || (reversible && agree(!forward)));
}

bool Attempt::sameType(int queryJoin, int modelJoin, bool forward) const
{
    const JoinKind kind = query.joins[queryJoin].kind;
    return leftOrInner[queryJoin] || (kind == model.joins[modelJoin].kind && (forward || kind == JoinKind::Inner));
}

bool Attempt::isRequired(int modelJoin) const
{
    const GraphJoin& join = model.joins[modelJoin];
    if (join.kind == JoinKind::Inner && !settings.partialInner)
        return true;
    if (settings.partialNonEqui)
        return false;
    // Both tables of every non-equi join must be mapped, however far out it is.
    for (std::vector<int> pending{modelJoin}; !pending.empty();) {
        const GraphJoin& next = model.joins[pending.back()];
        pending.pop_back();
        if (!next.nonEqui.empty())
            return true;
        append(pending, joinsBelow(model, next.child));
    }
    return false;
}

std::optional<Mapping> findMapping(const Attempt& attempt)
{
    Embedder embedder(attempt);
    for (int root = 0; root < std::ssize(attempt.query.tables); ++root) {
        if (embedder.fits(root, -1, 0)) {
            Mapping mapping(attempt.query.tables.size(), unmapped);
            embedder.collect(root, -1, 0, mapping);
            return mapping;
        }
    }
    return std::nullopt;
}

Mapping nearestMapping(const Attempt& attempt)
{
    Mapping best(attempt.query.tables.size(), unmapped);
    for (int root = 0; root < std::ssize(best); ++root) {
        if (attempt.query.tables[root].identity != attempt.model.tables[0].identity)
            continue;
        Mapping mapping(best.size(), unmapped);
        mapping[root] = 0;
        extendGreedily(attempt, root, -1, mapping);
        if (std::ranges::count(mapping, unmapped) < std::ranges::count(best, unmapped))
            best = mapping;
    }
    return best;
}

}  // namespace joinlens::kylin
