#include "model/findings/wording.h"

#include "model/types/value_words.h"

namespace joinlens {

std::string Wording::rows(const RowExamples& examples) const
{
    if (!showsValues() || examples.labels.empty())
        return counted(examples.rows, "row");
    std::vector<std::string> labels = examples.labels;
    if (examples.rows > examples.labelled)
        labels.push_back(withThousands(examples.rows - examples.labelled) + " more");
    return listed(labels);
}

std::string Wording::amount(const Value& amount) const
{
    return data(amountText(amount));
}

std::string messageWithoutValues(const Diagnostic& diagnostic, const BoundQuery& query)
{
    return diagnostic.facts ? diagnostic.facts(Wording(query, DataValues::Hidden)) : std::string();
}

}  // namespace joinlens
