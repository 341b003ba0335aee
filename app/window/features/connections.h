#pragma once

#include "app/window/feature.h"

#include <optional>
#include <string>

class QMenu;
class QPushButton;
class QToolButton;

namespace joinlens {

class NoticeBar;
class ServerAsking;

/// Making, changing and ending the document's connection; the user's consent to it, its password and its failures.
class ConnectionsFeature : public Feature {
public:
    ConnectionsFeature(const Workbench& bench, ServerAsking& asking);

    QAction* connectAction();
    /// It names the connection, and is for the caller to show while there is one.
    QToolButton* makeButton();

    /// For an address that the user has given, which needs no second question.
    void trust(const Address& address, const std::string& password);
    /// Makes it the document's connection, as one step to undo.
    void connectTo(const Login& login);
    /// Opens the dialog with a DuckDB file filled in.
    void offerFile(const std::string& path);

private:
    void edit();
    void openDialog(const std::optional<Login>& login);
    void removeConnection();
    void showConsent();
    /// Null unless the last report is of this document's connection, and that has failed.
    const ServerReport* failedServer() const;
    void showFailure();
    void askForPassword();

    ServerAsking& m_asking;
    QAction* m_disconnect;
    NoticeBar* m_consentBar;
    NoticeBar* m_failureBar;
    QPushButton* m_passwordButton = nullptr;
    QPushButton* m_editButton = nullptr;
    std::optional<int> m_promptedRound;
};

}  // namespace joinlens
