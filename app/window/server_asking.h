#pragma once

#include "model/session/server.h"

#include <QObject>

#include <map>
#include <optional>
#include <set>
#include <string>

namespace joinlens {

/// What the user has allowed to be asked of an engine. The passwords are here, and nowhere else.
class ServerAsking : public QObject {
    Q_OBJECT

public:
    /// The next request connects to it afresh.
    void trust(const Address& address, std::string password);
    bool trusts(const Address& address) const { return m_trusted.contains(urlOf(address)); }
    /// The passwords are kept for when the user agrees again.
    void distrustAll();
    std::string passwordOf(const Address& address) const;

    // Each of these has the next request count, and only that one.
    void run();
    void allowHuge();
    void previewFixes();
    /// Connects again, and counts if the last request was to.
    void retry();

    /// After an edit, or for another query: what was allowed for the last run no longer holds.
    void rest();
    /// What the engine has answered is out of date.
    void forget() { ++m_round; }
    /// For the request that is about to be submitted.
    ServerRequest take(const std::optional<Address>& address);
    /// The work on that request has ended.
    void finish(bool cancelled);

    int round() const { return m_round; }
    bool isRunning() const { return m_phase == Phase::Wanted || m_phase == Phase::Running; }
    bool wasCancelled() const { return m_phase == Phase::Cancelled; }
    bool previewsFixes() const { return m_previewsFixes; }

signals:
    /// A new report is called for.
    void due();
    void changed();

private:
    enum class Phase { Resting, Wanted, Running, Ended, Cancelled };

    void enter(Phase phase);
    void count();

    std::set<std::string> m_trusted;  // URLs, as are the keys of the passwords.
    std::map<std::string, std::string> m_passwords;
    Phase m_phase = Phase::Resting;
    int m_round = 0;
    bool m_allowsHuge = false;
    bool m_previewsFixes = false;
};

}  // namespace joinlens
