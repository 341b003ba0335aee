#include "model/kylin/settings.h"

#include "model/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace joinlens::kylin {

bool* Settings::find(std::string_view name)
{
    const auto setting = std::ranges::find(allSettings, name, &Setting::name);
    return setting == allSettings.end() ? nullptr : &(this->*setting->flag);
}

Settings settingsAt(Settings given, const Catalog& catalog, int offset)
{
    for (const Setting& setting : allSettings) {
        if (const std::string value = catalog.setting(setting.name, offset); !value.empty())
            given.*setting.flag = equalsIgnoringCase(value, "true");
    }
    return given;
}

std::vector<std::size_t> settingsSetBefore(const Catalog& catalog, int offset)
{
    std::vector<std::size_t> set;
    for (std::size_t i = 0; i < allSettings.size(); ++i) {
        if (!catalog.setting(allSettings.at(i).name, offset).empty())
            set.push_back(i);
    }
    return set;
}

Diagnostics checkSettings(const BoundScript& script)
{
    std::vector<std::string> names;
    for (const Setting& setting : allSettings)
        names.emplace_back(setting.name);
    Diagnostics problems;
    for (const syntax::Statement& statement : script.syntax->statements) {
        const auto* setting = std::get_if<syntax::Configure>(&statement.action);
        if (!setting)
            continue;
        if (!contains(names, setting->name)) {
            const std::optional<std::string> nearest = nearestName(setting->name, names);
            problems.push_back({"statement-skipped", Severity::Info,
                                "This SET statement is skipped: that setting does not change how joins match."
                                    + (nearest ? fmt::format(" Did you mean {}?", *nearest) : ""),
                                statement.range});
        } else if (!contains(std::array{"", "true", "false"}, asciiLower(setting->value))) {
            problems.push_back({"bad-value", Severity::Error, fmt::format("{} must be true or false.", setting->name),
                                statement.range});
        }
    }
    return problems;
}

}  // namespace joinlens::kylin
