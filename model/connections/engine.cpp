#include "model/connections/engine.h"

namespace joinlens {

const Engine& postgresqlEngine()
{
    static const Engine engine{.name = "postgresql",
                               .title = "PostgreSQL",
                               .dialect = standardDialect(),
                               .otherSchemes = {"postgres"},
                               .defaultPort = 5432,
                               .options = {"sslmode", "sslrootcert", "sslcert", "sslkey"},
                               .socketOption = "host",
                               .hasSchemas = true};
    return engine;
}

const Engine& mysqlEngine()
{
    static const Engine engine{.name = "mysql",
                               .title = "MySQL or MariaDB",
                               .dialect = mysqlDialect(),
                               .otherSchemes = {"mariadb"},
                               .defaultPort = 3306,
                               .options = {"sslmode", "sslrootcert", "sslcert", "sslkey"},
                               .socketOption = "socket"};
    return engine;
}

const Engine& trinoEngine()
{
    static const Engine engine{.name = "trino",
                               .title = "Trino",
                               .dialect = trinoDialect(),
                               .tlsScheme = "trinos",
                               .defaultPort = 8080,
                               .options = {"sslrootcert", "sslcert", "sslkey"},
                               .hasSchemas = true};
    return engine;
}

const std::vector<const Engine*>& engines()
{
    static const std::vector<const Engine*> all = {&postgresqlEngine(), &mysqlEngine(), &trinoEngine()};
    return all;
}

}  // namespace joinlens
