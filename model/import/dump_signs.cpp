#include "model/import/dump_signs.h"

#include <QRegularExpression>

#include <algorithm>

namespace joinlens {
namespace {

constexpr std::size_t headBytes = 1 << 16;

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases)
{
    return std::ranges::any_of(phrases,
                               [text](std::string_view phrase) { return text.find(phrase) != std::string_view::npos; });
}

}  // namespace

bool isDump(std::string_view head)
{
    constexpr std::size_t firstLines = 600;
    return mentions(head.substr(0, firstLines),
                    {"-- PostgreSQL database dump", "-- PostgreSQL database cluster dump", "-- MySQL dump",
                     "-- MariaDB dump", "-- phpMyAdmin SQL Dump", "/*M!999999", "/*!40101 SET"})
           || isSqliteDump(head);
}

bool isSqliteDump(std::string_view head)
{
    return head.starts_with("PRAGMA foreign_keys=OFF;");
}

std::optional<Encoding> encodingOfDump(std::string_view head)
{
    static const QRegularExpression setting(
        R"(^(?:/\*!\d+ )?SET (NAMES |character_set_client = |client_encoding = ')(\w+))",
        QRegularExpression::MultilineOption);
    const QRegularExpressionMatch match =
        setting.match(QString::fromLatin1(head.data(), std::ssize(head.substr(0, 4096))));
    const QString name = match.captured(2).toLower();
    if (name.startsWith("utf8"))
        return Encoding();
    // MySQL's latin1 has the characters that Windows added.
    if (name == "latin1" && !match.captured(1).startsWith("client"))
        return Encoding::windows1252();
    return encodingNamed((name.startsWith("win") ? "windows-" + name.mid(3) : name).toStdString());
}

DumpFlavour flavourOf(std::string_view text)
{
    const std::string_view head = text.substr(0, headBytes);
    if (isSqliteDump(head) || mentions(head.substr(0, 200), {"-- PostgreSQL database"}))
        return DumpFlavour::Standard;
    return mentions(head, {"/*!", "/*M!", "MySQL dump", "ENGINE=", "INSERT INTO `"}) ? DumpFlavour::Mysql
                                                                                     : DumpFlavour::Standard;
}

bool lacksItsLastLine(std::string_view text)
{
    constexpr std::size_t edge = 400;
    const std::string_view tail = text.substr(text.size() - std::min(text.size(), edge));
    return mentions(text.substr(0, edge), {"-- PostgreSQL database dump", "-- MySQL dump", "-- MariaDB dump"})
           && !mentions(tail, {"dump complete", "Dump completed"});
}

}  // namespace joinlens
