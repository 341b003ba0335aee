#pragma once

#include "model/query/bound_script.h"

#include <optional>
#include <string_view>
#include <vector>

namespace joinlens {

/// Where a name is being looked up.
struct NameSite {
    const syntax::Select& select;
    BlockId block;
    const std::vector<RelationId>& relations;
    bool inSelectList = false;
    bool qualified = false;
};

/// What an engine adds to binding, beyond what its dialect's descriptor can say. It binds its own clauses and names,
/// and attaches what it needs later. The defaults add nothing.
class EngineRules {
public:
    virtual ~EngineRules() = default;

    /// For a table from outside the script, or one that is inferred.
    virtual void adopt(Table& /*table*/) const {}
    /// For a table of the script, once it is in the catalog.
    virtual void complete(const syntax::Create& /*written*/, TableId /*id*/, Catalog& /*catalog*/) const {}
    /// Gives the columns that an open table has gained to those that it is made from. False if there were none.
    virtual bool passOnColumns(Catalog& /*catalog*/) const { return false; }
    /// From the use that a statement makes of tables which nothing declares.
    virtual void infer(const BoundStatement& /*statement*/, Catalog& /*catalog*/) const {}

    /// Both sides are bound, but not yet the condition.
    virtual void bindJoin(const syntax::Join& /*written*/, JoinId /*id*/, BoundQuery& /*query*/,
                          const Catalog& /*catalog*/) const
    {
    }
    /// `partitionBy` holds the keys of the clause of that name.
    virtual void bindSelect(const syntax::Select& /*written*/, const std::vector<ExprId>& /*partitionBy*/,
                            Block& /*block*/) const
    {
    }
    /// A name that is a whole item of the SELECT list, if it means something to the engine.
    virtual std::optional<ExprId> bindItem(const syntax::Name& /*name*/, SourceRange /*range*/,
                                           const NameSite& /*site*/, BoundQuery& /*query*/) const
    {
        return std::nullopt;
    }
    /// The same for a column's name anywhere.
    virtual std::optional<ExprId> bindName(const syntax::Name& /*name*/, SourceRange /*range*/,
                                           const NameSite& /*site*/, BoundQuery& /*query*/) const
    {
        return std::nullopt;
    }
    /// May replace the operands of a comparison, before they are typed.
    virtual void adaptCompared(std::vector<ExprId>& /*operands*/, BoundQuery& /*query*/) const {}
    /// May rename the query's columns, and shape the table that it creates (null if none).
    virtual void shapeResult(BoundStatement& /*statement*/, const Catalog& /*catalog*/, Table* /*sink*/) const {}

    /// What it calls a table, if it is an error to misspell a declared one or to read one that is gone. Else empty.
    virtual std::string_view wordForDeclaredTable() const { return {}; }
    virtual const char* unknownTableCode() const { return "unknown-table"; }
    virtual const char* insertMismatchCode() const { return "column-count-mismatch"; }
};

}  // namespace joinlens
