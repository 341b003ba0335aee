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
};

/// What an engine adds to binding, beyond what its dialect's descriptor can say. It binds its own clauses and names,
/// and attaches what it needs later. The defaults add nothing.
class EngineRules {
public:
    virtual ~EngineRules() = default;

    /// For a table from outside the script, or one that is inferred.
    virtual void adopt(Table& /*table*/) const {}
    /// For a table of the script, before its query or its columns are bound.
    virtual void declare(const syntax::Create& /*written*/, Table& /*table*/) const {}
    /// Once that table is in the catalog. May throw `SqlError`.
    virtual void complete(const syntax::Statement& /*written*/, Table& /*table*/) const {}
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
    /// The same for a bare name anywhere.
    virtual std::optional<ExprId> bindName(const syntax::Name& /*name*/, SourceRange /*range*/,
                                           const NameSite& /*site*/, BoundQuery& /*query*/) const
    {
        return std::nullopt;
    }
    /// May rename the query's columns, and shape the table that it creates (null if none).
    virtual void shapeResult(BoundStatement& /*statement*/, const Catalog& /*catalog*/, Table* /*sink*/) const {}

    /// What it calls a table, if one that is not declared beside others that are is an error. Else empty.
    virtual std::string_view wordForDeclaredTable() const { return {}; }
    virtual const char* unknownTableCode() const { return "unknown-table"; }
    virtual const char* insertMismatchCode() const { return "column-count-mismatch"; }
};

}  // namespace joinlens
