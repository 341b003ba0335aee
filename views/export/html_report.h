#pragma once

#include "views/export/export_options.h"

#include <QByteArray>

namespace joinlens {

/// One page that needs no other file: the chosen picture, the query's other pictures, its findings with their fixes,
/// and its result.
QByteArray htmlReportOf(const PictureSubject& whole, const ExportOptions& options, const Progress& progress);

}  // namespace joinlens
