#include "tests/connections/local_server.h"

#include "model/connections/waiting.h"

#include <QRegularExpression>
#include <arpa/inet.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>

namespace joinlens::test {
namespace {

sockaddr_in loopback(int port)
{
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return address;
}

/// Empty if the other side has gone.
std::string receiveFrom(int socket)
{
    std::string bytes(65536, '\0');
    bytes.resize(std::max<ssize_t>(recv(socket, bytes.data(), bytes.size(), 0), 0));
    return bytes;
}

bool sendTo(int socket, const std::string& bytes)
{
    return send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL) > 0;
}

bool isWholeRequest(const std::string& request)
{
    static const QRegularExpression length(R"(Content-Length: (\d+))");
    const std::size_t headEnd = request.find("\r\n\r\n");
    return headEnd != std::string::npos
           && request.size() >= headEnd + 4 + length.match(QString::fromStdString(request)).captured(1).toUInt();
}

}  // namespace

LocalServer::LocalServer(Handler handler)
    : m_handler(std::move(handler)), m_socket(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0))
{
    sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    auto* general = reinterpret_cast<sockaddr*>(&address);
    if (bind(m_socket, general, size) != 0 || getsockname(m_socket, general, &size) != 0
        || (m_handler && listen(m_socket, SOMAXCONN) != 0))
        throw std::system_error(errno, std::generic_category());
    m_port = ntohs(address.sin_port);
    m_acceptor = std::thread(&LocalServer::acceptClients, this);
}

LocalServer::~LocalServer()
{
    m_isClosing = true;
    m_acceptor.join();
    close(m_socket);
}

void LocalServer::acceptClients()
{
    std::vector<std::thread> clients;
    while (m_handler && !m_isClosing) {
        if (!awaitSocket(m_socket, true, false))
            continue;
        clients.emplace_back([this, client = accept4(m_socket, nullptr, nullptr, SOCK_CLOEXEC)] {
            m_handler(client, m_isClosing);
            close(client);
        });
    }
    for (std::thread& client : clients)
        client.join();
}

LocalServer::Handler relayTo(int port, const std::atomic<Network>& network)
{
    return [port, &network](int client, const std::atomic<bool>& isClosing) {
        const int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        const sockaddr_in address = loopback(port);
        bool isOpen = connect(server, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
        while (isOpen && !isClosing && network != Network::Cut) {
            std::array<pollfd, 2> ends = {pollfd{client, POLLIN, 0}, pollfd{server, POLLIN, 0}};
            poll(ends.data(), network == Network::Frozen ? 0 : ends.size(), 10);
            for (const int i : {0, 1}) {
                if (ends[i].revents != 0 && network == Network::Working)
                    isOpen = isOpen && sendTo(ends[1 - i].fd, receiveFrom(ends[i].fd));
            }
        }
        close(server);
    };
}

LocalServer::Handler serveHttp(std::function<std::pair<std::string, std::string>(const std::string&)> respond)
{
    return [respond = std::move(respond)](int client, const std::atomic<bool>& /*isClosing*/) {
        std::string request;
        while (!isWholeRequest(request)) {
            const std::string more = receiveFrom(client);
            if (more.empty())
                return;
            request += more;
        }
        const auto [status, body] = respond(request);
        sendTo(client, fmt::format("HTTP/1.1 {}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", status,
                                   body.size(), body));
    };
}

}  // namespace joinlens::test
