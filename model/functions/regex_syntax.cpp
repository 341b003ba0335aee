#include "model/functions/regex_syntax.h"

#include "model/types/value.h"

#include <QRegularExpression>

#include <optional>
#include <utility>
#include <vector>

namespace joinlens {
namespace {

[[noreturn]] void refuse(const QString& construct)
{
    throw ValueError("in a regular expression, " + construct.toStdString() + " cannot be run");
}

QString escapeInPerlSyntax(const QString& escape, bool inClass)
{
    const QChar letter = escape[1];
    if (inClass && QStringView(u"AmMyYZ").contains(letter))
        refuse(escape + " between brackets");
    switch (letter.unicode()) {
    case 'y': return R"(\b)";
    case 'Y': return R"(\B)";
    case 'm': return R"(\b(?=\w))";
    case 'M': return R"(\b(?<=\w))";
    case 'b': return R"(\x08)";
    case 'B': return R"(\\)";
    case 'Z': return R"(\z)";
    case 'v': return R"(\x0B)";
    case 'u':
    case 'U':
    case 'x': return R"(\x{)" + escape.mid(2) + '}';
    default: break;
    }
    if (letter.isLetter() && !QStringView(u"aAdDefnrsStwW").contains(letter))
        refuse("the escape " + escape);
    return escape;
}

class Translator {
public:
    explicit Translator(QString pattern) : m_pattern(std::move(pattern)) {}

    PerlPattern translate()
    {
        static const QRegularExpression options(R"(\(\?[isx]+\))");
        m_perl = take(options);
        while (m_at < m_pattern.size()) {
            if (m_pattern[m_at] == '|') {
                m_perl += m_pattern[m_at++];
                m_groups.back().preference = PreferredMatch::Longest;
                m_firstMayDiffer = true;
            } else if (m_pattern[m_at] == '(') {
                openGroup();
            } else if (m_pattern[m_at] == ')' && m_groups.size() > 1) {
                closeGroup();
            } else {
                readAtom();
                readQuantifier(std::nullopt);
            }
        }
        const bool mustSearch = m_firstMayDiffer || (m_hasGreedy && m_hasLazy);
        return {m_perl, (mustSearch ? m_groups.front().preference : std::nullopt).value_or(PreferredMatch::First)};
    }

private:
    using Preference = std::optional<PreferredMatch>;
    struct Group {
        Preference preference;
        bool looksAround = false;
    };

    QString take(const QRegularExpression& token)
    {
        QString text =
            token.match(m_pattern, m_at, QRegularExpression::NormalMatch, QRegularExpression::AnchorAtOffsetMatchOption)
                .captured();
        m_at += text.size();
        return text;
    }

    QString takeEscape(bool inClass)
    {
        static const QRegularExpression escape(R"(\\(u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|x[[:xdigit:]]+|[^uUx]))");
        const QString text = take(escape);
        if (text.isEmpty())
            refuse("the escape " + m_pattern.mid(m_at, 2));
        m_firstMayDiffer |= text[1].isDigit();
        return escapeInPerlSyntax(text, inClass);
    }

    void readAtom()
    {
        const QChar first = m_pattern[m_at];
        if (first == '[') {
            const qsizetype end = std::min(endOfClass(m_pattern, m_at) + 1, m_pattern.size());
            while (m_at < end)
                m_perl += m_pattern[m_at] == '\\' ? takeEscape(true) : QString(m_pattern[m_at++]);
        } else if (first == '\\') {
            m_perl += takeEscape(false);
        } else if (QStringView(u"*+?").contains(first)) {
            refuse(QString(first) + " with nothing to repeat");
        } else {
            m_perl += first == '$' ? QString(R"(\z)") : QString(first);
            ++m_at;
        }
    }

    void openGroup()
    {
        static const QRegularExpression opening(R"(\((\?(:|<?[=!])|(?!\?)))");
        const QString text = take(opening);
        if (text.isEmpty())
            refuse(m_pattern.mid(m_at, 3) + "...)");
        m_perl += text;
        m_groups.push_back({std::nullopt, text.endsWith('=') || text.endsWith('!')});
    }

    void closeGroup()
    {
        const Group closed = m_groups.back();
        m_groups.pop_back();
        m_perl += m_pattern[m_at++];
        m_firstMayDiffer |= readQuantifier(closed.looksAround ? std::nullopt : closed.preference);
    }

    // A group prefers what the first of its parts that has a preference does. An exact count passes its atom's on.
    bool readQuantifier(Preference preference)
    {
        static const QRegularExpression quantifier(R"(([*+?]|\{\d+(,\d*)?\})\??)");
        const QString text = take(quantifier);
        m_perl += text;
        if (!text.isEmpty() && (text[0] != '{' || text.contains(','))) {
            const bool lazy = text.size() > 1 && text.endsWith('?');
            (lazy ? m_hasLazy : m_hasGreedy) = true;
            preference = lazy ? PreferredMatch::Shortest : PreferredMatch::Longest;
        }
        if (!m_groups.back().preference)
            m_groups.back().preference = preference;
        return !text.isEmpty();
    }

    QString m_pattern;
    qsizetype m_at = 0;
    QString m_perl;
    std::vector<Group> m_groups{Group{}};  // The whole pattern, then each group that is open.
    bool m_firstMayDiffer = false;         // There are branches, repeated groups or back references.
    bool m_hasGreedy = false;
    bool m_hasLazy = false;
};

}  // namespace

PerlPattern inPerlSyntax(const QString& pattern)
{
    return Translator(pattern).translate();
}

qsizetype endOfClass(const QString& pattern, qsizetype opening)
{
    qsizetype at = opening + (pattern.mid(opening + 1, 1) == "^" ? 2 : 1);
    for (const qsizetype first = at; at < pattern.size() && (at == first || pattern[at] != ']'); ++at) {
        if (pattern[at] == '\\')
            ++at;
        else if (pattern.mid(at, 2) == "[:")
            at = std::max(at, pattern.indexOf(":]", at) + 1);
    }
    return at;
}

}  // namespace joinlens
