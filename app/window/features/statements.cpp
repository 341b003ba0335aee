#include "app/window/features/statements.h"

#include "views/widgets/panels/statements_panel.h"

namespace joinlens {

StatementsFeature::StatementsFeature(const Workbench& bench)
    : Feature(bench), m_panel(addPage(Area::Detail, "statements", "Statements", new StatementsPanel))
{
    m_docks[Area::Detail].setPageVisible(m_panel, false);
    m_docks[Area::Detail].keepCurrent(m_panel);
    connect(&m_selection, &Selection::reportShown, this, &StatementsFeature::followReport);
    connect(m_panel, &StatementsPanel::counted, this, [this](int statements) {
        m_docks[Area::Detail].setCaption(
            m_panel, m_address ? qs(withThousands(statements) + " sent to " + titleOf(*m_address)) : "");
    });
}

void StatementsFeature::followReport()
{
    const std::optional<ServerReport>& server = m_selection.report()->server;
    const std::optional<Address> address = server ? std::optional(server->address) : std::nullopt;
    if (std::exchange(m_address, address) != address)
        m_panel->clear();
    if (server && server->log)
        m_panel->follow(server->log);
    m_docks[Area::Detail].setPageVisible(m_panel, server.has_value());
}

}  // namespace joinlens
