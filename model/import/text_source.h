#pragma once

#include "model/base/progress.h"

#include <string_view>

namespace joinlens {

/// A text in UTF-8 that need not be in memory all at once.
struct TextSource {
    using Take = std::function<void(std::string_view piece)>;

    /// Gives all of it, anew at each call. A piece may end within a character. Throws `FileError`.
    std::function<void(const Progress&, const Take&)> read;
    std::size_t likelySize = 0;
};

/// The text must outlive it.
TextSource textInMemory(std::string_view text);

class NotUtf8 : public FileError {
public:
    explicit NotUtf8(const std::string& path) : FileError(path, "it is not in UTF-8") {}
};

/// Of a file, gzipped or not, without its byte order mark. Reading it may throw `NotUtf8`.
TextSource textOfUtf8File(const std::string& path);

}  // namespace joinlens
