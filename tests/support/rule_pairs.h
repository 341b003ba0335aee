// Reads tests/prove/rules.pairs, whose lines are:
//   setup SQL              declares a table
//   define NAME a | b      `<NAME>` in a query is one of these. In `<NAME t>`, t stands for @, or only tells two apart.
//   rule ID, pair TITLE    two equivalent queries follow, one on each line. The proof of a rule's pair uses that rule.
//   miss                   two queries follow that look as if they were equivalent, and are not

#pragma once

#include "model/compare/compare.h"

#include <QMap>
#include <QStringList>

#include <random>

namespace joinlens::test {

struct RulePair {
    QString name;
    bool isRule = false;
    QStringList queries;
    QStringList nearMiss;
};

class RulePairs {
public:
    RulePairs();

    /// With the first choice everywhere, unless there is a `random`. Then the second query mostly makes the first's
    /// choices.
    QStringList expanded(const QStringList& queries, std::mt19937* random = nullptr) const;
    /// Only the prover's answer, with no search for a counterexample.
    std::optional<Proof> proofOf(const QStringList& queries) const;

    QString setup;
    QList<RulePair> pairs;

private:
    QMap<QString, QStringList> m_choices;
};

/// Of the last queries of two scripts with the same tables. Throws if either has an error.
std::optional<Proof> proofOf(const QString& setup, const QString& first, const QString& second, Dialect dialect = {});

}  // namespace joinlens::test
