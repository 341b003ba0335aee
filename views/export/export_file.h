#pragma once

#include "views/export/sheet.h"

namespace joinlens {

/// By the path's ending. Throws `FileError`.
FileFormat fileFormatOf(const std::string& path);

/// The same input gives the same bytes, except as PDF. Throws `SqlError` if the query has no such picture.
QByteArray exportedBytes(SqliteHost& engine, const ExportSubject& subject, const ExportOptions& options,
                         FileFormat format);
/// Also throws `FileError`.
void exportFile(SqliteHost& engine, const ExportSubject& subject, const ExportOptions& options,
                const std::string& path);

/// One page that needs no other file: the chosen picture, the query's other pictures, its findings and its rows.
QByteArray htmlReportOf(SqliteHost& engine, const ExportSubject& subject, const ExportOptions& options);

}  // namespace joinlens
