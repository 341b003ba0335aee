#pragma once

#include "model/report/report.h"

#include <QWidget>

#include <map>

class QBoxLayout;

namespace joinlens {

/// The data files that cannot be read, and what is guessed about the others.
class FileNotes : public QWidget {
    Q_OBJECT

public:
    FileNotes();

    void setReport(const std::shared_ptr<const Report>& report);

signals:
    void locateRequested(const std::string& path);
    void optionsRequested(const std::string& path);
    void removalRequested(const std::string& path);

private:
    using Request = void (FileNotes::*)(const std::string&);

    void rebuild();
    void addProblem(QBoxLayout* column, const FileProblem& problem);
    void addNotices(QBoxLayout* column, const std::string& path, const std::vector<std::string>& messages);
    void addButton(QBoxLayout* row, const QString& text, Request request, const std::string& path);

    std::shared_ptr<const Report> m_report;
    QWidget* m_content = nullptr;
    std::map<std::string, bool> m_unfolded;  // By path, once the user has chosen.
};

}  // namespace joinlens
