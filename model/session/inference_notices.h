#pragma once

#include "model/session/report.h"

namespace joinlens {

/// Says what a query rests on that its script leaves out: tables, columns, their owners, and keys.
Diagnostics inferenceNotices(const QueryReport& report);

}  // namespace joinlens
