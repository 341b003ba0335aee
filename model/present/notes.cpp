#include "model/present/notes.h"

#include "model/base/text.h"
#include "model/sql/lexer.h"

namespace joinlens {

namespace {

constexpr std::string_view marker = "-- note";

SourceRange lineAt(std::string_view script, int offset)
{
    const std::size_t before = offset == 0 ? std::string_view::npos : script.rfind('\n', offset - 1);
    return {static_cast<int>(before + 1), static_cast<int>(std::min(script.find('\n', offset), script.size()))};
}

std::optional<Note> noteOf(const BoundScript& script, const Token& comment)
{
    std::string_view rest = comment.text.substr(marker.size());
    const std::size_t closing = rest.starts_with('(') ? rest.find("):") : std::string_view::npos;
    if (closing == std::string_view::npos && !rest.starts_with(':'))
        return std::nullopt;
    Note note{{},
              closing == std::string_view::npos ? "" : std::string(trimmed(rest.substr(1, closing - 1))),
              comment.range,
              lineAt(*script.text, comment.range.begin)};
    note.text = trimmed(rest.substr(closing == std::string_view::npos ? 1 : closing + 2));
    // On a line of its own it is about what follows.
    if (trimmed(textIn(*script.text, {note.line.begin, comment.range.begin})).empty()) {
        const Token next = Lexer(*script.text, script.dialect, comment.range.end).next();
        note.line = next.kind == TokenKind::End ? note.line : lineAt(*script.text, next.range.begin);
    }
    return note;
}

const Relation* tableOf(const QueryReport& query, const TreeNode& node)
{
    const auto* id = std::get_if<RelationId>(&node.step);
    return id ? &query.query()[*id] : nullptr;
}

// Of the nodes that start on the line, a join comes first, then a filter or the like, then a table.
std::optional<int> nodeOnLine(const Tree& tree, SourceRange line)
{
    const auto rank = [](const TreeNode& node) {
        return node.kind == NodeKind::Join
                   ? 3
                   : (node.kind == NodeKind::Result ? 0 : (std::holds_alternative<RelationId>(node.step) ? 1 : 2));
    };
    std::optional<int> best;
    for (int i = 0; i < std::ssize(tree.nodes); ++i) {
        if (line.touches(tree.nodes[i].range.begin) && (!best || rank(tree.nodes[i]) >= rank(tree.nodes[*best])))
            best = i;
    }
    return best;
}

int nodeFor(const QueryReport& query, const Tree& tree, const Note& note)
{
    std::optional<int> named;
    for (int i = 0; i < std::ssize(tree.nodes) && !note.table.empty(); ++i) {
        const Relation* table = tableOf(query, tree.nodes[i]);
        if (table && (equalsIgnoringCase(table->alias, note.table) || equalsIgnoringCase(table->name, note.table))
            && (!named || note.line.touches(table->range.begin)))
            named = i;
    }
    if (const std::optional<int> node = named ? named : nodeOnLine(tree, note.line))
        return *node;
    return tree.nodeAt(note.line.begin).value_or(tree.nodes.size() - 1);
}

// After the last token that lies wholly on the line from `begin` on, and before `limit`.
int endOfTokens(const BoundScript& script, int begin, int limit)
{
    Lexer lexer(*script.text, script.dialect, begin);
    int end = begin;
    for (Token token = lexer.next(); token.kind != TokenKind::End && token.range.end <= limit; token = lexer.next())
        end = token.range.end;
    return end;
}

}  // namespace

void collectNotes(Report& report)
{
    for (const Token& comment : commentsStarting(*report.script->text, report.script->dialect, marker)) {
        const std::optional<Note> note = noteOf(*report.script, comment);
        const auto owner =
            !note ? report.queries.end()
                  : std::ranges::upper_bound(report.queries, note->line.end, {},
                                             [](const QueryReport& query) { return query.statement->range.begin; });
        if (note && owner != report.queries.begin() && std::prev(owner)->statement->range.end >= note->line.begin)
            std::prev(owner)->notes.push_back(*note);
    }
}

void placeNotes(const QueryReport& query, Tree& tree)
{
    for (const Note& note : query.notes)
        tree.nodes[nodeFor(query, tree, note)].notes.push_back(note);
}

std::vector<TextEdit> noteEdits(const QueryReport& query, const Tree& tree, int node, std::string text)
{
    const std::string& script = *query.script->text;
    const TreeNode& annotated = tree.nodes[node];
    const Relation* table = tableOf(query, annotated);
    std::ranges::replace_if(text, isSpace, ' ');
    const bool named = table && !table->alias.empty() && table->alias.find_first_of(")\r\n") == std::string::npos;
    const std::string comment =
        std::string(marker) + (named ? "(" + table->alias + "): " : ": ") + std::string(trimmed(text));
    if (!annotated.notes.empty()) {
        SourceRange range = annotated.notes.back().range;
        while (trimmed(text).empty() && range.begin > 0 && script[range.begin - 1] == ' ')
            --range.begin;
        return {{range, trimmed(text).empty() ? "" : comment}};
    }
    if (trimmed(text).empty() || !query.statement->range.encloses(annotated.range))
        return {};

    // A node that shares its line with one that would take the note gets a line of its own.
    const int begin = annotated.range.begin;
    const SourceRange line = lineAt(script, begin);
    std::vector<TextEdit> edits;
    int limit = line.end;
    for (const TreeNode& other : named || nodeOnLine(tree, line) == node ? std::span<const TreeNode>() : tree.nodes) {
        if (other.range.begin > begin && (!tableOf(query, other) || annotated.kind == NodeKind::Result))
            limit = std::min(limit, other.range.begin);
        else if (other.range.begin < begin && line.touches(other.range.begin) && edits.empty())
            edits.push_back({{begin, begin}, "\n"});
    }
    const int end = endOfTokens(*query.script, begin, limit);
    const std::string_view rest = trimmed(textIn(script, {end, line.end}));
    if (rest.starts_with(std::string(marker) + ":"))
        return {{{line.begin, line.begin}, comment + "\n"}};
    edits.push_back({{end, end}, " " + comment + (rest.empty() ? "" : "\n")});
    return edits;
}

}  // namespace joinlens
