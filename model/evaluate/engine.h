#pragma once

#include "model/data/columns.h"
#include "model/data/sqlite.h"
#include "model/evaluate/table_slots.h"

#include <unordered_map>

namespace joinlens {

/// The SQLite connection that computes every expression. It sees tables only through `tableSlots()`.
/// One thread at a time may use it.
class Engine {
public:
    explicit Engine(const Progress& progress);

    const Progress& progress() const { return m_progress; }
    TableSlots& tableSlots() { return m_slots; }

    /// Calls `onRow` for each row of the result. Throws `SqliteError` and `Interrupted`.
    void run(const std::string& sql, const std::vector<ValueView>& parameters,
             const std::function<void(const Statement&)>& onRow);
    Value value(const std::string& expression, const std::vector<ValueView>& parameters = {});

private:
    const Progress& m_progress;
    Connection m_connection;
    TableSlots m_slots;
    std::unordered_map<std::string, Statement> m_prepared;
};

}  // namespace joinlens
