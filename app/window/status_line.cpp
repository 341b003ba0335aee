#include "app/window/status_line.h"

#include "app/window/worker.h"
#include "model/base/json.h"
#include "model/base/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace joinlens {

StatusLine::StatusLine(Worker& worker)
    : m_summary(new QLabel), m_activity(new QLabel), m_counter(new QLabel), m_place(new QLabel("Ln 1, Col 1")),
      m_busy(new QWidget)
{
    setSizeGripEnabled(false);
    m_summary->setTextFormat(Qt::PlainText);
    m_activity->setTextFormat(Qt::PlainText);
    m_counter->setTextFormat(Qt::PlainText);
    m_counter->setObjectName("counter");
    auto* bar = new QProgressBar;
    bar->setRange(0, 0);
    bar->setFixedSize(90, 8);
    auto* cancel = new QToolButton;
    cancel->setText("Cancel");
    cancel->setStyleSheet("padding: 1px 8px;");
    auto* row = new QHBoxLayout(m_busy);
    row->setContentsMargins({});
    row->addWidget(m_activity);
    row->addWidget(bar);
    row->addWidget(cancel);
    addWidget(m_summary);
    addPermanentWidget(m_busy);
    addPermanentWidget(m_counter);
    addPermanentWidget(m_place);
    m_counter->hide();
    m_busy->hide();

    // Work that is over at once should not make the bar flash.
    m_patience.setSingleShot(true);
    m_patience.setInterval(200);
    connect(&m_patience, &QTimer::timeout, m_busy, &QWidget::show);
    connect(&worker, &Worker::activityChanged, m_activity,
            [this](const QString& activity) { m_activity->setText(qs(shortened(activity.toStdString(), 70)) + "…"); });
    connect(&worker, &Worker::failed, this,
            [this](const QString& message) { say("JoinLens could not work this out: " + message); });
    connect(&worker, &Worker::finished, this, [this] {
        m_patience.stop();
        m_busy->hide();
        m_activity->clear();
    });
    connect(cancel, &QToolButton::clicked, &worker, [this, &worker] {
        worker.cancel();
        say(m_counter->isHidden() ? "Cancelled. Edit the query, or press F5, to run it again." : "Cancelled.");
    });
}

void StatusLine::setSummary(const QString& summary)
{
    m_summary->setText(summary);
}

void StatusLine::setCounter(const QString& counter)
{
    m_counter->setText(counter);
    m_counter->setVisible(!counter.isEmpty());
}

void StatusLine::setPlace(Place place)
{
    m_place->setText(QString("Ln %1, Col %2").arg(place.line).arg(place.column));
}

void StatusLine::say(const QString& text)
{
    showMessage(text, 8000);
}

void StatusLine::workStarted()
{
    if (!m_patience.isActive())
        m_patience.start();
}

}  // namespace joinlens
