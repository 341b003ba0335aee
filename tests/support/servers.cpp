#include "tests/support/servers.h"

#include "tests/support/fixtures.h"

#include <QProcess>

namespace joinlens::test {

std::string serverUrl(std::string_view engine)
{
    return qgetenv(("JOINLENS_TEST_" + asciiUpper(engine)).c_str()).toStdString();
}

std::string executeOn(const std::string& url, const std::string& script)
{
    const auto [address, password] = parseUrl(url);
    if (address.engine == &trinoEngine())
        return executeOn(serverUrl("postgresql"), script);
    const QString host = qstr(address.host);
    const QString port = QString::number(address.port);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PGPASSWORD", qstr(password));
    environment.insert("PGCLIENTENCODING", "UTF8");
    environment.insert("MYSQL_PWD", qstr(password));
    QProcess client;
    client.setProcessEnvironment(environment);
    if (address.engine == &postgresqlEngine())
        client.start("psql", {"--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--field-separator=\t",
                              "--set=ON_ERROR_STOP=1", "-h", host, "-p", port, "-U", qstr(address.user),
                              qstr(address.database)});
    else
        client.start("mariadb",
                     {"--no-defaults", "--batch", "--raw", "--skip-column-names", "--default-character-set=utf8mb4",
                      "-h", host, "-P", port, "-u", qstr(address.user), qstr(address.database)});
    client.write(script.data(), std::ssize(script));
    client.closeWriteChannel();
    if (!client.waitForFinished(600'000) || client.exitStatus() != QProcess::NormalExit || client.exitCode() != 0)
        throw std::runtime_error(client.program().toStdString()
                                 + " has failed: " + client.readAllStandardError().toStdString());
    std::string output = client.readAllStandardOutput().toStdString();
    if (output.ends_with('\n'))
        output.pop_back();
    return output;
}

std::unique_ptr<Connection> connectTo(const std::string& url, Connection::Listener listener)
{
    const auto [address, password] = parseUrl(url);
    return address.engine->connect(address, {.password = password, .listener = std::move(listener)}, Progress());
}

}  // namespace joinlens::test
