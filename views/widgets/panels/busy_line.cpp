#include "views/widgets/panels/busy_line.h"

#include "model/base/text.h"
#include "views/widgets/look.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace joinlens {

BusyLine::BusyLine(QWidget* parent) : QWidget(parent), m_activity(new QLabel)
{
    m_activity->setTextFormat(Qt::PlainText);
    auto* bar = new QProgressBar;
    bar->setRange(0, 0);
    bar->setFixedSize(90, 8);
    auto* cancel = new QToolButton;
    cancel->setText("Cancel");
    cancel->setStyleSheet("padding: 1px 8px;");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_activity);
    row->addWidget(bar);
    row->addWidget(cancel);
    hide();

    // Work that is over at once should not make the bar flash.
    m_patience.setSingleShot(true);
    m_patience.setInterval(200);
    connect(&m_patience, &QTimer::timeout, this, &QWidget::show);
    connect(cancel, &QToolButton::clicked, this, &BusyLine::cancelRequested);
}

void BusyLine::start()
{
    if (!m_patience.isActive())
        m_patience.start();
}

void BusyLine::setActivity(const QString& activity)
{
    m_activity->setText(qs(shortened(activity.toStdString(), 70)) + "…");
}

void BusyLine::stop()
{
    m_patience.stop();
    hide();
    m_activity->clear();
}

}  // namespace joinlens
