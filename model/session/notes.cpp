#include "model/session/notes.h"

namespace joinlens {

namespace {

std::optional<Note> noteOf(const BoundScript& script, const Token& comment)
{
    std::string_view rest = comment.text.substr(noteMarker.size());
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

}  // namespace

std::vector<Note> notesIn(const BoundScript& script)
{
    std::vector<Note> notes;
    for (const Token& comment : commentsStarting(*script.text, script.dialect, noteMarker)) {
        if (std::optional<Note> note = noteOf(script, comment))
            notes.push_back(std::move(*note));
    }
    return notes;
}

}  // namespace joinlens
