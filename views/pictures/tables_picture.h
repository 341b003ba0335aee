#pragma once

#include "views/pictures/picture.h"

namespace joinlens {

/// A small table as it is printed.
struct PrintedTable {
    QString name;
    QStringList columns;
    std::vector<std::vector<std::optional<QString>>> rows;  // Nothing for NULL.
    QStringList notes;                                      // Its keys, and what is left out.
};

/// From the first page alone, so the UI thread may call these.
PrintedTable printedTable(const QString& name, const Listing& rows, std::size_t mostRows);
/// The tables that are given, and none that a query fills.
std::vector<PrintedTable> givenTables(const Report& report, std::size_t mostRows);

/// Side by side, and in further rows where they would pass that width.
Picture tablesPicture(const std::vector<PrintedTable>& tables, double widest);
/// In as many rows as let them be shown largest there.
Picture tablesPicture(const std::vector<PrintedTable>& tables, QSizeF room);

}  // namespace joinlens
