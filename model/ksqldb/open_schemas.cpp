#include "model/ksqldb/open_schemas.h"

#include "model/ksqldb/formats.h"
#include "model/query/walk.h"

#include <algorithm>

namespace joinlens::ksqldb {

namespace {

const RecordShape& shapeOf(const Table& source, const RecordShapes& shapes)
{
    static const RecordShape none;
    auto found = shapes.find(topicOf(source));
    if (found == shapes.end() && !propertiesOf(source).contains("KAFKA_TOPIC"))
        found = std::ranges::find_if(
            shapes, [&source](const auto& topic) { return equalsIgnoringCase(topic.first, source.name); });
    return found == shapes.end() ? none : found->second;
}

int addColumn(Table& source, const std::string& name, SqlType type)
{
    const int index = source.inferColumn(name, ksqldbDialect());
    TableColumn& column = source.columns[index];
    type.guessed = type != TypeKind::Unknown;
    if (column.inferred && column.type == TypeKind::Unknown)
        column.type = std::move(type);
    return index;
}

void addValueColumns(Table& source, const RecordShape& shape)
{
    for (const auto& [name, type] : shape.value.members()) {
        if (!isPseudoColumn(name))
            addColumn(source, name, type);
    }
    if (const std::string name = timestampName(source); !name.empty() && !isPseudoColumn(name))
        addColumn(source, name, propertiesOf(source).contains("TIMESTAMP_FORMAT") ? TypeKind::Text : TypeKind::Integer);
}

// AVRO and JSON_SR give one column, and PROTOBUF its message's fields.
void addRegistryKey(Table& source, const RecordShape& shape)
{
    if (keyFormatOf(source) != "PROTOBUF") {
        source.primaryKey = {addColumn(source, "ROWKEY", shape.key)};
        return;
    }
    for (const auto& [name, type] : shape.key.members())
        source.primaryKey.push_back(addColumn(source, name, type));
}

bool addField(const BoundQuery& query, ExprId whole, const std::string& name, Catalog& catalog)
{
    const std::optional<std::pair<TableId, int>> stored = storedColumn(query, whole);
    if (!stored || !catalog[stored->first].columns[stored->second].inferred)
        return false;
    SqlType& type = catalog[stored->first].columns[stored->second].type;
    std::vector<TypeMember> fields = type.members();
    if (std::ranges::find(fields, name, &TypeMember::name) != fields.end())
        return false;
    fields.push_back({name, {}});
    type = SqlType::of(TypeKind::Struct, std::move(fields));
    type.guessed = true;
    return true;
}

bool passOn(const Table& sink, const TableColumn& column, Catalog& catalog)
{
    const std::string& name = column.name;
    const BoundQuery& query = *sink.createdFrom;
    const Block& block = query[query.root];
    for (const StarItem& star : block.stars) {
        const std::vector<RelationId> covered =
            star.relation ? std::vector{*star.relation} : relationsUnder(query, block.from.value());
        for (const RelationId id : covered) {
            const std::string prefix = query.joins.empty() ? "" : query[id].alias + "_";
            Table& source = catalog[query[id].table];
            if (!source.gainsColumns() || !name.starts_with(prefix) || name == prefix)
                continue;
            const std::size_t before = source.columns.size();
            const int index = source.inferColumn(name.substr(prefix.size()), query.dialect);
            if (source.columns.size() > before)
                source.columns[index].picked = column.picked;
            return source.columns.size() > before;
        }
    }
    const auto* open = block.attached.find<OpenStructs>();
    return open && addField(query, open->structs.front(), name, catalog);
}

bool needsStreamFirst(const BoundStatement& statement)
{
    const BoundQuery& query = *statement.query;
    const Block& block = query[query.root];
    return statement.role == StatementRole::CreateStream || statement.role == StatementRole::Insert || block.grouped
           || !clausesOf(block).partitionBy.empty()
           || std::ranges::any_of(query.joins, [](const Join& join) { return windowOf(join) != nullptr; });
}

// Only a table can be joined to a stream without WITHIN, and only by INNER or LEFT on a plain column of its own.
bool looksUp(const BoundQuery& query, const Join& join, RelationId right)
{
    const auto isItsColumn = [&](ExprId id) {
        const auto* column = query[asWritten(query, id)].as<ColumnRef>();
        return column && column->relation == right;
    };
    return !windowOf(join) && !preserves(join.kind, Side::Right) && join.on
           && std::ranges::any_of(query[*join.on].operands, isItsColumn);
}

void inferKinds(const BoundStatement& statement, Catalog& catalog)
{
    const BoundQuery& query = *statement.query;
    bool afterStream = false;
    for (const RelationId id : query.relations.ids()) {
        if (!query[id].isTable())
            continue;
        Table& source = catalog[query[id].table];
        const std::optional<JoinId> join = query[id].parent;
        const bool isFirst = !join || query[*join].left == Source(id);
        const bool mustBeStream =
            isFirst ? needsStreamFirst(statement) : afterStream && !looksUp(query, query[*join], id);
        if (source.origin == TableOrigin::Inferred && mustBeStream)
            source.appendOnly = true;
        afterStream = afterStream || isStream(source);
    }
}

// A table is keyed on what it is joined on. An undeclared stream is taken to be too, unless its values have that.
void inferKey(Table& source, int column, const RecordShape& shape)
{
    const TableColumn& joinedOn = source.columns[column];
    const std::vector<TypeMember>& fields = shape.value.members();
    const bool isInValues = std::ranges::find(fields, joinedOn.name, &TypeMember::name) != fields.end();
    const bool mayBeKey =
        isStream(source) ? source.origin == TableOrigin::Inferred && !isInValues : !source.createdFrom;
    if (!source.gainsColumns() || !source.primaryKey.empty() || joinedOn.pseudo || !mayBeKey)
        return;
    source.primaryKey = {column};
    if (shape.key != TypeKind::Struct)
        addColumn(source, joinedOn.name, shape.key);
}

}  // namespace

void openDeclaredSource(Table& source, const syntax::TableElements& elements, const RecordShapes& shapes)
{
    const RecordShape& shape = shapeOf(source, shapes);
    const std::string valueFormat = valueFormatOf(source);
    const bool mayUseRegistry = usesSchemaRegistry(valueFormat) || valueFormat.empty();
    // One with no columns at all has an error of its own, which should not be followed by one for each use.
    const bool valuesOpen =
        elements.abbreviated || elements.columns.empty() || (mayUseRegistry && valueColumnsOf(source).empty());
    const bool keyOpen = source.primaryKey.empty() && usesSchemaRegistry(keyFormatOf(source));
    if (keyOpen)
        addRegistryKey(source, shape);
    if (valuesOpen)
        addValueColumns(source, shape);
    source.open = valuesOpen || (keyOpen && source.primaryKey.empty());
}

void openUndeclaredSource(Table& source, const RecordShapes& shapes)
{
    addValueColumns(source, shapeOf(source, shapes));
}

bool passOnColumns(Catalog& catalog)
{
    bool any = false;
    // A sink comes after its sources, so a column goes up a whole chain at once.
    std::vector<TableId> ids = catalog.ids();
    std::ranges::reverse(ids);
    for (const TableId id : ids) {
        const Table& sink = catalog[id];
        for (std::size_t i = 0; sink.createdFrom && i < sink.columns.size(); ++i)
            any = (sink.columns[i].inferred && passOn(sink, sink.columns[i], catalog)) || any;
    }
    return any;
}

void inferKindsAndKeys(const BoundStatement& statement, Catalog& catalog, const RecordShapes& shapes)
{
    inferKinds(statement, catalog);
    const BoundQuery& query = *statement.query;
    for (const Join& join : query.joins) {
        if (!join.on)
            continue;
        for (const ColumnRef column : columnsIn(query, *join.on)) {
            if (!query[column.relation].isTable())
                continue;
            Table& source = catalog[query[column.relation].table];
            inferKey(source, column.column, shapeOf(source, shapes));
        }
    }
}

}  // namespace joinlens::ksqldb
