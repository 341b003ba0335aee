#include "model/connections/address.h"

#include "model/base/json.h"
#include "model/connections/engine.h"

#include <QFileInfo>
#include <QUrl>
#include <QUrlQuery>
#include <fmt/core.h>

namespace joinlens {
namespace {

// Any part of a mistyped URL may be a piece of its password, so no message quotes one.
[[noreturn]] void refuseUrl(const std::string& reason)
{
    throw ConnectionError("The connection's URL " + reason + ".");
}

[[noreturn]] void refuseMalformedUrl()
{
    refuseUrl("is not of the form engine://user@host:port/database. In a name or a password, write / as %2F, ? as %3F, "
              "# as %23 and @ as %40");
}

Address addressForScheme(const std::string& scheme)
{
    std::vector<std::string> known;
    for (const Engine* engine : engines()) {
        const bool tls = !scheme.empty() && scheme == engine->tlsScheme;
        if (tls || scheme == engine->name || contains(engine->otherSchemes, scheme))
            return {.engine = engine, .tls = tls};
        known.push_back(fmt::format("{}:{}", engine->name, engine->isInProcess ? "" : "//"));
        if (!engine->tlsScheme.empty())
            known.push_back(fmt::format("{}://", engine->tlsScheme));
    }
    refuseUrl("must begin with " + listed(known, "or"));
}

std::string decodedUrlPart(const QString& encoded)
{
    std::string part = QByteArray::fromPercentEncoding(encoded.toUtf8()).toStdString();
    if (part.find_first_of(std::string_view("\0\r\n", 3)) != notFound)
        refuseUrl("holds a line break or a zero byte");
    return part;
}

std::string encodedUrlPart(const std::string& part, const QByteArray& kept = {})
{
    return QByteArray::fromStdString(part).toPercentEncoding(kept).toStdString();
}

QUrl splitUrl(std::string_view afterScheme)
{
    if (!afterScheme.starts_with("//"))
        refuseMalformedUrl();
    // A user's name is often a mail address, so only the last @ begins the host.
    const std::size_t lastAt = afterScheme.substr(0, afterScheme.find_first_of("/?#", 2)).rfind('@');
    const std::size_t hostStart = lastAt == notFound ? 0 : lastAt;
    const QUrl url("engine:" + qs(afterScheme.substr(0, hostStart)).replace('@', "%40")
                   + qs(afterScheme.substr(hostStart)));
    // In user:12/34@host, the password would pass for a port and a database.
    if (!url.isValid() || url.port() == 0 || url.hasFragment() || url.path(QUrl::FullyEncoded).contains('@'))
        refuseMalformedUrl();
    return url;
}

void readUrlPath(const QUrl& url, Address& address)
{
    const QStringList parts = url.path(QUrl::FullyEncoded).split('/', Qt::SkipEmptyParts);
    if (parts.size() > (address.engine->hasSchemas ? 2 : 1))
        refuseUrl(address.engine->hasSchemas ? "has more after its host than a database and a schema"
                                             : "has more after its host than a database");
    address.database = decodedUrlPart(parts.value(0));
    address.schema = decodedUrlPart(parts.value(1));
}

void readUrlOption(const std::string& name, const std::string& value, Login& login)
{
    Address& address = login.address;
    const Engine& engine = *address.engine;
    if (name == "password") {
        login.password = value;
    } else if (name == "user") {
        address.user = value;
    } else if (name == "schema" && engine.hasSchemas) {
        address.schema = value;
    } else if (!name.empty() && name == engine.socketOption) {
        // Else it could lead to another host than the one that the user is shown. A comma begins a list of hosts.
        if (!address.host.empty() || !value.starts_with('/') || value.find(',') != notFound)
            refuseUrl(fmt::format("takes ?{}= only for a socket's full path, and in place of a host", name));
        address.options[name] = value;
    } else if (contains(engine.options, name)) {
        address.options[name] = value;
    } else {
        const std::vector<std::string> known(engine.options.begin(), engine.options.end());
        refuseUrl(fmt::format("has an unknown option. {} takes {}", engine.title, listed(known)));
    }
}

}  // namespace

Login parseUrl(std::string_view url)
{
    url = trimmed(url);
    const std::size_t colon = url.find(':');
    Login login{.address = addressForScheme(colon == notFound ? "" : asciiLower(url.substr(0, colon)))};
    Address& address = login.address;
    const std::string_view rest = url.substr(colon + 1);
    if (address.engine->isInProcess) {
        address.database = rest.substr(rest.starts_with("//") ? 2 : 0);
        return login;
    }
    const QUrl parts = splitUrl(rest);
    address.user = decodedUrlPart(parts.userName(QUrl::FullyEncoded));
    login.password = decodedUrlPart(parts.password(QUrl::FullyEncoded));
    address.host = parts.host(QUrl::FullyEncoded).toStdString();
    address.port = parts.port(0);
    readUrlPath(parts, address);
    for (const auto& [name, value] : QUrlQuery(parts).queryItems(QUrl::FullyEncoded))
        readUrlOption(decodedUrlPart(name), decodedUrlPart(value), login);
    if (address.host.empty() && address.engine->socketOption.empty())
        refuseUrl("names no host");
    return login;
}

std::string urlOf(const Address& address)
{
    const Engine& engine = *address.engine;
    if (engine.isInProcess)
        return fmt::format("{}:{}", engine.name, address.database);
    std::string url = fmt::format("{}://", address.tls ? engine.tlsScheme : engine.name);
    if (!address.user.empty())
        url += encodedUrlPart(address.user) + '@';
    url += hostAndPort(address.host, address.port);
    std::map<std::string, std::string> options = address.options;
    if (!address.database.empty())
        url += '/' + encodedUrlPart(address.database);
    if (!address.schema.empty() && address.database.empty())
        options["schema"] = address.schema;
    else if (!address.schema.empty())
        url += '/' + encodedUrlPart(address.schema);
    char separator = '?';
    for (const auto& [name, value] : options)
        url += std::exchange(separator, '&') + encodedUrlPart(name) + '=' + encodedUrlPart(value, "/");
    return url;
}

std::string titleOf(const Address& address)
{
    if (address.engine->isInProcess)
        return address.database.empty() ? std::string(address.engine->title)
                                        : QFileInfo(qs(address.database)).fileName().toStdString();
    const std::string host = address.host.empty() ? "localhost" : address.host;
    return address.database.empty() ? host : address.database + " on " + host;
}

std::string hostAndPort(const std::string& host, int port)
{
    const std::string bracketed = host.find(':') == notFound ? host : '[' + host + ']';
    return port == 0 ? bracketed : fmt::format("{}:{}", bracketed, port);
}

}  // namespace joinlens
