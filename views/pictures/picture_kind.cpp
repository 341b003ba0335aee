#include "views/pictures/picture_kind.h"

#include "model/session/engine_parts.h"
#include "model/session/session.h"

#include <algorithm>
#include <cassert>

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

PictureSubject structureOf(PictureSubject subject)
{
    auto report = std::make_shared<Report>(*subject.report);
    report->server.reset();
    const auto own = std::ranges::find(report->queries, subject.query->statement, &QueryReport::statement);
    assert(own != report->queries.end());
    *own = withoutData(*subject.query);
    subject.query = &*own;
    subject.report = std::move(report);
    subject.followedRecord.reset();
    subject.showsKeys = true;
    return subject;
}

double zoomToFit(QSizeF picture, QSizeF room)
{
    return std::min({1.0, room.width() / picture.width(), room.height() / picture.height()});
}

}  // namespace joinlens
