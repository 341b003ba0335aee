#include "app/cli/option_values.h"

namespace joinlens {

std::optional<double> amount(const QCommandLineParser& parser, const QString& option, double least, double most)
{
    if (!parser.isSet(option))
        return std::nullopt;
    const std::optional<Value> number = parseNumber(parser.value(option).toStdString());
    if (!number || number->view().number() < least || number->view().number() > most)
        throw UsageError("--" + option.toStdString() + " takes a number from " + plainText(ValueView::ofReal(least))
                         + " to " + plainText(ValueView::ofReal(most)));
    return number->view().number();
}

}  // namespace joinlens
