#include "views/pictures/theme.h"

#include <QApplication>
#include <QPalette>

namespace joinlens::theme {

namespace {

QFont makeFont(bool mono, int pixels, bool bold)
{
    QFont made;
    made.setFamilies(fontFamilies(mono));
    made.setStyleHint(mono ? QFont::Monospace : QFont::SansSerif);
    made.setPixelSize(pixels);
    made.setWeight(bold ? QFont::DemiBold : QFont::Normal);
    // A text is then as wide as its characters together, at any zoom, and SQL's <= and -> stay as typed.
    made.setHintingPreference(QFont::PreferNoHinting);
    made.setKerning(false);
    made.setStyleStrategy(QFont::PreferNoShaping);
    return made;
}

Look currentLook;

constexpr const char* styleSheet = R"(
QMainWindow::separator { background: @rule; width: 1px; height: 1px; }
QSplitter::handle { background: @rule; }
QMenuBar { background: @chrome; padding: 2px 6px 0 6px; }
QToolBar { background: @chrome; border: none; border-bottom: 1px solid @rule; padding: 5px 8px; spacing: 4px; }
QToolButton { border: none; border-radius: 5px; padding: 5px 9px; }
QToolButton:hover, QToolButton:focus { background: @rule; }
QToolButton#tight { padding: 0 4px; }
QToolButton::menu-indicator { image: none; }
QStatusBar { background: @chrome; border-top: 1px solid @rule; color: @muted; }
QStatusBar::item { border: none; }
QStatusBar QLabel { color: @muted; padding: 2px 10px; }
QToolButton#dialect { background: @paper; border: 1px solid @rule; }
QToolButton#dialect:focus { border-color: @accent; }
QToolButton#source { font-weight: 600; padding: 4px; }
QStatusBar QToolButton { padding: 1px 8px; }
#placeholder { color: @muted; }
#veil { color: @muted; background: @canvas; }
QAbstractScrollArea::corner { background: @paper; border: none; }
QToolTip { background: @ink; color: @paper; border: none; padding: 5px; }
QPushButton { background: @paper; color: @accent; font-weight: 600; border: 1px solid @accent; border-radius: 6px; padding: 5px 12px; }
QPushButton:hover, QPushButton:focus { background: @wash; }
QPushButton:disabled { color: @faint; border-color: @rule; }
QPushButton#primary { background: @accent; color: @paper; padding: 5px 22px; }
QPushButton#primary:hover, QPushButton#primary:focus { background: @pressed; }
QPushButton#primary:disabled { background: @faint; border-color: @faint; }
QLineEdit { border: 1px solid @rule; border-radius: 5px; padding: 3px 6px; }
QLineEdit:focus { border-color: @accent; }
QTableView QLineEdit { border-radius: 0; padding: 0 6px; }
#panelHeader { background: @chrome; border-bottom: 1px solid @rule; }
#panelHeader QToolButton { color: @muted; padding: 3px 7px; }
#panelHeader QTabBar::tab { background: transparent; color: @muted; font-weight: 600; border-bottom: 2px solid transparent; padding: 8px 8px 6px 8px; margin-left: 6px; }
#panelHeader QTabBar::tab:selected { color: @ink; border-bottom-color: @accent; }
#stepBar { background: @chrome; border-top: 1px solid @rule; }
#stepBar QToolButton { padding: 3px 8px; }
#banner { background: @caution; color: @ink; padding: 5px 12px; }
#notice { background: @caution; }
#cards, QScrollArea { background: @paper; border: none; }
QTableView { background: @paper; border: none; selection-background-color: @wash; selection-color: @ink; }
QHeaderView { background: @paper; }
QHeaderView::section { background: @chrome; color: @muted; font-weight: 600; border: none; padding: 4px 10px; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: @border; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 24px; }
QScrollBar::handle:vertical { min-width: 0; }
QScrollBar::handle:horizontal { min-height: 0; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
)";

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
    return partColor(tone == RowTone::LeftOnly ? 0 : (tone == RowTone::Matched ? 1 : 2));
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
    static const std::array<QFont, textStyleCount> fonts = {
        makeFont(false, 13, false), makeFont(false, 13, true), makeFont(false, 11, false), makeFont(false, 11, true),
        makeFont(true, 12, false),  makeFont(true, 11, false), makeFont(false, 19, true)};
    return fonts.at(static_cast<std::size_t>(style));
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

Look look()
{
    return currentLook;
}

QColor shown(QColor color)
{
    return currentLook.dark ? inDark(color) : color;
}

QFont shown(TextStyle style)
{
    QFont scaled = font(style);
    scaled.setPixelSize(qRound(scaled.pixelSize() * currentLook.scale()));
    return scaled;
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

void apply(Look look)
{
    currentLook = look;
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle("Fusion");
    QFont body;
    body.setFamilies(fontFamilies(false));
    body.setPixelSize(shown(TextStyle::Body).pixelSize());
    QApplication::setFont(body);
    QPalette palette(shown(ink), shown(chrome), shown(paper), shown(border), shown(rule), shown(ink), shown(paper),
                     shown(paper), shown(paper));
    palette.setColor(QPalette::Highlight, shown(accent));
    palette.setColor(QPalette::HighlightedText, shown(paper));
    palette.setColor(QPalette::PlaceholderText, shown(faint));
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, shown(faint));
    QApplication::setPalette(palette);
    // The size is in the sheet too, since widgets under a style sheet do not follow the application's font.
    qApp->setStyleSheet(
        withColors(styleSheet, look.dark)
        + QString("QAbstractButton, QTabBar, QHeaderView, QMenu, #placeholder, #veil, #banner { font-size: %1px; }")
              .arg(body.pixelSize()));
}

}  // namespace joinlens::theme
