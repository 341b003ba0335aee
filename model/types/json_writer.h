#pragma once

#include "model/types/convert.h"

#include <vector>

namespace joinlens {

/// Writes JSON in the order given and with 64-bit integers exact, which QJsonDocument's sorted objects would not show.
class JsonWriter {
public:
    /// Closes its object or array when it goes out of scope.
    class Scope {
    public:
        Scope(JsonWriter& writer, char closing) : m_writer(writer), m_closing(closing) {}
        ~Scope() { m_writer.close(m_closing); }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        JsonWriter& m_writer;
        char m_closing;
    };

    [[nodiscard]] Scope object();
    [[nodiscard]] Scope array(bool oneLine = false);
    /// Names the next value.
    JsonWriter& key(std::string_view name);

    /// An array with an object for each item.
    template <typename Items, typename WriteFields>
    void objects(std::string_view name, const Items& items, const WriteFields& writeFields)
    {
        const Scope list = key(name).array();
        for (const auto& item : items) {
            const Scope fields = object();
            writeFields(item);
        }
    }

    void text(std::string_view text);
    void texts(const std::vector<std::string>& texts);
    /// JSON that is already written.
    void raw(std::string_view json);
    void number(std::size_t number);
    void boolean(bool truth);
    void value(ValueView value, const SqlType& type = TypeKind::Unknown);

    std::string finish() && { return std::move(m_json) + "\n"; }

private:
    void beginValue();
    void close(char closing);

    std::string m_json;
    std::vector<bool> m_oneLine;  // For each open scope.
    bool m_first = true;
    bool m_named = false;
};

}  // namespace joinlens
