#pragma once

#include "model/ksqldb/events.h"
#include "model/query/catalog.h"

namespace joinlens::ksqldb {

/// By its exact name, or else in any letter case.
QJsonValue fieldOf(const QJsonObject& object, const QString& name);

/// Bytes that sort as those of the key in that format do.
std::string serialisedKey(const Row& key, std::string_view format);
/// What PROTOBUF reads back of a value: an empty text, a zero or the like in place of each NULL that has one.
Value withDefaults(const Value& value, const SqlType& type);

/// Converts between the rows of one stream or table and the keys and values of its topic.
/// A row has all of the source's columns, and its pseudo-columns are left alone.
class RecordCodec {
public:
    explicit RecordCodec(const Table& source);

    /// Throws `BadRecord`.
    Row decode(const Event& event) const;
    QJsonValue key(const Row& row) const;
    QJsonValue value(const Row& row) const;
    /// As the test runner expects them: like the others, but one line of text under the format DELIMITED.
    QJsonValue keyInFormat(const Row& row) const;
    QJsonValue valueInFormat(const Row& row) const;

private:
    struct Field {
        std::size_t column = 0;
        QString name;
        SqlType type;
    };
    struct Part {
        std::vector<Field> fields;
        bool delimited = false;
        char delimiter = ',';
    };

    static void decode(const Part& part, const QJsonValue& json, bool bare, Row& row);
    static QJsonValue encode(const Part& part, const Row& row);
    static QJsonValue delimitedLine(const Part& part, const Row& row);

    std::size_t m_width;
    Part m_key;
    Part m_value;
};

}  // namespace joinlens::ksqldb
