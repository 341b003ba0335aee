#include "model/ksqldb/clauses.h"

#include "model/types/temporal.h"

#include <array>

namespace joinlens::ksqldb {

const SourceClauses& clausesOf(const Table& source)
{
    static const SourceClauses none;
    const auto* clauses = source.attached.find<SourceClauses>();
    return clauses ? *clauses : none;
}

const Properties& propertiesOf(const Table& source)
{
    return clausesOf(source).properties;
}

std::string propertyOf(const Table& source, const std::string& name)
{
    const Properties& properties = propertiesOf(source);
    const auto found = properties.find(name);
    return found == properties.end() ? std::string() : found->second;
}

bool isWindowed(const Table& source)
{
    return propertiesOf(source).contains("WINDOW_TYPE");
}

std::string topicOf(const Table& source)
{
    return propertiesOf(source).contains("KAFKA_TOPIC") ? propertyOf(source, "KAFKA_TOPIC") : source.name;
}

std::optional<std::int64_t> partitionsOf(const Table& source)
{
    const std::optional<Value> count = parseNumber(propertyOf(source, "PARTITIONS"));
    return count ? std::optional(count->view().integer) : std::nullopt;
}

std::optional<std::int64_t> windowSizeOf(const Table& source)
{
    const std::optional<Interval> size = parseInterval(propertyOf(source, "WINDOW_SIZE"));
    if (!size || !isWindowed(source) || equalsIgnoringCase(propertyOf(source, "WINDOW_TYPE"), "SESSION"))
        return std::nullopt;
    return size->micros / 1000;
}

std::string timestampName(const Table& source)
{
    const std::string name = propertyOf(source, "TIMESTAMP");
    const bool quoted = name.size() > 2 && (name[0] == '`' || name[0] == '"');
    return quoted ? name.substr(1, name.size() - 2) : asciiUpper(name);
}

std::optional<int> timestampColumn(const Table& source)
{
    const std::optional<int> column =
        timestampName(source).empty() ? std::nullopt : source.findColumn(timestampName(source));
    return column && !source.columns[*column].pseudo ? column : std::nullopt;
}

std::vector<int> valueColumnsOf(const Table& source)
{
    std::vector<int> columns;
    for (int i = 0; i < std::ssize(source.columns); ++i) {
        if (!source.columns[i].pseudo && !contains(source.primaryKey, i))
            columns.push_back(i);
    }
    return columns;
}

bool isPseudoColumn(std::string_view name)
{
    return contains(std::array{"ROWTIME", "ROWPARTITION", "ROWOFFSET", "WINDOWSTART", "WINDOWEND"}, name);
}

bool isWindowBound(const Expr& expr)
{
    const auto* call = expr.as<Call>();
    return call && (call->is("windowstart") || call->is("windowend"));
}

const JoinWindow* windowOf(const Join& join)
{
    return join.attached.find<JoinWindow>();
}

const SelectClauses& clausesOf(const Block& block)
{
    static const SelectClauses none;
    const auto* clauses = block.attached.find<SelectClauses>();
    return clauses ? *clauses : none;
}

}  // namespace joinlens::ksqldb
