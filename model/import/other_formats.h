// These throw `FileError` for a well-known format that is not read, and say what to do about it.

#pragma once

#include "model/import/file_formats.h"

namespace joinlens {

void refuseOtherBinary(const FileHead& head);
void refuseOtherText(const FileHead& head);
/// For a format that cannot be read gzipped.
void requireUnpacked(const FileHead& head);

}  // namespace joinlens
