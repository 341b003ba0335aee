#pragma once

#include "model/base/tone.h"
#include "model/session/finding_groups.h"

#include <map>

namespace joinlens {

/// Text that may stand for rows, which a click then opens.
struct Figure {
    std::string text;
    std::optional<RowChoice> rows = {};
};

struct CountBar {
    std::array<Count, 3> counts{};  // Left only, matched, right only.
    std::array<bool, 3> kept{};
    std::array<Figure, 3> labels;
};

enum class NodeKind { Table, Join, Filter, Operation, Group, Result };

struct TreeNode {
    NodeKind kind = NodeKind::Table;
    Step step;
    SourceRange range = {};
    std::string title = {};
    SourceRange definition = {};  // Of a CTE or subquery.
    std::string alias = {};
    std::string partner = {};  // Of a join: what it adds.
    std::string sql = {};
    std::vector<std::vector<Figure>> details = {};  // Lines of figures.
    std::vector<Badge> badges = {};
    std::vector<int> findings = {};  // Their numbers.
    std::vector<Note> notes = {};
    std::string key = {};  // Outlives a re-parse, for as long as the node's table or clause keeps its name.
    std::optional<CountBar> bar = {};
    std::array<bool, 3> symbol{};  // Of a join: which parts of its two circles it keeps, as written.
    std::array<bool, 3> inEffect{};
    bool dropsPaddedRows = false;
    bool matchesModel = false;

    std::vector<int> inputs = {};  // The first is on the spine.
    std::optional<int> body = {};  // Of a group that is open.
    std::string foldKey = {};      // Of a group that can fold; it outlives a re-parse.
    std::optional<Count> rows = {};
    std::vector<Figure> outflow = {};  // For the edge that leaves it.
};

/// The join tree as it is shown, in words. Nodes come after their inputs, so the last is the root.
struct Tree {
    std::vector<TreeNode> nodes;
    std::vector<std::pair<int, int>> causes;  // From the node that drops padded rows to the join that made them.
    std::string caption;                      // Says if rows are generated or tables inferred.

    /// The innermost node whose text holds the offset.
    std::optional<int> nodeAt(int offset) const;
    std::optional<int> nodeOf(Step step) const;
};

/// Where the user has put a node's top left corner.
struct Pin {
    double x = 0;
    double y = 0;

    bool operator==(const Pin&) const = default;
};
/// By the nodes' keys.
using Pins = std::map<std::string, Pin>;
constexpr double farthestPin = 100'000;

/// Which groups start folded. One that holds `TreeOptions::inSight` is open with the last two.
enum class Folding { Deep, WithoutFindings, All };

struct TreeOptions {
    std::map<std::string, bool> opened = {};  // The groups that the user has folded or unfolded.
    bool tablesForPassThroughs = false;       // A CTE that only picks a table's columns is drawn as that table.
    Folding folding = Folding::Deep;
    std::optional<Step> inSight = {};
    std::optional<std::size_t> model = {};  // Whose matched joins light up; the first that matches if not set.
};

Tree treeOf(const QueryReport& query, const TreeOptions& options = {});

/// That of the finding with the largest effect; else the last that acts as another type, since that is where the cause
/// starts; else that of the first finding; else the last of all.
std::optional<JoinId> mostTellingJoin(const QueryReport& query);

}  // namespace joinlens
