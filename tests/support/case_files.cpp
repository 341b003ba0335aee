#include "tests/support/case_files.h"

#include "tests/support/fixtures.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace joinlens::test {

std::vector<Case> casesIn(const QString& path)
{
    const QRegularExpression start("^(?=setup$|case )", QRegularExpression::MultilineOption);
    std::vector<Case> cases;
    QString setup;
    for (const QString& block : qstr(readFile(path.toStdString())).split(start, Qt::SkipEmptyParts)) {
        const QString body = block.section('\n', 1);
        if (block.startsWith("setup"))
            setup = body;
        else
            cases.push_back({QFileInfo(path).baseName() + ": " + block.section('\n', 0, 0).mid(5), setup,
                             body.section("\n----\n", 0, 0),
                             body.section("\n----\n", 1).split('\n', Qt::SkipEmptyParts)});
    }
    return cases;
}

}  // namespace joinlens::test
