#include "model/sql/grammar.h"

namespace joinlens::syntax {

void Grammar::fromList(Select& select)
{
    select.from.push_back(joinChain());
    while (at(",")) {
        select.commas.push_back(advance().range);
        require(grammar().commaJoins, "comma joins; write JOIN ... ON", select.commas.back());
        select.from.push_back(joinChain());
        m_tallest = std::max(m_tallest, checkedHeight(static_cast<int>(select.from.size()), select.commas.back()));
    }
}

FromId Grammar::joinChain()
{
    const FromId first = tableOrBroken();
    std::vector<JoinLink> links;
    for (Join join; joinKeywords(join); join = {}) {
        const bool apply = equalsIgnoringCase(textIn(m_text, {join.keywords.end - 5, join.keywords.end}), "APPLY");
        join.right = tableOrBroken();
        if (auto* derived = std::get_if<Derived>(&m_script.sources[join.right].node); derived && apply)
            derived->lateral = true;
        joinCondition(join);
        checkedHeight(static_cast<int>(links.size()) + 1, join.keywords);
        const int end = rangeFrom(join.keywords.begin).end;
        links.push_back({std::move(join), end});
        while (grammar().nestedJoins && atAny({"ON", "USING"}) && nestLastJoins(links)) {
            joinCondition(links.back().join);
            links.back().end = rangeFrom(links.back().join.keywords.begin).end;
        }
    }
    return linked(first, links);
}

// In `a JOIN b JOIN c ON x ON y` the second ON belongs to the last join that has none, and brackets what follows it.
bool Grammar::nestLastJoins(std::vector<JoinLink>& links)
{
    for (std::size_t kept = links.size() - 1; kept > 0; --kept) {
        Join& open = links[kept - 1].join;
        if (open.on || !open.usingColumns.empty() || open.natural || open.kind == JoinKind::Cross)
            continue;
        open.right = linked(open.right, std::span(links).subspan(kept));
        links.resize(kept);
        return true;
    }
    return false;
}

FromId Grammar::linked(FromId left, std::span<JoinLink> links)
{
    for (JoinLink& link : links) {
        link.join.left = left;
        From from;
        from.range = {m_script.sources[left].range.begin, link.end};
        from.height = checkedHeight(
            std::max(m_script.sources[left].height, m_script.sources[link.join.right].height) + 1, link.join.keywords);
        m_tallest = std::max(m_tallest, from.height);
        from.node = std::move(link.join);
        left = m_script.sources.add(std::move(from));
    }
    return left;
}

bool Grammar::joinKeywords(Join& join)
{
    const int begin = offset();
    if (!atAny({"JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL"}) && !(at("OUTER") && at("APPLY", 1)))
        return false;
    join.natural = accept("NATURAL");
    if (accept("LEFT") || at("OUTER"))
        join.kind = JoinKind::Left;
    else if (accept("RIGHT"))
        join.kind = JoinKind::Right;
    else if (accept("FULL"))
        join.kind = JoinKind::Full;
    else if (accept("CROSS"))
        join.kind = JoinKind::Cross;
    accept(isOuter(join.kind) ? "OUTER" : "INNER");
    if (!acceptAny({"JOIN", "APPLY"}))
        report(unexpected("JOIN"));
    join.keywords = rangeFrom(begin);
    if (join.natural || join.kind == JoinKind::Cross)
        require(grammar().joinsWithoutOn, join.natural ? "NATURAL JOIN" : "CROSS JOIN", join.keywords);
    return true;
}

void Grammar::joinCondition(Join& join)
{
    if (grammar().streaming && at("WITHIN"))
        join.within = within();
    const SourceRange keyword = peek().range;
    if (join.natural)
        return;
    if (accept("ON")) {
        join.on = expressionOrBroken();
    } else if (accept("USING")) {
        require(grammar().joinsWithoutOn, "USING; write ON", keyword);
        join.usingColumns = expectNameList();
        if (accept("AS"))
            join.usingAlias = expectName("an alias");
    } else if (m_inShorthand) {
        join.assumesKeys = join.kind != JoinKind::Cross;
    } else if (!grammar().joinsWithoutOn && join.kind != JoinKind::Cross) {
        report(unexpected("ON"));
    }
    if (join.kind == JoinKind::Cross && (join.on || !join.usingColumns.empty()))
        join.kind = JoinKind::Inner;
}

FromId Grammar::tableOrBroken()
{
    const std::size_t start = position();
    try {
        return table();
    } catch (const SqlError& error) {
        From broken;
        broken.range = recover(error, start);
        return m_script.sources.add(std::move(broken));
    }
}

FromId Grammar::table()
{
    const int begin = offset();
    From from;
    const bool lateral = accept("LATERAL");
    if (at("(") && atQuery(1)) {
        const QueryId inner = bracketedQuery();
        require(grammar().subqueries, "subqueries", rangeFrom(begin));
        from.node = Derived{inner, lateral};
        from.height = m_script.queries[inner].height;
    } else if (accept("(")) {
        const Nesting nesting(*this);
        const FromId inner = joinChain();
        expect(")");
        require(grammar().nestedJoins, "bracketed joins", rangeFrom(begin));
        from = m_script.sources[inner];
    } else {
        const bool only = grammar().inheritance && atName(1) && accept("ONLY");
        const bool inSquareBrackets = peek().text.starts_with('[');
        Path path = expectPath("a table name");
        if (constexpr std::string_view word = "TABLE ";
            m_inShorthand && inSquareBrackets && path.back().text.starts_with(word))
            path.back().text = trimmed(path.back().text.substr(word.size()));
        if (at("(")) {
            const ExprId rows = call(path.back());
            from.node = TableFunction{rows, acceptAll({"WITH", "ORDINALITY"})};
        } else {
            from.node = TableName{std::move(path), only};
        }
    }
    if (std::optional<Alias> alias = tableAlias())
        from.alias = std::move(alias);
    refuseIf(atTableSample(), "TABLESAMPLE");
    from.range = rangeFrom(begin);
    acceptAll({"WITH", "(", "NOLOCK", ")"});
    return m_script.sources.add(std::move(from));
}

std::optional<Alias> Grammar::tableAlias()
{
    // In shorthand, a name that starts a line starts the next query.
    if (m_inShorthand && trimmed(textIn(m_text, {lineAt(m_text, offset()).begin, offset()})).empty())
        return std::nullopt;
    if (!accept("AS") && !atImplicitAlias())
        return std::nullopt;
    Alias alias{expectName("an alias")};
    if (at("("))
        alias.columns = expectNameList();
    return alias;
}

}  // namespace joinlens::syntax
