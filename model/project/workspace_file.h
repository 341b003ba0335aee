#pragma once

#include "model/project/document_file.h"

namespace joinlens {

// The .joinlens format; see docs/formats.md. Links in it are relative to the folder of `path`.

constexpr int workspaceFormat = 1;

std::string workspaceJson(const DocumentFile& document, const std::string& path);
/// Throws `FileError`.
DocumentFile workspaceFromJson(std::string_view text, const std::string& path);

}  // namespace joinlens
