#include "tests/app/manual_lists.h"

#include "model/check/diagnostic_codes.h"
#include "model/dialects/dialect.h"
#include "model/dialects/function_set.h"
#include "tests/support/fixtures.h"

#include <QRegularExpression>

namespace joinlens::test {

namespace {

QString wrapped(const QString& text)
{
    constexpr int width = 120;
    QStringList lines{""};
    for (const QString& word : text.split(' ')) {
        if (lines.back().size() + word.size() >= width)
            lines << word;
        else
            lines.back() += (lines.back().isEmpty() ? "" : " ") + word;
    }
    return lines.join('\n') + '\n';
}

QString codesPage()
{
    QString page = "# Diagnostic codes\n\n";
    page += wrapped("Every error, warning and notice has a code. It stands in brackets after the message, and in JSON "
                    "and SARIF. [Findings](findings.md), [ksqlDB](ksqldb.md#findings) and [Kylin](kylin.md#findings) "
                    "have an example of each finding.");
    for (const CodeGroup& group : diagnosticCodes()) {
        page += "\n## " + qstr(group.title) + "\n\n| Code | Means |\n|---|---|\n";
        for (const auto& [code, meaning] : group.codes)
            page += QString("| `%1` | %2 |\n").arg(qstr(code), qstr(meaning).replace("*", "\\*"));
    }
    return page;
}

bool canRun(const Function& function)
{
    const auto isImplemented = [](const Overload& overload) {
        return !std::holds_alternative<std::monostate>(overload.implementation);
    };
    return function.shorthand != Shorthand::None || std::ranges::any_of(function.overloads, isImplemented);
}

const QString notRun = "Known, but not run";

QString sortOf(const Function& function)
{
    if (!canRun(function))
        return notRun;
    switch (function.kind) {
    case FunctionKind::Scalar: break;
    case FunctionKind::Aggregate: return "Aggregates";
    case FunctionKind::Window: return "Windows";
    case FunctionKind::Table: return "Rows";
    }
    return "Values";
}

QString functionList(const std::vector<std::string_view>& names, Dialect dialect)
{
    // This leaves out operators, and the forms with a prefix. The table functions that end in () lose that.
    static const QRegularExpression word(R"(^([a-z]\w*)(\(\))?$)");
    QMap<QString, QStringList> bySort;
    for (const std::string_view name : names) {
        if (const QRegularExpressionMatch match = word.match(qstr(name)); match.hasMatch())
            bySort[sortOf(*findFunction(name, dialect))] << match.captured(1);
    }
    QString list;
    for (const QString& sort : QStringList{"Values", "Aggregates", "Windows", "Rows", notRun}) {
        bySort[sort].sort();
        const bool isReplayed = sort == notRun && dialect->semantics.keyedRecords;
        if (!bySort[sort].isEmpty())
            list +=
                '\n' + wrapped("**" + (isReplayed ? "Run only in a replay" : sort) + ":** " + bySort[sort].join(", "));
    }
    return list;
}

QString functionsOf(Dialect dialect)
{
    if (dialect == standardDialect())
        return functionList(standardFunctionNames(), dialect);
    if (!dialect->semantics.functions)
        return "\nIt has the standard dialect's.\n";
    const FunctionSet& set = dialect->semantics.functions();
    const QString list = functionList(set.ownNames(), dialect);
    return set.inherits() == FunctionSet::Inherits::All
               ? "\nIt has the standard dialect's, and these of its own.\n" + list
               : list;
}

QString functionsPage()
{
    QString page = "# Functions\n\n";
    page += wrapped("These are the functions that JoinLens knows in each [dialect](dialects.md), with that dialect's "
                    "[values](dialect-values.md). A query with any other is still analysed, but the function proves "
                    "nothing and cannot be run, unless a [connection](connections.md) runs it. In BigQuery, the prefix "
                    "`SAFE.` is known too.");
    for (const Dialect dialect : dialects())
        page += "\n## " + qstr(dialect->title) + '\n' + functionsOf(dialect);
    return page;
}

}  // namespace

QMap<QString, QString> generatedPages()
{
    return {{"docs/codes.md", codesPage()}, {"docs/functions.md", functionsPage()}};
}

}  // namespace joinlens::test
