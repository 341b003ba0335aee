#pragma once

#include "model/query/query_binder.h"
#include "model/query/statement_effects.h"

#include <optional>
#include <set>
#include <vector>

namespace joinlens {

/// Its engine's, or rules that change nothing.
const EngineRules& engineRulesOf(const BoundScript& script);

/// Takes the statements in order, since each sees the tables that those before it left.
class ScriptBinder {
public:
    /// The `outlined` statements, by their offsets, may read views as tables.
    ScriptBinder(BoundScript& script, const syntax::Script& syntax, std::set<int> outlined = {});

    /// An earlier pass found these columns of the open tables.
    void learnFrom(const Catalog& earlier);
    /// Takes note of a parameter or a type that the statement declares.
    void remember(const syntax::Statement& written);
    /// With `declares` off, the catalog already has what the statement creates.
    void bind(const syntax::Statement& written, bool declares);

private:
    void bindAction(const syntax::Statement& written, BoundStatement& statement, bool declares);
    void truncate(const syntax::Truncate& truncation, const syntax::Statement& written, BoundStatement& statement);
    void shapeResult(BoundStatement& statement, Table* sink);
    bool mayChange(const syntax::Path& path, const syntax::Statement& written) const;
    bool isSkippedForLackOf(const syntax::Path& path, const syntax::Statement& written, bool hasQuery) const;
    TableId declared(const syntax::Path& path, const syntax::Statement& written) const;
    std::vector<int> columnsNamed(Table& table, const std::vector<syntax::Name>& names) const;
    Dialect dialect() const { return m_context.script.dialect; }

    // bind_tables.cpp
    void create(const syntax::Create& creation, const syntax::Statement& written, BoundStatement& statement,
                bool declares);
    bool makeRoom(const syntax::Create& creation, const syntax::Statement& written, Table& table);
    void defineView(Table& table, const syntax::Create& creation, const syntax::Statement& written,
                    const BoundQuery& query) const;
    void addElements(TableId id, const syntax::TableElements& elements, const syntax::Statement& written);
    void addConstraint(TableId id, const syntax::Constraint& constraint, const syntax::Statement& written);
    void addLearnedColumns(Table& table) const;

    // bind_inserts.cpp
    void insert(const syntax::Insert& insertion, const syntax::Statement& written, BoundStatement& statement);
    std::vector<int> columnsForInsert(Table& table, const syntax::Insert& insertion,
                                      const BoundStatement& statement) const;
    InsertedCell cell(syntax::ExprId id, std::optional<QueryBinder>& binder, const syntax::Statement& written);

    BindContext m_context;
    const syntax::Script& m_syntax;
    std::set<int> m_outlined;
    std::map<int, const Table*> m_learned;  // By the offsets of their declarations.
    int m_chainLength = 0;                  // Of the views that the statement at hand reads.
    Catalog& m_catalog;
    StatementEffects m_effects;
};

}  // namespace joinlens
