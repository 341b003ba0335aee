// Reports on one script after another in one session, as the window does while someone types. edits.py runs it.
// Usage: edit_benchmark FILE... < scripts, each of which ends in a zero byte
// For each it prints a line: milliseconds until the counts, findings and result are there, milliseconds until the
// previews of the fixes are too, the bytes that the session keeps, and the result's rows.

#include "model/session/session.h"

#include <QCoreApplication>
#include <QElapsedTimer>

#include <fmt/core.h>

#include <iostream>

using namespace joinlens;

namespace {

std::string resultText(const Report& report)
{
    const Listing result = report.queries.back().result();
    if (!result)
        throw std::runtime_error("the benchmark's query has an error");
    std::vector<std::string> rows;
    for (const Row& row : valuesOf(*result.grid, Progress())) {
        std::vector<std::string> cells;
        for (const Value& value : row)
            cells.push_back(plainText(value.view()));
        rows.push_back(joined(cells, ","));
    }
    return joined(rows, ";");
}

void measure(Session& session, const Request& request)
{
    QElapsedTimer timer;
    timer.start();
    const auto milliseconds = [&timer] { return static_cast<double>(timer.nsecsElapsed()) / 1e6; };
    std::optional<double> shown;
    const auto watch = [&](const SharedReport& report) {
        if (report->evaluated && !shown)
            shown = milliseconds();
    };
    const SharedReport report = session.report(request, Progress(), {.publish = watch});
    const double finished = milliseconds();
    fmt::print("{:.1f}\t{:.1f}\t{}\t{}\n", shown.value(), finished, session.keptBytes(), resultText(*report));
}

}  // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    Request request{.content = {}, .depth = Depth::Everything, .mainAnswer = MainAnswer::Engine, .focus = 0};
    for (const QString& path : QCoreApplication::arguments().mid(1))
        request.content.files.push_back({path.toStdString()});
    Session session;
    while (std::getline(std::cin, request.content.script, '\0'))
        measure(session, request);
    return 0;
}
