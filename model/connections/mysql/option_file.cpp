#include "model/connections/mysql/option_file.h"

#include "model/base/ids.h"
#include "model/base/text.h"

#include <algorithm>
#include <array>
#include <sstream>

namespace joinlens::mysql {
namespace {

std::string_view withoutComment(std::string_view line)
{
    char quote = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (quote != 0 && line[i] == '\\')
            ++i;
        else if (quote == 0 && line[i] == '#')
            return line.substr(0, i);
        else if (line[i] == quote)
            quote = 0;
        else if (quote == 0 && (line[i] == '"' || line[i] == '\''))
            quote = line[i];
    }
    return line;
}

std::string optionValue(std::string_view text)
{
    if (text.size() > 1 && (text[0] == '"' || text[0] == '\'') && text.ends_with(text[0]))
        text = text.substr(1, text.size() - 2);
    constexpr std::string_view letters = "ntrbs\"'\\";
    constexpr std::string_view meanings = "\n\t\r\b \"'\\";
    std::string value;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::size_t escape = text[i] == '\\' && i + 1 < text.size() ? letters.find(text[i + 1]) : notFound;
        value += escape == notFound ? text[i] : meanings[escape];
        i += escape == notFound ? 0 : 1;
    }
    return value;
}

}  // namespace

std::map<std::string, std::string> clientOptionsIn(std::string_view file)
{
    std::map<std::string, std::string> options;
    std::istringstream lines{std::string(file)};
    bool isForClients = false;
    for (std::string whole; std::getline(lines, whole);) {
        const std::string_view line = trimmed(withoutComment(whole));
        const std::size_t equals = line.find('=');
        if (line.starts_with('[')) {
            isForClients = contains(std::array{"[client]", "[client-server]", "[client-mariadb]"}, asciiLower(line));
        } else if (isForClients && equals != notFound && !line.starts_with(';')) {
            std::string name(trimmed(line.substr(0, equals)));
            std::ranges::replace(name, '_', '-');
            options[name] = optionValue(trimmed(line.substr(equals + 1)));
        }
    }
    return options;
}

}  // namespace joinlens::mysql
