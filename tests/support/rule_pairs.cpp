#include "tests/support/rule_pairs.h"

#include "model/backends/memory/interpreter.h"
#include "model/base/files.h"
#include "model/prove/prover.h"
#include "tests/support/fixtures.h"

#include <QRegularExpression>

#include <stdexcept>

namespace joinlens::test {

RulePairs::RulePairs()
{
    QStringList* queries = nullptr;
    for (const QString& line : qstr(readFile(TESTS_FOLDER "/prove/rules.pairs")).split('\n', Qt::SkipEmptyParts)) {
        const QString word = line.section(' ', 0, 0);
        const QString rest = line.section(' ', 1);
        if (word == "setup") {
            setup += rest + '\n';
        } else if (word == "define") {
            m_choices[rest.section(' ', 0, 0)] = rest.section(' ', 1).split('|');
        } else if (word == "rule" || word == "pair") {
            pairs.push_back({rest, word == "rule", {}, {}});
            queries = &pairs.back().queries;
        } else if (word == "miss") {
            queries = &pairs.back().nearMiss;
        } else if (word != "#") {
            queries->push_back(line);
        }
    }
}

QStringList RulePairs::expanded(const QStringList& queries, std::mt19937* random) const
{
    static const QRegularExpression placeholder(R"(<([a-z]+)(?: (\w+))?>)");
    const auto oneIn = [random](unsigned count) { return random && (*random)() % count == 0; };
    QMap<QString, QString> chosen;
    QStringList result;
    for (QString query : queries) {
        for (auto found = placeholder.match(query); found.hasMatch(); found = placeholder.match(query)) {
            const QStringList choices = m_choices.value(found.captured(1));
            if (!chosen.contains(found.captured()) || oneIn(5)) {
                const QString& choice =
                    choices.at(!random || oneIn(3) ? 0 : static_cast<qsizetype>((*random)() % choices.size()));
                chosen[found.captured()] = choice.trimmed().replace('@', found.captured(2));
            }
            query.replace(found.captured(), chosen[found.captured()]);
        }
        result.push_back(query);
    }
    return result;
}

std::optional<Proof> RulePairs::proofOf(const QStringList& queries) const
{
    return test::proofOf(setup, queries.at(0), queries.at(1));
}

std::optional<Proof> proofOf(const QString& setup, const QString& first, const QString& second, Dialect dialect)
{
    const BoundScript script = bindScript((setup + first + ";\n" + second + ';').toStdString(), {.dialect = dialect});
    if (const Diagnostic* error = firstError(script.diagnostics))
        throw std::runtime_error(error->message);
    const BoundQuery& a = *script.statements.at(script.statements.size() - 2).query;
    const BoundQuery& b = *script.statements.back().query;
    const Progress progress;
    Interpreter interpreter(progress);
    return proveEquivalent({a, script.catalog, effectiveJoins(a, interpreter)},
                           {b, script.catalog, effectiveJoins(b, interpreter)}, ProofDepth::Deep, interpreter, progress)
        .proof;
}

}  // namespace joinlens::test
