#pragma once

#include "model/query/bound_script.h"

#include <array>
#include <string_view>

namespace joinlens::kylin {

struct Settings {
    bool optimization = false;
    bool partialInner = false;
    bool partialNonEqui = false;
    bool nonEquiModels = false;
    bool modelViews = false;

    /// By its full name; null if there is no such setting.
    bool* find(std::string_view name);
    bool operator==(const Settings&) const = default;
};

struct Setting {
    std::string_view name;
    std::string_view title;
    bool Settings::*flag;
};

constexpr std::array<Setting, 5> allSettings{{
    {"kylin.query.join-match-optimization-enabled", "Join match optimization", &Settings::optimization},
    {"kylin.query.match-partial-inner-join-model", "Partial match of INNER joins", &Settings::partialInner},
    {"kylin.query.match-partial-non-equi-join-model", "Partial match of non-equi joins", &Settings::partialNonEqui},
    {"kylin.query.non-equi-join-model-enabled", "Non-equi join models", &Settings::nonEquiModels},
    {"kylin.query.auto-model-view-enabled", "Models as views", &Settings::modelViews},
}};

/// Those given, as the script's SET statements before the offset leave them.
Settings settingsAt(Settings given, const Catalog& catalog, int offset);
/// Which of `allSettings` those statements decide.
std::vector<std::size_t> settingsSetBefore(const Catalog& catalog, int offset);
/// For each SET that is not followed, why not.
Diagnostics checkSettings(const BoundScript& script);

}  // namespace joinlens::kylin
