#pragma once

#include "views/export/export_options.h"

#include <QByteArray>

#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

struct ExportFormat {
    std::string_view suffix;
    const char* title = "";
    /// The same input gives the same bytes, except as PDF. Throws `SqlError` if the query has no such picture, and
    /// `Interrupted`.
    QByteArray (*write)(const PictureSubject& subject, const ExportOptions& options,
                        const Progress& progress) = nullptr;
    /// Null for a picture, which goes to the clipboard as an image and as SVG.
    const char* mimeType = nullptr;
    bool previewsAsText = false;
};

const std::vector<ExportFormat>& exportFormats();
/// By the path's ending. Throws `FileError`.
const ExportFormat& exportFormatOf(const std::string& path);
/// Throws what its format does, and `FileError`.
void exportFile(const PictureSubject& subject, const ExportOptions& options, const std::string& path,
                const Progress& progress);

}  // namespace joinlens
