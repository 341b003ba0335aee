// Runs the *.cases files beside it. A file is made of `setup` blocks, which replace one another, and of cases:
//
//     case a title
//     SQL, with any of `-- dialect:`, `-- model:`, `-- set:` and `-- against:` lines
//     ----
//     aspect: expected value
//
// A `-- dialect:` line in a setup holds for its cases.

#include "model/findings/explanation.h"
#include "model/ksqldb/plan_words.h"
#include "model/ksqldb/replay_grids.h"
#include "model/kylin/output.h"
#include "model/present/output.h"
#include "model/present/tree.h"
#include "model/query/walk.h"
#include "model/session/engine_parts.h"
#include "tests/support/case_files.h"
#include "tests/support/fixtures.h"

#include <QDir>
#include <QRegularExpression>
#include <QTest>
#include <fmt/core.h>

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
    DocumentContent content{(setup + sql).toStdString()};
    for (const QString& dialect : optionsIn(setup + sql, "dialect"))
        content.dialect = dialectNamed(dialect.toStdString());
    for (const QString& model : optionsIn(sql, "model"))
        content.models.push_back(
            test::scratchFile("m" + std::to_string(content.models.size()) + (model.startsWith('{') ? ".json" : ".sql"),
                              model.toStdString()));
    for (const QString& setting : optionsIn(sql, "set"))
        *content.settings.find("kylin.query." + setting.toStdString()) = true;
    return {.content = content, .mainAnswer = sql.contains("-- replay") ? MainAnswer::Engine : MainAnswer::Sql};
}

template <typename Items, typename Describe>
QString listOf(const Items& items, const Describe& describe, const QString& separator = ", ")
{
    QStringList parts;
    for (const auto& item : items)
        parts << qstr(describe(item));
    return parts.isEmpty() ? "none" : parts.join(separator);
}

const auto same = [](const std::string& text) { return text; };

std::optional<QString> aspectOfPart(const QString& aspect, const ksqldb::QueryPart& part)
{
    if (aspect == "key" || aspect == "values")
        return listOf(aspect == "key" ? part.plan.keyColumns : part.plan.valueColumns, same);
    if (aspect == "outputs" && part.replay) {
        return listOf(
            part.replay->outputs,
            [words = wordsOf(part)](const ksqldb::Output& output) {
                return words.key(output) + ": " + words.value(output) + " at " + std::to_string(output.timestamp);
            },
            " | ");
    }
    if (aspect == "differences" && part.beside) {
        std::vector<ksqldb::ComparedRow> rows = *part.beside;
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
        return listOf(repartitionTexts(part, part.plan.steps.back()), same, " | ");
    return std::nullopt;
}

std::optional<QString> aspectOfPart(const QString& aspect, const kylin::QueryPart& part, const QueryReport& query)
{
    if (aspect == "match")
        return listOf(part.matches, [](const kylin::Match& match) {
            return match.strict ? "strict" : (match.optimized ? "optimized" : "no");
        });
    if (aspect == "results")
        return listOf(part.matches, kylin::resultsVerdict);
    if (aspect == "ranked")
        return listOf(kylin::nearestFirst(part.matches),
                      [](const kylin::Match* match) { return std::to_string(match->model); });
    if (aspect == "advice")
        return listOf(part.matches.at(0).advice, same, " ");
    if (aspect == "rewritten") {
        const std::optional<Fix>& fix = part.matches.at(0).rewrite;
        return fix ? qstr(applyEdits(*query.script->text, fix->edits).substr(query.statement->range.begin)) : "none";
    }
    if (aspect == "model joins")
        return listOf(part.matches.at(0).joins,
                      [](const kylin::JoinOutcome& outcome) { return kylin::statusName(outcome.status); });
    return std::nullopt;
}

QString aspectOfQuery(const QString& aspect, const QueryReport& query)
{
    const std::vector<JoinId> joins = joinsInTextOrder(query.query());

    if (aspect == "effective")
        return listOf(joins, [&](JoinId id) {
            return std::string(joinKindName(query.verdicts[id].effective))
                   + (query.verdicts[id].antiJoinTest ? " anti" : "");
        });
    if (aspect == "rows" || aspect == "ordered")
        return test::rowsText(query.result(), aspect == "rows");
    if (aspect == "counts") {
        return listOf(joins, [&](JoinId id) {
            const JoinSummary* ran = query.ran(id);
            if (!ran)
                return std::string("null");
            return fmt::format("{}/{}/{}", ran->counts.left.unmatched, ran->counts.matchedPairs,
                               ran->counts.right.unmatched);
        });
    }
    if (aspect == "key table")
        return test::rowsText(query.ran(joins.at(0))->keyTable, false);
    if (aspect == "why")
        return listOf(
            explainReduction(query.query(), joins.at(0), query.verdicts[joins.at(0)]),
            [](const ExplanationLine& line) { return line.sql.empty() ? "." : line.sql + " " + line.text; }, " | ");
    if (aspect == "tree")
        return listOf(treeOf(query).nodes, [](const TreeNode& node) {
            return node.title.empty() ? node.sql.substr(0, node.sql.find(' ')) : node.title;
        });
    if (aspect == "totals") {
        return listOf(query.totals(), [](const Total& total) {
            const auto text = [](const Value& amount) { return plainText(amount.view()); };
            std::string steps;
            for (const TotalStep& step : total.steps)
                steps += " -" + text(step.dropped) + "+" + text(step.repeated);
            return text(total.start) + steps
                   + (total.padded.view().number() != 0 ? " padded " + text(total.padded) : "") + " = "
                   + text(total.end);
        });
    }

    if (aspect == "last key table")
        return test::rowsText(query.ran(joins.back())->keyTable, false);
    std::optional<QString> found;
    if (const ksqldb::QueryPart* part = ksqldbPart(query))
        found = aspectOfPart(aspect, *part);
    if (const kylin::QueryPart* part = kylinPart(query); part && !found)
        found = aspectOfPart(aspect, *part, query);
    return found.value_or("no such aspect");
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
            for (const test::Case& one : test::casesIn(file.filePath()))
                QTest::newRow(qPrintable(one.title)) << one.setup << one.sql << one.expected;
        }
    }

    void cases()
    {
        QFETCH(const QString, setup);
        QFETCH(const QString, sql);
        QFETCH(const QStringList, expected);
        QVERIFY(!expected.isEmpty());
        const Request request = requestFor(setup, sql);
        const Report report = *reportOn(request);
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
        static const std::map<QString, Severity> severities{
            {"errors", Severity::Error}, {"warnings", Severity::Warning}, {"notices", Severity::Info}};
        if (severities.contains(aspect))
            return test::codes(report, severities.at(aspect));
        const Diagnostics diagnostics = report.diagnostics();
        if (aspect == "says") {
            const QString all = listOf(
                diagnostics, [](const Diagnostic& d) { return d.message; }, " ");
            return all.contains(wanted) ? wanted : all;
        }
        if (aspect == "model says") {
            const QString all = qstr(modelsText(*kylinPart(report.queries.back()), SIZE_MAX));
            return all.contains(wanted) ? wanted : all;
        }
        if (aspect == "at")
            return qstr(textIn(request.content.script, diagnostics.at(0).range));
        if (aspect == "verdict")
            return qstr(verdictName(
                test::compare(request.content.script, (setup + optionsIn(sql, "against").at(0)).toStdString())
                    .verdict));
        std::vector<Fix> fixes;
        for (const Diagnostic& diagnostic : diagnostics)
            append(fixes, diagnostic.fixes);
        if (aspect == "fixes")
            return listOf(
                fixes, [](const Fix& fix) { return fix.title; }, "; ");
        if (!aspect.startsWith("fixed"))
            return aspectOfQuery(aspect, report.queries.back());
        Request fixed = request;
        fixed.content.script = applyEdits(request.content.script, fixes.at(0).edits);
        if (aspect == "fixed")
            return qstr(fixed.content.script).mid(setup.size()).replace('\n', "\\n");
        return actual(aspect.mid(6), wanted, fixed, *reportOn(fixed), setup, sql);
    }
};

QTEST_GUILESS_MAIN(CaseFilesTest)
#include "case_files_test.moc"
