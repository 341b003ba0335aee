#include "model/functions/regex_engine.h"

#include "model/base/progress.h"
#include "model/types/value.h"

#define PCRE2_CODE_UNIT_WIDTH 16
#include <pcre2.h>

#include <array>

namespace joinlens {
namespace {

template <typename Resource>
using Owned = std::unique_ptr<Resource, void (*)(Resource*)>;

template <typename Resource>
Owned<Resource> owned(Resource* resource, void (*release)(Resource*))
{
    if (!resource)
        throw std::bad_alloc();
    return {resource, release};
}

std::string errorText(int error)
{
    std::array<PCRE2_UCHAR, 256> text{};
    const int length = pcre2_get_error_message(error, text.data(), text.size());
    return QStringView(text.data(), std::max(length, 0)).toString().toStdString();
}

int stopIfAsked(pcre2_callout_block* /*block*/, void* /*data*/)
{
    return ThreadProgress::shouldStop() ? PCRE2_ERROR_CALLOUT : 0;
}

class MatchContext {
public:
    MatchContext()
    {
        pcre2_jit_stack_assign(get(), nullptr, m_stack.get());
        pcre2_set_callout(get(), stopIfAsked, nullptr);
    }
    pcre2_match_context* get() const { return m_context.get(); }

private:
    Owned<pcre2_jit_stack> m_stack = owned(pcre2_jit_stack_create(32 << 10, 512 << 10, nullptr), pcre2_jit_stack_free);
    Owned<pcre2_match_context> m_context = owned(pcre2_match_context_create(nullptr), pcre2_match_context_free);
};

}  // namespace

QString RegexMatch::captured(qsizetype group) const
{
    return start(group) < 0 ? QString() : subject.mid(start(group), offsets[2 * group + 1] - start(group));
}

CompiledRegex::CompiledRegex(const QString& pattern) : m_pattern(pattern)
{
    // The engine's step limit begins anew at each place where a match could start, so this calls back at each.
    const QString stoppable = "(?C)" + pattern;
    // PCRE2 10.42's guess at where a match can start misses some after a lookahead: (?=a+)a?a in "ab".
    const std::uint32_t options =
        PCRE2_UTF | PCRE2_UCP | PCRE2_DOTALL | (pattern.contains("(?=") ? PCRE2_NO_START_OPTIMIZE : 0);
    int error = 0;
    PCRE2_SIZE place = 0;
    m_code.reset(pcre2_compile(stoppable.utf16(), stoppable.size(), options, &error, &place, nullptr), pcre2_code_free);
    if (!m_code)
        throw ValueError("the regular expression is not valid: " + errorText(error));
    pcre2_jit_compile(m_code.get(), PCRE2_JIT_COMPLETE);
}

int CompiledRegex::groupCount() const
{
    std::uint32_t count = 0;
    pcre2_pattern_info(m_code.get(), PCRE2_INFO_CAPTURECOUNT, &count);
    return static_cast<int>(count);
}

std::optional<RegexMatch> CompiledRegex::search(const QString& text, qsizetype from, Start start) const
{
    thread_local const MatchContext context;
    const auto data = owned(pcre2_match_data_create_from_pattern(m_code.get(), nullptr), pcre2_match_data_free);
    // Checking the text again at each match would take quadratic time.
    const std::uint32_t options = PCRE2_NO_UTF_CHECK | (start == Start::AtOffset ? PCRE2_ANCHORED : 0);
    const int groups = pcre2_match(m_code.get(), text.utf16(), text.size(), from, options, data.get(), context.get());
    ThreadProgress::check();
    if (groups == PCRE2_ERROR_NOMATCH)
        return std::nullopt;
    if (groups < 0)
        throw ValueError("the regular expression takes more steps than its engine allows");
    const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(data.get());
    return RegexMatch{text, {offsets, offsets + 2 * qsizetype{groups}}};
}

}  // namespace joinlens
