#pragma once

#include "views/export/export_options.h"
#include "views/pictures/picture.h"

namespace joinlens {

/// A query, with what is selected in it.
struct ExportSubject {
    std::shared_ptr<const Report> report;
    const QueryReport* query = nullptr;
    std::optional<JoinId> join = {};
    const kylin::Match* match = nullptr;
    TreeOptions tree = {};
    Pins pins = {};
};

/// Why the query has no such picture; empty if it has.
std::string_view whyNoPicture(const ExportSubject& subject, PictureKind kind);
/// The picture alone, with no name cut short. Throws `Interrupted` and `SqlError`.
Picture diagramOf(SqliteHost& engine, const ExportSubject& subject, PictureKind kind, bool hideValues);
/// The picture with all that the options put around it.
Picture sheetOf(SqliteHost& engine, const ExportSubject& subject, const ExportOptions& options);

struct Callout {
    int number = 0;
    QString title;
    QString message;  // Empty if values are hidden, since it may quote some.
};

std::vector<Callout> calloutsOf(const QueryReport& query, bool hideValues);
QString cellText(const Grid& grid, std::size_t row, std::size_t column, bool hideValues);
QString footerText(const QueryReport& query, bool hideValues);

}  // namespace joinlens
