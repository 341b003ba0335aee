#include "model/check/diagnostic_codes.h"

#include "model/findings/registry.h"
#include "model/ksqldb/report.h"
#include "model/kylin/report.h"

namespace joinlens {

namespace {

// A kind that the window calls only a notice has no title.
const std::vector<CodeMeaning> untitledFindings{
    {"keys-written-differently", "Keys match as numbers, but are written differently"},
    {"synthetic-key-unaliased", "A synthetic key has no name of its own"},
    {"text-compared-as-number", "Text is compared as a number"},
    {"ungrouped-column", "A column is neither grouped nor aggregated"},
};

CodeGroup findingCodes()
{
    std::vector<FindingKind> kinds;
    for (const FindingRule* rule : findingRules())
        kinds.push_back(rule->kind);
    append(kinds, ksqldb::findingKinds());
    append(kinds, kylin::findingKinds());

    CodeGroup group{.title = "Findings", .codes = untitledFindings};
    for (const FindingKind& kind : kinds) {
        if (!kind.title.empty())
            group.codes.push_back({kind.code, kind.title});
    }
    std::ranges::sort(group.codes, {}, &CodeMeaning::code);
    return group;
}

const std::vector<CodeMeaning> scriptCodes{
    {"ambiguous-column", "A name could mean more than one column or table"},
    {"column-count-mismatch", "Two lists of columns or values differ in length"},
    {"duplicate-column", "Two columns have one name"},
    {"duplicate-table", "A table is declared twice"},
    {"misplaced-aggregate", "An aggregate or a window stands where it may not, as in WHERE"},
    {"nesting-too-deep", "The script nests more than 1,000 levels deep"},
    {"no-query", "A script that is to be compared has no query"},
    {"script-encoding", "The script is not Unicode, and was read in another encoding"},
    {"script-too-large", "The script is larger than 16 MB"},
    {"sql-not-read", "A string seems to hold SQL with a join, which is not read"},
    {"statement-skipped", "A statement is not followed"},
    {"syntax-error", "The SQL cannot be read"},
    {"template-assumed", "Something is assumed about what a template gives"},
    {"touches-files", "A statement would read or write a file"},
    {"unknown-column", "There is no such column or field"},
    {"unknown-qualifier", "No table of the query has this name or alias"},
    {"unknown-table", "There is no such table"},
    {"unknown-window", "There is no window of this name"},
    {"unreadable-file", "A script's file cannot be read"},
};

const std::vector<CodeMeaning> guessCodes{
    {"data-notice", "Something about a data file was guessed, changed or left out"},
    {"generated-rows", "The script has no data, so its rows are generated"},
    {"guessed-owner", "Nothing says which table has a column, so that is guessed"},
    {"inferred-columns", "A table's columns are inferred from their use"},
    {"inferred-struct", "A name is taken for a struct column"},
    {"inferred-table", "A table is not declared, so it is inferred from its use"},
};

const std::vector<CodeMeaning> runCodes{
    {"bad-value", "A value does not fit its type, or cannot be computed"},
    {"cannot-run", "Something is analysed, but JoinLens cannot run it"},
    {"duplicate-key", "A row would repeat a unique key"},
    {"internal-error", "JoinLens has failed on this script"},
    {"missing-data", "A table's rows are not known"},
    {"not-checked", "A check could not look at the data"},
    {"not-computed", "A total, or a column that nothing reads, could not be computed"},
    {"not-read", "A column has not been read from its file"},
    {"out-of-memory", "The run needs more memory than it may take"},
    {"parameter-not-set", "A parameter needs a value to run"},
    {"timeout", "The time limit has passed"},
    {"too-many-rows", "A step makes more rows than the row limit"},
};

const std::vector<CodeMeaning> connectionCodes{
    {"connection-lost", "The connection has ended"},
    {"counted-by-duckdb", "A file is too large for memory, so DuckDB counts it"},
    {"data-changed", "The engine's rows changed between two statements"},
    {"engine-error", "The engine has refused a statement, or failed on it"},
    {"files-not-used", "The engine counts its own tables, and not the data files"},
    {"not-connected", "The workspace has a connection, which was not made"},
    {"not-described", "The engine cannot look a table up"},
    {"not-sent", "A statement was not sent to the engine"},
};

const std::vector<CodeMeaning> dbtCodes{
    {"guessed-dialect", "The manifest names no known adapter, so the dialect is guessed"},
    {"not-compiled", "The manifest holds no compiled SQL for a model"},
    {"not-sql", "A model is not written in SQL"},
    {"stale-manifest", "The manifest is older than a model's file"},
};

const std::vector<CodeMeaning> ksqldbJoinCodes{
    {"fk-join-not-first", "Only the first join can be a foreign-key join"},
    {"fk-join-type", "A foreign-key join can be only INNER or LEFT"},
    {"fk-join-windowed", "Windowed tables cannot have a foreign-key join"},
    {"join-ignores-new-source", "ON does not use the source that the join adds"},
    {"join-key-types-differ", "The two keys must have exactly the same type"},
    {"join-multiple-conditions", "ON must have only one equality"},
    {"join-not-equality", "ON must be an equality"},
    {"join-side-not-one-source", "Each side of the equality must use exactly one source"},
    {"join-sides-same-source", "Both sides of the equality use the same source"},
    {"kafka-value-format", "A source with the value format KAFKA cannot be joined or grouped"},
    {"map-key", "A MAP cannot be a key"},
    {"partition-count-mismatch", "Joined inputs need the same number of partitions"},
    {"self-join", "A source cannot be joined to itself"},
    {"stream-table-join-type", "A stream is joined to a table only as INNER or LEFT"},
    {"stream-table-not-on-key", "A stream is joined to a table only on the table's primary key"},
    {"table-repartition", "The table that earlier joins make would have to be repartitioned"},
    {"table-stream-order", "A table cannot be joined to a stream on its right"},
    {"table-table-not-on-key", "The right table must be joined on its primary key"},
    {"window-kinds-differ", "Session windows are joined only to session windows"},
    {"windowed-repartition", "A windowed source cannot be repartitioned"},
    {"windowed-with-unwindowed", "A windowed source is joined only to another"},
    {"within-not-allowed", "WITHIN is only for two streams"},
    {"within-required", "Two streams need WITHIN"},
};

const std::vector<CodeMeaning> ksqldbQueryCodes{
    {"aggregate-needs-group-by", "An aggregate needs GROUP BY"},
    {"aggregate-not-for-table", "This aggregate cannot be applied to a table"},
    {"column-not-grouped", "A column is neither grouped nor aggregated"},
    {"comparison-type-mismatch", "These two types cannot be compared"},
    {"emit-final-needs-window", "EMIT FINAL needs WINDOW and GROUP BY"},
    {"fk-key-missing-from-projection", "A stored foreign-key join must select its key"},
    {"insert-schema-mismatch", "What is inserted does not have the target's columns"},
    {"key-missing-from-projection", "A stored query must select its key"},
    {"key-more-than-once", "The key is selected more than once"},
    {"limit-not-allowed", "A stored query can have no LIMIT"},
    {"no-value-columns", "The result needs a column besides its key"},
    {"partition-by-not-allowed", "PARTITION BY is only for a stream, without GROUP BY"},
    {"synthetic-key-null", "A synthetic key is NULL in a push query"},
    {"window-not-allowed", "WINDOW is only for a stream with GROUP BY"},
    {"wrong-result-type", "The query gives a stream where a table is needed, or the reverse"},
};

const std::vector<CodeMeaning> ksqldbSourceCodes{
    {"bad-record", "A record cannot be read, or does not fit its source"},
    {"bad-timestamp-column", "TIMESTAMP names no column that can hold a time"},
    {"endless-replay", "A query's output feeds its own input"},
    {"groups-start-anew", "The replay starts a replaced query's groups anew"},
    {"key-format-unsupported", "The key's format cannot hold its columns"},
    {"no-columns", "A source needs a list of columns"},
    {"query-stopped", "A later statement stops this query"},
    {"read-only-source", "Nothing can be inserted into a SOURCE"},
    {"reserved-column-name", "A column has a name that ksqlDB keeps for itself"},
    {"source-in-use", "A source cannot be dropped while a query reads it"},
    {"table-needs-primary-key", "A table needs a PRIMARY KEY"},
    {"unknown-source", "There is no such stream or table"},
    {"upgrade-not-supported", "A query that joins cannot be replaced"},
    {"value-format-unsupported", "The value's format cannot hold its columns"},
};

const std::vector<CodeMeaning> kylinCodes{
    {"assumed-keys", "Shorthand has no ON, so the keys are assumed"},
    {"cannot-audit", "The query cannot be put onto the model's joins"},
    {"model-left-out", "A model cannot be read, and is left out"},
};

}  // namespace

const std::vector<CodeGroup>& diagnosticCodes()
{
    static const std::vector<CodeGroup> all{
        findingCodes(),
        {"Reading the script", scriptCodes},
        {"What is inferred or guessed", guessCodes},
        {"Running", runCodes},
        {"Connections", connectionCodes},
        {"dbt", dbtCodes},
        {"ksqlDB's joins", ksqldbJoinCodes},
        {"ksqlDB's queries", ksqldbQueryCodes},
        {"ksqlDB's sources and records", ksqldbSourceCodes},
        {"Kylin", kylinCodes},
    };
    return all;
}

std::optional<std::string_view> meaningOf(std::string_view code)
{
    for (const CodeGroup& group : diagnosticCodes()) {
        const auto found = std::ranges::find(group.codes, code, &CodeMeaning::code);
        if (found != group.codes.end())
            return found->meaning;
    }
    return std::nullopt;
}

}  // namespace joinlens
