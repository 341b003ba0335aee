#pragma once

#include "model/functions/function_table.h"

#include <deque>
#include <unordered_map>

namespace joinlens {

/// The functions of one dialect, by name. Lists of names have spaces between them, and must live for ever.
/// A name may stand for several functions that take different numbers of arguments.
class FunctionSet {
public:
    /// Which of the standard dialect's functions it has without naming them.
    enum class Inherits { All, Operators };

    explicit FunctionSet(Inherits inherits = Inherits::Operators) : m_inherits(inherits) {}

    const Function* find(std::string_view name, std::optional<std::size_t> argumentCount) const;
    /// Those that were added to it, in no order.
    std::vector<std::string_view> ownNames() const;
    Inherits inherits() const { return m_inherits; }

    /// A copy under the first of the names. The others are synonyms.
    Function& add(std::string_view names, Function function);
    Function& add(std::string_view names, FunctionKind kind, NullRule nulls,
                  std::initializer_list<Signature> signatures);
    Function& scalar(std::string_view names, NullRule nulls, std::initializer_list<Signature> signatures);
    Function& strict(std::string_view names, std::initializer_list<Signature> signatures);
    Function& shorthand(std::string_view names, Shorthand meaning, std::string_view signature);
    /// The standard function of that name, with more overloads in front of its own.
    Function& extend(std::string_view name, std::initializer_list<Signature> signatures);
    /// The standard functions of these names mean the same here. `ours=theirs` gives one another name.
    void inherit(std::string_view names);
    /// Functions that cannot be run. They are known so that nothing takes them for another kind.
    void recognize(FunctionKind kind, NullRule nulls, std::string_view names);
    /// For each function of this name, one that gives NULL where that fails.
    void addTrying(std::string name, std::string_view failing);
    /// The same for every scalar function, named by a prefix.
    void addTryingAll(std::string_view prefix);

private:
    Inherits m_inherits;
    std::deque<Function> m_functions;
    std::deque<std::string> m_madeNames;
    std::unordered_map<std::string_view, std::vector<const Function*>> m_byName;
};

/// Builds the set at its first use.
template <void (*Fill)(FunctionSet&)>
const FunctionSet& functionsFrom()
{
    static const std::unique_ptr<const FunctionSet> set = [] {
        auto made = std::make_unique<FunctionSet>();
        Fill(*made);
        return made;
    }();
    return *set;
}

}  // namespace joinlens
