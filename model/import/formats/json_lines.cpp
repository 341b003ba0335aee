#include "model/import/formats/formats.h"
#include "model/import/json_lines_table.h"

namespace joinlens {

namespace {

bool takesJsonLines(const FileHead& head)
{
    return head.suffix == "jsonl" || head.suffix == "ndjson";
}

}  // namespace

DataFormat jsonLinesFormat()
{
    return {.suffixes = {"jsonl", "ndjson", "jsonl.gz", "ndjson.gz"}, .takes = takesJsonLines, .read = readJsonLines};
}

}  // namespace joinlens
