#include "views/widgets/dialogs/connection_dialog.h"

#include "model/base/text.h"
#include "model/connections/engine.h"
#include "views/widgets/panels/cards.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpressionValidator>
#include <QScopeGuard>
#include <QStyle>

namespace joinlens {

namespace {

constexpr auto tlsOption = "sslmode";

std::string triedLogin(const Login& login, const Progress& progress)
{
    const std::unique_ptr<Connection> connection =
        login.address.engine->connect(login.address, {.password = login.password}, progress);
    connection->begin(progress);
    const auto end = qScopeGuard([&connection] { connection->end(); });
    const bool hasOwnTables = !login.address.engine->isInProcess || !login.address.database.empty();
    return "It works: " + connection->version()
           + (hasOwnTables ? ", with " + counted(connection->tables(progress).size(), "table") + "." : ".");
}

std::string trimmedTextOf(const QLineEdit* field)
{
    return field->text().trimmed().toStdString();
}

}  // namespace

ConnectionDialog::ConnectionDialog(const std::optional<Login>& login, const QStringList& recent, QWidget* parent)
    : QDialog(parent), m_login(login.value_or(Login{{.engine = engines().front(), .host = "localhost"}})),
      m_form(new QFormLayout), m_advice(new TextLine("JoinLens only reads. Even so, use an account that may only read.",
                                                     theme::TextStyle::Body, theme::muted)),
      m_status(new TextLine({})), m_passwordIsOld(!m_login.password.empty())
{
    setWindowTitle("Connect to a database");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* column = new QVBoxLayout(this);
    column->addLayout(m_form);
    column->addWidget(m_advice);
    column->addWidget(m_status, 1);
    m_status->setObjectName("status");
    m_status->setAlignment(Qt::AlignTop);
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    addRecent(recent);
    addFields();
    addButtons();
    showFields();
    m_url->setText(qs(urlOf(m_login.address)));
    m_url->selectAll();
    m_url->setFocus();
    resize(560, 440);
}

QLineEdit* ConnectionDialog::addField(const QString& label)
{
    auto* field = new QLineEdit;
    field->setObjectName(QString(label).remove('&'));
    m_form->addRow(label, field);
    connect(field, &QLineEdit::textEdited, this, &ConnectionDialog::readFields);
    return field;
}

void ConnectionDialog::addRecent(const QStringList& recent)
{
    if (recent.isEmpty())
        return;
    auto* list = new QComboBox;
    list->setObjectName("Recent");
    list->setPlaceholderText("Choose an earlier connection");
    list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    list->addItems(recent);
    m_form->addRow("&Recent", list);
    connect(list, &QComboBox::textActivated, this, [this](const QString& url) {
        m_login.password.clear();
        m_url->setText(url);
        readUrl(url);
    });
}

void ConnectionDialog::addFields()
{
    m_url = new QLineEdit;
    m_url->setObjectName("URL");
    m_url->setPlaceholderText("Paste one, or fill in the fields below");
    m_form->addRow("UR&L", m_url);
    connect(m_url, &QLineEdit::textEdited, this, &ConnectionDialog::readUrl);

    m_engine = new QComboBox;
    m_engine->setObjectName("Engine");
    for (const Engine* engine : engines())
        m_engine->addItem(qs(engine->title));
    m_form->addRow("&Engine", m_engine);
    connect(m_engine, &QComboBox::activated, this, [this](int index) {
        const Engine* engine = engines().at(index);
        if (engine == m_login.address.engine)
            return;
        // The port, the options and the path mean something else to each engine.
        const std::string host = m_login.address.host.empty() ? "localhost" : m_login.address.host;
        setAddress(engine->isInProcess ? Address{.engine = engine}
                                       : Address{.engine = engine, .user = m_login.address.user, .host = host});
        showFields();
        readFields();
    });

    m_host = addField("&Host");
    m_port = addField("P&ort");
    m_port->setValidator(new QRegularExpressionValidator(QRegularExpression("[1-9][0-9]{0,4}"), m_port));
    m_database = addField("&Database");
    m_schema = addField("&Schema");
    m_user = addField("&User");
    m_password = addField("&Password");
    m_password->setEchoMode(QLineEdit::Password);
    m_password->setPlaceholderText("It is never saved");
    connect(m_password, &QLineEdit::textEdited, this, [this] { m_passwordIsOld = false; });
    m_encryption = new QComboBox;
    m_encryption->setObjectName("TLS");
    m_form->addRow("TLS", m_encryption);
    connect(m_encryption, &QComboBox::activated, this, &ConnectionDialog::readFields);

    m_file = addField("&File");
    m_file->setPlaceholderText("None: count the data files that are added");
    QAction* browse = m_file->addAction(style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
    browse->setText("Choose a file");
    connect(browse, &QAction::triggered, this, [this] {
        const QString path = QFileDialog::getOpenFileName(this, "Choose a DuckDB file", m_file->text(),
                                                          "DuckDB (*.duckdb *.ddb *.db);;All files (*)");
        if (path.isEmpty())
            return;
        m_file->setText(path);
        readFields();
    });
}

void ConnectionDialog::addButtons()
{
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_test = buttons->addButton("Test", QDialogButtonBox::ResetRole);
    m_test->setAutoDefault(false);
    QPushButton* accept = buttons->addButton("Connect", QDialogButtonBox::AcceptRole);
    accept->setObjectName("primary");
    accept->setDefault(true);
    layout()->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_test, &QPushButton::clicked, this, [this] {
        if (m_testing.isPending())
            stopTesting();
        else
            test();
    });
}

void ConnectionDialog::setAddress(Address address)
{
    const auto serverOf = [](const Address& one) { return std::tie(one.engine, one.host, one.port); };
    // Out of sight as it is, it must not go to another server.
    if (m_passwordIsOld && serverOf(address) != serverOf(m_login.address)) {
        m_passwordIsOld = false;
        m_login.password.clear();
        m_password->clear();
    }
    m_login.address = std::move(address);
    m_urlProblem.clear();
    stopTesting();
}

void ConnectionDialog::readUrl(const QString& url)
{
    try {
        const Login read = parseUrl(url.toStdString());
        setAddress(read.address);
        if (!read.password.empty()) {
            m_login.password = read.password;
            m_passwordIsOld = false;
            m_url->setText(qs(urlOf(read.address)));
        }
        showFields();
    } catch (const ConnectionError& error) {
        // It may be only half typed.
        stopTesting();
        m_urlProblem = error.what();
    }
}

void ConnectionDialog::readFields()
{
    Address address = m_login.address;
    const Engine& engine = *address.engine;
    m_login.password = engine.isInProcess ? "" : m_password->text().toStdString();
    address.database = trimmedTextOf(engine.isInProcess ? m_file : m_database);
    if (!engine.isInProcess) {
        address.host = trimmedTextOf(m_host);
        address.port = m_port->text().toInt();
        address.schema = engine.hasSchemas ? trimmedTextOf(m_schema) : "";
        address.user = trimmedTextOf(m_user);
        const std::string mode = m_encryption->currentData().toString().toStdString();
        address.options.erase(tlsOption);
        if (!engine.tlsScheme.empty())
            address.tls = !mode.empty();
        else if (!mode.empty())
            address.options[tlsOption] = mode;
    }
    setAddress(std::move(address));
    m_url->setText(qs(urlOf(m_login.address)));
}

void ConnectionDialog::showFields()
{
    const Address& address = m_login.address;
    const Engine& engine = *address.engine;
    m_engine->setCurrentIndex(static_cast<int>(std::ranges::find(engines(), &engine) - engines().begin()));
    m_host->setText(qs(address.host));
    m_port->setText(address.port == 0 ? "" : QString::number(address.port));
    m_port->setPlaceholderText("The engine's usual one");
    m_database->setText(engine.isInProcess ? "" : qs(address.database));
    m_file->setText(engine.isInProcess ? qs(address.database) : "");
    m_schema->setText(qs(address.schema));
    m_user->setText(qs(address.user));
    m_password->setText(qs(m_login.password));
    showEncryption();
    for (QWidget* field : std::initializer_list<QWidget*>{m_host, m_port, m_database, m_user, m_password, m_encryption})
        m_form->setRowVisible(field, !engine.isInProcess);
    m_form->setRowVisible(m_schema, engine.hasSchemas);
    m_form->setRowVisible(m_file, engine.isInProcess);
    m_advice->setVisible(!engine.isInProcess);
}

void ConnectionDialog::showEncryption()
{
    const Address& address = m_login.address;
    const QString checked = "Required, with a certificate that is checked";
    m_encryption->clear();
    if (!address.engine->tlsScheme.empty()) {
        m_encryption->addItem("Off", "");
        m_encryption->addItem(checked, "verify-full");
        m_encryption->setCurrentIndex(address.tls ? 1 : 0);
        return;
    }
    m_encryption->addItem("If the server offers it", "");
    m_encryption->addItem("Required", "require");
    m_encryption->addItem(checked, "verify-full");
    m_encryption->addItem("Off", "disable");
    const QString mode = address.options.contains(tlsOption) ? qs(address.options.at(tlsOption)) : "";
    if (m_encryption->findData(mode) < 0)
        m_encryption->addItem(mode, mode);
    m_encryption->setCurrentIndex(m_encryption->findData(mode));
}

// What is accepted must be what a workspace gives back, so it goes through its URL once.
bool ConnectionDialog::isComplete()
{
    QString problem = m_urlProblem;
    const Address& address = m_login.address;
    if (problem.isEmpty() && qs(address.host).contains(QRegularExpression(R"([/@?#\s]|^[^:]*:[^:]*$)")))
        problem = "Host takes only the server's name or address. A whole URL goes into the field at the top.";
    try {
        if (problem.isEmpty())
            m_login.address = parseUrl(urlOf(address)).address;
    } catch (const ConnectionError& error) {
        problem = error.what();
    }
    setStatus(problem, theme::colorsOf(Tone::Bad).text);
    return problem.isEmpty();
}

void ConnectionDialog::test()
{
    if (!isComplete())
        return;
    m_test->setText("Stop");
    setStatus("Connecting…");
    const auto show = [this](Tone tone) {
        return [this, tone](const std::string& text) {
            stopTesting();
            setStatus(qs(shortened(text, 400)), theme::colorsOf(tone).text);
        };
    };
    m_testing.start([login = m_login](const Progress& progress) { return triedLogin(login, progress); },
                    show(Tone::Good), show(Tone::Bad));
}

void ConnectionDialog::stopTesting()
{
    m_testing.cancel();
    m_test->setText("Test");
    setStatus({});
}

void ConnectionDialog::setStatus(const QString& text, QColor color)
{
    QPalette colors = m_status->palette();
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text})
        colors.setColor(role, theme::shown(color));
    m_status->setPalette(colors);
    m_status->setText(text);
    resize(width(), std::max(height(), layout()->heightForWidth(width())));
}

void ConnectionDialog::accept()
{
    stopTesting();
    if (isComplete())
        QDialog::accept();
}

void ConnectionDialog::done(int result)
{
    m_testing.cancel();
    QDialog::done(result);
}

}  // namespace joinlens
