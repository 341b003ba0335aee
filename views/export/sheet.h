#pragma once

#include "views/export/export_options.h"

#include <QString>

#include <vector>

namespace joinlens {

/// The picture alone, with no name cut short. Throws `SqlError` if the query has none, and `Interrupted`.
Picture diagramOf(const PictureSubject& subject, const PictureKind& kind, DataValues values, const Progress& progress);
/// The picture with all that the options put around it.
Picture sheetOf(const PictureSubject& subject, const ExportOptions& options, const Progress& progress);

struct Callout {
    int number = 0;
    QString title;
    QString message;  // If values are hidden, only a finding has one.
};

std::vector<Callout> calloutsOf(const QueryReport& query, DataValues values);
QString cellText(const Cell& cell, const GridColumn& column, DataValues values);
/// What that picture shows.
QString sqlOf(const QueryReport& query, const PictureKind& kind);
QString keyTableTitle(const QueryReport& query, JoinId join);
QString footerText(const PictureSubject& subject, DataValues values);

}  // namespace joinlens
