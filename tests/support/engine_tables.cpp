#include "tests/support/engine_tables.h"

#include "tests/support/fixtures.h"
#include "tests/support/servers.h"

#include <fmt/core.h>

namespace joinlens::test {

bool hasEngine(std::string_view engine)
{
    if (engine != duckdbEngine().name)
        return !serverUrl(engine).empty();
    try {
        return duckdbEngine().connect({&duckdbEngine()}, {}, Progress()) != nullptr;
    } catch (const ConnectionError&) {
        return false;
    }
}

bool fillsTables(const BoundStatement& statement)
{
    return statement.role == StatementRole::CreateTable || statement.role == StatementRole::Insert
           || statement.role == StatementRole::Change;
}

Request requestOnCopy(std::string_view engine, const Report& report)
{
    std::string script;
    for (auto source = report.sources.rbegin(); source != report.sources.rend() && engine != duckdbEngine().name;
         ++source)
        script += fmt::format("DROP TABLE IF EXISTS {} CASCADE;\n",
                              spellName(report.script->catalog[source->table].name, standardDialect()));
    for (const BoundStatement& statement : report.script->statements) {
        if (fillsTables(statement))
            script += fmt::format("{};\n", textIn(*report.script->text, statement.range));
    }
    if (engine == duckdbEngine().name) {
        static int files = 0;
        const DataFile dump{scratchFile(fmt::format("tables{}.sql", ++files), script)};
        return {.content = {.script = "", .files = {dump}, .connection = Address{&duckdbEngine()}}};
    }
    static std::map<std::string, std::string> lastScripts;
    const std::string url = serverUrl(engine);
    std::string& last = lastScripts[engine == mysqlEngine().name ? "mysql" : "postgresql"];
    if (std::exchange(last, "") != script)
        executeOn(url, script);
    last = script;
    const auto [address, password] = parseUrl(url);
    return {.content = {.script = "", .connection = address}, .server = {.password = password}};
}

}  // namespace joinlens::test
