#include "tests/app/commands.h"

#include "app/cli/commands.h"

#include <QThread>

#include "model/base/limits.h"
#include <sstream>

namespace joinlens::test {

Outcome call(const QStringList& words)
{
    const CommandLine arguments = parseArguments(QStringList("joinlens") + words);
    std::ostringstream out;
    std::ostringstream errors;
    int status = 0;
    const std::unique_ptr<QThread> thread(QThread::create([&] { status = runCommand(arguments, out, errors); }));
    thread->setStackSize(analysisStackBytes);
    thread->start();
    thread->wait();
    return {status, qstr(out.str()), qstr(errors.str())};
}

QString script(const QString& sql)
{
    return qstr(test::scratchFile("script.sql", sql.toStdString()));
}

}  // namespace joinlens::test
