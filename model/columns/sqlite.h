#pragma once

#include "model/base/progress.h"
#include "model/types/value.h"

#include <memory>

struct sqlite3;
struct sqlite3_context;
struct sqlite3_stmt;
struct sqlite3_value;

namespace joinlens {

class SqliteError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A connection that cannot attach or write files, or load extensions.
class SqliteConnection {
public:
    /// An empty database in memory, which never mistakes a name for a string.
    SqliteConnection();
    /// The file is only read.
    explicit SqliteConnection(const std::string& path);

    sqlite3* handle() const { return m_handle.get(); }
    /// Statements throw `Interrupted` when this says so. It must outlive their runs.
    void watch(const Progress* progress);

private:
    void open(const std::string& name, int flags);

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle;
};

class Statement {
public:
    Statement(const SqliteConnection& connection, const std::string& sql);

    /// Parameters and columns count from 0.
    void bind(int parameter, ValueView value);
    bool step();
    void reset();
    int width() const;
    /// Valid until the next step.
    ValueView operator[](int column) const;
    std::string text(int column) const { return plainText((*this)[column]); }

private:
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_handle;
};

ValueView viewOf(sqlite3_value* value);
/// `lasting` promises that the value's bytes outlive the statement's run, which saves a copy.
void setResult(sqlite3_context* context, ValueView value, bool lasting = false);

}  // namespace joinlens
