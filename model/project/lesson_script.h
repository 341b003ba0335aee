// Tells a learner's own SQL from the lesson's tables, in a script that may hold both.

#pragma once

#include "model/project/lesson.h"

namespace joinlens {

/// The one that it names, or else that of its own SQL. What a learner writes has no say.
Dialect dialectOf(const Lesson& lesson);

/// Where the statements end that declare and fill tables at the start of the script.
std::size_t endOfTables(const Lesson& lesson, const std::string& script);

struct OwnStatements {
    /// The last query and the views before it. All else is blanked, so that lines keep their numbers.
    std::string sql;
    std::size_t queries = 0;     // Views apart, unless the last is one.
    int line = 0;                // Of the last.
    bool changesTables = false;  // It declares or fills them otherwise than the lesson does.
    int redefiningLine = 0;      // Of a statement that makes a table's name mean something else.
    int meddlingLine = 0;        // Of one that is blanked, though the query's rows may depend on it.
};

OwnStatements ownStatements(const Lesson& lesson, const std::string& script);

}  // namespace joinlens
