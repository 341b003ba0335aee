#include "app/commands.h"

#include "model/report/output.h"
#include "model/report/session.h"
#include "model/workspace/document_file.h"
#include "views/diagram/diagrams.h"
#include "views/diagram/picture_files.h"

#include <fmt/core.h>

namespace joinlens {

namespace {

constexpr int statusFine = 0;
constexpr int statusFindings = 1;
constexpr int statusRefused = 2;

class CommandRunner {
public:
    CommandRunner(const Arguments& arguments, std::ostream& out, std::ostream& errors)
        : m_arguments(arguments), m_out(out), m_errors(errors)
    {
    }

    int run()
    {
        if (m_arguments.command == Command::Export && !isPictureFile(m_arguments.output))
            throw FileError(m_arguments.output, "a diagram's name must end in .svg, .png or .pdf");
        DocumentFile document = openDocument(m_arguments.scripts.at(0));
        Request& request = document.request;
        m_arguments.applyTo(request);
        request.replaying = m_arguments.command != Command::Run;
        Inputs inputs = InputCache().load(request, Progress());
        if (refuse(inputs.problems))
            return statusRefused;
        if (document.encoding == Encoding::Windows1252)
            inputs.notices.push_back({"script-encoding",
                                      Severity::Info,
                                      "The script is not valid UTF-8 or UTF-16, so it is read as Windows-1252.",
                                      {}});
        Progress progress;
        Engine engine(progress);
        if (m_arguments.command == Command::Compare)
            return compare(request, inputs, progress, engine);

        Report report = analyze(request, inputs, engine);
        if (m_arguments.command != Command::Analyze) {
            if (m_arguments.command == Command::Export)
                request.focus = INT_MAX;
            Progress limited;
            if (m_arguments.timeout)
                limited.limitTo(*m_arguments.timeout);
            Engine limitedEngine(limited);
            evaluate(report, request, inputs, limitedEngine);
        }
        if (refuse(report.fileProblems))
            return statusRefused;
        auditModels(report, inputs, engine, m_arguments.command == Command::Export);
        vetFixes(report, request, inputs, engine);
        const bool delivered = deliver(report, document.name);
        const Diagnostics diagnostics = report.diagnostics();
        const bool failed = hasSeverity(diagnostics, Severity::Error)
                            || (m_arguments.failOnWarning && hasSeverity(diagnostics, Severity::Warning));
        return failed || !delivered ? statusFindings : statusFine;
    }

private:
    bool refuse(const std::vector<FileProblem>& problems)
    {
        for (const FileProblem& problem : problems)
            m_errors << "joinlens: " << problem.message << '\n';
        return !problems.empty();
    }

    bool deliver(const Report& report, const std::string& name)
    {
        const OutputOptions options{name, m_arguments.rowLimit, m_arguments.command == Command::Replay};
        if (options.replay && !m_arguments.output.empty())
            writeFile(m_arguments.output, testRunnerOutputs(report));
        const bool needsQuery = m_arguments.command == Command::Export || m_arguments.format == Format::Csv;
        if (m_arguments.format == Format::Json)
            m_out << jsonOf(report, options);
        else if (needsQuery)
            m_errors << diagnosticsText(report, name);
        else
            m_out << textOf(report, options);
        if (!needsQuery)
            return true;
        if (report.queries.empty()) {
            m_errors << "joinlens: " << name << " has no query\n";
            return false;
        }
        if (m_arguments.command == Command::Export)
            savePicture(treePicture(treeOf(report.queries.back())), m_arguments.output);
        else if (const SharedGrid result = resultGrid(report.queries.back()))
            m_out << delimitedText(*result, {.guardFormulas = !m_arguments.raw}, Progress());
        return true;
    }

    int compare(const Request& first, const Inputs& inputs, Progress& progress, Engine& engine)
    {
        const std::string second = openDocument(m_arguments.scripts.at(1)).request.script;
        if (m_arguments.timeout)
            progress.limitTo(*m_arguments.timeout);
        Comparison comparison;
        try {
            comparison = compareScripts(first, second, inputs, engine).comparison;
        } catch (const Interrupted&) {
            comparison.reasons = {"The time limit ran out."};
        }
        m_out << (m_arguments.format == Format::Json ? jsonOf(comparison) : textOf(comparison));
        return comparison.verdict == Verdict::Equivalent ? statusFine : statusFindings;
    }

    const Arguments& m_arguments;
    std::ostream& m_out;
    std::ostream& m_errors;
};

}  // namespace

int runCommand(const Arguments& arguments, std::ostream& out, std::ostream& errors)
{
    try {
        if (arguments.command == Command::Help) {
            out << helpText();
        } else if (arguments.command == Command::Version) {
            out << "JoinLens " JOINLENS_VERSION "\n";
        } else if (arguments.command == Command::Examples) {
            for (const Example& example : examples())
                out << fmt::format("example:{:<16} {}: {}\n", example.id, example.group, example.title);
        } else {
            const int status = CommandRunner(arguments, out, errors).run();
            if (!out.flush())
                throw FileError("standard output", "it cannot be written");
            return status;
        }
        return statusFine;
    } catch (const std::exception& error) {
        errors << "joinlens: " << error.what() << '\n';
        return statusRefused;
    }
}

}  // namespace joinlens
