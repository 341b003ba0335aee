#pragma once

#include <any>
#include <memory>
#include <vector>

namespace joinlens {

/// Holds one value of each type, so that a folder further down can add what it knows to an object from further up.
/// Copies share the values, which therefore never change.
class Attachments {
public:
    template <typename Part>
    const Part* find() const
    {
        return share<Part>().get();
    }

    template <typename Part>
    std::shared_ptr<const Part> share() const
    {
        for (const std::any& held : m_parts) {
            if (const auto* part = std::any_cast<std::shared_ptr<const Part>>(&held))
                return *part;
        }
        return nullptr;
    }

    /// In place of any earlier value of that type.
    template <typename Part>
    void set(Part part)
    {
        using Shared = std::shared_ptr<const Part>;
        std::erase_if(m_parts, [](const std::any& held) { return held.type() == typeid(Shared); });
        m_parts.emplace_back(Shared(std::make_shared<Part>(std::move(part))));
    }

private:
    std::vector<std::any> m_parts;
};

}  // namespace joinlens
