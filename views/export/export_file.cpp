#include "views/export/export_file.h"

#include "model/base/files.h"
#include "views/export/html_report.h"
#include "views/export/picture_files.h"
#include "views/export/sheet.h"

namespace joinlens {

namespace {

template <QByteArray (*Encode)(const Picture&, double)>
QByteArray sheetAs(const PictureSubject& subject, const ExportOptions& options, const Progress& progress)
{
    return Encode(sheetOf(subject, options, progress), options.scale);
}

QByteArray asMermaid(const PictureSubject& subject, const ExportOptions& options, const Progress& /*progress*/)
{
    if (!options.picture->mermaid)
        throw SqlError("no-picture", "Mermaid can draw only the join tree, the table graph and the pipeline", {});
    return QByteArray::fromStdString(options.picture->mermaid(subject, options.title, options.dark));
}

}  // namespace

const std::vector<ExportFormat>& exportFormats()
{
    static const std::vector<ExportFormat> all{
        {.suffix = "svg", .title = "SVG", .write = sheetAs<svgOf>},
        {.suffix = "png", .title = "PNG", .write = sheetAs<pngOf>},
        {.suffix = "pdf", .title = "PDF", .write = sheetAs<pdfOf>},
        {.suffix = "mmd", .title = "Mermaid", .write = asMermaid, .mimeType = "text/plain", .previewsAsText = true},
        {.suffix = "html", .title = "HTML report", .write = htmlReportOf, .mimeType = "text/html"},
    };
    return all;
}

const ExportFormat& exportFormatOf(const std::string& path)
{
    std::vector<std::string> endings;
    for (const ExportFormat& format : exportFormats()) {
        if (format.suffix == fileSuffix(path))
            return format;
        endings.push_back("." + std::string(format.suffix));
    }
    throw FileError(path, "a diagram's name must end in " + listed(endings, "or"));
}

void exportFile(const PictureSubject& subject, const ExportOptions& options, const std::string& path,
                const Progress& progress)
{
    const QByteArray bytes = exportFormatOf(path).write(subject, options, progress);
    writeFile(path, {bytes.constData(), static_cast<std::size_t>(bytes.size())});
}

}  // namespace joinlens
