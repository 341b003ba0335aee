#pragma once

#include "views/export/export_options.h"

#include <QByteArray>

namespace joinlens {

/// One page that needs no other file: the chosen picture, the query's other pictures, its findings and its rows.
QByteArray htmlReportOf(const PictureSubject& subject, const ExportOptions& options, const Progress& progress);

}  // namespace joinlens
