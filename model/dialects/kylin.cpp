#include "model/dialects/dialect.h"

namespace joinlens {

Dialect kylinDialect()
{
    static const DialectDescriptor descriptor{
        .name = "kylin",
        .title = "Kylin",
        .signs = {"{ FN", "{ D", "{ TS"},
        .lexis = {.slashComments = true},
        .names = {.upperCasesBare = true,
                  .upperCasesQuoted = true,
                  .quotedCteDiffersFromTable = false,
                  .aliasIsRow = false},
        .semantics = {.numberAsKey = NumberAsKey::PositionIfItFits, .concatenatesArrays = false},
    };
    return Dialect(descriptor);
}

}  // namespace joinlens
