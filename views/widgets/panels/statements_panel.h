#pragma once

#include "model/connections/statement_log.h"

#include <QSplitter>
#include <QTimer>

#include <memory>

class QPlainTextEdit;
class QTreeWidget;

namespace joinlens {

/// The statements that were sent to an engine, beside the whole text of the chosen one. It grows as they are sent.
class StatementsPanel : public QSplitter {
    Q_OBJECT

public:
    StatementsPanel();

    /// The statements of an earlier log stay above those of this one.
    void follow(std::shared_ptr<const StatementLog> log);
    void clear();

signals:
    void counted(int statements);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    enum Column { Purpose, Verb, Time };

    void catchUp();
    void showCurrent();
    void copy(bool all) const;

    QTreeWidget* m_list;
    QPlainTextEdit* m_text;
    QTimer m_polling;
    std::shared_ptr<const StatementLog> m_log;
    std::size_t m_last = 0;  // The number, in that log, of the last that is listed.
    std::size_t m_firstUnfinished = 0;
    int m_sent = 0;
};

}  // namespace joinlens
