#pragma once

#include "model/data/files.h"
#include "model/report/request.h"

namespace joinlens {

/// A script, with what it takes to save it as it came.
struct DocumentFile {
    Request request;
    std::string name;  // For titles and messages.
    std::string path;  // Empty if it has no file of its own.
    Encoding encoding = Encoding::Utf8;
    bool example = false;
};

struct Example {
    std::string id;
    std::string group;
    std::string title;
};

/// The first is the worked example that the window opens on.
const std::vector<Example>& examples();

/// A path, `example:ID`, or `-` for standard input. Throws `FileError`.
DocumentFile openDocument(const std::string& source);
/// In the document's encoding, or in UTF-8 if that lacks a character. Throws `FileError`.
void saveDocument(DocumentFile& document, const std::string& path);

}  // namespace joinlens
