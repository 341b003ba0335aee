// INSERT, UPDATE, DELETE, MERGE and TRUNCATE.

#include "model/sql/grammar.h"

#include <array>

namespace joinlens::syntax {

bool Grammar::atChange()
{
    if (!grammar().changesRows)
        return at("INSERT");
    const std::size_t start = position();
    if (accept("WITH")) {
        // The statement proper begins after the brackets of the last WITH query.
        for (bool afterBrackets = false; !atStatementEnd() && (!afterBrackets || atAny({",", "AS"})); skipItem())
            afterBrackets = at("(");
    }
    const bool found = atAny({"INSERT", "UPDATE", "DELETE", "MERGE"}) || (at("REPLACE") && at("INTO", 1));
    rewind(start);
    return found;
}

void Grammar::change(Statement& statement)
{
    const int begin = offset();
    Query query;
    if (accept("WITH")) {
        query.recursive = accept("RECURSIVE");
        query.ctes = ctes();
    }
    if (atAny({"INSERT", "REPLACE"})) {
        insert(statement, query);
    } else {
        Change change;
        if (at("MERGE"))
            query.body = merge(change);
        else
            query.body = at("UPDATE") ? update(change) : deletion(change);
        statement.query = add(std::move(query), begin);
        statement.action = std::move(change);
    }
    if (const SourceRange keyword = peek().range; accept("RETURNING")) {
        skipStatement();
        m_script.diagnostics.push_back({"statement-skipped", Severity::Info,
                                        "The rows of RETURNING are not shown. The change itself is made.", keyword});
    }
}

void Grammar::insert(Statement& statement, Query& with)
{
    Insert insert;
    if (advance().is("REPLACE") || acceptAll({"OR", "REPLACE"}))
        insert.onConflict = Insert::OnConflict::Replace;
    else if (acceptAll({"OR", "IGNORE"}) || accept("IGNORE"))
        insert.onConflict = Insert::OnConflict::Ignore;
    expect("INTO");
    insert.name = expectPath("a table name");
    if (accept("AS"))
        insert.alias = expectName("an alias");
    if (grammar().streaming && at("WITH"))
        properties();
    if (at("(") && !atQuery(1))
        insert.columns = expectNameList();
    acceptAll({"OVERRIDING", "SYSTEM", "VALUE"});
    refuseIf(at("DEFAULT") && at("VALUES", 1), "DEFAULT VALUES");
    if (at("VALUES") && with.ctes.empty()) {
        insert.values = values();
    } else {
        statement.query = query();
        if (!with.ctes.empty()) {
            const int begin = with.ctes.front().alias.name.range.begin;
            with.body = Bracketed{*statement.query};
            statement.query = add(std::move(with), begin);
        }
    }
    if (insert.values && insert.values->rows.size() > 1)
        require(grammar().severalRowsInInsert, "INSERT of several rows; write one statement for each",
                insert.values->rows[1].range);
    if (acceptAll({"ON", "CONFLICT"}))
        onConflict(insert);
    statement.action = std::move(insert);
}

void Grammar::onConflict(Insert& insert)
{
    refuseIf(at("ON") && at("CONSTRAINT", 1), "ON CONFLICT ON CONSTRAINT");
    if (at("("))
        insert.conflictKey = expectNameList();
    refuseIf(at("WHERE"), "ON CONFLICT on a partial index");
    const int begin = offset();
    expect("DO");
    if (accept("NOTHING")) {
        insert.onConflict = Insert::OnConflict::Ignore;
        return;
    }
    expect("UPDATE");
    insert.onConflict = Insert::OnConflict::Update;
    insert.conflictUpdate.assignments = assignments();
    if (accept("WHERE"))
        insert.conflictUpdate.condition = expression();
    insert.conflictUpdate.range = rangeFrom(begin);
}

FromId Grammar::changedTable(Change& change)
{
    const std::size_t start = position();
    accept("ONLY");
    change.name = expectPath("a table name");
    if (at("("))
        fail("a table");
    rewind(start);
    return table();
}

// They are joined as by a comma, with the condition in WHERE.
void Grammar::otherTables(Select& select, std::string_view keyword)
{
    if (at(keyword)) {
        select.commas.push_back(advance().range);
        fromList(select);
    }
    select.where = clause("WHERE");
}

Select Grammar::update(Change& change)
{
    advance();
    Select select;
    select.from = {changedTable(change)};
    const int begin = offset();
    select.changes.push_back({.kind = ChangeKind::Update, .assignments = assignments(), .range = rangeFrom(begin)});
    otherTables(select, "FROM");
    return select;
}

Select Grammar::deletion(Change& change)
{
    Select select;
    select.changes.push_back({.kind = ChangeKind::Delete, .range = advance().range});
    expect("FROM");
    select.from = {changedTable(change)};
    otherTables(select, "USING");
    return select;
}

// A side's rows that have no partner are kept if some WHEN is about them.
Select Grammar::merge(Change& change)
{
    advance();
    accept("INTO");
    const FromId target = changedTable(change);
    std::array<JoinLink, 1> link;
    Join& join = link[0].join;
    join.title = "MERGE";
    join.keywords = peek().range;
    expect("USING");
    join.right = table();
    expect("ON");
    join.on = expression();
    link[0].end = rangeFrom(0).end;

    Select select;
    select.isMerge = true;
    do {
        select.changes.push_back(mergeClause());
    } while (at("WHEN"));
    const bool keepsSource = !std::ranges::all_of(select.changes, &ChangeClause::hasTarget);
    if (!std::ranges::all_of(select.changes, &ChangeClause::hasSource))
        join.kind = keepsSource ? JoinKind::Full : JoinKind::Left;
    else if (keepsSource)
        join.kind = JoinKind::Right;
    select.from = {linked(target, link)};
    return select;
}

ChangeClause Grammar::mergeClause()
{
    const int begin = offset();
    ChangeClause clause;
    expect("WHEN");
    const bool matched = !accept("NOT");
    expect("MATCHED");
    clause.hasSource = matched || !acceptAll({"BY", "SOURCE"});
    clause.hasTarget = matched || !clause.hasSource;
    acceptAll({"BY", "TARGET"});
    if (accept("AND"))
        clause.condition = expression();
    expect("THEN");
    if (acceptAll({"DO", "NOTHING"})) {
        clause.kind = ChangeKind::Nothing;
    } else if (!clause.hasTarget) {
        clause.kind = ChangeKind::Insert;
        expect("INSERT");
        const std::vector<Name> columns = at("(") ? expectNameList() : std::vector<Name>();
        expect("VALUES");
        expect("(");
        do {
            const std::size_t place = clause.assignments.size();
            clause.assignments.push_back(
                {place < columns.size() ? columns[place] : Name{"", peek().range}, valueOrDefault()});
        } while (accept(","));
        if (!columns.empty() && columns.size() != clause.assignments.size())
            fail("a value for each column");
        expect(")");
    } else if (accept("DELETE")) {
        clause.kind = ChangeKind::Delete;
    } else {
        expect("UPDATE");
        clause.assignments = assignments();
    }
    clause.range = rangeFrom(begin);
    return clause;
}

std::vector<Assignment> Grammar::assignments()
{
    std::vector<Assignment> all;
    expect("SET");
    do {
        const bool several = at("(");
        const std::vector<Name> columns = several ? expectNameList() : std::vector{expectPath("a column name").back()};
        expect("=");
        if (several) {
            accept("ROW");
            expect("(");
            refuseIf(atQuery(), "Setting several columns from one subquery");
        }
        for (const Name& column : columns) {
            if (&column != &columns.front())
                expect(",");
            all.push_back({column, valueOrDefault()});
        }
        if (several)
            expect(")");
    } while (accept(","));
    return all;
}

std::optional<ExprId> Grammar::valueOrDefault()
{
    return accept("DEFAULT") ? std::nullopt : std::optional(expression());
}

void Grammar::truncate(Statement& statement)
{
    Truncate truncate;
    accept("TABLE");
    do {
        accept("ONLY");
        truncate.names.push_back(expectPath("a table name"));
    } while (accept(","));
    truncate.restartsNumbering = acceptAll({"RESTART", "IDENTITY"});
    acceptAll({"CONTINUE", "IDENTITY"});
    truncate.cascades = accept("CASCADE");
    accept("RESTRICT");
    statement.action = std::move(truncate);
}

}  // namespace joinlens::syntax
