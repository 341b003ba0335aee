#include "app/window/node_actions.h"

#include "app/window/document.h"
#include "model/findings/join_edits.h"
#include "model/present/notes.h"
#include "model/query/describe.h"
#include "model/query/walk.h"
#include "views/widgets/editor/sql_editor.h"
#include "views/widgets/picture_view.h"

#include <QInputDialog>
#include <QMenu>

namespace joinlens {

namespace {
constexpr std::size_t mostTerms = 8;
}

NodeActions::NodeActions(const Panels& panels, Presenter& presenter, Document& document)
    : m_panels(panels), m_presenter(presenter), m_document(document)
{
    connect(panels.tree, &PictureView::dragged, this, &NodeActions::drag);
    connect(panels.tree, &PictureView::menuRequested, this, [this](const Hotspot& node, QPoint position) {
        emit m_panels.tree->activated(node);
        auto* menu = new QMenu(m_panels.tree);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        fillMenu(*menu, node.item);
        menu->popup(position);
    });
    connect(&document, &Document::pinsChanged, this, [this] { m_presenter.setPins(m_document.pins()); });
}

void NodeActions::fillMenu(QMenu& menu, std::optional<int> node)
{
    const Tree& tree = m_presenter.tree();
    if (const std::optional<Step> selected = m_panels.tree->selected(); !node && selected)
        node = tree.nodeOf(*selected);
    if (!node || !m_presenter.rangesAreValid()) {
        menu.addAction(node ? "Finish the query first" : "Select a node in the tree first")->setEnabled(false);
        return;
    }
    const BoundQuery& query = m_presenter.shownQuery()->query();
    const TreeNode& chosen = tree.nodes.at(*node);
    if (const auto* join = std::get_if<JoinId>(&chosen.step))
        addJoinActions(menu, *join);
    const auto* stage = std::get_if<StageId>(&chosen.step);
    const Block* block = stage && chosen.sql.starts_with("WHERE") ? &query[stage->block] : nullptr;
    for (std::size_t i = 0; block && block->from && i < std::min(block->where.value().terms.size(), mostTerms); ++i) {
        const ExprId term = block->where.value().terms[i];
        const std::vector<JoinId> joins = joinsUnder(query, *block->from);
        const auto first =
            std::ranges::find_if(joins, [&](JoinId id) { return moveIntoOn(query, id, term).has_value(); });
        if (first != joins.end())
            addMove(menu, moveIntoOn(query, *first, term), term,
                    "the ON of " + qs(describe(query, query[*first].right)));
    }
    menu.addSeparator();
    menu.addAction(chosen.notes.empty() ? "Add a &note…" : "Edit the &note…", this, [this, node] { editNote(*node); });
    if (m_document.pins().contains(chosen.key))
        menu.addAction("&Unpin", this,
                       [this, key = chosen.key] { m_document.changePins([&key](Pins& pins) { pins.erase(key); }); });
    if (!m_document.pins().empty())
        menu.addAction("Unpin &all", this, [this] { m_document.changePins([](Pins& pins) { pins.clear(); }); });
}

void NodeActions::addJoinActions(QMenu& menu, JoinId join)
{
    const BoundQuery& query = m_presenter.shownQuery()->query();
    for (const JoinKind kind : {JoinKind::Inner, JoinKind::Left, JoinKind::Right, JoinKind::Full}) {
        if (const std::optional<Fix> fix = withJoinKind(query, join, kind)) {
            QAction* action = menu.addAction('&' + qs(joinKeyword(kind)) + " JOIN", this,
                                             [this, fix] { m_presenter.applyFix(*fix); });
            action->setCheckable(true);
            action->setChecked(kind == query[join].kind);
            action->setEnabled(kind != query[join].kind);
        }
    }
    menu.addSeparator();
    const std::optional<Filter>& where = query[query[join].owner].where;
    for (std::size_t i = 0; where && i < std::min(where->terms.size(), mostTerms); ++i)
        addMove(menu, moveIntoOn(query, join, where->terms[i]), where->terms[i], "this ON");
    for (std::size_t i = 0; i < std::min(query[join].terms.size(), mostTerms); ++i)
        addMove(menu, moveIntoWhere(query, join, query[join].terms[i]), query[join].terms[i], "WHERE");
}

void NodeActions::addMove(QMenu& menu, const std::optional<Fix>& fix, ExprId term, const QString& target)
{
    const QString text = "Move " + qs(describe(m_presenter.shownQuery()->query(), term, 40)) + " into " + target;
    if (fix)
        menu.addAction(QString(text).replace('&', "&&"), this, [this, fix] { m_presenter.applyFix(*fix); });
}

void NodeActions::editNote(int node)
{
    const std::vector<Note>& notes = m_presenter.tree().nodes.at(node).notes;
    auto* dialog = new QInputDialog(m_panels.tree->window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Note");
    dialog->setLabelText("The note is kept in the script, as a comment. An empty one is removed.");
    dialog->setTextValue(notes.empty() ? "" : qs(notes.back().text));
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, query = m_presenter.shownQuery(), tree = m_presenter.tree(), node](const QString& text) {
                if (m_panels.editor->script() == *query->script->text)
                    m_panels.editor->applyEdits(noteEdits(*query, tree, node, text.toStdString()));
            });
    dialog->open();
}

void NodeActions::drag(const Hotspot& node, QPointF distance, bool released)
{
    const std::vector<TreeNode>& nodes = m_presenter.tree().nodes;
    if (!node.item || *node.item >= std::ssize(nodes))
        return;
    const auto move = [&](Pins& pins) {
        const QPointF corner = node.rect.topLeft() + distance;
        pins[nodes[*node.item].key] = {std::clamp(std::round(corner.x()), 4.0, farthestPin),
                                       std::clamp(std::round(corner.y()), 4.0, farthestPin)};
    };
    if (released) {
        m_document.changePins(move);
        return;
    }
    Pins pins = m_document.pins();
    move(pins);
    m_presenter.setPins(std::move(pins));
}

}  // namespace joinlens
