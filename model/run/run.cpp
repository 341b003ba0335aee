#include "model/run/run.h"

namespace joinlens {

std::vector<Suggestion> Run::suggestions(const BoundQuery& query, RelationId first, RelationId second,
                                         const Catalog& catalog, const Progress& progress) const
{
    const Joinable one = joinableOf(query, first, grid({first}, progress));
    const Joinable other = joinableOf(query, second, grid({second}, progress));
    return suggestJoins(one, other, catalog, query.dialect, progress);
}

}  // namespace joinlens
