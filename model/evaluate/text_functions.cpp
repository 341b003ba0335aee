#include "model/evaluate/sql_functions.h"
#include "model/sql/text.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace joinlens {

namespace {

constexpr std::int64_t longestText = 10'000'000;

QString wide(ValueView value)
{
    return QString::fromStdString(plainText(value));
}

Value narrow(const QString& text)
{
    return Value::ofText(text.toStdString());
}

std::u32string characters(ValueView value)
{
    return wide(value).toStdU32String();
}

// Characters `begin` up to `end`, counted from 0. What lies outside the text is left out.
Value slice(ValueView value, std::int64_t begin, std::int64_t end)
{
    const std::string text = plainText(value);
    const std::size_t first = byteOfCharacter(text, std::max<std::int64_t>(begin, 0));
    const std::size_t last = byteOfCharacter(text, std::max<std::int64_t>(end, 0));
    return Value::ofText(last > first ? text.substr(first, last - first) : "");
}

std::int64_t lengthOf(ValueView value)
{
    return static_cast<std::int64_t>(characterCount(plainText(value)));
}

template <bool Left>
Value padded(Arguments a)
{
    const std::int64_t length = std::min(integerOf(a[1]), longestText);
    const std::u32string text = characters(a[0]);
    const std::u32string filler = a.size() > 2 ? characters(a[2]) : U" ";
    if (length <= std::ssize(text) || filler.empty())
        return slice(a[0], 0, length);
    std::u32string padding;
    while (std::ssize(padding) + std::ssize(text) < length)
        padding += filler[padding.size() % filler.size()];
    return narrow(QString::fromStdU32String(Left ? padding + text : text + padding));
}

template <bool Upper>
Value inCase(Arguments a)
{
    const std::string text = plainText(a[0]);
    if (std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; }))
        return Value::ofText(Upper ? asciiUpper(text) : asciiLower(text));
    return narrow(Upper ? wide(a[0]).toUpper() : wide(a[0]).toLower());
}

Value initcap(Arguments a)
{
    QString text = wide(a[0]).toLower();
    for (qsizetype i = 0; i < text.size(); ++i) {
        if (i == 0 || !text[i - 1].isLetterOrNumber())
            text[i] = text[i].toUpper();
    }
    return narrow(text);
}

Value translate(Arguments a)
{
    const std::u32string from = characters(a[1]);
    const std::u32string to = characters(a[2]);
    std::u32string result;
    for (const char32_t c : characters(a[0])) {
        const std::size_t at = from.find(c);
        if (at == std::u32string::npos || at < to.size())
            result += at == std::u32string::npos ? c : to[at];
    }
    return narrow(QString::fromStdU32String(result));
}

Value splitPart(Arguments a)
{
    const QStringList parts = wide(a[1]).isEmpty() ? QStringList(wide(a[0])) : wide(a[0]).split(wide(a[1]));
    const std::int64_t n = integerOf(a[2]);
    return narrow(parts.value(n > 0 ? n - 1 : parts.size() + n));
}

// A pattern is mostly the same from row to row.
const QRegularExpression& compiled(const QString& pattern)
{
    thread_local QRegularExpression last;
    if (last.pattern() != pattern)
        last = QRegularExpression(pattern, QRegularExpression::DotMatchesEverythingOption);
    if (!last.isValid())
        throw std::invalid_argument("the pattern is not valid: " + last.errorString().toStdString());
    return last;
}

Value similarTo(Arguments a)
{
    const QString pattern = wide(a[1]);
    const QString escape = a.size() > 2 ? wide(a[2]) : "\\";
    QString regex;
    bool inClass = false;
    for (qsizetype i = 0; i < pattern.size(); ++i) {
        const QChar c = pattern[i];
        if (escape == c && i + 1 < pattern.size())
            regex += QRegularExpression::escape(QString(pattern[++i]));
        else if (!inClass && (c == '%' || c == '_'))
            regex += c == '%' ? ".*" : ".";
        else
            regex +=
                !inClass && QStringLiteral(".^$\\").contains(c) ? QRegularExpression::escape(QString(c)) : QString(c);
        inClass = c == '[' || (inClass && c != ']');
    }
    return Value::ofInteger(compiled(QRegularExpression::anchoredPattern(regex)).match(wide(a[0])).hasMatch() ? 1 : 0);
}

Value regexpReplace(Arguments a)
{
    const QString flags = a.size() > 3 ? wide(a[3]) : QString();
    const QRegularExpression& pattern = compiled((flags.contains('i') ? "(?i)" : "") + wide(a[1]));
    QString text = wide(a[0]);
    if (flags.contains('g'))
        return narrow(text.replace(pattern, wide(a[2])));
    const QRegularExpressionMatch match = pattern.match(text);
    QString replacement = wide(a[2]);
    for (int group = match.lastCapturedIndex(); group > 0; --group)
        replacement.replace("\\" + QString::number(group), match.captured(group));
    return narrow(match.hasMatch() ? text.replace(match.capturedStart(), match.capturedLength(), replacement) : text);
}

std::vector<std::string> presentTexts(Arguments arguments)
{
    std::vector<std::string> texts;
    for (const ValueView value : arguments) {
        if (!value.isNull())
            texts.push_back(plainText(value));
    }
    return texts;
}

}  // namespace

void defineTextFunctions(const Connection& connection)
{
    defineStrict(connection, "jl_upper", inCase<true>);
    defineStrict(connection, "jl_lower", inCase<false>);
    defineStrict(connection, "jl_nocase",
                 [](Arguments a) { return a[0].isText() ? Value::ofText(asciiLower(a[0].bytes)) : Value(a[0]); });
    defineStrict(connection, "jl_initcap", initcap);
    defineStrict(connection, "jl_translate", translate);
    defineStrict(connection, "jl_split_part", splitPart);
    defineStrict(connection, "jl_lpad", padded<true>);
    defineStrict(connection, "jl_rpad", padded<false>);
    defineStrict(connection, "jl_similar", similarTo);
    defineStrict(connection, "jl_regexp_replace", regexpReplace);
    defineStrict(connection, "jl_regexp", [](Arguments a) {
        return Value::ofInteger(compiled(wide(a[1])).match(wide(a[0])).hasMatch() ? 1 : 0);
    });
    defineStrict(connection, "jl_substring", [](Arguments a) {
        const std::int64_t begin = integerOf(a[1]) - 1;
        return slice(a[0], begin, a.size() > 2 ? begin + integerOf(a[2]) : INT32_MAX);
    });
    defineStrict(connection, "jl_left", [](Arguments a) {
        return slice(a[0], 0, integerOf(a[1]) + (integerOf(a[1]) < 0 ? lengthOf(a[0]) : 0));
    });
    defineStrict(connection, "jl_right", [](Arguments a) {
        return slice(a[0], (integerOf(a[1]) < 0 ? 0 : lengthOf(a[0])) - integerOf(a[1]), INT32_MAX);
    });
    defineStrict(connection, "jl_replace", [](Arguments a) {
        return narrow(wide(a[1]).isEmpty() ? wide(a[0]) : wide(a[0]).replace(wide(a[1]), wide(a[2])));
    });
    defineStrict(connection, "jl_repeat", [](Arguments a) {
        return integerOf(a[1]) * lengthOf(a[0]) > longestText ? Value() : narrow(wide(a[0]).repeated(integerOf(a[1])));
    });
    defineStrict(connection, "jl_reverse", [](Arguments a) {
        const std::u32string text = characters(a[0]);
        return narrow(QString::fromStdU32String({text.rbegin(), text.rend()}));
    });
    defineStrict(connection, "jl_chr", [](Arguments a) {
        return narrow(QString::fromStdU32String({static_cast<char32_t>(integerOf(a[0]))}));
    });
    defineStrict(connection, "jl_md5", [](Arguments a) {
        return Value::ofText(
            QCryptographicHash::hash(wide(a[0]).toUtf8(), QCryptographicHash::Md5).toHex().toStdString());
    });
    defineStrict(connection, "jl_starts_with",
                 [](Arguments a) { return Value::ofInteger(plainText(a[0]).starts_with(plainText(a[1])) ? 1 : 0); });
    defineStrict(connection, "jl_position", [](Arguments a) {
        const std::string text = plainText(a[1]);
        const std::size_t at = text.find(plainText(a[0]));
        return Value::ofInteger(
            at == std::string::npos ? 0 : static_cast<std::int64_t>(characterCount(text.substr(0, at))) + 1);
    });
    defineLenient(connection, "jl_concat", [](Arguments a) { return Value::ofText(joined(presentTexts(a), "")); });
    defineLenient(connection, "jl_concat_ws", [](Arguments a) {
        return a[0].isNull() ? Value() : Value::ofText(joined(presentTexts(a.subspan(1)), plainText(a[0])));
    });
}

}  // namespace joinlens
