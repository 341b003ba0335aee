#pragma once

#include "model/import/data_files.h"
#include "tests/support/fixtures.h"

namespace joinlens::test {

/// "a,b (1, 'x') (2, NULL)"
QString tableText(const ImportedTable& table);
/// The rows of the script's last query in their order, or else its first error.
QString answer(const std::string& script, const std::vector<DataFile>& files);
/// One to a line.
QString noticesOn(const std::vector<DataFile>& files, const std::string& script = "");
bool containsAll(const QString& text, const QStringList& parts);

}  // namespace joinlens::test

#define VERIFY_SAYS(text, ...) QVERIFY2(joinlens::test::containsAll(text, {__VA_ARGS__}), qPrintable(text))
