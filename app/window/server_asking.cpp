#include "app/window/server_asking.h"

#include <utility>

namespace joinlens {

void ServerAsking::trust(const Address& address, std::string password)
{
    m_trusted.insert(urlOf(address));
    m_passwords[urlOf(address)] = std::move(password);
    forget();
    emit changed();
    emit due();
}

void ServerAsking::distrustAll()
{
    m_trusted.clear();
    emit changed();
}

std::string ServerAsking::passwordOf(const Address& address) const
{
    const auto found = m_passwords.find(urlOf(address));
    return found == m_passwords.end() ? std::string() : found->second;
}

void ServerAsking::run()
{
    forget();
    m_allowsHuge = m_previewsFixes = false;
    count();
}

void ServerAsking::allowHuge()
{
    m_allowsHuge = true;
    count();
}

void ServerAsking::previewFixes()
{
    m_previewsFixes = true;
    count();
}

void ServerAsking::retry()
{
    forget();
    if (m_phase == Phase::Resting)
        emit due();
    else
        count();
}

void ServerAsking::count()
{
    enter(Phase::Wanted);
    emit due();
}

void ServerAsking::rest()
{
    m_allowsHuge = m_previewsFixes = false;
    enter(Phase::Resting);
}

ServerRequest ServerAsking::take(const std::optional<Address>& address)
{
    // Large files have no address, and need no consent.
    if (address && !trusts(*address)) {
        rest();
        return {.asking = Asking::Nothing, .round = m_round};
    }
    enter(m_phase == Phase::Wanted ? Phase::Running : Phase::Resting);
    return {.asking = m_phase == Phase::Running ? Asking::Counts : Asking::Schema,
            .round = m_round,
            .password = address ? passwordOf(*address) : "",
            .allowsHuge = m_allowsHuge,
            .previewsFixes = m_previewsFixes};
}

void ServerAsking::finish(bool cancelled)
{
    if (m_phase != Phase::Running)
        return;
    m_previewsFixes = m_previewsFixes && !cancelled;
    enter(cancelled ? Phase::Cancelled : Phase::Ended);
}

void ServerAsking::enter(Phase phase)
{
    if (std::exchange(m_phase, phase) != phase)
        emit changed();
}

}  // namespace joinlens
