#include "views/widgets/dialogs/model_dialog.h"

#include "model/base/text.h"
#include "model/kylin/model_sql.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/panels/cards.h"

#include <QBoxLayout>
#include <QPushButton>

namespace joinlens {

ModelDialog::ModelDialog(const std::string& sql, QWidget* parent)
    : QDialog(parent), m_editor(new SqlEditor), m_status(new TextLine({})), m_accept(new QPushButton("Use this model"))
{
    setWindowTitle("A Kylin model as SQL");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(720, 480);
    auto* cancel = new QPushButton("Cancel");
    m_accept->setObjectName("primary");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_status, 1);
    buttons->addWidget(cancel);
    buttons->addWidget(m_accept);
    auto* column = new QVBoxLayout(this);
    column->addWidget(new TextLine(
        "The first table is the fact table, and each INNER or LEFT JOIN adds a many-to-one lookup. "
        "The view names the model, and WHERE is its filter. Shorthand will do too: A left join B inner join C.",
        theme::TextStyle::Body, theme::muted));
    column->addWidget(m_editor, 1);
    column->addLayout(buttons);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_accept, &QPushButton::clicked, this, &QDialog::accept);
    connect(m_editor, &QsciScintilla::textChanged, this, &ModelDialog::check);
    m_editor->load(sql);
    m_editor->setFocus();
}

std::string ModelDialog::sql() const
{
    return std::string(m_editor->script());
}

void ModelDialog::check()
{
    m_accept->setEnabled(false);
    m_task.start([text = sql()](const Progress& /*progress*/) { return kylin::modelsFromSql(text, "model"); },
                 [this](const std::vector<kylin::Model>& models) {
                     m_accept->setEnabled(!models.empty());
                     m_status->setText(models.empty() ? "Write a SELECT that joins the tables."
                                                      : qs(models[0].name + ": " + models[0].graph.tables[0].identity
                                                           + " with " + counted(models[0].graph.joins.size(), "join")));
                 },
                 [this](const std::string& message) { m_status->setText(qs(message).replace("model:", "At ")); });
}

}  // namespace joinlens
