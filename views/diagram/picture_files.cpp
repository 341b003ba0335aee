#include "views/diagram/picture_files.h"

#include "model/data/files.h"

#include <QBuffer>
#include <QImage>
#include <QPainter>
#include <QPdfWriter>
#include <QXmlStreamWriter>

#include <cmath>

namespace joinlens {

namespace {

QString number(double value)
{
    return QString::number(std::round(value * 100) / 100, 'g', 10);
}

QString pathData(const QPainterPath& path)
{
    QStringList parts;
    QPointF start;
    for (int i = 0; i < path.elementCount(); ++i) {
        const QPainterPath::Element element = path.elementAt(i);
        parts << (element.isMoveTo() ? "M" : (element.isLineTo() ? "L" : (element.isCurveTo() ? "C" : "")))
                     + number(element.x) + ' ' + number(element.y);
        if (element.isMoveTo())
            start = element;
        else if (i + 1 == path.elementCount() && start == element)
            parts << "Z";
    }
    return parts.join(' ');
}

void writePath(QXmlStreamWriter& xml, const PathShape& shape)
{
    xml.writeEmptyElement("path");
    xml.writeAttribute("d", pathData(shape.path));
    xml.writeAttribute("fill", shape.fill.isValid() ? shape.fill.name() : "none");
    if (!shape.stroke.color.isValid())
        return;
    xml.writeAttribute("stroke", shape.stroke.color.name());
    xml.writeAttribute("stroke-width", number(shape.stroke.width));
    if (shape.stroke.dashed)
        xml.writeAttribute("stroke-dasharray", "4 3");
}

void writeText(QXmlStreamWriter& xml, const TextShape& shape)
{
    const QFont& font = theme::font(shape.style);
    xml.writeStartElement("text");
    xml.writeAttribute("x", number(shape.baseline.x()));
    xml.writeAttribute("y", number(shape.baseline.y()));
    xml.writeAttribute("font-family", font.families().join(", ")
                                          + (font.styleHint() == QFont::Monospace ? ", monospace" : ", sans-serif"));
    xml.writeAttribute("font-size", number(font.pixelSize()));
    if (font.bold())
        xml.writeAttribute("font-weight", "600");
    xml.writeAttribute("fill", shape.color.name());
    // The text then keeps to its box on a machine with other fonts.
    xml.writeAttribute("textLength", number(shape.width));
    xml.writeAttribute("lengthAdjust", "spacingAndGlyphs");
    xml.writeCharacters(shape.text);
    xml.writeEndElement();
}

// QSvgGenerator names a single font, with no fallback for readers who lack it.
void writeSvg(const Picture& picture, QIODevice& device)
{
    const QString width = number(picture.size.width());
    const QString height = number(picture.size.height());
    QXmlStreamWriter xml(&device);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("svg");
    xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
    xml.writeAttribute("width", width);
    xml.writeAttribute("height", height);
    xml.writeAttribute("viewBox", "0 0 " + width + ' ' + height);
    xml.writeAttribute("style", "font-variant-ligatures:none");
    QPainterPath background;
    background.addRect({{}, picture.size});
    writePath(xml, {background, theme::paper, {}});
    for (const auto& shape : picture.shapes) {
        if (const auto* text = std::get_if<TextShape>(&shape))
            writeText(xml, *text);
        else
            writePath(xml, std::get<PathShape>(shape));
    }
    xml.writeEndDocument();
}

void writePng(const Picture& picture, QIODevice& device)
{
    constexpr double longestSide = 30'000;
    constexpr double mostPixels = 100e6;
    const QSizeF size = picture.size;
    const double scale = std::min({2.0, longestSide / std::max(size.width(), size.height()),
                                   std::sqrt(mostPixels / (size.width() * size.height()))});
    QImage image((size * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    image.fill(theme::paper);
    QPainter painter(&image);
    painter.scale(scale, scale);
    picture.paint(painter, {{}, size});
    painter.end();
    image.save(&device, "PNG");
}

void writePdf(const Picture& picture, QIODevice& device)
{
    constexpr double pointsPerPixel = 0.75;
    QPdfWriter pdf(&device);
    pdf.setCreator("JoinLens");
    pdf.setResolution(96);
    pdf.setPageLayout({QPageSize(picture.size * pointsPerPixel, QPageSize::Point, {}, QPageSize::ExactMatch),
                       QPageLayout::Portrait, QMarginsF()});
    QPainter painter(&pdf);
    picture.paint(painter, {{}, picture.size});
}

}  // namespace

bool isPictureFile(const std::string& path)
{
    return contains(std::array{"svg", "png", "pdf"}, fileSuffix(path));
}

void savePicture(const Picture& picture, const std::string& path)
{
    if (!isPictureFile(path))
        throw FileError(path, "a diagram's name must end in .svg, .png or .pdf");
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    const std::string suffix = fileSuffix(path);
    (suffix == "svg" ? writeSvg : (suffix == "png" ? writePng : writePdf))(picture, buffer);
    writeFile(path, {buffer.data().constData(), static_cast<std::size_t>(buffer.data().size())});
}

}  // namespace joinlens
