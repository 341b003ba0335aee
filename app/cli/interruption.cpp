#include "app/cli/interruption.h"

#include <csignal>

namespace joinlens {

namespace {

Progress& theCommand()
{
    static Progress progress;
    return progress;
}

void cancelCommand(int signal)
{
    theCommand().cancel();
    std::ignore = std::signal(signal, SIG_DFL);
}

}  // namespace

const Progress& commandProgress()
{
    return theCommand();
}

void cancelOnSignals()
{
    theCommand();  // A handler must not be the first to ask for it.
    for (const int signal : {SIGINT, SIGTERM})
        std::ignore = std::signal(signal, cancelCommand);
}

}  // namespace joinlens
