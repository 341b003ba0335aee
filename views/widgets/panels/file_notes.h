#pragma once

#include "model/session/report.h"

#include <QWidget>

class QBoxLayout;

namespace joinlens {

/// The data files that cannot be read, and a line for each of the others that has notices.
class FileNotes : public QWidget {
    Q_OBJECT

public:
    FileNotes();

    void setReport(const Report& report);

signals:
    void locateRequested(const std::string& path);
    void optionsRequested(const std::string& path);
    void removalRequested(const std::string& path);
    void noticesRequested();

private:
    using Request = void (FileNotes::*)(const std::string&);

    void addProblem(QBoxLayout* column, const FileProblem& problem);
    void addButton(QBoxLayout* row, const QString& text, Request request, const std::string& path);

    QWidget* m_content = nullptr;
};

}  // namespace joinlens
