#pragma once

#include <QStringList>

#include <random>

namespace joinlens::test {

/// Seeded SQL over the tables a, b and c, which have a column of each common type.
class RandomSql {
public:
    explicit RandomSql(unsigned seed) : m_random(seed) {}

    /// CREATE TABLE and INSERT. Each row has its own `id`.
    QString tables();
    /// These read the tables whose one-letter names are given.
    QString condition(const QString& tables, int depth = 2);
    QString joinCondition(const QString& left, const QString& right);
    QString number(const QString& tables, int depth = 1);
    QString value(const QString& tables);
    QString pick(const QStringList& choices) { return choices.at(m_random() % choices.size()); }

private:
    struct Family;
    const Family& family();
    QString expression(const Family& family, const QString& tables, int depth);
    QString column(const Family& family, const QString& tables);
    QString filledIn(QString pattern, const Family& family, const QString& tables, int depth);

    std::mt19937 m_random;
};

}  // namespace joinlens::test
