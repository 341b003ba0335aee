#include "views/export/comparison_sheet.h"

#include "model/base/files.h"
#include "model/base/text.h"
#include "model/present/comparison_words.h"
#include "views/export/export_file.h"
#include "views/export/page.h"
#include "views/export/rows_picture.h"
#include "views/pictures/compact_tree_picture.h"
#include "views/pictures/tree_picture.h"

#include <QSet>

#include <algorithm>
#include <cmath>

namespace joinlens {

namespace {

/// What gives way, so that a page needs less shrinking. Each includes the one before.
enum class Saving { None, CompactTrees, CommonLines };

class ComparisonPainter {
public:
    /// It keeps to the width of a page as far as its trees allow.
    ComparisonPainter(const ScriptComparison& compared, const ExportOptions& options,
                      std::optional<double> pageWidth = {}, Saving saving = Saving::None)
        : m_compared(compared), m_comparison(compared.comparison), m_options(options), m_saving(saving),
          m_trees(treesOf(compared, pageWidth ? halfOf(*pageWidth) : 620, saving)),
          m_half(std::max({pageWidth ? halfOf(*pageWidth) : 460, m_trees[0].size.width(), m_trees[1].size.width()}))
    {
    }

    Picture paint() &&
    {
        addText(m_options.title.empty() ? "Before and after" : qs(m_options.title), TextStyle::Title);
        m_y += 6;
        addVerdicts();
        addPair({heading("Before: the first query"), heading("After: the second query")}, 4);
        addPair({sqlBlock(0), sqlBlock(1)}, 0);
        addPair({centred(m_trees[0]), centred(m_trees[1])}, 6);
        if (m_comparison.onData)
            addRows(*m_comparison.onData);
        // The user's own rows say more.
        if (m_comparison.counterexample && !(m_comparison.onData && m_comparison.onData->differs()))
            addExample(*m_comparison.counterexample);
        if (m_options.footer)
            addFooter();
        m_sheet.size = {std::ceil(width() + 2 * edge), std::ceil(m_y + 8)};
        m_sheet.hotspots.clear();
        m_sheet.dark = m_options.dark;
        return std::move(m_sheet);
    }

private:
    static constexpr double edge = 20;
    static constexpr double gutter = 28;
    static constexpr double leading = 19;

    static double halfOf(double pageWidth) { return std::floor((pageWidth - gutter) / 2 - edge); }

    static std::array<Picture, 2> treesOf(const ScriptComparison& compared, double room, Saving saving)
    {
        constexpr std::size_t mostWholeCards = 14;
        const std::array trees{comparedTree(compared, 0), comparedTree(compared, 1)};
        const bool areCompact =
            saving != Saving::None || std::max(trees[0].nodes.size(), trees[1].nodes.size()) > mostWholeCards;
        const auto draw = [&](std::size_t side) {
            return areCompact ? compactTreePicture(trees.at(side), partingIn(compared, side), room)
                              : treePicture(trees.at(side), {}, Labels::Whole);
        };
        return {draw(0), draw(1)};
    }

    double width() const { return 2 * m_half + gutter; }

    void addText(const QString& text, TextStyle style = TextStyle::Body, QColor color = theme::ink, double indent = 0)
    {
        const double height = style == TextStyle::Title ? 26 : leading;
        for (const QString& line : wrapped(text, style, width() - indent, 100)) {
            m_sheet.text({edge + indent, m_y + height / 2}, line, style, color);
            m_y += height;
        }
    }

    void addHeadline(const Headline& headline)
    {
        const QRectF pill = m_sheet.pill({edge, m_y + leading / 2}, qs(headline.badge.text), headline.badge.tone);
        addText(qs(headline.title), TextStyle::Bold, theme::ink, pill.width() + 8);
        m_y += 4;
    }

    void addVerdicts()
    {
        if (const std::string scope = sentenceOnScope(m_compared); !scope.empty()) {
            addText(qs(scope));
            m_y += 10;
        }
        const std::optional<DataComparison>& data = m_comparison.onData;
        if (data) {
            addHeadline(headlineOf(*data));
            for (const std::string& sentence : sentencesOn(*data))
                addText(qs(sentence));
            m_y += 10;
        }
        addHeadline(headlineOf(m_comparison));
        if (const std::optional<Proof>& proof = m_comparison.proof) {
            for (std::size_t i = 0; i < proof->steps.size(); ++i) {
                m_sheet.text({edge, m_y + leading / 2}, QString("%1.").arg(i + 1), TextStyle::Body, theme::muted);
                addText((proof->steps[i].query == 0 ? "Before: " : "After: ") + qs(proof->steps[i].words),
                        TextStyle::Body, theme::ink, 26);
            }
            if (!proof->assumptions.empty())
                addText(qs(assumptionsOf(*proof)));
        }
        for (const std::string& reason : m_comparison.reasons)
            addText(qs(reason));
        if (needsOwnWordsForNoData(m_comparison))
            addText("They are not compared on the data. "
                    + (m_options.values() == DataValues::Shown ? qs(m_comparison.whyNotOnData) : ""));
        m_y += 14;
    }

    void addPair(const std::array<Picture, 2>& parts, double gap)
    {
        m_sheet.add(parts[0], {edge, m_y});
        m_sheet.add(parts[1], {edge + m_half + gutter, m_y});
        m_y += std::max(parts[0].size.height(), parts[1].size.height()) + gap;
    }

    Picture heading(const QString& text) const
    {
        Picture picture;
        picture.text({0, 10}, text, TextStyle::Bold, theme::ink);
        picture.size = {m_half, 20};
        return picture;
    }

    Picture centred(const Picture& part) const
    {
        Picture picture;
        picture.add(part, {(m_half - part.size.width()) / 2, 0});
        picture.size = {m_half, part.size.height()};
        return picture;
    }

    QStringList sqlLines(std::size_t side) const
    {
        const QueryReport& query = m_compared.query(side);
        return qs(textIn(*query.script->text, query.statement->range)).remove('\r').replace('\t', "  ").split('\n');
    }

    // Lines that the other query lacks are marked. Of a long query, the others give way to them.
    Picture sqlBlock(std::size_t side) const
    {
        constexpr qsizetype mostLines = 30;
        const TextStyle style = m_options.paper ? TextStyle::SmallMono : TextStyle::Mono;
        const double lineHeight = m_options.paper ? 15 : leading;
        const QStringList lines = sqlLines(side);
        const bool isWhole = lines.size() <= mostLines && m_saving != Saving::CommonLines;
        QSet<QString> others;
        for (const QString& line : sqlLines(1 - side))
            others.insert(line.simplified().remove(';'));
        const auto isOwn = [&](qsizetype i) {
            return i >= 0 && i < lines.size() && !others.contains(lines[i].simplified().remove(';'));
        };
        std::vector<std::pair<QString, bool>> shown;
        for (qsizetype i = 0; i < lines.size() && std::ssize(shown) <= mostLines; ++i) {
            if (isWhole || isOwn(i - 1) || isOwn(i) || isOwn(i + 1)) {
                const QString line = lines[i].isEmpty() ? " " : lines[i];
                for (const QString& part : wrapped(line, style, m_half - 36, 12))
                    shown.emplace_back(part, isOwn(i));
            } else if (shown.empty() || shown.back().first != "…") {
                shown.emplace_back("…", false);
            }
        }
        if (std::ssize(shown) > mostLines) {
            shown.resize(mostLines);
            shown.emplace_back("…", false);
        }
        Picture block;
        block.size = {m_half, lineHeight * static_cast<double>(shown.size()) + 16};
        block.box({{}, block.size}, 8, theme::chrome, {theme::rule});
        double y = 8;
        for (const auto& [text, marked] : shown) {
            if (marked) {
                const QColor color = theme::toneColor(side == 0 ? RowTone::RightOnly : RowTone::Matched);
                block.box({1, y, m_half - 2, lineHeight}, 0, theme::faded(color, 0.14));
                block.text({8, y + lineHeight / 2}, side == 0 ? "−" : "+", style, theme::muted);
            }
            block.text({24, y + lineHeight / 2}, text, style, theme::ink);
            y += lineHeight;
        }
        return block;
    }

    void addRows(const DataComparison& data)
    {
        const RowsStyle style{.width = m_half, .mostRows = 6, .values = m_options.values()};
        addPair(
            {rowsPicture("Result before", data.results[0], style), rowsPicture("Result after", data.results[1], style)},
            16);
        if (data.differences.size() == 0)
            return;
        addPair({rowsPicture(qs("Rows that differ: " + differenceCounts(data)), data.differences,
                             {.width = width(), .mostRows = 12, .values = m_options.values(), .countsRows = false}),
                 Picture()},
                16);
    }

    // Its rows are made up, so they are never hidden.
    void addExample(const Counterexample& example)
    {
        const auto draw = [this](const QString& title, const NamedRows& rows) {
            return rowsPicture(title, listingOf(gridOf(rows), Progress()), {.width = m_half, .mostRows = 8});
        };
        addText("The small database", TextStyle::Bold);
        m_y += 6;
        for (std::size_t i = 0; i < example.tables.size(); i += 2) {
            const auto table = [&](std::size_t at) {
                return at < example.tables.size() ? draw(qs(example.tables[at].name), example.tables[at]) : Picture();
            };
            addPair({table(i), table(i + 1)}, 12);
        }
        addPair({draw("Its result before", example.results[0]), draw("Its result after", example.results[1])}, 16);
    }

    void addFooter()
    {
        m_sheet.line({edge, m_y}, {edge + width(), m_y}, {theme::rule});
        m_y += 6;
        addText(QString("JoinLens · dialect: %1 · %2%3")
                    .arg(qs(m_compared.reports[0]->script->dialect->title),
                         m_comparison.onData ? "supplied data" : "not run on data",
                         m_options.values() == DataValues::Hidden ? " · values hidden" : ""),
                TextStyle::Small, theme::muted);
    }

    const ScriptComparison& m_compared;
    const Comparison& m_comparison;
    const ExportOptions& m_options;
    Saving m_saving;
    std::array<Picture, 2> m_trees;
    double m_half;  // The width of each query's side.
    Picture m_sheet;
    double m_y = edge;
};

const ExportFormat& sheetFormatOf(const std::string& path)
{
    const auto format = std::ranges::find(exportFormats(), fileSuffix(path), &ExportFormat::suffix);
    if (format == exportFormats().end() || !format->encode)
        throw FileError(path, "a comparison's name must end in .svg, .png or .pdf");
    return *format;
}

// The first layout that can be read, or else that with the largest text.
Picture comparisonOnPaper(const ScriptComparison& compared, const ExportOptions& options, const Paper& paper)
{
    Picture best;
    double bestZoom = 0;
    for (const Saving saving : {Saving::None, Saving::CompactTrees, Saving::CommonLines}) {
        for (const Qt::Orientation longSide : {Qt::Vertical, Qt::Horizontal}) {
            const QSizeF room = printableSize(paper, longSide);
            const auto sheetAt = [&](double width) {
                return ComparisonPainter(compared, options, width, saving).paint();
            };
            const double zoom = zoomThatFits(room, [&](double width) { return sheetAt(width).size; });
            if (zoom <= bestZoom)
                continue;
            bestZoom = zoom;
            best = pageWith(sheetAt(room.width() / zoom), paper, longSide, zoom);
            if (smallTextNotice(best, paper).empty())
                return best;
        }
    }
    return best;
}

}  // namespace

Picture comparisonSheetOf(const ScriptComparison& compared, const ExportOptions& options)
{
    if (compared.hasErrors())
        throw SqlError("no-picture", "there is no picture, since a script has an error", {});
    return options.paper ? comparisonOnPaper(compared, options, *options.paper)
                         : ComparisonPainter(compared, options).paint();
}

void checkComparisonPath(const std::string& path)
{
    sheetFormatOf(path);
}

std::string exportComparison(const ScriptComparison& compared, const ExportOptions& options, const std::string& path)
{
    const Picture sheet = comparisonSheetOf(compared, options);
    const QByteArray bytes = sheetFormatOf(path).encode(sheet, options);
    writeFile(path, {bytes.constData(), static_cast<std::size_t>(bytes.size())});
    return options.paper ? smallTextNotice(sheet, *options.paper, "Leave out --paper to keep its full size.") : "";
}

}  // namespace joinlens
