#pragma once

#include "model/ksqldb/clauses.h"
#include "model/query/bound_script.h"
#include "model/query/join_keys.h"

/// ksqlDB 8.5's planning of joins.
namespace joinlens::ksqldb {

/// Why an input of a join goes through a repartition topic.
enum class Repartition { None, NewKey, KeyFormat, SchemaRegistry };

/// One join, and the key that its output records have.
struct JoinStep {
    JoinId join{};
    std::optional<JoinKey> key;  // Missing if ON is not one equality between the inputs.
    bool leftIsStream = false;
    bool rightIsStream = false;
    bool foreignKey = false;
    bool leftRekeyed = false;
    bool rightRekeyed = false;
    std::array<Repartition, 2> repartitions{};  // Of the left and the right input.
    std::string keyFormat;                      // Empty if the script leaves it open.
    std::vector<ExprId> equivalent;             // Expressions taken to equal the record key.
    std::vector<ExprId> viable;                 // The plain columns among them, in order of preference.

    bool synthetic() const { return !foreignKey && viable.empty(); }
};

struct Plan {
    std::vector<RelationId> sources;
    std::vector<JoinStep> steps;
    std::string sink;
    bool persistent = false;
    bool resultIsStream = true;
    bool syntheticKey = false;
    std::string syntheticName;
    /// For each column of the result's key, the SELECT items that are it. There should be exactly one.
    std::vector<std::vector<std::size_t>> keyItems;
    std::vector<std::string> keyDescriptions;  // For each column of the key, what to select for it.
    std::vector<std::string> keyColumns;
    std::vector<std::string> valueColumns;
};

/// Where a source's records meet their first join.
struct Entry {
    std::size_t index = 0;
    const JoinStep& step;
    Side side{};

    bool joinsOnRecordKey() const
    {
        return side == Side::Left ? !step.leftRekeyed && !step.foreignKey : !step.rightRekeyed;
    }
};
/// The plan must have a join.
Entry entryOf(const Plan& plan, std::size_t source);

/// The joins and their keys. Nothing for what is not a single SELECT over sources, joined left to right.
std::optional<Plan> planJoins(const BoundStatement& statement, const Catalog& catalog);
/// That, and the result's key and value columns. The statement must have been through `shapeResult`.
std::optional<Plan> planQuery(const BoundStatement& statement, const Catalog& catalog);

/// Expands `*` and names the columns as ksqlDB does, and gives the sink its columns and key.
void shapeResult(BoundStatement& statement, const Catalog& catalog, Table* sink);

/// Gives each step its key format, and says which inputs are repartitioned. `planJoins` calls it.
void planRepartitions(Plan& plan, const BoundQuery& query, const Catalog& catalog);
/// Whether PARTITION BY or GROUP BY gives the records another key than they have, which repartitions them.
bool rekeysResult(const Plan& plan, const BoundQuery& query, const Catalog& catalog);

/// Whether the expression is a plain reference to the only key column of its source.
bool isOnKey(const BoundQuery& query, const Catalog& catalog, ExprId id);

}  // namespace joinlens::ksqldb
