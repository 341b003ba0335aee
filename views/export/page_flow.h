#pragma once

#include "model/project/export_choices.h"
#include "views/pictures/picture.h"

#include <QByteArray>
#include <QPageSize>

#include <memory>

class QTextDocument;

namespace joinlens {

/// Text and pictures that follow one another down the pages of a PDF.
class PageFlow {
public:
    PageFlow(QString title, const Paper& paper);

    double width() const { return m_area.width(); }

    /// What follows stays on one page if it can.
    void startGroup() { m_groups.emplace_back(); }
    void startPage() { m_groups.emplace_back().startsPage = true; }
    /// In Qt's subset of HTML.
    void addText(const QString& html);
    /// Shrunk to the page if need be.
    void addPicture(Picture picture);

    QByteArray pdf() const;

private:
    struct Block {
        std::shared_ptr<QTextDocument> text;  // Null for a picture.
        Picture picture = {};
        double scale = 1;
        double height = 0;
    };
    struct Group {
        std::vector<Block> blocks;
        bool startsPage = false;
    };
    class Printer;

    QString m_title;
    QPageSize m_paper;
    QRectF m_area;  // In pixels, at 96 to the inch.
    std::vector<Group> m_groups{1};
};

}  // namespace joinlens
