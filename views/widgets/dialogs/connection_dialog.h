#pragma once

#include "model/connections/address.h"
#include "views/pictures/theme.h"
#include "views/widgets/latest_task.h"

#include <QDialog>

#include <optional>

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace joinlens {

class TextLine;

/// Where an engine is, as fields and as a URL that follow each other. It connects only when Test is pressed.
class ConnectionDialog : public QDialog {
    Q_OBJECT

public:
    /// `recent` are URLs.
    ConnectionDialog(const std::optional<Login>& login, const QStringList& recent, QWidget* parent);

    /// It is valid once the dialog is accepted.
    const Login& login() const { return m_login; }

    void accept() override;
    void done(int result) override;

private:
    QLineEdit* addField(const QString& label);
    void addRecent(const QStringList& recent);
    void addFields();
    void addButtons();

    /// These two make `m_login` what the user has just written.
    void readUrl(const QString& url);
    void readFields();
    void setAddress(Address address);
    void showFields();
    void showEncryption();
    /// Says why not, if there is nothing to connect to.
    bool isComplete();
    void test();
    void stopTesting();
    void setStatus(const QString& text, QColor color = theme::muted);

    Login m_login;
    QString m_urlProblem;
    QFormLayout* m_form;
    QLineEdit* m_url = nullptr;
    QComboBox* m_engine = nullptr;
    QLineEdit* m_host = nullptr;
    QLineEdit* m_port = nullptr;
    QLineEdit* m_database = nullptr;
    QLineEdit* m_schema = nullptr;
    QLineEdit* m_user = nullptr;
    QLineEdit* m_password = nullptr;
    QComboBox* m_encryption = nullptr;
    QLineEdit* m_file = nullptr;
    QPushButton* m_test = nullptr;
    TextLine* m_advice;
    TextLine* m_status;
    bool m_passwordIsOld = false;  // It was given before, for the server that the dialog opened with.
    LatestTask m_testing;
};

}  // namespace joinlens
