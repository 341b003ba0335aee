// libFuzzer's entry. The environment variable JOINLENS_FUZZ_TARGET names the reader; see scripts/fuzz.

#include "tests/fuzz/targets.h"

#include <QByteArray>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    static const joinlens::test::FuzzTarget target =
        joinlens::test::fuzzTargets().at(qgetenv("JOINLENS_FUZZ_TARGET").toStdString());
    target({data, size});
    return 0;
}
