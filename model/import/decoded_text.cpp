#include "model/import/decoded_text.h"

#include "model/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens {

DecodedText decodedText(std::string bytes, const Encoding& encoding, const std::string& path)
{
    constexpr std::string_view toChoose = "If that is wrong, choose the encoding in the preview, or with --encoding.";
    const bool marksLosses = bytes.find(replacementCharacter) != std::string::npos;
    DecodedText decoded{decode(std::move(bytes), encoding)};
    const std::string& text = decoded.text;
    const auto lineOf = [&text](std::size_t offset) { return std::count(text.data(), text.data() + offset, '\n') + 1; };
    if (!encoding.isUnicode()) {
        const auto first = static_cast<std::size_t>(std::ranges::find_if(text, isContinuationByte) - text.begin());
        decoded.notices.push_back(fmt::format("{}:{}: the text is read as {}. {}", path,
                                              lineOf(first < text.size() ? first : 0), encoding.name, toChoose));
    }
    if (const std::size_t lost = text.find(replacementCharacter); lost != std::string::npos && !marksLosses)
        decoded.notices.push_back(fmt::format("{}:{}: bytes that mean nothing in the encoding {} are read as {}. {}",
                                              path, lineOf(lost), encoding.name, replacementCharacter, toChoose));
    return decoded;
}

}  // namespace joinlens
