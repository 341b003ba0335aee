#pragma once

#include "app/cli/arguments.h"
#include "model/base/text.h"

#include <QCommandLineParser>

namespace joinlens {

/// Nothing if the option is not set. Throws `UsageError`.
template <typename T>
std::optional<T> choice(const QCommandLineParser& parser, const QString& option,
                        const std::map<std::string, T>& choices)
{
    if (!parser.isSet(option))
        return std::nullopt;
    const auto found = choices.find(parser.value(option).toLower().toStdString());
    if (found != choices.end())
        return found->second;
    std::vector<std::string> names;
    names.reserve(choices.size());
    for (const auto& entry : choices)
        names.push_back(entry.first);
    throw UsageError("--" + option.toStdString() + " takes " + listed(names, "or") + ", not '"
                     + parser.value(option).toStdString() + "'");
}

/// The same for a number.
std::optional<double> amount(const QCommandLineParser& parser, const QString& option, double least, double most);

}  // namespace joinlens
