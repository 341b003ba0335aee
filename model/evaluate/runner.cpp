#include "model/evaluate/runner.h"

#include "model/evaluate/sql_printer.h"
#include "model/evaluate/stage_steps.h"
#include "model/query/describe.h"
#include "model/query/walk.h"

#include <utility>

namespace joinlens {

namespace {

class Runner {
public:
    Runner(Engine& engine, const BoundQuery& query, const TableReader& tables, const RunOptions& options)
        : m_query(query), m_options(options), m_run{IdVector<RelationId, SharedRowSet>(query.relations.size()),
                                                    IdVector<JoinId, std::optional<JoinRun>>(query.joins.size()),
                                                    IdVector<BlockId, BlockRun>(query.blocks.size()), std::nullopt},
          m_evaluator(engine, query, m_run, tables, options.maxRows)
    {
    }

    QueryRun run() &&
    {
        try {
            runWithInputs(m_query.root);
        } catch (const SqlError& error) {
            m_run.error = error.diagnostic();
        }
        if (m_options.unusedCtes && !m_run.error)
            runUnusedBlocks();
        return std::move(m_run);
    }

    Value constant(ExprId id)
    {
        for (const ExprId subquery : subqueriesIn(m_query, {id}))
            runWithInputs(m_query[subquery].as<Subquery>()->block);
        return Value(m_evaluator.values(RowSet::unit(), id, Coercion::None)[0]);
    }

private:
    // In order rather than by recursion, since CTEs can form a long chain.
    void runWithInputs(BlockId wanted)
    {
        for (const BlockId id : m_query.blocks.size() == 1 ? m_query.bottomUp : blocksNeededFor(m_query, wanted)) {
            if (!m_query[id].repeats() && !m_run.blocks[id].result)
                runBlock(id);
        }
    }

    // The result does not need them, so their failure is no error.
    void runUnusedBlocks()
    {
        for (const BlockId id : m_query.bottomUp) {
            if (m_query[id].repeats() || m_query[id].recursive || m_run.blocks[id].result)
                continue;
            const auto ready = [this](BlockId used) { return m_query[used].repeats() || m_run.blocks[used].result; };
            try {
                if (std::ranges::all_of(blocksUsedBy(m_query, id), ready))
                    runBlock(id);
            } catch (const SqlError&) {
                continue;
            }
        }
    }

    void runBlock(BlockId id)
    {
        const Block& block = m_query[id];
        BlockRun& run = m_run.blocks[id];
        if (block.kind == BlockKind::Select) {
            runSelect(id);
        } else if (block.recursive) {
            run.result = m_evaluator.recursion(id);
        } else if (block.kind == BlockKind::SetOperation) {
            std::vector<SharedTable> branches;
            for (const BlockId branch : block.branches)
                branches.push_back(m_run.blocks[branch].result);
            runSetOperation(m_evaluator, block, branches, run);
        } else {
            run.result = values(block);
        }
    }

    SharedTable values(const Block& block)
    {
        std::vector<Row> rows;
        for (const std::vector<ExprId>& expressions : block.rows) {
            Row& row = rows.emplace_back();
            for (const ExprId id : expressions) {
                const auto* literal = m_query[id].as<Literal>();
                const Value value =
                    literal ? literal->value : Value(m_evaluator.values(RowSet::unit(), id, Coercion::None)[0]);
                const Type type = row.size() < block.columns.size() ? block.columns[row.size()].type : Type::Unknown;
                row.push_back(convertTo(type, value.view()).value_or(value));
            }
            row.resize(block.columns.size());
        }
        return tableOf(rows, block.columns.size());
    }

    void runSelect(BlockId id)
    {
        const Block& block = m_query[id];
        BlockRun& run = m_run.blocks[id];
        SharedRowSet rows = run.joined = block.from ? runSource(*block.from) : RowSet::unit();
        std::vector<ExprId> outputs;
        for (const OutputColumn& column : block.columns)
            outputs.push_back(column.expr);

        bool windowsDone = block.windows.empty();
        const auto addWindows = [&] {
            Columns values;
            for (const ExprId window : windowsDone ? std::vector<ExprId>() : block.windows)
                values.push_back(m_evaluator.window(rows, window));
            if (!std::exchange(windowsDone, true))
                rows = RowSet::extended(rows, m_query, block.windows, values);
        };
        for (const Stage& stage : stagesOf(m_query, id)) {
            if (stage.kind > StageKind::Having)
                addWindows();
            rows = run.stages.emplace_back(runStage(m_evaluator, block, stage, rows)).output;
        }
        addWindows();
        run.result = tableOf(m_evaluator.values(rows, outputs), rows->size());
    }

    SharedRowSet runSource(Source source)
    {
        if (const auto* relation = std::get_if<RelationId>(&source))
            return m_run.relations[*relation] = RowSet::of(*relation, m_evaluator.rowsOf(m_query[*relation]));
        const JoinId id = std::get<JoinId>(source);
        const Join& join = m_query[id];
        const SharedRowSet left = runSource(join.left);
        if (const auto* right = std::get_if<RelationId>(&join.right);
            right && isLateralOver(*right, *left) && !preserves(join.kind, Side::Right)) {
            const auto [table, owners] = m_evaluator.lateral(left, m_query[*right].block);
            m_run.relations[*right] = RowSet::of(*right, table);
            return m_run.joins[id]
                .emplace(runLateralJoin(m_evaluator, id, left, m_run.relations[*right], owners))
                .output;
        }
        const SharedRowSet right = runSource(join.right);
        constexpr std::size_t worthReporting = 50'000;
        if (left->size() * right->size() > worthReporting)
            m_evaluator.progress().report("Joining " + describe(m_query, join.right));
        return m_run.joins[id].emplace(runJoin(m_evaluator, id, left, right, m_options.pairing)).output;
    }

    bool isLateralOver(RelationId id, const RowSet& left) const
    {
        const Relation& relation = m_query[id];
        return relation.readsBlock() && m_query[relation.block].repeats()
               && std::ranges::all_of(m_query[relation.block].outerColumns,
                                      [&left](ColumnRef column) { return left.has(column.relation); });
    }

    const BoundQuery& m_query;
    const RunOptions& m_options;
    QueryRun m_run;
    Evaluator m_evaluator;
};

}  // namespace

QueryRun runQuery(Engine& engine, const BoundQuery& query, const TableReader& tables, const RunOptions& options)
{
    return Runner(engine, query, tables, options).run();
}

Value constantValue(Engine& engine, const BoundQuery& query, ExprId id, const TableReader& tables)
{
    if (const auto* literal = query[id].as<Literal>())
        return literal->value;
    if (query[id].relationMask != 0 || (query[id].hasSubquery && !tables))
        throw cannotRun("This is not a constant.", query[id].range);
    const RunOptions options;
    return Runner(engine, query, tables, options).constant(id);
}

}  // namespace joinlens
