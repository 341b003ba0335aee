#pragma once

// Stand-ins for a server and for the network, on loopback.

#include "model/connections/address.h"

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

namespace joinlens::test {

/// Serves each client on a thread of its own.
class LocalServer {
public:
    /// It must return soon after `isClosing` is set. The socket is then closed.
    using Handler = std::function<void(int socket, const std::atomic<bool>& isClosing)>;

    /// Without a handler it holds the port, and refuses every client.
    explicit LocalServer(Handler handler = {});
    ~LocalServer();

    int port() const { return m_port; }

private:
    void acceptClients();

    Handler m_handler;
    int m_socket;
    int m_port = 0;
    std::atomic<bool> m_isClosing = false;
    std::thread m_acceptor;
};

enum class Network { Working, Frozen, Cut };

/// Passes bytes to and from that port on loopback, as far as the network lets it.
LocalServer::Handler relayTo(int port, const std::atomic<Network>& network);
/// `respond` gets a whole request. It returns a status with any more lines of the head, and a body.
LocalServer::Handler serveHttp(std::function<std::pair<std::string, std::string>(const std::string&)> respond);

}  // namespace joinlens::test
