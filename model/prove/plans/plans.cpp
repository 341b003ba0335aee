// Makes plans. One that plainly has no rows becomes the empty union.

#include "model/prove/plans/algebra.h"
#include "model/prove/plans/stored_tables.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace joinlens::prove {

int fixedColumns(Plan plan)
{
    if (plan->kind == PlanKind::Pass)
        return plan->produces;
    return plan->isSelect() || plan->kind == PlanKind::Union ? 0 : plan->width;
}

Plan Algebra::scan(const StoredTable* table)
{
    return intern(PlanNode{.kind = PlanKind::Scan, .width = static_cast<int>(table->columns.size()), .table = table});
}

Plan Algebra::select(Select parts)
{
    const auto width = static_cast<int>(parts.outputs.size());
    parts.where = asFilters(parts.where);
    const auto givesNoRow = [](const Input& input) { return !input.optional && input.plan->isEmpty(); };
    if (std::ranges::any_of(parts.inputs, givesNoRow) || parts.where == Terms{truth(false)})
        return unionAll({}, width);

    // A key tells no rows apart if it is the same in all of them, or if they are all told apart anyway.
    const Vars own = parts.vars();
    Terms keys;
    for (const Term key : parts.keys) {
        if (shareAny(key->is.free, own) && !parts.keepsAllRows())
            appendOnce(keys, key);
    }
    parts.keys = std::move(keys);
    return intern(PlanNode{.kind = PlanKind::Select, .width = width, .select = std::move(parts)});
}

Plan Algebra::unionAll(const std::vector<Plan>& branches, int width)
{
    std::vector<Plan> flat;
    for (const Plan branch : branches)
        append(flat, branch->kind == PlanKind::Union ? branch->children : std::vector{select(asSelect(branch))});
    if (flat.size() == 1)
        return flat[0];
    return intern(PlanNode{.kind = PlanKind::Union, .width = width, .children = std::move(flat)});
}

Plan Algebra::operation(PlanNode node)
{
    if (node.kind == PlanKind::Pass) {
        node.width = node.produces + node.children[0]->width - node.consumed;
        if (node.children[0]->isEmpty())
            return unionAll({}, node.width);
    }
    return intern(std::move(node));
}

Plan Algebra::withChildren(Plan plan, std::vector<Plan> children, Terms arguments)
{
    if (plan->kind == PlanKind::Union)
        return unionAll(children, plan->width);
    PlanNode changed = *plan;
    changed.children = std::move(children);
    changed.arguments = std::move(arguments);
    return operation(std::move(changed));
}

Select Algebra::asSelect(Plan plan)
{
    if (plan->isSelect())
        return plan->select;
    const Input all = newInput(plan);
    return {.inputs = {all}, .outputs = columns(all)};
}

Plan Algebra::narrowed(Plan plan, const std::vector<int>& places)
{
    if (plan->isSelect()) {
        Select fewer = plan->select;
        fewer.outputs.clear();
        for (const int place : places)
            fewer.outputs.push_back(plan->select.outputs[place]);
        return select(std::move(fewer));
    }
    if (plan->kind == PlanKind::Union) {
        std::vector<Plan> branches;
        for (const Plan branch : plan->children)
            branches.push_back(narrowed(branch, places));
        return unionAll(branches, static_cast<int>(places.size()));
    }
    if (plan->kind != PlanKind::Pass)
        return plan;
    std::vector<int> inChild(plan->consumed);
    std::iota(inChild.begin(), inChild.end(), 0);
    for (std::size_t i = plan->produces; i < places.size(); ++i)
        inChild.push_back(places[i] - plan->produces + plan->consumed);
    PlanNode fewer = *plan;
    fewer.children = {narrowed(plan->children[0], inChild)};
    return operation(std::move(fewer));
}

}  // namespace joinlens::prove
