// From a script's text to its laid-out diagram, beside SQLite's time to compile the same query;
// the time to find a counterexample; and the time to the window's first paint, beside that of an empty Qt window.
// Run it under a display, or with QT_QPA_PLATFORM=offscreen.

#include "app/window/main_window.h"
#include "model/columns/sqlite.h"
#include "model/session/comparisons.h"
#include "model/session/session.h"
#include "views/pictures/tree_picture.h"
#include "views/widgets/look.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QProcess>

#include <fmt/core.h>
#include <sqlite3.h>

using namespace joinlens;

namespace {

double medianMilliseconds(int runs, const std::function<void()>& work)
{
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
        QElapsedTimer timer;
        timer.start();
        work();
        times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

std::string schemaOf(int tables)
{
    std::string sql;
    for (int i = 0; i < tables; ++i)
        sql += fmt::format("CREATE TABLE t{} (id INTEGER, parent INTEGER, x INTEGER, s TEXT);\n", i);
    return sql;
}

std::string chainOf(int joins)
{
    std::string sql = "SELECT t0.s, sum(t1.x) FROM t0";
    for (int i = 1; i <= joins; ++i)
        sql += fmt::format("\nLEFT JOIN t{0} ON t{0}.parent = t{1}.id AND t{0}.x > {0}", i, i / 2);
    return sql + fmt::format("\nWHERE coalesce(t{}.x, 0) > 0", joins);
}

// Brackets keep the ORs within SQLite's limit on depth.
std::string longFilter(std::size_t bytes)
{
    std::string sql = " AND (0 = 1";
    for (int i = 0; sql.size() < bytes; ++i)
        sql += fmt::format("{} OR (t{}.x = {} AND t3.s LIKE 'p{}%')", i % 200 == 0 ? ") OR (0 = 1" : "", i % 20, i, i);
    return " AND (1 = 1" + sql + "))";
}

/// The window draws the diagram from this one, before fixes are vetted and rows are run.
SharedReport firstReportOn(const std::string& script)
{
    SharedReport first;
    const auto keepAndStop = [&first](const SharedReport& report) {
        first = report;
        throw Interrupted();
    };
    try {
        return Session().report({.content = {script}}, Progress(), {.publish = keepAndStop});
    } catch (const Interrupted&) {
        return first;
    }
}

void measureDiagram(const std::string& name, const std::string& query, int runs)
{
    const std::string schema = schemaOf(21);
    const double ours = medianMilliseconds(runs, [&] {
        const SharedReport report = firstReportOn(schema + query);
        if (hasSeverity(report->diagnostics(), Severity::Error)
            || treePicture(treeOf(report->queries.back())).shapes.empty())
            throw std::runtime_error("the benchmark's query has an error");
    });
    const SqliteConnection peer;
    sqlite3_exec(peer.handle(), schema.c_str(), nullptr, nullptr, nullptr);
    const double theirs = medianMilliseconds(std::max(runs / 10, 1), [&] { const Statement compiled(peer, query); });
    fmt::print("{:<36} {:9.2f} ms   (SQLite compiles it in {:.2f} ms)\n", name, ours, theirs);
}

void measureCounterexample(const std::string& name, const std::string& query)
{
    std::string inner = query;
    inner.erase(inner.rfind("LEFT "), 5);
    const double time = medianMilliseconds(21, [&] {
        if (compareScripts({schemaOf(3) + query}, inner, {}, Progress()).comparison.verdict != Verdict::Different)
            throw std::runtime_error("no counterexample was found");
    });
    fmt::print("{:<36} {:9.2f} ms\n", name, time);
}

/// Ends the process as soon as the window has been painted.
class FirstPaint : public QObject {
    bool eventFilter(QObject*, QEvent* event) override
    {
        if (event->type() == QEvent::Paint)
            QTimer::singleShot(0, [] { std::_Exit(0); });
        return false;
    }
};

int paintOnce(bool empty)
{
    FirstPaint watcher;
    std::unique_ptr<QWidget> window;
    if (empty) {
        window = std::make_unique<QMainWindow>();
    } else {
        theme::apply();
        auto ours = std::make_unique<MainWindow>();
        ours->document().replaceWith(openDocument("example:" + examples().front().id));
        window = std::move(ours);
    }
    window->installEventFilter(&watcher);
    window->show();
    return QApplication::exec();
}

void measureFirstPaint()
{
    const auto time = [](const QString& window) {
        return medianMilliseconds(11, [&window] { QProcess::execute(QApplication::applicationFilePath(), {window}); });
    };
    fmt::print("{:<36} {:9.2f} ms   (an empty Qt window takes {:.2f} ms)\n", "first paint, from the process's start",
               time("ours"), time("empty"));
}

}  // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    if (argc > 1)
        return paintOnce(QApplication::arguments().at(1) == "empty");
    measureFirstPaint();
    measureDiagram("diagram, 20 joins", chainOf(20), 201);
    measureDiagram("diagram, 20 joins in 700 KB", chainOf(20) + longFilter(700'000), 11);
    measureCounterexample(
        "counterexample, 2 tables",
        "SELECT t0.s, count(*) FROM t0 LEFT JOIN t1 ON t1.parent = t0.id GROUP BY t0.s HAVING sum(t1.x) > 0");
    measureCounterexample("counterexample, 3 tables",
                          "SELECT t0.s FROM t0 JOIN t1 ON t1.parent = t0.id LEFT JOIN t2 ON t2.parent = t1.id WHERE "
                          "t0.s LIKE 'a%z' AND t1.x BETWEEN 70 AND 80");
    return 0;
}
