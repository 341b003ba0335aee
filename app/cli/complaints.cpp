#include "app/cli/complaints.h"

#include <fmt/core.h>

namespace joinlens {

bool refuse(const std::vector<FileProblem>& problems, std::ostream& errors)
{
    for (const FileProblem& problem : problems)
        errors << "joinlens: " << problem.message << '\n';
    return !problems.empty();
}

bool hasLostConnection(const Report& report, std::ostream& errors)
{
    if (!report.server || report.server->failure.empty())
        return false;
    errors << "joinlens: " << report.server->failure << '\n';
    return true;
}

void showStatements(const CommandLine& arguments, const Report& report, std::ostream& errors)
{
    if (!arguments.showsStatements || !report.server || !report.server->log)
        return;
    for (const SentStatement& sent : report.server->log->from(1))
        errors << fmt::format("-- {:.3f} s: {}{}\n{};\n", sent.seconds.value_or(0), sent.purpose,
                              sent.failure.empty() ? "" : " (" + sent.failure + ")", sent.sql);
}

}  // namespace joinlens
