#include "tests/support/fixtures.h"

#include "model/columns/sqlite.h"

#include <QDir>
#include <QStringList>
#include <QTemporaryDir>

#include <sqlite3.h>

namespace joinlens::test {

namespace {

void execute(sqlite3* database, const std::string& sql)
{
    if (sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
        throw std::runtime_error(sqlite3_errmsg(database));
}

}  // namespace

Report run(const DocumentContent& content)
{
    return *reportOn({.content = content});
}

Comparison compare(const std::string& first, const std::string& second)
{
    return compareScripts({first}, second, {}, Progress()).comparison;
}

QString rowsText(const Grid& grid, bool sorted)
{
    QStringList rows;
    for (const Row& row : valuesOf(grid, Progress())) {
        QStringList cells;
        for (std::size_t column = 0; column < grid.columns().size(); ++column) {
            const Value& value = row[column];
            cells << qstr(value.view().isText() ? sqlLiteral(value.view())
                                                : displayText(value.view(), grid.columns()[column].type));
        }
        rows << '(' + cells.join(", ") + ')';
    }
    if (sorted)
        rows.sort();
    return rows.isEmpty() ? "none" : rows.join(' ');
}

QString rowsText(const Listing& rows, bool sorted)
{
    return rows ? rowsText(*rows.grid, sorted) : "not run";
}

QString codes(const Report& report, Severity severity)
{
    QStringList found;
    for (const Diagnostic& diagnostic : report.diagnostics()) {
        if (diagnostic.severity == severity)
            found << qstr(diagnostic.code);
    }
    return found.isEmpty() ? "none" : found.join(", ");
}

std::string scratchPath(const std::string& name)
{
    static const QTemporaryDir folder;
    return folder.filePath(qstr(name)).toStdString();
}

std::string scratchFile(const std::string& name, std::string_view content)
{
    QDir().mkpath(QFileInfo(qstr(scratchPath(name))).path());
    writeFile(scratchPath(name), content);
    return scratchPath(name);
}

std::string scratchDatabase(const std::string& name, const std::string& sql)
{
    sqlite3* opened = nullptr;
    sqlite3_open(scratchPath(name).c_str(), &opened);
    const std::unique_ptr<sqlite3, int (*)(sqlite3*)> database(opened, sqlite3_close);
    execute(opened, sql);
    return scratchPath(name);
}

QString sqliteRows(const std::string& setup, const std::string& query, const std::string& path)
{
    const SqliteConnection database = path.empty() ? SqliteConnection() : SqliteConnection(path);
    execute(database.handle(), "PRAGMA case_sensitive_like = ON; PRAGMA foreign_keys = ON;" + setup);
    Statement statement(database, query);
    std::vector<Row> rows;
    while (statement.step()) {
        rows.emplace_back();
        for (int i = 0; i < statement.width(); ++i)
            rows.back().emplace_back(statement[i]);
    }
    return rowsText(
        *gridOf(NamedRows{.name = "", .columns = std::vector<RelationColumn>(statement.width()), .rows = rows}));
}

}  // namespace joinlens::test
