#include "model/data/workbook.h"

#include "model/types/temporal.h"
#include "model/types/value.h"

#include <QRegularExpression>
#include <QXmlStreamReader>

#include <zip.h>

#include <cmath>
#include <fmt/core.h>
#include <map>
#include <memory>

namespace joinlens {

namespace {

constexpr std::size_t mostUnpackedBytes = std::size_t{1} << 30U;
constexpr std::size_t mostCells = 200'000'000;
constexpr int mostColumns = 16384;

/// What a cell's number format says about its meaning.
struct NumberFormat {
    bool date = false;
    bool time = false;
    std::size_t paddedTo = 0;  // "00000" shows 815 as 00815, and that is the key that the user sees.
};

NumberFormat formatFor(int id, QString code)
{
    static const QRegularExpression literals(R"("[^"]*"|\[[^\]]*\]|\\.)");
    static const QRegularExpression zeros("^00+$");
    if (zeros.match(code).hasMatch())
        return {false, false, static_cast<std::size_t>(code.size())};
    code = code.remove(literals).toLower();
    const bool date =
        (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 31) || code.contains('y') || code.contains('d');
    return {date, (id >= 18 && id <= 22) || (id >= 45 && id <= 47) || code.contains('h') || code.contains("ss"), 0};
}

class WorkbookReader {
public:
    WorkbookReader(const std::string& path, const Progress& progress)
        : m_path(path), m_progress(progress), m_zip(zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard)
    {
        if (!m_zip)
            throw FileError(path, "it is not an xlsx workbook, or it is damaged or encrypted");
    }

    std::vector<Sheet> read()
    {
        std::map<QString, std::string> targets;
        scan("xl/_rels/workbook.xml.rels", true, [&](QXmlStreamReader& xml) {
            const QString target = xml.attributes().value("Target").toString();
            targets[xml.attributes().value("Id").toString()] =
                (target.startsWith('/') ? target.mid(1) : "xl/" + target).toStdString();
        });
        std::vector<std::pair<std::string, std::string>> listed;
        scan("xl/workbook.xml", true, [&](QXmlStreamReader& xml) {
            const QXmlStreamAttributes attributes = xml.attributes();
            m_from1904 = m_from1904 || attributes.value("date1904") == u"1" || attributes.value("date1904") == u"true";
            for (const QXmlStreamAttribute& attribute : attributes) {
                if (xml.name() == u"sheet" && attribute.name() == u"id"
                    && !attributes.value("state").endsWith(u"idden"))
                    listed.emplace_back(attributes.value("name").toString().toStdString(),
                                        targets[attribute.value().toString()]);
            }
        });
        scan("xl/sharedStrings.xml", false, [this](QXmlStreamReader& xml) {
            if (xml.name() == u"si")
                m_strings.push_back(textOf(xml).toStdString());
        });
        readStyles();
        std::vector<Sheet> sheets;
        for (const auto& [name, part] : listed) {
            if (CellGrid cells = readSheet(part); cells.rows() > 0)
                sheets.push_back({name, std::move(cells)});
        }
        return sheets;
    }

private:
    void checkSize(std::uint64_t bytes) const
    {
        if (bytes > mostUnpackedBytes)
            throw FileError(m_path, "it unpacks to more than 1 GB; save the sheet as CSV");
    }

    QByteArray unpack(const std::string& part, bool required)
    {
        const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
            zip_fopen(m_zip.get(), part.c_str(), ZIP_FL_NOCASE), zip_fclose);
        if (!file && required)
            throw FileError(m_path, "it is not an xlsx workbook: it has no " + part);
        // The stated size spares the work, but may be a lie.
        if (zip_stat_t stated; zip_stat(m_zip.get(), part.c_str(), ZIP_FL_NOCASE, &stated) == 0)
            checkSize(stated.size);
        QByteArray bytes;
        QByteArray chunk(1 << 16, '\0');
        for (zip_int64_t count = file ? 1 : 0; count > 0; bytes.append(chunk.constData(), count)) {
            m_progress.check();
            count = zip_fread(file.get(), chunk.data(), chunk.size());
            if (count < 0)
                throw FileError(m_path, part + " is damaged");
            m_unpacked += count;
            checkSize(m_unpacked);
        }
        return bytes;
    }

    template <typename OnElement>
    void scan(const std::string& part, bool required, const OnElement& onElement)
    {
        const QByteArray bytes = unpack(part, required);
        QXmlStreamReader xml(bytes);
        for (std::size_t count = 0; !bytes.isEmpty() && !xml.atEnd(); m_progress.tick(++count * 4)) {
            if (xml.readNext() == QXmlStreamReader::StartElement)
                onElement(xml);
        }
        if (xml.hasError())
            throw FileError(m_path, part + " is damaged: " + xml.errorString().toStdString());
    }

    // The text of a string or a cell, without formulas and pronunciation guides.
    static QString textOf(QXmlStreamReader& xml)
    {
        static const QRegularExpression escaped("_x([0-9A-Fa-f]{4})_");
        QString text;
        for (int depth = 1; depth > 0 && !xml.atEnd();) {
            if (xml.readNext() != QXmlStreamReader::StartElement)
                depth -= xml.isEndElement() ? 1 : 0;
            else if (xml.name() == u"t" || xml.name() == u"v")
                text += xml.readElementText();
            else if (xml.name() == u"r" || xml.name() == u"is")
                ++depth;
            else
                xml.skipCurrentElement();
        }
        for (qsizetype at = text.indexOf("_x"); at >= 0; at = text.indexOf("_x", at + 1)) {
            if (const QRegularExpressionMatch match = escaped.match(text.mid(at, 7)); match.hasMatch())
                text.replace(at, 7, QChar(match.captured(1).toUShort(nullptr, 16)));
        }
        return text;
    }

    void readStyles()
    {
        std::map<int, QString> codes;
        scan("xl/styles.xml", false, [&](QXmlStreamReader& xml) {
            const auto formatId = [&xml] { return xml.attributes().value("numFmtId").toInt(); };
            if (xml.name() == u"numFmt")
                codes.emplace(formatId(), xml.attributes().value("formatCode").toString());
            if (xml.name() != u"cellXfs")
                return;
            for (; xml.readNextStartElement(); xml.skipCurrentElement())
                m_formats.push_back(formatFor(formatId(), codes[formatId()]));
        });
    }

    std::string numberText(const std::string& stored, std::size_t style) const
    {
        const std::optional<Value> parsed = parseNumber(stored);
        const NumberFormat format = style < m_formats.size() ? m_formats[style] : NumberFormat();
        constexpr double lastDay = 2958465;
        if (!parsed)
            return stored;
        const double number = parsed->view().number();
        if ((format.date || format.time) && number >= 0 && number <= lastDay) {
            // Excel counts a 29 February 1900 that never was.
            const double days = number - (m_from1904 ? 24107 : (number < 60 ? 25568 : 25569));
            const Micros instant = std::llround(days * 86'400'000) * 1000;
            if (!format.date)
                return formatTimeOfDay(civilTime(instant).timeOfDay);
            return format.time || instant % microsPerDay != 0 ? formatTimestamp(instant) : formatDate(instant);
        }
        // Excel stores 17 digits of a float, of which it shows and means 15.
        const bool whole = number == std::floor(number) && std::abs(number) < 9e18;
        const std::string text = parsed->view().kind == ValueKind::Integer
                                     ? plainText(parsed->view())
                                     : fmt::format(fmt::runtime(whole ? "{:.0f}" : "{:.15g}"), number);
        return std::string(number >= 0 && format.paddedTo > text.size() ? format.paddedTo - text.size() : 0, '0')
               + text;
    }

    std::string cellText(QXmlStreamReader& xml) const
    {
        const QXmlStreamAttributes attributes = xml.attributes();
        const QStringView type = attributes.value("t");
        const QString stored = textOf(xml);
        if (type == u"s")
            return stored.toULongLong() < m_strings.size() && !stored.isEmpty() ? m_strings[stored.toULongLong()] : "";
        if (type == u"b")
            return stored == "1" ? "true" : "false";
        return type.isEmpty() || type == u"n" ? numberText(stored.toStdString(), attributes.value("s").toUInt())
                                              : stored.toStdString();
    }

    static std::optional<int> columnOf(QStringView reference)
    {
        int column = 0;
        for (qsizetype i = 0; i < reference.size() && reference[i].isLetter() && column <= mostColumns; ++i)
            column = column * 26 + reference[i].toUpper().unicode() - 'A' + 1;
        return column > 0 && column <= mostColumns ? std::optional(column - 1) : std::nullopt;
    }

    CellGrid readSheet(const std::string& part)
    {
        CellGrid written;
        std::size_t line = 0;
        std::size_t width = 0;
        scan(part, true, [&](QXmlStreamReader& xml) {
            if (xml.name() != u"row")
                return;
            line = xml.attributes().hasAttribute("r") ? xml.attributes().value("r").toULongLong() : line + 1;
            int added = 0;
            for (int column = 0; xml.readNextStartElement(); ++column) {
                column = columnOf(xml.attributes().value("r")).value_or(column);
                const std::string text = cellText(xml);
                for (; !text.empty() && added <= column; ++added)
                    written.addCell(added == column ? text : "");
            }
            width = std::max<std::size_t>(width, added);
            written.endRow(line);
            if (written.rows() * width > mostCells)
                throw FileError(m_path, "a sheet has more than 200 million cells");
        });
        // A sheet does not store the empty cells at the end of a row, so no row is too short or too long.
        CellGrid even;
        for (std::size_t row = 0; row < written.rows(); ++row) {
            m_progress.tick(row);
            for (std::size_t column = 0; column < width; ++column)
                even.addCell(written.cell(row, column));
            even.endRow(written.line(row));
        }
        return even;
    }

    const std::string& m_path;
    const Progress& m_progress;
    std::unique_ptr<zip_t, void (*)(zip_t*)> m_zip;
    std::size_t m_unpacked = 0;
    bool m_from1904 = false;
    std::vector<std::string> m_strings;
    std::vector<NumberFormat> m_formats;
};

}  // namespace

std::vector<Sheet> readWorkbook(const std::string& path, const Progress& progress)
{
    return WorkbookReader(path, progress).read();
}

}  // namespace joinlens
