#include "model/import/likely_columns.h"

#include "model/base/text.h"
#include "model/run/origins.h"

namespace joinlens {

namespace {

bool isWordCharacterAt(std::string_view text, std::size_t at)
{
    return at < text.size() && (isDigit(text[at]) || text[at] == '_' || (text[at] >= 'a' && text[at] <= 'z'));
}

bool hasWholeWord(std::string_view text, std::string_view word)
{
    for (std::size_t at = text.find(word); at != notFound; at = text.find(word, at + 1)) {
        if ((at == 0 || !isWordCharacterAt(text, at - 1)) && !isWordCharacterAt(text, at + word.size()))
            return true;
    }
    return false;
}

bool selectsEveryColumn(std::string_view script)
{
    for (std::size_t star = script.find('*'); star != notFound; star = script.find('*', star + 1)) {
        const std::string_view before = trimmed(script.substr(0, star));
        if (before.ends_with("select") || before.ends_with("distinct") || before.ends_with(',')
            || before.ends_with('.'))
            return true;
    }
    return false;
}

}  // namespace

LikelyColumns columnsLikelyUsedBy(std::string_view script)
{
    const auto words = std::make_shared<const std::string>(asciiLower(script));
    if (selectsEveryColumn(*words))
        return {};
    return [words](const std::string& name) { return namesRows(name) || hasWholeWord(*words, asciiLower(name)); };
}

}  // namespace joinlens
