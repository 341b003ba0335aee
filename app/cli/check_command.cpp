#include "app/cli/check_command.h"

#include "app/cli/exit_status.h"
#include "app/cli/interruption.h"
#include "app/cli/login.h"
#include "model/check/check_output.h"

namespace joinlens {

int runCheck(const CommandLine& arguments, std::ostream& out, std::ostream& errors)
{
    CheckRequest request{.paths = arguments.scripts,
                         .scriptEncoding = arguments.scriptEncoding,
                         .maxMemory = arguments.maxMemory,
                         .timeLimit = arguments.timeout,
                         .password = passwordFor(arguments)};
    arguments.applyTo(request.options);
    if (!arguments.dbt.empty())
        request.project = std::make_shared<const dbt::Project>(arguments.dbt);
    if (arguments.options.connection)
        cancelOnSignals();
    const CheckResult result = checkAll(request, commandProgress());

    for (const std::string& problem : result.problems)
        errors << "joinlens: " << problem << '\n';
    if (!result.problems.empty() && result.files.empty())
        return statusRefused;
    if (arguments.format == Format::Sarif)
        out << sarifOf(result, JOINLENS_VERSION);
    else
        out << (arguments.format == Format::Json ? jsonOf(result) : textOf(result));
    if (!result.problems.empty())
        return statusRefused;
    const bool failed =
        result.count(Severity::Error) > 0 || (arguments.failOnWarning && result.count(Severity::Warning) > 0);
    return failed ? statusFindings : statusFine;
}

}  // namespace joinlens
