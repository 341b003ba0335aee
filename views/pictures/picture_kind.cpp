#include "views/pictures/picture_kind.h"

#include "model/session/engine_parts.h"

#include <algorithm>

namespace joinlens {

extern const PictureKind treePictureKind;
extern const PictureKind graphPictureKind;
extern const PictureKind rowMatchingPictureKind;
extern const PictureKind totalsPictureKind;
extern const PictureKind timelinePictureKind;
extern const PictureKind pipelinePictureKind;
extern const PictureKind modelMatchPictureKind;

const std::vector<const PictureKind*>& pictureKinds()
{
    static const std::vector<const PictureKind*> all{
        &treePictureKind,     &graphPictureKind,    &rowMatchingPictureKind, &totalsPictureKind,
        &timelinePictureKind, &pipelinePictureKind, &modelMatchPictureKind,
    };
    return all;
}

const PictureKind* pictureNamed(std::string_view name)
{
    const auto found = std::ranges::find(pictureKinds(), name, &PictureKind::name);
    return found == pictureKinds().end() ? nullptr : *found;
}

PictureSubject subjectOf(SharedReport report, const QueryReport& query)
{
    PictureSubject subject{.report = std::move(report), .query = &query, .join = mostTellingJoin(query)};
    if (const kylin::QueryPart* part = kylinPart(query))
        subject.match = kylin::nearestFirst(part->matches).front();
    return subject;
}

}  // namespace joinlens
