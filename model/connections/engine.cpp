#include "model/connections/engine.h"

namespace joinlens {

const std::vector<const Engine*>& engines()
{
    static const std::vector<const Engine*> all = {&postgresqlEngine(), &mysqlEngine(), &trinoEngine(),
                                                   &duckdbEngine()};
    return all;
}

}  // namespace joinlens
