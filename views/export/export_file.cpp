#include "views/export/export_file.h"

#include "model/base/files.h"
#include "model/present/mermaid.h"
#include "views/export/picture_files.h"

namespace joinlens {

FileFormat fileFormatOf(const std::string& path)
{
    const auto suffix = std::ranges::find(fileSuffixes, fileSuffix(path));
    if (suffix == fileSuffixes.end())
        throw FileError(path, "a diagram's name must end in .svg, .png, .pdf, .mmd or .html");
    return static_cast<FileFormat>(suffix - fileSuffixes.begin());
}

QByteArray exportedBytes(SqliteHost& engine, const ExportSubject& subject, const ExportOptions& options,
                         FileFormat format)
{
    if (format == FileFormat::Html)
        return htmlReportOf(engine, subject, options);
    if (format != FileFormat::Mermaid)
        return (format == FileFormat::Svg ? svgOf : (format == FileFormat::Png ? pngOf : pdfOf))(
            sheetOf(engine, subject, options), options.scale);
    if (options.picture == PictureKind::Graph)
        return QByteArray::fromStdString(mermaidOf(tableGraphOf(*subject.query), options.title, options.dark));
    if (options.picture != PictureKind::Tree)
        throw SqlError("no-picture", "Mermaid can draw only the join tree and the table graph", {});
    return QByteArray::fromStdString(mermaidOf(treeOf(*subject.query, subject.tree), options.title, options.dark));
}

void exportFile(SqliteHost& engine, const ExportSubject& subject, const ExportOptions& options, const std::string& path)
{
    const QByteArray bytes = exportedBytes(engine, subject, options, fileFormatOf(path));
    writeFile(path, {bytes.constData(), static_cast<std::size_t>(bytes.size())});
}

}  // namespace joinlens
