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
    bool takesPaper = true;
    bool showsPicture = true;
    /// Of a format that holds just the sheet: what `write` does once that is drawn.
    QByteArray (*encode)(const Picture& sheet, const ExportOptions& options) = nullptr;
};

const std::vector<ExportFormat>& exportFormats();
/// By the path's ending. Throws `FileError`.
const ExportFormat& exportFormatOf(const std::string& path);
/// Returns what the user should know about the file, if anything. Throws what its format does, and `FileError`.
std::string exportFile(const PictureSubject& subject, const ExportOptions& options, const std::string& path,
                       const Progress& progress);

}  // namespace joinlens
