#pragma once

#include "model/base/json.h"
#include "model/present/tree.h"

#include <QColor>
#include <QFont>

/// Colours are from the Okabe-Ito set where they carry meaning, and always come with a word or a shape.
namespace joinlens::theme {

inline constexpr QColor ink{0x1F, 0x29, 0x33};
inline constexpr QColor muted{0x63, 0x70, 0x7E};
inline constexpr QColor faint{0x98, 0xA4, 0xB1};
inline constexpr QColor border{0xB4, 0xBE, 0xC9};
inline constexpr QColor rule{0xDD, 0xE2, 0xE8};
inline constexpr QColor paper{0xFF, 0xFF, 0xFF};
inline constexpr QColor canvas{0xFA, 0xFB, 0xFC};
inline constexpr QColor chrome{0xF5, 0xF7, 0xF9};
inline constexpr QColor accent{0x00, 0x72, 0xB2};
inline constexpr QColor accentWash{0xE9, 0xF1, 0xF8};
inline constexpr QColor matched{0x00, 0x9E, 0x73};
inline constexpr QColor rightOnly{0xCC, 0x79, 0xA7};
inline constexpr QColor highlight{0xFF, 0xD9, 0x5A};

struct ToneColors {
    QColor text;
    QColor pill;
    QColor wash;
};
ToneColors colorsOf(Tone tone);
/// For left only, matched and right only, in the order of `CountBar`.
QColor partColor(std::size_t part);
QColor partTextColor(std::size_t part);
QColor faded(QColor color, double strength);

QColor toneColor(RowTone tone);

enum class TextStyle { Body, Bold, Small, SmallBold, Mono, SmallMono, Title };
constexpr std::size_t textStyleCount = 7;
/// For pictures, which are enlarged as a whole.
const QFont& font(TextStyle style);
QStringList fontFamilies(bool mono);

/// The colours above are those of the light look. This is the one that stands for it on a dark background.
QColor inDark(QColor color);

/// Puts colours in place of @ink, @paper and the like.
QString withColors(QString sheet, bool dark);

}  // namespace joinlens::theme
