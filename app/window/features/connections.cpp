#include "app/window/features/connections.h"

#include "app/window/server_asking.h"
#include "model/project/server_words.h"
#include "views/widgets/dialogs/connection_dialog.h"
#include "views/widgets/panels/notice_bar.h"

#include <QInputDialog>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QToolButton>

namespace joinlens {

namespace {

constexpr auto recentConnectionsKey = "connections";

void rememberConnection(const Address& address)
{
    constexpr qsizetype mostRecent = 10;
    QStringList recent = QStringList(qs(urlOf(address))) + QSettings().value(recentConnectionsKey).toStringList();
    recent.removeDuplicates();
    QSettings().setValue(recentConnectionsKey, recent.mid(0, mostRecent));
}

}  // namespace

ConnectionsFeature::ConnectionsFeature(const Workbench& bench, ServerAsking& asking)
    : Feature(bench), m_asking(asking), m_disconnect(newAction("&Disconnect", {}, [this] { removeConnection(); })),
      m_consentBar(new NoticeBar), m_failureBar(new NoticeBar)
{
    m_consentBar->addChoice("Connect", [this] {
        const Address address = m_document.options().connection.value();
        trust(address, m_asking.passwordOf(address));
    });
    m_consentBar->addChoice("Edit…", [this] { edit(); });
    m_passwordButton = m_failureBar->addChoice("Password…", [this] { askForPassword(); });
    m_failureBar->addChoice("Try again", [this] {
        m_failureBar->hide();
        m_asking.retry();
    });
    m_editButton = m_failureBar->addChoice("Edit…", [this] { edit(); });
    m_docks[Area::Diagram].addBanner(m_consentBar);
    m_docks[Area::Diagram].addBanner(m_failureBar);

    connect(&m_document, &Document::changed, this, &ConnectionsFeature::showConsent);
    connect(&m_asking, &ServerAsking::changed, this, &ConnectionsFeature::showConsent);
    connect(&m_selection, &Selection::reportShown, this, &ConnectionsFeature::showFailure);
}

QAction* ConnectionsFeature::connectAction()
{
    return newAction("Connect to a data&base…", {Qt::CTRL | Qt::SHIFT | Qt::Key_D}, [this] { edit(); });
}

QToolButton* ConnectionsFeature::makeButton()
{
    auto* button = new QToolButton;
    button->setObjectName("connection");
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    button->menu()->addAction("&Edit the connection…", this, [this] { edit(); });
    button->menu()->addAction(m_disconnect);
    connect(&m_document, &Document::changed, button, [this, button] {
        if (const std::optional<Address>& address = m_document.options().connection) {
            button->setText(qs(shortened(titleOf(*address), 32)).replace('&', "&&") + "  ▾");
            button->setToolTip(plainTip(qs(destinationOf(*address))));
        }
    });
    return button;
}

void ConnectionsFeature::trust(const Address& address, const std::string& password)
{
    m_asking.trust(address, password);
}

void ConnectionsFeature::connectTo(const Login& login)
{
    m_document.leaveExample();
    if (m_document.options().connection != login.address)
        m_document.change([&login](DocumentContent& content) { content.connection = login.address; });
    trust(login.address, login.password);
    rememberConnection(login.address);
    m_editor.setFocus();
}

void ConnectionsFeature::offerFile(const std::string& path)
{
    openDialog(Login{{.engine = &duckdbEngine(), .database = path}});
}

void ConnectionsFeature::edit()
{
    const std::optional<Address>& address = m_document.options().connection;
    openDialog(address ? std::optional(Login{*address, m_asking.passwordOf(*address)}) : std::nullopt);
}

void ConnectionsFeature::openDialog(const std::optional<Login>& login)
{
    auto* dialog = new ConnectionDialog(login, QSettings().value(recentConnectionsKey).toStringList(), &m_window);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { connectTo(dialog->login()); });
    dialog->open();
}

void ConnectionsFeature::removeConnection()
{
    m_document.change([](DocumentContent& content) { content.connection.reset(); });
}

void ConnectionsFeature::showConsent()
{
    const std::optional<Address>& address = m_document.options().connection;
    if (address && !m_asking.trusts(*address))
        m_consentBar->say(
            qs("This workspace uses " + destinationOf(*address) + ". Nothing is sent until you connect."));
    else
        m_consentBar->hide();
    if (!failedServer())
        m_failureBar->hide();
}

const ServerReport* ConnectionsFeature::failedServer() const
{
    const SharedReport& report = m_selection.report();
    if (!report || !report->server || report->server->state != ServerReport::State::Failed)
        return nullptr;
    const ServerReport& server = *report->server;
    const std::optional<Address>& address = m_document.options().connection;
    const bool isCurrent = address ? server.address == *address && m_asking.trusts(*address) : server.isForLargeFiles;
    return isCurrent ? &server : nullptr;
}

void ConnectionsFeature::showFailure()
{
    const ServerReport* server = failedServer();
    if (!server) {
        m_failureBar->hide();
        return;
    }
    m_passwordButton->setVisible(server->wantsPassword);
    m_editButton->setVisible(!server->isForLargeFiles && !server->wantsPassword);
    m_failureBar->say(qs(shortened(server->failure, 400)));
    if (server->wantsPassword && std::exchange(m_promptedRound, m_asking.round()) != m_asking.round())
        askForPassword();
}

void ConnectionsFeature::askForPassword()
{
    const ServerReport* server = failedServer();
    if (!server)
        return;
    const Address address = server->address;
    auto* dialog = new QInputDialog(&m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Password");
    dialog->setTextEchoMode(QLineEdit::Password);
    const std::string refusal = m_asking.passwordOf(address).empty() ? "" : "That password was refused.\n";
    dialog->setLabelText(plainTip(
        qs(refusal + "The password for " + destinationOf(address) + ".\nIt is kept only until JoinLens ends.")));
    connect(dialog, &QInputDialog::textValueSelected, this, [this, address](const QString& password) {
        m_failureBar->hide();
        trust(address, password.toStdString());
        m_asking.retry();
    });
    dialog->open();
}

}  // namespace joinlens
