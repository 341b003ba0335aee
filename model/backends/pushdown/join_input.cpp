#include "model/backends/pushdown/join_input.h"

#include "model/query/walk.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::pushdown {

namespace {

// Of the key's columns that an outer join within a subquery can pad.
std::vector<Carried> paddingsInside(const BoundQuery& query, ExprId key)
{
    std::vector<Carried> carried;
    for (const ColumnRef column : columnsIn(query, key)) {
        Origins origins = openableOrigins(query, column.relation, {column});
        const auto isPadded = [&query](const OriginLevel& level) { return canBePadded(query, level.relation); };
        if (std::any_of(origins.begin() + 1, origins.end(), isPadded))
            carried.push_back({std::move(origins)});
    }
    return carried;
}

std::string anyOf(const std::vector<std::string>& tests)
{
    return tests.empty() ? "FALSE" : "(" + joined(tests, " OR ") + ")";
}

}  // namespace

JoinInput::JoinInput(const Inquiry& of, JoinId id, Side which)
    : inquiry(of), join(id), side(which), terms(classifyTerms(of.query, id))
{
}

std::string JoinInput::named(std::string_view what) const
{
    return fmt::format("{}_{}{}", what, side == Side::Left ? "l" : "r", indexOf(join));
}

Rows JoinInput::rows(const Wanted& wanted) const
{
    Wanted all = wanted;
    for (const JoinKey& key : terms.keys)
        append(all.carried, paddingsInside(inquiry.query, key.on(side)));
    return rowsAt(inquiry, step(), all);
}

Items JoinInput::conditionColumns() const
{
    const std::vector<RelationId> relations = relationsAt(inquiry.query, step());
    std::set<ColumnRef> seen;
    Items columns;
    for (const ExprId term : inquiry.query[join].terms) {
        for (const ColumnRef column : columnsIn(inquiry.query, term)) {
            if (contains(relations, column.relation) && seen.insert(column).second)
                columns.push_back(inquiry.item(column));
        }
    }
    return columns;
}

Rows JoinInput::groups() const
{
    return rows({.mayBeWeighted = true}).grouped(conditionColumns(), {{named("alike"), "1"}}, inquiry.spelling);
}

bool JoinInput::goesByKeys() const
{
    return terms.other.empty() && std::ranges::all_of(terms.keys, [this](const JoinKey& key) {
               return groupsAsItCompares(inquiry.query, key);
           });
}

std::string JoinInput::condition() const
{
    return inquiry.text.condition(inquiry.query[join].terms);
}

Items JoinInput::keys(const Naming& naming) const
{
    Items items;
    for (const JoinKey& key : terms.keys) {
        items.push_back({named("key" + std::to_string(items.size())), inquiry.text.expression(key.on(side), naming),
                         inquiry.query[asWritten(inquiry.query, key.on(side))].type});
    }
    return items;
}

std::string JoinInput::hasNullKey() const
{
    std::vector<std::string> tests;
    for (const Item& key : keys())
        tests.push_back(key.sql + " IS NULL");
    return anyOf(tests);
}

std::string JoinInput::missesForNull() const
{
    std::vector<std::string> tests;
    for (const JoinKey& key : terms.keys) {
        if (!key.nullsMatch)
            tests.push_back(inquiry.sql(key.on(side)) + " IS NULL");
    }
    return anyOf(tests);
}

std::string JoinInput::hasPaddedKey(const Rows& own) const
{
    std::vector<std::string> tests;
    for (const JoinKey& key : terms.keys) {
        std::vector<std::string> marks;
        for (const RelationId relation : relationsIn(inquiry.query, key.on(side))) {
            if (std::holds_alternative<JoinId>(source()) && canBePadded(inquiry.query, relation))
                marks.push_back(markOf(relation));
        }
        for (const Carried& inner : paddingsInside(inquiry.query, key.on(side)))
            marks.push_back(inner.mark());
        for (const std::string& mark : marks) {
            if (!key.nullsMatch && contains(namesOf(own.columns), mark))
                tests.push_back(fmt::format("{} IS NULL AND {} IS NULL", inquiry.sql(key.on(side)), mark));
        }
    }
    return anyOf(tests);
}

Rows JoinInput::tested(Partner wanted, const Rows& own) const
{
    // Without a key, each row is tested against all of the others, so they had better be few.
    const bool grouped = terms.keys.empty() || inquiry.spelling.indexesOnlyGroups;
    const Rows others = grouped ? other().groups() : other().rows({.mayBeWeighted = true});
    return own.tested(wanted, others, condition(), inquiry.spelling);
}

Rows JoinInput::matched(const Rows& own) const
{
    return counts().unmatched == 0 ? own : tested(Partner::Some, own);
}

Rows JoinInput::unmatched(const Rows& own) const
{
    return tested(Partner::None, own);
}

Rows JoinInput::withPartners(const Rows& own) const
{
    if (goesByKeys() && !terms.keys.empty() && std::ranges::none_of(terms.keys, &JoinKey::nullsMatch)) {
        const JoinInput others = other();
        std::vector<ExprId> filters = terms.only(others.side);
        append(filters, terms.constant);
        const Rows rows = others.rows({.mayBeWeighted = true}).where(inquiry.text.condition(filters));
        Items groups = others.keys();
        std::vector<std::string> tests{inquiry.text.condition(terms.only(side))};
        std::vector<std::string> places;
        for (const Item& key : keys()) {
            tests.push_back(key.sql + " = " + groups[places.size()].name);
            places.push_back(std::to_string(places.size() + 1));
        }
        groups.push_back({others.named("alike"), rows.count()});
        Items items = own.columns;
        items.push_back({named("partners"), "COALESCE(" + others.named("alike") + ", 0)"});
        Rows partnered =
            own.join("LEFT JOIN", rows.only(groups, clauseOf("GROUP BY", places)), joined(tests, " AND ")).only(items);
        partnered.weight = own.weight;
        return partnered;
    }
    const Rows pairs = own.with({{named("own"), rowNumber()}}).join("LEFT JOIN", other().groups(), condition());
    Items items = own.columns;
    items.push_back({named("partners"),
                     fmt::format("COALESCE(SUM({}) OVER (PARTITION BY {}), 0)", other().named("alike"), named("own"))});
    items.push_back({named("copy"), rowNumber({named("own")})});
    Rows rows = pairs.only(items).where(named("copy") + " = 1");
    rows.weight = own.weight;
    return rows;
}

bool groupsAsItCompares(const BoundQuery& query, const JoinKey& key)
{
    const Expr& left = query[asWritten(query, key.left)];
    const Expr& right = query[asWritten(query, key.right)];
    const auto isExact = [](const SqlType& type) { return type == TypeKind::Integer || type == TypeKind::Decimal; };
    if (!isSortable(left.type) || !isSortable(right.type) || left.collation != right.collation)
        return false;
    return (isExact(left.type) && isExact(right.type))
           || (left.type.kind == right.type.kind && left.type.withZone == right.type.withZone
               && left.type.isSinglePrecision() == right.type.isSinglePrecision());
}

}  // namespace joinlens::pushdown
