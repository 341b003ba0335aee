#pragma once

#include "model/base/files.h"
#include "model/present/tree.h"
#include "model/project/export_choices.h"
#include "model/session/document_content.h"

namespace joinlens {

struct Lesson;

/// By their keys in the tree, whether the groups that the user has folded or unfolded are open.
using Folds = std::map<std::string, bool>;

/// A script or a workspace, with what it takes to save it as it came.
struct DocumentFile {
    DocumentContent content;
    std::string name;  // For titles and messages.
    std::string path;  // Empty if it has no file of its own.
    Encoding encoding = {};
    bool example = false;  // Or a lesson.
    Pins pins = {};
    std::shared_ptr<const Lesson> lesson = {};
    std::string fingerprint = {};  // Of its file, as it was read or last written.
    Folds folds = {};
    ExportChoices exporting = {};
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
/// A script that is not Unicode is read in the encoding `otherwise`.
DocumentFile openDocument(const std::string& source, const Encoding& otherwise = Encoding::windows1252());
/// For a script that is not Unicode.
std::string encodingNotice(const DocumentFile& document);
/// Whether its file now holds something else than when it was read or last written. False if the file is gone.
bool differsOnDisk(const DocumentFile& document);
/// A workspace if the path says so. Else the script alone, in its encoding, or in UTF-8 if that lacks a character.
/// Throws `FileError`.
void saveDocument(DocumentFile& document, const std::string& path);

}  // namespace joinlens
