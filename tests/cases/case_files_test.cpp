// Runs the *.cases files beside it. A file is made of `setup` blocks, which replace one another, and of cases:
//
//     case a title
//     SQL, with any of `-- dialect:`, `-- model:`, `-- set:` and `-- against:` lines
//     ----
//     aspect: expected value

#include "model/findings/explanation.h"
#include "model/ksqldb/plan_words.h"
#include "model/ksqldb/replay_grids.h"
#include "model/present/key_table.h"
#include "model/present/output.h"
#include "model/present/tree.h"
#include "model/query/walk.h"
#include "tests/support/fixtures.h"

#include <QDir>
#include <QRegularExpression>
#include <QTest>

using namespace joinlens;
using test::qstr;

namespace {

QStringList optionsIn(const QString& sql, const QString& name)
{
    QStringList values;
    for (const QRegularExpressionMatch& match : QRegularExpression("-- " + name + ": (.*)").globalMatch(sql))
        values << match.captured(1);
    return values;
}

Request requestFor(const QString& setup, const QString& sql)
{
    Request request{(setup + sql).toStdString()};
    request.replaying = sql.contains("-- replay");
    for (const QString& dialect : optionsIn(sql, "dialect"))
        request.dialect = dialectNamed(dialect.toStdString());
    for (const QString& model : optionsIn(sql, "model"))
        request.models.push_back(
            test::scratchFile("m" + std::to_string(request.models.size()) + (model.startsWith('{') ? ".json" : ".sql"),
                              model.toStdString()));
    for (const QString& setting : optionsIn(sql, "set"))
        *request.settings.find("kylin.query." + setting.toStdString()) = true;
    return request;
}

template <typename Items, typename Describe>
QString listOf(const Items& items, const Describe& describe, const QString& separator = ", ")
{
    QStringList parts;
    for (const auto& item : items)
        parts << qstr(describe(item));
    return parts.isEmpty() ? "none" : parts.join(separator);
}

QString aspectOfQuery(const QString& aspect, const QueryReport& query)
{
    const std::vector<JoinId> joins = joinsInTextOrder(query.query());
    const auto same = [](const std::string& text) { return text; };
    if (aspect == "effective")
        return listOf(joins, [&](JoinId id) {
            return std::string(joinKindName(query.verdicts[id].effective))
                   + (query.verdicts[id].antiJoinTest ? " anti" : "");
        });
    if (aspect == "rows" || aspect == "ordered")
        return query.result() ? test::rowsText(*resultGrid(query), aspect == "rows") : "not run";
    if (aspect == "counts") {
        return listOf(joins, [&](JoinId id) {
            const JoinRun* run = query.ran(id);
            return run ? std::to_string(run->left.unmatched) + "/" + std::to_string(run->matchedPairs) + "/"
                             + std::to_string(run->right.unmatched)
                       : "null";
        });
    }
    if (aspect == "key table")
        return test::rowsText(*keyTable(query, joins.at(0)), false);
    if (aspect == "why")
        return listOf(
            explainReduction(query.query(), joins.at(0), query.verdicts[joins.at(0)]),
            [](const ExplanationLine& line) { return line.sql.empty() ? "." : line.sql + " " + line.text; }, " | ");
    if (aspect == "tree")
        return listOf(treeOf(query).nodes, [](const TreeNode& node) {
            return node.title.empty() ? node.sql.substr(0, node.sql.find(' ')) : node.title;
        });
    if (aspect == "totals") {
        return listOf(query.evidence->totals, [](const Total& total) {
            const auto text = [](const Value& amount) { return plainText(amount.view()); };
            std::string steps;
            for (const TotalStep& step : total.steps)
                steps += " -" + text(step.dropped) + "+" + text(step.repeated);
            return text(total.start) + steps
                   + (total.padded.view().number() != 0 ? " padded " + text(total.padded) : "") + " = "
                   + text(total.end);
        });
    }
    if (aspect == "key" || aspect == "values")
        return listOf(aspect == "key" ? query.ksqldb.value().keyColumns : query.ksqldb.value().valueColumns, same);
    if (aspect == "outputs" && query.replay) {
        return listOf(
            query.replay->outputs,
            [words = wordsOf(query)](const ksqldb::Output& output) {
                return words.key(output) + ": " + words.value(output) + " at " + std::to_string(output.timestamp);
            },
            " | ");
    }
    if (aspect == "differences" && query.beside) {
        std::vector<ksqldb::ComparedRow> rows = *query.beside;
        std::erase_if(rows, [](const ksqldb::ComparedRow& row) { return row.inSql && row.inKsqldb; });
        return listOf(
            rows,
            [](const ksqldb::ComparedRow& row) {
                return ksqldb::ReplayWords::parts(row.parts) + (row.inSql ? " SQL: " : " ksqlDB: ")
                       + std::string(differenceName(row.difference));
            },
            " | ");
    }
    if (aspect == "repartitions")
        return listOf(repartitionTexts(query, query.ksqldb.value().steps.back()), same, " | ");
    if (aspect == "last key table")
        return test::rowsText(*keyTable(query, joins.back()), false);
    if (aspect == "match")
        return listOf(query.matches, [](const kylin::Match& match) {
            return match.strict ? "strict" : (match.optimized ? "optimized" : "no");
        });
    if (aspect == "results")
        return listOf(query.matches, kylin::resultsVerdict);
    if (aspect == "ranked")
        return listOf(kylin::nearestFirst(query.matches),
                      [](const kylin::Match* match) { return std::to_string(match->model); });
    if (aspect == "advice")
        return listOf(query.matches.at(0).advice, same, " ");
    if (aspect == "rewritten") {
        const std::optional<Fix>& fix = query.matches.at(0).rewrite;
        return fix ? qstr(applyEdits(*query.script->text, fix->edits).substr(query.statement->range.begin)) : "none";
    }
    if (aspect == "model joins")
        return listOf(query.matches.at(0).joins,
                      [](const kylin::JoinOutcome& outcome) { return kylin::statusName(outcome.status); });
    return "no such aspect";
}

}  // namespace

class CaseFilesTest : public QObject {
    Q_OBJECT

private slots:
    void cases_data()
    {
        QTest::addColumn<QString>("setup");
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QStringList>("expected");
        for (const QFileInfo& file : QDir(TESTS_FOLDER "/cases").entryInfoList({"*.cases"})) {
            QString setup;
            for (const QString& block :
                 qstr(readFile(file.filePath().toStdString()))
                     .split(QRegularExpression("^(?=setup$|case )", QRegularExpression::MultilineOption),
                            Qt::SkipEmptyParts)) {
                const QString body = block.section('\n', 1);
                if (block.startsWith("setup"))
                    setup = body;
                else
                    QTest::newRow(qPrintable(file.baseName() + ": " + block.section('\n', 0, 0).mid(5)))
                        << setup << body.section("\n----\n", 0, 0)
                        << body.section("\n----\n", 1).split('\n', Qt::SkipEmptyParts);
            }
        }
    }

    void cases()
    {
        QFETCH(const QString, setup);
        QFETCH(const QString, sql);
        QFETCH(const QStringList, expected);
        QVERIFY(!expected.isEmpty());
        const Request request = requestFor(setup, sql);
        const Report report = test::run(request);
        QVERIFY(report.fileProblems.empty());
        if (expected.filter(QRegularExpression("^errors:")).isEmpty())
            QCOMPARE(listOf(
                         report.diagnostics(),
                         [](const Diagnostic& d) { return d.severity == Severity::Error ? d.message : ""; }, "")
                         .remove("none"),
                     "");
        for (const QString& line : expected) {
            const QString aspect = line.section(": ", 0, 0);
            QCOMPARE(aspect + ": " + actual(aspect, line.section(": ", 1), request, report, setup, sql), line);
        }
    }

private:
    static QString actual(const QString& aspect, const QString& wanted, const Request& request, const Report& report,
                          const QString& setup, const QString& sql)
    {
        if (aspect == "errors" || aspect == "warnings" || aspect == "notices")
            return test::codes(report, aspect == "errors"
                                           ? Severity::Error
                                           : (aspect == "warnings" ? Severity::Warning : Severity::Info));
        const Diagnostics diagnostics = report.diagnostics();
        if (aspect == "says") {
            const QString all = listOf(
                diagnostics, [](const Diagnostic& d) { return d.message; }, " ");
            return all.contains(wanted) ? wanted : all;
        }
        if (aspect == "model says") {
            const QString all = qstr(modelsText(report, report.queries.back()));
            return all.contains(wanted) ? wanted : all;
        }
        if (aspect == "at")
            return qstr(textIn(request.script, diagnostics.at(0).range));
        if (aspect == "verdict")
            return qstr(verdictName(
                test::compare(request.script, (setup + optionsIn(sql, "against").at(0)).toStdString()).verdict));
        std::vector<Fix> fixes;
        for (const Diagnostic& diagnostic : diagnostics)
            append(fixes, diagnostic.fixes);
        if (aspect == "fixes")
            return listOf(
                fixes, [](const Fix& fix) { return fix.title; }, "; ");
        if (!aspect.startsWith("fixed"))
            return aspectOfQuery(aspect, report.queries.back());
        Request fixed = request;
        fixed.script = applyEdits(request.script, fixes.at(0).edits);
        if (aspect == "fixed")
            return qstr(fixed.script).mid(setup.size()).replace('\n', "\\n");
        return actual(aspect.mid(6), wanted, fixed, test::run(fixed), setup, sql);
    }
};

QTEST_GUILESS_MAIN(CaseFilesTest)
#include "case_files_test.moc"
