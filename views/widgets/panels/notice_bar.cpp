#include "views/widgets/panels/notice_bar.h"

#include "views/widgets/panels/cards.h"

#include <QBoxLayout>
#include <QPushButton>

namespace joinlens {

NoticeBar::NoticeBar() : m_row(new QHBoxLayout(this)), m_text(bannerLabel())
{
    setObjectName("notice");
    m_row->setContentsMargins(0, 3, 8, 3);
    m_row->addWidget(m_text, 1);
    m_text->show();
    hide();
}

QPushButton* NoticeBar::addChoice(const QString& text, const std::function<void()>& action)
{
    auto* button = new QPushButton(text);
    connect(button, &QPushButton::clicked, this, action);
    m_row->addWidget(button);
    return button;
}

void NoticeBar::say(const QString& text)
{
    m_text->setText(text);
    show();
}

}  // namespace joinlens
