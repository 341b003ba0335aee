#include "views/pictures/theme.h"

#include <map>

namespace joinlens::theme {

namespace {

enum class Face { Proportional, Mono };

QFont makeFont(Face face, int pixels, QFont::Weight weight = QFont::Normal)
{
    const bool mono = face == Face::Mono;
    QFont made;
    made.setFamilies(fontFamilies(mono));
    made.setStyleHint(mono ? QFont::Monospace : QFont::SansSerif);
    made.setPixelSize(pixels);
    made.setWeight(weight);
    // A text is then as wide as its characters together, at any zoom, and SQL's <= and -> stay as typed.
    made.setHintingPreference(QFont::PreferNoHinting);
    made.setKerning(false);
    made.setStyleStrategy(QFont::PreferNoShaping);
    return made;
}

}  // namespace

ToneColors colorsOf(Tone tone)
{
    switch (tone) {
    case Tone::Good: return {{0x04, 0x78, 0x57}, {0xD1, 0xFA, 0xE5}, {0xF0, 0xFD, 0xF4}};
    case Tone::Warning: return {{0xB4, 0x53, 0x09}, {0xFE, 0xF3, 0xC7}, {0xFF, 0xFB, 0xEB}};
    case Tone::Bad: return {{0xB9, 0x1C, 0x1C}, {0xFE, 0xE2, 0xE2}, {0xFE, 0xF2, 0xF2}};
    case Tone::Info: return {accent, {0xDC, 0xEC, 0xF7}, accentWash};
    case Tone::Neutral: break;
    }
    return {muted, {0xE8, 0xEC, 0xF0}, paper};
}

QColor partColor(std::size_t part)
{
    return std::array{accent, matched, rightOnly}.at(part);
}

QColor partTextColor(std::size_t part)
{
    return std::array{accent, colorsOf(Tone::Good).text, QColor(0xA0, 0x3F, 0x76)}.at(part);
}

QColor toneColor(RowTone tone)
{
    if (tone == RowTone::LeftOnly)
        return accent;
    return tone == RowTone::Matched ? matched : rightOnly;
}

QColor faded(QColor color, double strength)
{
    const auto mix = [strength](int channel) { return qRound(255 - (255 - channel) * strength); };
    return {mix(color.red()), mix(color.green()), mix(color.blue())};
}

QStringList fontFamilies(bool mono)
{
    if (mono)
        return {"JetBrains Mono", "DejaVu Sans Mono", "Menlo", "Consolas"};
    return {"Inter", "DejaVu Sans", "Helvetica Neue", "Segoe UI"};
}

const QFont& font(TextStyle style)
{
    static const std::map<TextStyle, QFont> fonts{
        {TextStyle::Body, makeFont(Face::Proportional, 13)},
        {TextStyle::Bold, makeFont(Face::Proportional, 13, QFont::DemiBold)},
        {TextStyle::Small, makeFont(Face::Proportional, 11)},
        {TextStyle::SmallBold, makeFont(Face::Proportional, 11, QFont::DemiBold)},
        {TextStyle::Mono, makeFont(Face::Mono, 12)},
        {TextStyle::SmallMono, makeFont(Face::Mono, 11)},
        {TextStyle::Title, makeFont(Face::Proportional, 19, QFont::DemiBold)},
    };
    return fonts.at(style);
}

// Lightness is turned over and hue is kept, so each colour keeps its meaning and its contrast.
QColor inDark(QColor color)
{
    if (!color.isValid())
        return color;
    const float lightness = color.lightnessF();
    const bool grey = color.hslSaturationF() < 0.05F;
    const bool wash = lightness > 0.8F;
    const float turned = wash ? 0.11F + (1 - lightness) * 1.1F : std::min(0.33F + (0.8F - lightness) * 0.85F, 0.9F);
    return QColor::fromHslF(grey ? 0.59F : color.hslHueF(),
                            grey ? 0.16F : color.hslSaturationF() * (wash ? 0.5F : 0.75F), turned, color.alphaF())
        .toRgb();
}

QString withColors(QString sheet, bool dark)
{
    for (const auto& [name, color] : {std::pair{"@rule", rule},
                                      {"@chrome", chrome},
                                      {"@muted", muted},
                                      {"@faint", faint},
                                      {"@ink", ink},
                                      {"@accent", accent},
                                      {"@wash", accentWash},
                                      {"@paper", paper},
                                      {"@canvas", canvas},
                                      {"@border", border},
                                      {"@pressed", accent.darker(120)},
                                      {"@caution", colorsOf(Tone::Warning).pill}})
        sheet.replace(name, (dark ? inDark(color) : color).name());
    return sheet;
}

}  // namespace joinlens::theme
