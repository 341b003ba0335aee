#pragma once

#include "model/run/suggestions.h"
#include "views/widgets/latest_task.h"

#include <QDialog>

#include <functional>
#include <string>
#include <vector>

namespace joinlens {

class SuggestionCards;

/// The ways in which two tables might join, best first.
class SuggestionsDialog : public QDialog {
    Q_OBJECT

public:
    SuggestionsDialog(const QString& title, QWidget* parent);

    /// `find` runs on another thread.
    void load(std::function<std::vector<Suggestion>(const Progress&)> find);

signals:
    void chosen(const std::string& condition);

private:
    SuggestionCards* m_cards;
    LatestTask m_task;
};

}  // namespace joinlens
