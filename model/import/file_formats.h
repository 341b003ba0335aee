#pragma once

#include "model/import/import_options.h"
#include "model/import/loaded_file.h"

#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

/// What a file's format is told by.
struct FileHead {
    std::string path;
    std::string suffix;  // Before any .gz
    std::string bytes;   // The first few, unpacked.
    bool gzipped = false;

    std::string text() const { return decode(bytes, detectEncoding(bytes)); }
};

/// Tells by its name whether a column is likely to be used. Empty if any is.
using LikelyColumns = std::function<bool(const std::string& name)>;

/// One kind of data file. Its functions throw `FileError`.
struct DataFormat {
    std::vector<std::string> suffixes;
    /// A file that starts with these bytes is one, whatever else it looks like.
    std::string_view signature = {};
    /// Otherwise the first format that takes the file reads it.
    bool (*takes)(const FileHead& head) = nullptr;
    LoadedFile (*read)(const DataFile& file, const Progress& progress) = nullptr;
    /// In place of that, if the format must go through all of a file at first, but can leave some columns there.
    LoadedFile (*readSome)(const DataFile& file, const LikelyColumns& likely, const Progress& progress) = nullptr;
    /// For a file that unpacks to more than `mostBytes`, if the format can leave its rows on the disk.
    LoadedFile (*readLarge)(const DataFile& file, std::size_t mostBytes, const Progress& progress) = nullptr;

    bool countsInFolders = true;
    bool hasOptions = false;         // It leaves something to be guessed.
    bool namesItsTables = false;     // If not, the file's name does.
    bool mayBeSchema = false;        // Its text can be read for declarations alone.
    bool mayBeLocked = false;        // A failure to read it may pass.
    bool readsBesideOthers = false;  // On any thread, since it reports no progress of its own.
};

/// By the file's first bytes and its name. Throws `FileError`, which names the format if it is a well-known other one.
const DataFormat& formatOf(const std::string& path);
/// By its name alone.
bool namesItsTables(const std::string& path);
/// Of the files in a folder that count as data.
const std::vector<std::string>& dataSuffixes();
/// Whether it says of itself that it is a dump. False if it cannot be read.
bool isDumpFile(const std::string& path);

/// What a file's one table is called: "Order lines (2).csv.gz" gives Order_lines_2.
std::string tableNameOfFile(const std::string& path);
/// That, unless the user has given it a name.
std::string tableNameOf(const DataFile& file);
/// A name that can be typed without quotes.
std::string plainName(const std::string& name);

}  // namespace joinlens
