#include "app/cli/login.h"

#include "model/connections/engine.h"

#include <unistd.h>

namespace joinlens {

std::string passwordFor(const CommandLine& arguments)
{
    const std::optional<Address>& address = arguments.options.connection;
    if (!address || address->engine->isInProcess || !arguments.password.empty() || isatty(STDERR_FILENO) == 0)
        return arguments.password;
    try {
        address->engine->connect(*address, {}, Progress());
    } catch (const ConnectionError& error) {
        if (error.cause() != ConnectionError::Cause::Password)
            throw;
        const char* typed = getpass(("Password for " + urlOf(*address) + ": ").c_str());
        return typed ? typed : "";
    }
    return {};
}

}  // namespace joinlens
