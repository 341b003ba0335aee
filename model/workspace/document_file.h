#pragma once

#include "model/data/files.h"
#include "model/report/request.h"
#include "model/report/tree.h"

namespace joinlens {

struct Lesson;

/// A script or a workspace, with what it takes to save it as it came.
struct DocumentFile {
    Request request;
    std::string name;  // For titles and messages.
    std::string path;  // Empty if it has no file of its own.
    Encoding encoding = Encoding::Utf8;
    bool example = false;  // Or a lesson.
    Pins pins = {};
    std::shared_ptr<const Lesson> lesson = {};
};

struct Example {
    std::string id;
    std::string group;
    std::string title;
};

/// The first is the worked example that the window opens on.
const std::vector<Example>& examples();

bool isWorkspacePath(const std::string& path);
/// Whether `openDocument` is the way to open a file of this name.
bool isDocumentPath(const std::string& path);

/// A path, `example:ID`, `lesson:ID`, or `-` for standard input. Throws `FileError`.
DocumentFile openDocument(const std::string& source);
/// A workspace if the path says so. Else the script alone, in its encoding, or in UTF-8 if that lacks a character.
/// Throws `FileError`.
void saveDocument(DocumentFile& document, const std::string& path);

}  // namespace joinlens
