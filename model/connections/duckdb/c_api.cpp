#include "model/connections/duckdb/c_api.h"

#include "model/connections/address.h"

#include <fmt/core.h>

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <variant>

namespace joinlens::duck {

namespace {

[[noreturn]] void failToLoad(const std::string& cause)
{
    throw ConnectionError(fmt::format("DuckDB's library cannot be loaded: {}. The Debian package has it, "
                                      "scripts/fetch-duckdb fetches it for a build, and JOINLENS_DUCKDB can name a "
                                      "libduckdb.so of version 1.5",
                                      cause));
}

// Always a whole path, so that the loader searches nowhere.
std::filesystem::path libraryPath()
{
    std::error_code ignored;
    if (const char* chosen = std::getenv("JOINLENS_DUCKDB"); chosen && *chosen != '\0')
        return std::filesystem::absolute(chosen, ignored);
    const std::filesystem::path programs = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
    if (programs.empty())
        failToLoad("the program's own folder is not known");
    const bool isBuildFolder = std::filesystem::is_symlink(programs / "lib/joinlens", ignored);
    if (isBuildFolder)
        return programs / "lib/joinlens/libduckdb.so";
    return programs.parent_path() / "lib/joinlens/duckdb/libduckdb.so";
}

std::variant<Api, std::string> loadLibrary()
{
    try {
        const std::filesystem::path path = libraryPath();
        if (std::error_code ignored; !std::filesystem::exists(path, ignored))
            failToLoad(path.string() + " is missing");
        void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
        if (!library)
            failToLoad(dlerror());
        return Api(library);
    } catch (const ConnectionError& error) {
        return error.what();
    }
}

const std::variant<Api, std::string>& loadedLibrary()
{
    static const std::variant<Api, std::string> library = loadLibrary();
    return library;
}

}  // namespace

Api::Symbol Api::find(const std::string& name) const
{
    void* address = dlsym(m_library, ("duckdb_" + name).c_str());
    if (!address)
        failToLoad(fmt::format("{} has no duckdb_{}", libraryPath().string(), name));
    return {address};
}

const Api& api()
{
    if (const Api* loaded = std::get_if<Api>(&loadedLibrary()))
        return *loaded;
    throw ConnectionError(std::get<std::string>(loadedLibrary()));
}

std::optional<std::string> whyUnavailable()
{
    const std::string* failure = std::get_if<std::string>(&loadedLibrary());
    return failure ? std::optional(*failure) : std::nullopt;
}

std::string taken(char* text)
{
    std::string copy = text ? text : "";
    api().release(text);
    return copy;
}

}  // namespace joinlens::duck
