#include "app/commands.h"
#include "app/main_window.h"
#include "views/theme.h"

#include <QApplication>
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

int runWithoutWindow(const Arguments& arguments, int& argc, char** argv)
{
    std::unique_ptr<QGuiApplication> forFonts;
    if (arguments.command == Command::Export) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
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

int run(int argc, char** argv)
{
    QStringList words;
    for (int i = 0; i < argc; ++i)
        words << QString::fromLocal8Bit(argv[i]);
    Arguments arguments = parseArguments(words);
    // Qt must not take our options for its own.
    int programOnly = 1;
    if (arguments.command != Command::Window)
        return runWithoutWindow(arguments, programOnly, argv);

    const bool blank = arguments.scripts.empty()
                       && !(arguments.options.files.empty() && arguments.options.models.empty()) && hasDisplay();
    if (arguments.scripts.empty())
        arguments.scripts = {"example:" + examples().front().id};
    if (!hasDisplay()) {
        std::cerr << "joinlens: there is no display, so here is the text report of " << arguments.scripts[0] << ".\n\n";
        arguments.command = Command::Run;
        return runWithoutWindow(arguments, programOnly, argv);
    }
    DocumentFile document = blank ? DocumentFile() : openDocument(arguments.scripts[0]);
    arguments.applyTo(document.request);
    const QApplication application(programOnly, argv);
    QApplication::setOrganizationName("JoinLens");
    QApplication::setApplicationName("JoinLens");
    theme::apply();
    MainWindow window;
    window.document().replaceWith(std::move(document));
    window.show();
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
