#include "tests/support/data_files.h"

namespace joinlens::test {

QString tableText(const ImportedTable& table)
{
    QStringList names;
    for (const TableColumn& column : table.definition.columns)
        names << qstr(column.name);
    return names.join(',') + ' ' + rowsText(*table.rows, false);
}

QString answer(const std::string& script, const std::vector<DataFile>& files)
{
    const Report report = run({script, {}, files});
    if (!report.fileProblems.empty())
        return qstr(report.fileProblems[0].message);
    for (const Diagnostic& diagnostic : report.diagnostics()) {
        if (diagnostic.severity == Severity::Error)
            return qstr(diagnostic.message);
    }
    return rowsText(report.queries.back().result(), false);
}

QString noticesOn(const std::vector<DataFile>& files, const std::string& script)
{
    QStringList lines;
    for (const FileNotice& notice : run({script, {}, files}).fileNotices)
        lines << qstr(notice.message);
    return lines.join('\n');
}

bool containsAll(const QString& text, const QStringList& parts)
{
    return std::ranges::all_of(parts, [&text](const QString& part) { return text.contains(part); });
}

}  // namespace joinlens::test
