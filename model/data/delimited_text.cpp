#include "model/data/delimited_text.h"

#include "model/base/text.h"
#include "model/data/cell_values.h"

#include <csv.h>

#include <algorithm>
#include <map>

namespace joinlens {

namespace {

/// Feeds libcsv a line at a time, so that each row knows where it starts.
class Splitter {
public:
    explicit Splitter(char separator)
    {
        csv_init(&m_parser, CSV_REPALL_NL);
        csv_set_delim(&m_parser, separator);
        // Spaces in values are kept, since they explain missed joins.
        csv_set_space_func(&m_parser, [](unsigned char) { return 0; });
    }
    ~Splitter() { csv_free(&m_parser); }
    Splitter(const Splitter&) = delete;
    Splitter& operator=(const Splitter&) = delete;

    void read(std::string_view text, const Progress& progress)
    {
        const char lineEnd = text.find('\n') == std::string_view::npos ? '\r' : '\n';
        for (std::size_t at = 0; at < text.size(); ++m_line) {
            progress.tick(m_line);
            const std::size_t end = std::min(text.find(lineEnd, at), text.size() - 1) + 1;
            if (at == 0 && declaredSeparator(text))
                m_rowStart = m_cellStart = 2;
            else
                feed(text.substr(at, end - at));
            at = end;
        }
        feed("\n");
    }

    /// The line of a quote that is still open.
    std::optional<std::size_t> unclosedQuote() const { return m_rowEnded ? std::nullopt : std::optional(m_cellStart); }
    CellGrid grid() && { return std::move(m_grid); }

    static std::optional<char> declaredSeparator(std::string_view text)
    {
        text.remove_prefix(text.starts_with('"') ? 1 : 0);
        const bool declared =
            text.size() > 5 && equalsIgnoringCase(text.substr(0, 4), "sep=") && (isSpace(text[5]) || text[5] == '"');
        return declared ? std::optional(text[4]) : std::nullopt;
    }

private:
    void feed(std::string_view bytes)
    {
        const auto onCell = [](void* text, std::size_t size, void* data) {
            auto& self = *static_cast<Splitter*>(data);
            self.m_grid.addCell({static_cast<const char*>(text), size});
            self.m_cellStart = self.m_line;
        };
        const auto onRow = [](int /*terminator*/, void* data) {
            auto& self = *static_cast<Splitter*>(data);
            self.m_grid.endRow(self.m_rowStart);
            self.m_rowStart = self.m_cellStart = self.m_line + 1;
            self.m_rowEnded = true;
        };
        m_rowEnded = false;
        csv_parse(&m_parser, bytes.data(), bytes.size(), onCell, onRow, this);
    }

    csv_parser m_parser{};
    CellGrid m_grid;
    std::size_t m_line = 1;
    std::size_t m_rowStart = 1;
    std::size_t m_cellStart = 1;
    bool m_rowEnded = true;
};

// The share of rows that have the most common width, if that is more than one cell.
double evenness(const CellGrid& grid)
{
    std::map<std::size_t, std::size_t> rowsByWidth;
    for (std::size_t row = 0; row < grid.rows(); ++row)
        ++rowsByWidth[grid.width(row)];
    const std::size_t unsplit = rowsByWidth[1];
    rowsByWidth.erase(1);
    if (rowsByWidth.empty() || unsplit > std::max<std::size_t>(grid.rows() / 2, 3))
        return 0;
    const auto commonest = std::ranges::max_element(
        rowsByWidth, {}, [](const auto& entry) { return std::pair(entry.second, entry.first); });
    return static_cast<double>(commonest->second) / static_cast<double>(grid.rows());
}

CellGrid sampleOf(std::string_view text, char separator)
{
    Splitter splitter(separator);
    splitter.read(text, Progress());
    return std::move(splitter).grid();
}

// One column of numbers such as 1,5 under a heading.
bool isDecimalCommaColumn(const CellGrid& lines)
{
    for (std::size_t row = 1; row < lines.rows(); ++row) {
        if (!readNumber(lines.cell(row, 0), ','))
            return false;
    }
    return lines.rows() > 1 && lines.cell(0, 0).find(',') == std::string_view::npos;
}

}  // namespace

char detectSeparator(std::string_view text)
{
    if (const std::optional<char> declared = Splitter::declaredSeparator(text))
        return *declared;
    constexpr std::size_t sampleBytes = 1 << 16;
    if (text.size() > sampleBytes)
        text = text.substr(0, std::min(text.find('\n', sampleBytes), 4 * sampleBytes));
    char best = ',';
    double bestScore = 0;
    // Values often hold commas, so any other separator wins a tie.
    for (const char separator : {'\t', ';', '|', ','}) {
        const double score = evenness(sampleOf(text, separator));
        if (score > bestScore) {
            best = separator;
            bestScore = score;
        }
    }
    return best == ',' && isDecimalCommaColumn(sampleOf(text, ';')) ? ';' : best;
}

CellGrid splitDelimited(std::string_view text, char separator, const std::string& path, const Progress& progress)
{
    Splitter splitter(separator);
    splitter.read(text, progress);
    if (const std::optional<std::size_t> line = splitter.unclosedQuote())
        throw FileError(path + ":" + std::to_string(*line), "a quote opens on this line and is never closed");
    return std::move(splitter).grid();
}

}  // namespace joinlens
