#pragma once

#include "model/kylin/match.h"
#include "views/pictures/picture.h"

#include <QColor>
#include <QString>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace joinlens {

/// A query, with what is selected in it.
struct PictureSubject {
    SharedReport report;
    const QueryReport* query = nullptr;
    std::optional<JoinId> join = {};
    const kylin::Match* match = nullptr;
    std::optional<std::size_t> followedRecord = {};  // Among the events of a replay.
    TreeOptions tree = {};
    Pins pins = {};
    bool showsKeys = false;  // Declared ones, with the cardinality that follows from them.
};

/// With the join and the model that tell the most.
PictureSubject subjectOf(SharedReport report, const QueryReport& query);
/// With declared keys in place of all that comes from rows.
PictureSubject structureOf(PictureSubject subject);

struct PictureStyle {
    Labels labels = Labels::Short;
    DataValues values = DataValues::Shown;
    /// If it is valid, the picture will be shrunk to fit into it, and may choose a layout that needs less of that.
    QSizeF room = {};
};

/// How much a picture must shrink to fit. At most 1.
double zoomToFit(QSizeF picture, QSizeF room);

struct LegendEntry {
    QString text;
    QColor fill;  // Invalid for a line.
    Stroke stroke = {};
    bool isAboutRows = false;
};

/// The tab of a picture that needs no gestures but clicks on its nodes and counts.
struct PlainTab {
    const char* placeholder = "";
    /// Whether the tab is there. Always, if this is not set.
    bool (*appliesTo)(const BoundQuery& query) = nullptr;
};

/// One kind of picture, for the window, exports, lessons and the command line.
struct PictureKind {
    std::string_view name;  // As the command line and lessons have it.
    const char* tabTitle = "";
    const char* exportTitle = "";

    /// Why the query has no such picture; empty if it has.
    std::string_view (*whyNot)(const PictureSubject& subject) = nullptr;
    /// It may ask the query's run, or take long, so not on the UI thread. Throws `Interrupted` and `SqlError`.
    Picture (*draw)(const PictureSubject& subject, PictureStyle style, const Progress& progress) = nullptr;
    std::vector<LegendEntry> (*legend)() = nullptr;
    /// Null if Mermaid cannot draw it.
    std::string (*mermaid)(const PictureSubject& subject, const std::string& title, bool dark) = nullptr;

    bool marksFindings = false;
    bool inHtmlReport = false;
    bool ofWholeScript = false;
    /// Without this, a feature of the window gives it a tab.
    std::optional<PlainTab> plainTab = {};
    bool showsStructure = false;  // It needs no rows.
};

/// In the order of their tabs. The first is the default.
const std::vector<const PictureKind*>& pictureKinds();
/// Null if there is none.
const PictureKind* pictureNamed(std::string_view name);

}  // namespace joinlens
