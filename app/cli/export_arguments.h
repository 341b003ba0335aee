#pragma once

#include "app/cli/arguments.h"

#include <QCommandLineParser>

namespace joinlens {

void addExportOptions(QCommandLineParser& parser);
void readExportOptions(const QCommandLineParser& parser, CommandLine& arguments);
std::string exportHelp();

}  // namespace joinlens
