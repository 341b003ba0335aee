#include "views/export/handout.h"

#include "model/base/files.h"

namespace joinlens {

void writeHandout(const Lesson& lesson, const std::string& path, const Paper& paper, const Progress& progress)
{
    const std::string suffix = fileSuffix(path);
    if (suffix != "html" && suffix != "htm" && suffix != "pdf")
        throw FileError(path, "a handout's name must end in .html or .pdf");
    const QByteArray bytes = suffix == "pdf" ? worksheet(lesson, paper, progress) : handoutPage(lesson, progress);
    writeFile(path, {bytes.constData(), static_cast<std::size_t>(bytes.size())});
}

}  // namespace joinlens
