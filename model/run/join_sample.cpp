#include "model/run/join_sample.h"

namespace joinlens {

void addOutputs(JoinSample& sample, const Join& join)
{
    for (std::size_t left = 0; left < sample.left.size(); ++left) {
        for (std::size_t right = 0; right < sample.right.size(); ++right) {
            const bool hasItsRow = (join.form == JoinForm::Membership || join.matching == Matching::Semi)
                                   && !sample.outputs.empty() && sample.outputs.back().left == left;
            if (sample.pairs[left][right].truth == Truth::True && !hasItsRow && join.matching != Matching::Anti)
                sample.outputs.push_back({left, right});
        }
        if (sample.left[left].lonely && preserves(join.kind, Side::Left))
            sample.outputs.push_back({left, std::nullopt});
    }
    for (std::size_t right = 0; right < sample.right.size(); ++right) {
        if (sample.right[right].lonely && preserves(join.kind, Side::Right))
            sample.outputs.push_back({std::nullopt, right});
    }
}

}  // namespace joinlens
