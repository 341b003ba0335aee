#include "tests/support/fixtures.h"

#include "model/columns/sqlite.h"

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

Report run(const Request& request)
{
    const Progress progress;
    SqliteHost engine(progress, request.maxMemory);
    return fullReport(request, InputCache().load(request, progress), engine);
}

Comparison compare(const std::string& first, const std::string& second)
{
    const Progress progress;
    SqliteHost engine(progress);
    return compareScripts({first}, second, {}, engine).comparison;
}

QString rowsText(const Grid& grid, bool sorted)
{
    QStringList rows;
    for (std::size_t row = 0; row < grid.size(); ++row) {
        QStringList cells;
        for (std::size_t column = 0; column < grid.columns().size(); ++column) {
            const Value value = grid.cell(row, column).value;
            cells << qstr(value.view().isText() ? sqlLiteral(value.view())
                                                : displayText(value.view(), grid.columns()[column].type));
        }
        rows << '(' + cells.join(", ") + ')';
    }
    if (sorted)
        rows.sort();
    return rows.isEmpty() ? "none" : rows.join(' ');
}

QString rowsText(const SharedTable& table)
{
    return table ? rowsText(*gridOf(NamedRows{"", std::vector<RelationColumn>(table->columns.size()), table}))
                 : "not run";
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

SharedTable sqliteRows(const std::string& setup, const std::string& query)
{
    const Connection database;
    execute(database.handle(), "PRAGMA case_sensitive_like = ON; PRAGMA foreign_keys = ON;" + setup);
    Statement statement(database, query);
    std::vector<Row> rows;
    while (statement.step()) {
        rows.emplace_back();
        for (int i = 0; i < statement.width(); ++i)
            rows.back().emplace_back(statement[i]);
    }
    return tableOf(rows, statement.width());
}

}  // namespace joinlens::test
