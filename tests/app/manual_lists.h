// The pages of the manual that are made of the program's registries.

#pragma once

#include <QMap>
#include <QString>

namespace joinlens::test {

/// Their Markdown, by their paths in the checkout.
QMap<QString, QString> generatedPages();

}  // namespace joinlens::test
