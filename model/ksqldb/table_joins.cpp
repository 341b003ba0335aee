#include "model/ksqldb/join_operator.h"

namespace joinlens::ksqldb {

namespace {

/// A join that keeps the latest row for each key of a table.
class TableJoin : public JoinOperator {
public:
    using JoinOperator::JoinOperator;

protected:
    std::optional<std::size_t> rowFor(Side side, const std::string& identity) const
    {
        const auto& rows = m_rows.at(static_cast<std::size_t>(side));
        const auto found = rows.find(identity);
        return found == rows.end() ? std::nullopt : std::optional(found->second);
    }

    /// Returns the row that the change replaces or deletes.
    std::optional<std::size_t> update(Side side, const Change& change, const std::string& identity)
    {
        auto& rows = m_rows.at(static_cast<std::size_t>(side));
        const std::optional<std::size_t> old = rowFor(side, identity);
        if (old)
            stored(*old).until = m_context.arrival();
        if (change.nullValue)
            rows.erase(identity);
        else
            rows[identity] = store(side, change);
        return old;
    }

    bool dropsNullKey(const Change& change) const
    {
        if (isNullKey(change.key))
            note(Outcome::NullKey);
        return isNullKey(change.key);
    }

private:
    std::array<std::unordered_map<std::string, std::size_t>, 2> m_rows;
};

class StreamTableJoin final : public TableJoin {
public:
    using TableJoin::TableJoin;

    void accept(Side side, Change change) override
    {
        if (side == Side::Right) {
            if (dropsNullKey(change))
                return;
            const bool replaces = update(side, change, change.identity()).has_value();
            note(change.nullValue ? Outcome::TableDeleted : Outcome::TableUpdated, replaces ? 1 : 0);
            return;
        }
        const bool keeps = m_join.kind == JoinKind::Left;
        const std::optional<std::size_t> row = rowFor(Side::Right, change.identity());
        if (change.nullValue)
            note(Outcome::NullValue);
        else if (isNullKey(change.key))
            note(keeps ? Outcome::NullKeyUnmatched : Outcome::NullKey);
        else if (!row)
            note(keeps ? Outcome::NotFoundKept : Outcome::NotFound);
        else
            note(stored(*row).timestamp > change.timestamp ? Outcome::FoundLater : Outcome::Found,
                 stored(*row).timestamp, change.timestamp);
        if (const Millis time = change.timestamp; !change.nullValue && (row || keeps))
            emitRow(std::move(change), row ? &stored(*row).parts : nullptr, time);
    }
};

class TableTableJoin final : public TableJoin {
public:
    using TableJoin::TableJoin;

    void accept(Side side, Change change) override
    {
        if (dropsNullKey(change))
            return;
        const std::string identity = change.identity();
        const bool replaces = update(side, change, identity).has_value();
        const std::optional<std::size_t> other = rowFor(otherSide(side), identity);
        const Millis time = std::max(change.timestamp, other ? stored(*other).timestamp : 0);
        const bool preserved = preserves(m_join.kind, side);
        if (!change.nullValue) {
            const Outcome ifUnmatched = preserved ? Outcome::NotFoundKept : Outcome::NotFound;
            note(other ? Outcome::Found : ifUnmatched);
            if (other || preserved)
                emitRow(std::move(change), other ? &stored(*other).parts : nullptr, time);
        } else if (other && preserves(m_join.kind, otherSide(side))) {
            note(Outcome::OtherSideKept);
            emitRow({change.key, change.window, time, stored(*other).parts}, nullptr, time);
        } else if (other || (preserved && replaces)) {
            note(Outcome::Tombstone);
            emitTombstone(change, time);
        } else {
            note(Outcome::NothingToDelete);
        }
    }
};

class ForeignKeyJoin final : public TableJoin {
public:
    ForeignKeyJoin(const StepContext& context, std::size_t step, const RowProgram& foreignKey, Downstream next)
        : TableJoin(context, step, std::move(next)), m_foreignKey(foreignKey)
    {
    }

    void accept(Side side, Change change) override
    {
        if (dropsNullKey(change))
            return;
        if (side == Side::Left)
            acceptLeft(std::move(change));
        else
            acceptRight(change);
    }

private:
    std::string referenceOf(const Parts& parts) const
    {
        return keyIdentity(m_foreignKey.run(m_context.reader(parts)), {});
    }

    void acceptLeft(Change change)
    {
        const std::string identity = change.identity();
        const std::optional<std::size_t> old = update(Side::Left, change, identity);
        std::string reference = old ? referenceOf(stored(*old).parts) : "";
        // Under INNER, a row that referred to nothing was never in the result.
        const bool mayBeInResult = old && (m_join.kind == JoinKind::Left || reference != keyIdentity({Value()}, {}));
        if (old)
            m_referrers[reference].erase(serialised(change.key));
        if (!change.nullValue) {
            reference = referenceOf(change.parts);
            m_referrers[reference][serialised(change.key)] = rowFor(Side::Left, identity).value_or(0);
        }
        const std::optional<std::size_t> right = rowFor(Side::Right, reference);
        const Millis time = std::max(change.timestamp, right ? stored(*right).timestamp : 0);
        if (!change.nullValue && (right || m_join.kind == JoinKind::Left)) {
            note(right ? Outcome::Found : Outcome::NotFoundKept);
            emitRow(std::move(change), right ? &stored(*right).parts : nullptr, time);
        } else if (mayBeInResult) {
            note(Outcome::Tombstone);
            emitTombstone(change, time);
        } else {
            note(change.nullValue ? Outcome::NothingToDelete : Outcome::NotFound);
        }
    }

    void acceptRight(const Change& change)
    {
        const std::string identity = change.identity();
        update(Side::Right, change, identity);
        const std::map<std::string, std::size_t>& referrers = m_referrers[identity];
        note(Outcome::Refreshed, std::ssize(referrers));
        for (const auto& referrer : referrers) {
            Change left{stored(referrer.second).key, {}, change.timestamp, stored(referrer.second).parts};
            if (change.nullValue && m_join.kind != JoinKind::Left)
                emitTombstone(left, change.timestamp);
            else
                emitRow(std::move(left), change.nullValue ? nullptr : &change.parts, change.timestamp);
        }
    }

    const RowProgram& m_foreignKey;
    std::unordered_map<std::string, std::map<std::string, std::size_t>> m_referrers;
};

}  // namespace

std::unique_ptr<JoinOperator> streamTableJoin(const StepContext& context, std::size_t step, Downstream next)
{
    return std::make_unique<StreamTableJoin>(context, step, std::move(next));
}

std::unique_ptr<JoinOperator> tableTableJoin(const StepContext& context, std::size_t step, Downstream next)
{
    return std::make_unique<TableTableJoin>(context, step, std::move(next));
}

std::unique_ptr<JoinOperator> foreignKeyJoin(const StepContext& context, std::size_t step, const RowProgram& foreignKey,
                                             Downstream next)
{
    return std::make_unique<ForeignKeyJoin>(context, step, foreignKey, std::move(next));
}

}  // namespace joinlens::ksqldb
