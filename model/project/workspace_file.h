#pragma once

#include "model/project/document_file.h"

namespace joinlens {

// The .joinlens format; see docs/formats.md. Links in it are relative to the folder of `path`.

/// The newest that is read. It is written only with a connection, which a reader of format 1 would leave out unsaid.
constexpr int workspaceFormat = 2;

std::string workspaceJson(const DocumentFile& document, const std::string& path);
/// Throws `FileError`.
DocumentFile workspaceFromJson(std::string_view text, const std::string& path);

}  // namespace joinlens
