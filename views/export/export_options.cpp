#include "views/export/export_options.h"

namespace joinlens {

void ExportOptions::choose(const ExportChoices& choices)
{
    chosen = choices;
    title = choices.title.value_or(title);
    if (const PictureKind* kind = pictureNamed(choices.picture.value_or("")))
        picture = kind;
    if (choices.paper)
        paper = paperNamed(*choices.paper);
    dark = choices.dark.value_or(dark);
    scale = choices.scale.value_or(scale);
    for (const ExportSwitch& one : exportSwitches) {
        if (const auto found = choices.switches.find(one.name); found != choices.switches.end())
            this->*one.flag = found->second;
    }
}

}  // namespace joinlens
