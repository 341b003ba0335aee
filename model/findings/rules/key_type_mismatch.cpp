#include "model/findings/edits.h"
#include "model/findings/finding.h"
#include "model/findings/text_operand.h"
#include "model/query/join_keys.h"

#include <fmt/core.h>

namespace joinlens {

namespace key_type_mismatch {

struct Facts {
    ExprId text{};
    ExprId number{};
    std::optional<KeyPair> looseMatch = {};  // It matches only because the text is read as a number.
    bool isEngines = false;                  // The user's own engine has compared them.

    std::string operator()(const Wording& words) const
    {
        const char* whose =
            isEngines ? "" : ", which is SQLite's rule; your engine may refuse the query or compare otherwise";
        std::string message = fmt::format("{} is text and {} is a number. The text is compared as a number{}.",
                                          describe(words.query(), text), describe(words.query(), number), whose);
        if (looseMatch && words.showsValues())
            message += fmt::format(" Here {} matches {}.", sqlLiteral(looseMatch->left.view()),
                                   sqlLiteral(looseMatch->right.view()));
        return message;
    }
};

Findings find(const FindingInput& input)
{
    const BoundQuery& query = input.query;
    if (!query.dialect->semantics.forgiving)
        return {};
    Findings found;
    for (const JoinId id : query.joins.ids()) {
        const std::vector<JoinKey> keys = classifyTerms(query, id).keys;
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const Expr& term = query[keys[i].term];
            const std::optional<std::size_t> text = textOperand(input, term);
            if (!text)
                continue;
            Facts facts{.text = term.operands[*text], .number = term.operands[1 - *text]};
            if (input.counts(id))
                facts.looseMatch = input.run->looseMatch(id, i, Looseness::TextAsNumber, input.progress);
            facts.isEngines = input.counts(id) && !input.run->engine().empty();
            Finding finding{.range = term.range, .facts = facts};
            if (!term.implied)
                finding.fixes.push_back({"Compare as text",
                                         edits::wrap(query, facts.number, "CAST(",
                                                     fmt::format(" AS {})", query.dialect->spellings.textInCast)),
                                         "Can change the result: '042' no longer matches 42."});
            found.push_back(std::move(finding));
        }
    }
    return found;
}

}  // namespace key_type_mismatch

extern const FindingRule keyTypeMismatch{
    .kind = {.code = "key-type-mismatch", .title = "Text is joined to a number"},
    .find = key_type_mismatch::find,
    .isLocal = true,
    .holdsForAnyMatching = true,
};

}  // namespace joinlens
