#include "app/cli/commands.h"
#include "app/window/main_window.h"
#include "model/base/limits.h"
#include "model/project/dbt_document.h"
#include "views/widgets/look.h"

#include <QApplication>
#include <QLoggingCategory>
#include <QSettings>
#include <QThread>

#include <iostream>

namespace {

using namespace joinlens;

bool hasDisplay()
{
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")
           || !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

int runWithoutWindow(const CommandLine& arguments, int& argc, char** argv)
{
    std::unique_ptr<QGuiApplication> forFonts;
    if (!arguments.output.empty() && arguments.command != Command::Replay) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // The same input must give the same bytes, whatever the desktop's scale.
        for (const char* name : {"QT_SCALE_FACTOR", "QT_FONT_DPI", "QT_SCREEN_SCALE_FACTORS"})
            qunsetenv(name);
        // Qt's remarks about the missing desktop would be mixed up with the findings.
        QLoggingCategory::setFilterRules("default.warning=false");
        forFonts = std::make_unique<QGuiApplication>(argc, argv);
    }
    int status = 0;
    const std::unique_ptr<QThread> thread(
        QThread::create([&] { status = runCommand(arguments, std::cout, std::cerr); }));
    thread->setStackSize(analysisStackBytes);
    thread->start();
    thread->wait();
    return status;
}

DocumentFile firstDocument(const CommandLine& arguments, bool blank)
{
    std::optional<dbt::Project> project;
    if (!arguments.dbt.empty())
        project.emplace(arguments.dbt);
    if (!blank)
        return openDocument(arguments.scripts[0], arguments.scriptEncoding, project);
    DocumentFile document;
    if (project)
        linkToProject(document.content, *project);
    return document;
}

int run(int argc, char** argv)
{
    QStringList words;
    for (int i = 0; i < argc; ++i)
        words << QString::fromLocal8Bit(argv[i]);
    CommandLine arguments = parseArguments(words);
    // Qt must not take our options for its own.
    int programOnly = 1;
    if (arguments.command != Command::Window)
        return runWithoutWindow(arguments, programOnly, argv);

    if (!arguments.dbt.empty() && arguments.scripts.empty() && !hasDisplay()) {
        std::cerr << "joinlens: there is no display, so here is the check of " << arguments.dbt << ".\n\n";
        arguments.command = Command::Check;
        return runWithoutWindow(arguments, programOnly, argv);
    }
    const bool blank =
        arguments.scripts.empty()
        && !(arguments.options.files.empty() && arguments.options.models.empty() && arguments.options.events.empty()
             && arguments.dbt.empty() && !arguments.options.connection)
        && hasDisplay();
    if (arguments.scripts.empty())
        arguments.scripts = {"example:" + examples().front().id};
    if (!hasDisplay()) {
        std::cerr << "joinlens: there is no display, so here is the text report of " << arguments.scripts[0] << ".\n\n";
        arguments.command = Command::Run;
        return runWithoutWindow(arguments, programOnly, argv);
    }
    DocumentFile document = firstDocument(arguments, blank);
    arguments.applyTo(document.content);
    const QApplication application(programOnly, argv);
    QApplication::setOrganizationName("JoinLens");
    QApplication::setApplicationName("JoinLens");
    QApplication::setDesktopFileName("joinlens");
    QApplication::setWindowIcon(QIcon(":/icons/joinlens.png"));
    // Before Qt 6.5, the platform's palette is the only sign of a dark desktop.
    theme::apply({QSettings().value("dark", QApplication::palette().window().color().lightness() < 128).toBool()});
    MainWindow window(arguments.maxMemory);
    if (arguments.options.connection)
        window.connections().trust(*arguments.options.connection, arguments.password);
    window.files().startWith(std::move(document));
    window.show();
    QTimer::singleShot(0, &window.files(), &FilesFeature::offerRecovery);
    return QApplication::exec();
}

}  // namespace

int main(int argc, char** argv)
{
    try {
        return run(argc, argv);
    } catch (const UsageError& error) {
        std::cerr << "joinlens: " << error.what() << "\nTry joinlens --help.\n";
    } catch (const std::exception& error) {
        std::cerr << "joinlens: " << error.what() << '\n';
    }
    return 2;
}
