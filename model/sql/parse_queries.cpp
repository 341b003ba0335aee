#include "model/sql/grammar.h"

#include <utility>

namespace joinlens::syntax {

QueryId Grammar::add(Query query, int begin)
{
    query.range = rangeFrom(begin);
    return m_script.queries.add(std::move(query));
}

QueryId Grammar::query()
{
    const Nesting nesting(*this);
    const int begin = offset();
    const int tallestOutside = std::exchange(m_tallest, 0);
    const bool with = accept("WITH");
    const bool recursive = with && accept("RECURSIVE");
    if (with)
        require(grammar().withQueries, "WITH queries", rangeFrom(begin));
    std::vector<Cte> named = with ? ctes() : std::vector<Cte>();
    const QueryId id = setOperation(false);

    // Reading ORDER BY can add queries, which moves them all.
    Query query = std::move(m_script.queries[id]);
    query.ctes = std::move(named);
    query.recursive = recursive;
    orderAndLimit(query);
    query.range = rangeFrom(begin);
    query.height = checkedHeight(m_tallest + 1, query.range);
    m_tallest = std::max(tallestOutside, query.height);
    m_script.queries[id] = std::move(query);
    return id;
}

QueryId Grammar::bracketedQuery()
{
    expect("(");
    const QueryId inner = query();
    expect(")");
    return inner;
}

std::vector<Cte> Grammar::ctes()
{
    std::vector<Cte> named;
    do {
        Cte cte{{expectName("a name for the WITH query")}};
        if (at("("))
            cte.alias.columns = expectNameList();
        expect("AS");
        if (!acceptAll({"NOT", "MATERIALIZED"}))
            accept("MATERIALIZED");
        refuseIf(at("(") && atAny({"INSERT", "UPDATE", "DELETE", "MERGE"}, 1), "A change of rows inside WITH");
        cte.query = bracketedQuery();
        refuseIf(atAny({"SEARCH", "CYCLE"}), "SEARCH or CYCLE in a recursive query");
        named.push_back(std::move(cte));
    } while (accept(","));
    return named;
}

// INTERSECT binds tighter than UNION and EXCEPT. A run of one operator is a single node.
QueryId Grammar::setOperation(bool intersections)
{
    const int begin = offset();
    const auto operand = [&] { return intersections ? queryTerm() : setOperation(true); };
    QueryId left = operand();
    bool leftIsRun = false;
    const auto atOperator = [&] { return intersections ? at("INTERSECT") : atAny({"UNION", "EXCEPT", "MINUS"}); };
    while (atOperator()) {
        const int keyword = offset();
        SetOp op = intersections ? SetOp::Intersect : SetOp::Except;
        if (advance().is("UNION"))
            op = SetOp::Union;
        const bool all = accept("ALL");
        accept("DISTINCT");
        const SourceRange keywords = rangeFrom(keyword);
        require(grammar().setOperations, "set operations", keywords);
        const QueryId right = operand();

        auto* run = leftIsRun ? std::get_if<SetOperation>(&m_script.queries[left].body) : nullptr;
        if (run && run->op == op && run->all == all) {
            run->branches.push_back(right);
            m_script.queries[left].range = rangeFrom(begin);
            continue;
        }
        Query query;
        query.body = SetOperation{op, all, {left, right}, keywords};
        m_tallest = checkedHeight(m_tallest + 1, keywords);
        left = add(std::move(query), begin);
        leftIsRun = true;
    }
    return left;
}

QueryId Grammar::queryTerm()
{
    const int begin = offset();
    Query query;
    if (at("("))
        query.body = Bracketed{bracketedQuery()};
    else if (at("VALUES"))
        query.body = values();
    else
        query.body = select(query);
    return add(std::move(query), begin);
}

void Grammar::orderAndLimit(Query& query)
{
    const int begin = offset();
    if (acceptAll({"ORDER", "BY"})) {
        require(grammar().orderBy, "ORDER BY", rangeFrom(begin));
        query.orderBy = orderItems();
    }
    const int limitBegin = offset();
    for (;;) {
        if (accept("LIMIT")) {
            if (!accept("ALL"))
                query.limit = expression();
            if (accept(","))
                query.offset = std::exchange(query.limit, expression());
        } else if (accept("OFFSET")) {
            query.offset = expression();
            acceptAny({"ROW", "ROWS"});
        } else if (acceptAll({"FETCH", "FIRST"}) || acceptAll({"FETCH", "NEXT"})) {
            query.limit =
                atAny({"ROW", "ROWS"}) ? literal(Value::ofInteger(1), SqlType::integer(), peek().range) : expression();
            acceptAny({"ROW", "ROWS"});
            query.withTies = acceptAll({"WITH", "TIES"});
            if (!query.withTies)
                expect("ONLY");
        } else {
            break;
        }
        query.limitRange = rangeFrom(limitBegin);
    }
    lockingClauses();
}

// Locks change no result.
void Grammar::lockingClauses()
{
    while (acceptAll({"FOR", "UPDATE"}) || acceptAll({"FOR", "SHARE"})) {
        for (bool more = accept("OF"); more; more = accept(","))
            expectPath("a table name");
        if (!accept("NOWAIT"))
            acceptAll({"SKIP", "LOCKED"});
    }
}

Select Grammar::select(Query& query)
{
    Select select;
    expect("SELECT");
    if (accept("DISTINCT")) {
        require(grammar().distinct, "SELECT DISTINCT", peek().range);
        select.distinct = !acceptAll({"ON", "("});
        if (!select.distinct) {
            select.distinctOn = expressionList();
            expect(")");
        }
    }
    accept("ALL");
    if (const int begin = offset(); at("TOP") && (peek(1).kind == TokenKind::Number || at("(", 1))) {
        advance();
        query.limit = primary();
        query.limitRange = rangeFrom(begin);
    }
    do {
        select.items.push_back(selectItem());
    } while (accept(","));
    refuseIf(at("INTO"), "SELECT INTO");
    if (accept("FROM"))
        fromList(select);
    clausesAfterFrom(select);
    return select;
}

void Grammar::clausesAfterFrom(Select& select)
{
    if (grammar().streaming && at("WINDOW"))
        select.timeWindow = groupWindow();
    select.where = clause("WHERE");
    groupBy(select);
    if (grammar().streaming && acceptAll({"PARTITION", "BY"}))
        select.partitionBy = expressionList();
    select.having = clause("HAVING");
    select.qualify = clause("QUALIFY");
    if (grammar().namedWindows && accept("WINDOW")) {
        do {
            Name name = expectName("a window name");
            expect("AS");
            select.windows.emplace_back(std::move(name), window());
        } while (accept(","));
    }
    if (!select.qualify)
        select.qualify = clause("QUALIFY");
    if (grammar().streaming && acceptAll({"EMIT", "CHANGES"}))
        select.emits = Emit::Changes;
    else if (grammar().streaming && acceptAll({"EMIT", "FINAL"}))
        select.emits = Emit::Final;
}

bool Grammar::atImplicitAlias() const
{
    if (!atName() || (at("PARTITION") && at("BY", 1)) || (at("EMIT") && atAny({"CHANGES", "FINAL"}, 1))
        || (at("FOR") && atAny({"UPDATE", "SHARE"}, 1)) || (at("INSERT") && at("INTO", 1))
        || (at("SET") && (atName(1) || at("(", 1))) || atTableSample())
        return false;
    // A dialect that lacks these clauses may not reserve their words, but should still say what it lacks.
    if ((at("ORDER") && at("BY", 1)) || (at("USING") && at("(", 1))
        || (atAny({"CROSS", "NATURAL"}) && atAny({"JOIN", "INNER", "LEFT", "RIGHT", "FULL"}, 1))
        || (atAny({"UNION", "INTERSECT", "EXCEPT"}) && atAny({"SELECT", "ALL", "("}, 1)))
        return false;
    const bool endsHere = atAny({",", ")", ";", "FROM"}, 1) || peek(1).kind == TokenKind::End;
    return endsHere || !atAny({"WINDOW", "WITHIN", "OFFSET", "MINUS", "RETURNING"});
}

SelectItem Grammar::selectItem()
{
    const int begin = offset();
    SelectItem item;
    item.expr = expressionOrBroken();
    if (accept("AS") || atImplicitAlias()) {
        if (peek().kind == TokenKind::String)
            item.alias = Name{unquote(peek()), advance().range};
        else if (atName() || (peek().kind == TokenKind::Word && !at("FROM")))
            item.alias = expectName("a column name", true);
        else
            report(unexpected("a column name"));
    }
    item.range = rangeFrom(begin);
    return item;
}

std::optional<Clause> Grammar::clause(std::string_view keyword)
{
    const int begin = offset();
    if (!accept(keyword))
        return std::nullopt;
    const ExprId expr = expressionOrBroken();
    return Clause{expr, rangeFrom(begin)};
}

Values Grammar::values()
{
    Values values;
    expect("VALUES");
    do {
        const int begin = offset();
        accept("ROW");
        expect("(");
        std::vector<ExprId> row = expressionList();
        expect(")");
        values.rows.push_back({std::move(row), rangeFrom(begin)});
    } while (accept(","));
    return values;
}

std::vector<OrderItem> Grammar::orderItems()
{
    std::vector<OrderItem> items;
    do {
        OrderItem item;
        item.expr = expressionOrBroken();
        item.descending = !accept("ASC") && accept("DESC");
        if (acceptAll({"NULLS", "FIRST"}))
            item.nullsFirst = true;
        else if (acceptAll({"NULLS", "LAST"}))
            item.nullsFirst = false;
        items.push_back(item);
    } while (accept(","));
    return items;
}

}  // namespace joinlens::syntax
