#pragma once

#include "model/project/export_choices.h"
#include "views/pictures/picture_kind.h"

#include <array>
#include <string>

namespace joinlens {

struct ExportOptions {
    const PictureKind* picture = pictureKinds().front();
    std::string title = {};
    bool callouts = true;
    bool legend = false;
    bool sql = false;
    bool keyTables = false;
    bool hideValues = false;
    bool footer = true;
    bool dark = false;
    double scale = 1;
    bool structureOnly = false;
    const Paper* paper = nullptr;  // Without one, the file is as large as its picture.
    int finding = 1;               // The number of the one that a script is to show.
    ExportChoices chosen = {};     // What `choose` was last given.

    DataValues values() const { return hideValues || structureOnly ? DataValues::Hidden : DataValues::Shown; }
    /// Takes those that are set. A name that is not known changes nothing.
    void choose(const ExportChoices& choices);
};

struct ExportSwitch {
    const char* name = "";  // One of `exportSwitchNames`. The command line has hyphens in it.
    const char* title = "";
    bool ExportOptions::*flag = nullptr;
};

inline constexpr std::array<ExportSwitch, exportSwitchNames.size()> exportSwitches{{
    {"structure_only", "Structure only: keys, no counts", &ExportOptions::structureOnly},
    {"callouts", "Findings as callouts", &ExportOptions::callouts},
    {"legend", "Legend", &ExportOptions::legend},
    {"sql", "SQL", &ExportOptions::sql},
    {"key_tables", "Key tables", &ExportOptions::keyTables},
    {"hide_values", "Hide the data's values", &ExportOptions::hideValues},
    {"footer", "Footer with dialect and data", &ExportOptions::footer},
}};

}  // namespace joinlens
