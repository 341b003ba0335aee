#include "model/ksqldb/clauses.h"

namespace joinlens::ksqldb {

const Properties& propertiesOf(const Table& source)
{
    static const Properties none;
    const auto* clauses = source.attached.find<SourceClauses>();
    return clauses ? clauses->properties : none;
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
