#pragma once

#include <map>
#include <string>
#include <string_view>

namespace joinlens::mysql {

/// The options that a file such as ~/.my.cnf gives to every client. Names have dashes, not underscores.
/// libmariadb would also obey them all, among them init-command, local-infile and multi-statements.
std::map<std::string, std::string> clientOptionsIn(std::string_view file);

}  // namespace joinlens::mysql
