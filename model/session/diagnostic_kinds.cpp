#include "model/session/diagnostic_kinds.h"

#include "model/findings/registry.h"
#include "model/ksqldb/report.h"
#include "model/kylin/report.h"
#include "model/session/file_notices.h"

#include <algorithm>

namespace joinlens {

namespace {

const FindingKind* kindOf(const Diagnostic& diagnostic)
{
    static const std::vector<FindingKind> kinds = [] {
        std::vector<FindingKind> all{{.code = "missing-data", .title = "Data is missing"},
                                     {.code = fileNoticeCode, .topic = Topic::DataFile}};
        for (const FindingRule* rule : findingRules())
            all.push_back(rule->kind);
        append(all, ksqldb::findingKinds());
        append(all, kylin::findingKinds());
        return all;
    }();
    const auto found = std::ranges::find(kinds, diagnostic.code, &FindingKind::code);
    return found == kinds.end() ? nullptr : &*found;
}

}  // namespace

std::string_view titleOf(const Diagnostic& diagnostic)
{
    if (const FindingKind* kind = kindOf(diagnostic); kind && !kind->title.empty())
        return kind->title;
    return diagnostic.severity == Severity::Info ? "Notice" : "Error";
}

Harm harmOf(const Diagnostic& diagnostic)
{
    const FindingKind* kind = kindOf(diagnostic);
    return kind ? kind->harm : Harm::Other;
}

Topic topicOf(const Diagnostic& diagnostic)
{
    const FindingKind* kind = kindOf(diagnostic);
    return kind ? kind->topic : Topic::General;
}

}  // namespace joinlens
