// What is used of DuckDB's C API. Its library comes without a header, and is loaded when it is first needed.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace joinlens::duck {

using Index = std::uint64_t;
using Handle = void*;

enum class State : int { Success, Error };
enum class StatementType : int { Select = 1 };

enum class TypeId : int {
    Boolean = 1,
    Int8 = 2,
    Int16 = 3,
    Int32 = 4,
    Int64 = 5,
    UInt8 = 6,
    UInt16 = 7,
    UInt32 = 8,
    UInt64 = 9,
    Float = 10,
    Double = 11,
    Timestamp = 12,
    Date = 13,
    Time = 14,
    Interval = 15,
    Int128 = 16,
    Varchar = 17,
    Blob = 18,
    Decimal = 19,
    TimestampSeconds = 20,
    TimestampMillis = 21,
    TimestampNanos = 22,
    Enum = 23,
    List = 24,
    Struct = 25,
    Map = 26,
    Uuid = 27,
    TimestampWithZone = 31,
    UInt128 = 32,
    Array = 33,
};

struct RawResult {
    std::array<Index, 6> opaque = {};
};
struct RawString {
    std::array<Index, 2> opaque;
};
struct RawInterval {
    std::int32_t months;
    std::int32_t days;
    std::int64_t micros;
};
struct RawDate {
    std::int32_t year;
    std::int8_t month;
    std::int8_t day;
};
struct RawList {
    Index offset;
    Index length;
};

class Api {
    struct Symbol {
        void* address;
        template <typename Function>
        operator Function*() const
        {
            return reinterpret_cast<Function*>(address);
        }
    };
    Symbol find(const std::string& name) const;

    void* m_library;

public:
    /// Throws `ConnectionError` if the library lacks a function.
    explicit Api(void* library) : m_library(library) {}

    using Destroy = void (*)(Handle*);

    const char* (*version)() = find("library_version");
    void (*release)(void*) = find("free");

    State (*createConfig)(Handle*) = find("create_config");
    State (*setConfig)(Handle, const char* name, const char* value) = find("set_config");
    Destroy destroyConfig = find("destroy_config");
    State (*open)(const char* path, Handle* database, Handle config, char** error) = find("open_ext");
    Destroy close = find("close");
    State (*connect)(Handle database, Handle* connection) = find("connect");
    Destroy disconnect = find("disconnect");
    void (*interrupt)(Handle connection) = find("interrupt");

    /// It refuses more than one statement.
    State (*prepare)(Handle connection, const char* sql, Handle* statement) = find("prepare");
    const char* (*prepareError)(Handle) = find("prepare_error");
    Destroy destroyStatement = find("destroy_prepare");
    StatementType (*statementType)(Handle) = find("prepared_statement_type");
    Index (*columnCount)(Handle) = find("prepared_statement_column_count");
    char* (*columnName)(Handle, Index) = find("prepared_statement_column_name");
    Handle (*columnType)(Handle, Index) = find("prepared_statement_column_logical_type");
    State (*execute)(Handle, RawResult*) = find("execute_prepared");
    State (*stream)(Handle, RawResult*) = find("execute_prepared_streaming");

    const char* (*resultError)(RawResult*) = find("result_error");
    Handle (*resultType)(RawResult*, Index) = find("column_logical_type");
    void (*destroyResult)(RawResult*) = find("destroy_result");
    Handle (*fetchChunk)(RawResult) = find("fetch_chunk");
    Destroy destroyChunk = find("destroy_data_chunk");
    Index (*chunkSize)(Handle) = find("data_chunk_get_size");
    Handle (*chunkVector)(Handle, Index) = find("data_chunk_get_vector");

    void* (*vectorData)(Handle) = find("vector_get_data");
    std::uint64_t* (*validity)(Handle) = find("vector_get_validity");
    bool (*isValid)(std::uint64_t* validity, Index row) = find("validity_row_is_valid");
    Handle (*listVector)(Handle) = find("list_vector_get_child");
    Handle (*arrayVector)(Handle) = find("array_vector_get_child");
    Handle (*fieldVector)(Handle, Index) = find("struct_vector_get_child");
    std::uint32_t (*stringLength)(RawString) = find("string_t_length");
    const char* (*stringData)(RawString*) = find("string_t_data");
    RawDate (*dateOfDays)(std::int32_t) = find("from_date");

    Handle (*createType)(TypeId) = find("create_logical_type");
    Destroy destroyType = find("destroy_logical_type");
    TypeId (*typeId)(Handle) = find("get_type_id");
    char* (*typeAlias)(Handle) = find("logical_type_get_alias");
    std::uint8_t (*decimalWidth)(Handle) = find("decimal_width");
    std::uint8_t (*decimalScale)(Handle) = find("decimal_scale");
    TypeId (*decimalStorage)(Handle) = find("decimal_internal_type");
    TypeId (*enumStorage)(Handle) = find("enum_internal_type");
    std::uint32_t (*enumSize)(Handle) = find("enum_dictionary_size");
    char* (*enumLabel)(Handle, Index) = find("enum_dictionary_value");
    Handle (*listElement)(Handle) = find("list_type_child_type");
    Handle (*arrayElement)(Handle) = find("array_type_child_type");
    Index (*arraySize)(Handle) = find("array_type_array_size");
    Handle (*mapKey)(Handle) = find("map_type_key_type");
    Handle (*mapValue)(Handle) = find("map_type_value_type");
    Index (*fieldCount)(Handle) = find("struct_type_child_count");
    char* (*fieldName)(Handle, Index) = find("struct_type_child_name");
    Handle (*fieldType)(Handle, Index) = find("struct_type_child_type");

    State (*createAppender)(Handle connection, const char* catalog, const char* schema, const char* table,
                            Handle* appender) = find("appender_create_ext");
    const char* (*appenderError)(Handle) = find("appender_error");
    State (*appendNull)(Handle) = find("append_null");
    State (*appendInteger)(Handle, std::int64_t) = find("append_int64");
    State (*appendDouble)(Handle, double) = find("append_double");
    State (*appendText)(Handle, const char*, Index) = find("append_varchar_length");
    State (*appendBlob)(Handle, const void*, Index) = find("append_blob");
    State (*endRow)(Handle) = find("appender_end_row");
    State (*closeAppender)(Handle) = find("appender_close");
    State (*destroyAppender)(Handle*) = find("appender_destroy");

    Handle (*createFunction)() = find("create_scalar_function");
    Destroy destroyFunction = find("destroy_scalar_function");
    void (*setFunctionName)(Handle, const char*) = find("scalar_function_set_name");
    void (*addParameter)(Handle, Handle type) = find("scalar_function_add_parameter");
    void (*setReturnType)(Handle, Handle type) = find("scalar_function_set_return_type");
    void (*setFunctionData)(Handle, void*, void (*destroy)(void*)) = find("scalar_function_set_extra_info");
    void (*setFunctionBody)(Handle,
                            void (*)(Handle call, Handle input, Handle output)) = find("scalar_function_set_function");
    State (*registerFunction)(Handle connection, Handle function) = find("register_scalar_function");
    void* (*functionData)(Handle call) = find("scalar_function_get_extra_info");
    void (*failCall)(Handle call, const char* message) = find("scalar_function_set_error");
    void (*allowNulls)(Handle vector) = find("vector_ensure_validity_writable");
    void (*setNull)(std::uint64_t* validity, Index row) = find("validity_set_row_invalid");
    void (*setText)(Handle vector, Index row, const char*, Index length) = find("vector_assign_string_element_len");
};

/// Throws `ConnectionError`, which says how to get the library.
const Api& api();
/// That message, if the library cannot be loaded.
std::optional<std::string> whyUnavailable();

/// Destroys its handle.
class Owned {
public:
    explicit Owned(Api::Destroy destroy, Handle handle = nullptr) : m_destroy(destroy), m_handle(handle) {}
    ~Owned() { m_destroy(&m_handle); }
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;

    operator Handle() const { return m_handle; }
    /// For the function that makes it.
    Handle* place() { return &m_handle; }

private:
    Api::Destroy m_destroy;
    Handle m_handle;
};

/// Copies and frees a string that DuckDB has allocated. Null gives an empty one.
std::string taken(char* text);

}  // namespace joinlens::duck
