#include "model/import/sqlite_file.h"

#include "model/base/files.h"
#include "model/base/text.h"
#include "model/columns/columns.h"
#include "model/import/sqlite_schema.h"
#include "model/types/convert.h"

#include <QTemporaryFile>
#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <map>

namespace joinlens {
namespace {

// The same value as the type would store it, where it has another form for it. Anything else stays as it is.
std::optional<Value> inFormOf(const SqlType& type, ValueView value)
{
    if (type == TypeKind::Decimal && value.isNumber())
        return convertTo(type, ValueView::ofText(plainText(value)));
    if (type == TypeKind::Uuid && value.isText())
        return convertTo(type, value);
    const std::optional<Micros> instant = isInstant(type) && value.isText() ? parseInstant(value.bytes) : std::nullopt;
    if (!instant || (type == TypeKind::Date && isFinite(*instant) && startOfDay(*instant) != *instant))
        return std::nullopt;
    return Value::ofText(type == TypeKind::Date ? formatDate(*instant) : formatTimestamp(*instant));
}

/// A file's application may have defined collations. Rows can be read without them, unless SQLite has to compare.
class Database {
public:
    Database(const std::string& path, const Progress& progress) : m_connection(path)
    {
        m_connection.watch(&progress);
        sqlite3_collation_needed(m_connection.handle(), this,
                                 [](void* self, sqlite3* handle, int encoding, const char* name) {
                                     static_cast<Database*>(self)->m_lacking = name;
                                     sqlite3_create_collation(handle, name, encoding, self, compare);
                                 });
    }
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    const SqliteConnection& connection() const { return m_connection; }
    void requireNoComparison() const
    {
        if (m_compared)
            throw SqliteError("it needs the collation " + m_lacking + ", which only its application has");
    }

private:
    static int compare(void* self, int /*size*/, const void* /*text*/, int /*otherSize*/, const void* /*other*/)
    {
        static_cast<Database*>(self)->m_compared = true;
        return 0;
    }

    std::string m_lacking;
    bool m_compared = false;
    SqliteConnection m_connection;
};

/// Where the rows are. For a dump, that is not the file that the user knows.
struct Storage {
    std::string path;
    std::shared_ptr<QTemporaryFile> restored = {};
};

/// Reads a column when it is first wanted.
class SqliteTable final : public DataTable {
public:
    /// A view has no size.
    SqliteTable(Table definition, std::string path, Storage storage, std::optional<std::size_t> size)
        : DataTable(std::move(definition), std::move(path)), m_storage(std::move(storage)), m_stored(size.has_value()),
          m_size(size)
    {
    }

    std::optional<std::size_t> size() const override { return m_size; }
    bool readsLazily() const override { return true; }
    bool hasRead(int column) const override { return m_columns.contains(column); }

    SharedTable read(const WantedColumns& columns, const Progress& progress) override
    {
        std::set<int> places;
        for (const WantedColumn& wanted : columns)
            places.insert(wanted.column);
        if (!m_size || !std::ranges::all_of(places, [this](int place) { return hasRead(place); })) {
            // All together, since the file may have changed in between.
            for (const auto& earlier : m_columns)
                places.insert(earlier.first);
            try {
                readColumnsAt({places.begin(), places.end()}, progress);
            } catch (const SqliteError& error) {
                throw FileError(path(), m_definition.name + ": " + error.what());
            }
        }
        Columns values;
        for (const WantedColumn& wanted : columns)
            values.push_back(retyped(*this, wanted, m_columns.at(wanted.column), progress));
        return tableOf(std::move(values), m_size.value_or(0));
    }

private:
    void readColumnsAt(const std::vector<int>& places, const Progress& progress)
    {
        progress.report("Reading " + m_definition.name + " from " + fileName(path()));
        std::vector<std::string> names;
        names.reserve(places.size());
        for (const int place : places)
            names.push_back("t." + quotedWith(m_definition.columns[place].name, '"'));
        const Database database(m_storage.path, progress);
        // An index that covers the columns would give the rows in another order.
        Statement rows(database.connection(),
                       fmt::format("SELECT {} FROM {} t {}", names.empty() ? "1" : joined(names, ", "),
                                   quotedWith(m_definition.name, '"'), m_stored ? "NOT INDEXED" : ""));
        std::vector<Column> columns(places.size());
        std::size_t size = 0;
        for (; rows.step(); ++size) {
            for (int i = 0; i < std::ssize(columns); ++i) {
                const ValueView stored = rows[i];
                const std::optional<Value> formed = inFormOf(m_definition.columns[places[i]].type, stored);
                columns[i].append(formed ? formed->view() : stored);
            }
        }
        database.requireNoComparison();
        for (std::size_t i = 0; i < places.size(); ++i)
            m_columns[places[i]] = viewOf(std::move(columns[i]));
        m_size = size;
    }

    Storage m_storage;
    bool m_stored;
    std::optional<std::size_t> m_size;
    std::map<int, ColumnView> m_columns;
};

std::size_t rowCountOf(const SqliteConnection& database, const Table& table)
{
    Statement count(database, "SELECT count(*) FROM " + quotedWith(table.name, '"'));
    return count.step() ? count[0].integer : 0;
}

LoadedFile tablesIn(const Storage& storage, const std::string& path, const std::string& name, const Progress& progress)
{
    LoadedFile loaded;
    try {
        const Database file(storage.path, progress);
        const SqliteConnection& database = file.connection();

        Statement listed(database,
                         R"(SELECT name, rootpage > 0, EXISTS (SELECT 1 FROM sqlite_master WHERE sql LIKE '%COLLATE%')
                                      FROM sqlite_master WHERE type IN ('table', 'view')
                                      AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name COLLATE NOCASE)");
        while (listed.step()) {
            Table table;
            table.database = name.empty() ? fileStem(path) : name;
            table.name = listed.text(0);
            table.origin = TableOrigin::Outside;
            const bool stored = listed[1].integer != 0;
            const bool hasCollations = listed[2].integer != 0;
            try {
                std::optional<std::size_t> size;
                readColumns(database, table);
                if (stored) {
                    readKeys(database, table);
                    size = rowCountOf(database, table);
                } else if (hasCollations) {
                    readCollationsOfView(database, table);
                }
                loaded.tables.push_back(std::make_shared<SqliteTable>(table, path, storage, size));
            } catch (const SqliteError& error) {
                // A view or virtual table that needs an extension must not keep the others out.
                if (stored)
                    throw;
                loaded.notices.push_back(fmt::format("{}: {} is left out, because SQLite cannot read it: {}.", path,
                                                     table.name, error.what()));
            }
        }
    } catch (const SqliteError& error) {
        throw FileError(path, error.what());
    }
    if (loaded.tables.empty())
        throw FileError(path, "the database has no tables");
    return loaded;
}

// The script may fill its own database, and reach nothing else.
int refuseOtherFiles(void* /*data*/, int action, const char* /*a*/, const char* /*b*/, const char* /*c*/,
                     const char* /*d*/)
{
    if (action == SQLITE_ATTACH)
        return SQLITE_DENY;
    return action == SQLITE_PRAGMA ? SQLITE_IGNORE : SQLITE_OK;
}

}  // namespace

LoadedFile readSqliteFile(const std::string& path, const std::string& name, const Progress& progress)
{
    return tablesIn({path}, path, name, progress);
}

LoadedFile readSqliteDump(const std::string& text, const std::string& path, const std::string& name,
                          const Progress& progress)
{
    const auto file = std::make_shared<QTemporaryFile>();
    if (!file->open())
        throw FileError(path, "there is no temporary file to restore it into: " + file->errorString().toStdString());
    const Storage storage{file->fileName().toStdString(), file};
    sqlite3* opened = nullptr;
    sqlite3_open(storage.path.c_str(), &opened);
    const std::unique_ptr<sqlite3, int (*)(sqlite3*)> writer(opened, sqlite3_close_v2);
    sqlite3_exec(opened, "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF", nullptr, nullptr, nullptr);
    sqlite3_set_authorizer(opened, refuseOtherFiles, nullptr);
    const auto ask = [](void* watched) { return static_cast<const Progress*>(watched)->shouldStop() ? 1 : 0; };
    sqlite3_progress_handler(opened, 1000, ask, const_cast<Progress*>(&progress));
    const int status = sqlite3_exec(opened, text.c_str(), nullptr, nullptr, nullptr);
    progress.check();
    if (status != SQLITE_OK)
        throw FileError(path, std::string("SQLite cannot restore it: ") + sqlite3_errmsg(opened));
    if (sqlite3_get_autocommit(opened) == 0)
        throw FileError(path, "it does not end in COMMIT, so it may be cut off");
    return tablesIn(storage, path, name, progress);
}

}  // namespace joinlens
