#include "model/base/json.h"
#include "model/base/text.h"
#include "model/dbt/ephemeral.h"
#include "model/dbt/manifest.h"
#include "model/dbt/manifest_fields.h"
#include "model/dbt/manifest_keys.h"
#include "model/query/catalog.h"

#include <QCryptographicHash>
#include <QRegularExpression>
#include <QVariant>
#include <fmt/core.h>

#include <algorithm>

namespace joinlens::dbt {

namespace {

std::optional<Dialect> dialectOfAdapter(const std::string& adapter)
{
    static const std::map<std::string, Dialect> relatives{
        {"sqlserver", tsqlDialect()},   {"synapse", tsqlDialect()}, {"fabric", tsqlDialect()},
        {"databricks", sparkDialect()}, {"glue", sparkDialect()},   {"fabricspark", sparkDialect()},
        {"athena", trinoDialect()},     {"presto", trinoDialect()}, {"mariadb", mysqlDialect()},
        {"mysql5", mysqlDialect()},     {"tidb", mysqlDialect()},   {"singlestore", mysqlDialect()},
    };
    const auto relative = relatives.find(adapter);
    return relative == relatives.end() ? dialectNamed(adapter) : relative->second;
}

/// Before dbt 1.3, the fields for code ended in `sql`.
std::string codeOf(const Fields& node, const QString& stage)
{
    std::string code = node.text(QString(stage + "_code"));
    return code.empty() ? node.text(QString(stage + "_sql")) : code;
}

std::optional<NodeKind> kindOfNode(const Fields& node)
{
    static const std::map<std::string, NodeKind> kinds{{"model", NodeKind::Model},
                                                       {"seed", NodeKind::Seed},
                                                       {"snapshot", NodeKind::Snapshot},
                                                       {"source", NodeKind::Source}};
    const std::string type = node.text(u"resource_type");
    if (type.empty())
        node.refuse("has no resource_type");
    const auto kind = kinds.find(type);
    return kind == kinds.end() ? std::nullopt : std::optional(kind->second);
}

// dbt guesses only the types of a seed, and skips nothing in it.
ImportOptions seedOptionsOf(const Fields& config)
{
    ImportOptions options;
    const std::string delimiter = config.text(u"delimiter");
    options.separator = delimiter.size() == 1 ? delimiter[0] : ',';
    options.quoting = Quoting::Always;
    options.headerLine = 1;
    options.decimalMark = '.';
    options.keepAll = true;
    const Fields types = config.object(u"column_types");
    for (const QString& column : types.names()) {
        if (const SqlType type = typeNamed(asciiUpper(types.text(column))); type != TypeKind::Unknown)
            options.types[column.toStdString()] = type;
    }
    return options;
}

class ManifestReader {
public:
    explicit ManifestReader(const Fields& whole) : m_whole(whole) {}

    Manifest read() &&
    {
        if (!m_whole.any(u"nodes").isObject())
            m_whole.refuse("this is no dbt manifest, since it has no \"nodes\"");
        const Fields metadata = m_whole.object(u"metadata");
        if (const std::string schema = metadata.text(u"dbt_schema_version");
            !schema.empty() && schema.find("/manifest/") == notFound)
            m_whole.refuse("this is another of dbt's files (" + schema + "); open manifest.json");
        collect(m_whole.object(u"nodes"));
        collect(m_whole.object(u"sources"));
        noteDisabledFiles();
        chooseDialect(metadata.text(u"adapter_type"));
        findRootPackage(metadata);
        giveLabels();
        for (const NodeId id : m_manifest.nodes.ids()) {
            nameRelation(id);
            m_manifest.nodes[id].parents = dependenciesOf(m_fields[id]);
        }
        readCode();
        measureDepths();
        readKeys();
        return std::move(m_manifest);
    }

private:
    void collect(const Fields& group)
    {
        for (const QString& id : group.names()) {
            Fields fields = group.object(id);
            m_manifest.files.insert(fileOf(fields));
            if (const std::optional<NodeKind> kind = kindOfNode(fields))
                add(*kind, id.toStdString(), std::move(fields));
            else if (fields.any(u"test_metadata").isObject())
                m_tests.push_back(std::move(fields));
        }
    }

    // A manifest that was made on Windows has its separators.
    static std::string fileOf(const Fields& node)
    {
        std::string file = node.text(u"original_file_path");
        std::ranges::replace(file, '\\', '/');
        return file;
    }

    void add(NodeKind kind, const std::string& id, Fields fields)
    {
        Node node;
        node.kind = kind;
        node.id = id;
        node.package = fields.text(u"package_name");
        node.name = fields.text(u"name");
        if (node.name.empty())
            fields.refuse("has no name");
        node.sourceName = fields.text(u"source_name");
        node.version = fields.any(u"version").toVariant().toString().toStdString();
        node.isLatest = node.version == fields.any(u"latest_version").toVariant().toString().toStdString();
        node.identifier = fields.text(kind == NodeKind::Source ? u"identifier" : u"alias");
        if (node.identifier.empty())
            node.identifier = node.name;
        node.relation = fields.text(u"relation_name");
        node.file = fileOf(fields);
        if (kind == NodeKind::Seed)
            node.seedOptions = seedOptionsOf(fields.object(u"config"));

        const NodeId added = m_ids[id] = m_manifest.nodes.add(std::move(node));
        m_fields.add(std::move(fields));
        m_manifest.byName.emplace(asciiLower(m_manifest[added].name), added);
        m_manifest.byName.emplace(asciiLower(m_manifest[added].identifier), added);
    }

    // At first they were a list, and later lists by id.
    void noteDisabledFiles()
    {
        const bool byId = m_whole.any(u"disabled").isObject();
        const Fields holder = byId ? m_whole.object(u"disabled") : m_whole;
        const QStringList lists = byId ? holder.names() : QStringList("disabled");
        for (const QString& name : lists) {
            for (const Fields& node : holder.objects(name))
                m_manifest.files.insert(fileOf(node));
        }
    }

    void chooseDialect(const std::string& adapter)
    {
        if (const std::optional<Dialect> known = dialectOfAdapter(adapter)) {
            m_manifest.dialect = *known;
            return;
        }
        // Of the adapters that quote with backticks, only BigQuery's names have three parts.
        for (const Fields& node : m_fields) {
            const std::string names = node.text(u"relation_name") + codeOf(node, "compiled");
            if (names.find("`.`") != notFound) {
                const std::string database = node.text(u"database");
                const bool hasProject = !database.empty() && database != node.text(u"schema");
                m_manifest.dialect = hasProject ? bigqueryDialect() : sparkDialect();
                break;
            }
        }
        m_manifest.dialectDoubt =
            fmt::format("{}, so its SQL is read as {}.",
                        adapter.empty() ? "The manifest names no adapter" : "The adapter " + adapter + " is not known",
                        m_manifest.dialect->title);
    }

    // Before dbt 1.6, a manifest has only the hash of the project's name.
    void findRootPackage(const Fields& metadata)
    {
        m_manifest.rootPackage = metadata.text(u"project_name");
        const std::string hash = metadata.text(u"project_id");
        for (const Node& node : m_manifest.nodes) {
            if (m_manifest.rootPackage.empty()
                && QCryptographicHash::hash(node.package.c_str(), QCryptographicHash::Md5).toHex() == hash.c_str())
                m_manifest.rootPackage = node.package;
        }
    }

    void giveLabels()
    {
        std::map<std::string, int> uses;
        for (Node& node : m_manifest.nodes) {
            node.label = (node.sourceName.empty() ? "" : node.sourceName + ".") + node.name
                         + (node.version.empty() ? "" : ".v" + node.version);
            ++uses[node.label];
        }
        for (Node& node : m_manifest.nodes) {
            if (uses[node.label] > 1 && node.package != m_manifest.rootPackage)
                node.label = node.package + "." + node.label;
        }
    }

    // Ephemeral models have no table, and early manifests name none.
    void nameRelation(NodeId id)
    {
        Node& node = m_manifest.nodes[id];
        if (node.relation.empty())
            node.relation = spellQualifiedName(m_fields[id].text(u"schema"), node.identifier, m_manifest.dialect);
    }

    /// Without those that are no tables, such as metrics.
    std::vector<NodeId> dependenciesOf(const Fields& node) const
    {
        std::vector<NodeId> ids;
        for (const std::string& id : node.object(u"depends_on").texts(u"nodes")) {
            if (const std::optional<NodeId> known = nodeWithId(id))
                appendOnce(ids, *known);
        }
        return ids;
    }

    std::optional<NodeId> nodeWithId(const std::string& id) const
    {
        const auto known = m_ids.find(id);
        return known == m_ids.end() ? std::nullopt : std::optional(known->second);
    }

    void measureDepths()
    {
        IdVector<NodeId, std::vector<NodeId>> children(m_manifest.nodes.size());
        IdVector<NodeId, std::size_t> awaited(m_manifest.nodes.size());
        std::vector<NodeId> settled;
        for (const NodeId id : m_manifest.nodes.ids()) {
            for (const NodeId parent : m_manifest[id].parents)
                children[parent].push_back(id);
            awaited[id] = m_manifest[id].parents.size();
            if (awaited[id] == 0)
                settled.push_back(id);
        }
        for (std::size_t next = 0; next < settled.size(); ++next) {
            for (const NodeId child : children[settled[next]]) {
                m_manifest.nodes[child].depth = m_manifest[settled[next]].depth + 1;
                if (--awaited[child] == 0)
                    settled.push_back(child);
            }
        }
        if (settled.size() == m_manifest.nodes.size())
            return;
        // Going up through what is not settled for long enough ends inside a circle.
        const auto isUnsettled = [&awaited](NodeId id) { return awaited[id] > 0; };
        const std::vector<NodeId> ids = m_manifest.nodes.ids();
        NodeId inCircle = *std::ranges::find_if(ids, isUnsettled);
        for (std::size_t step = 0; step < ids.size(); ++step)
            inCircle = *std::ranges::find_if(m_manifest[inCircle].parents, isUnsettled);
        m_fields[inCircle].refuse("depends on itself");
    }

    void readCode()
    {
        for (const NodeId id : m_manifest.models()) {
            const Fields& fields = m_fields[id];
            Node& model = m_manifest.nodes[id];
            model.rawCode = codeOf(fields, "raw");
            model.incremental = fields.object(u"config").text(u"materialized") == "incremental";
            if (const std::string language = fields.text(u"language"); !language.empty() && language != "sql")
                continue;
            std::vector<PastedModel> pasted;
            std::string with;
            for (const Fields& cte : fields.objects(u"extra_ctes")) {
                const std::optional<NodeId> ephemeral = nodeWithId(cte.text(u"id"));
                if (!ephemeral)
                    continue;
                const PastedModel& last =
                    pasted.emplace_back(PastedModel{cte.text(u"sql"), m_manifest[*ephemeral].relation});
                // Each comes after those that it reads.
                with += (with.empty() ? "WITH " : ",") + last.definition;
                if (std::string& sql = m_manifest.nodes[*ephemeral].standaloneSql;
                    sql.empty() || with.size() < sql.size())
                    sql = with + " SELECT * FROM " + last.name();
            }
            const std::string compiled = codeOf(fields, "compiled");
            model.code = compiled.empty() && !fields.any(u"compiled").toBool() ? Code::Raw : Code::Compiled;
            model.sql = model.code == Code::Raw ? model.rawCode : withoutPastedModels(compiled, pasted);
            addTablesNamedOutright(model);
        }
    }

    // dbt does not know of a seed or a source that a model or a macro names without `ref` or `source`.
    void addTablesNamedOutright(Node& model) const
    {
        static const QRegularExpression lastName(R"re(\b(?:from|join)\s+(?:[^\s.(),]+\.)+["`\[]?(\w+)["`\]]?)re",
                                                 QRegularExpression::CaseInsensitiveOption);
        for (const QRegularExpressionMatch& match : lastName.globalMatch(qs(model.sql))) {
            for (const NodeId id : m_manifest.named(match.captured(1).toStdString())) {
                const Node& table = m_manifest[id];
                const auto isTheSame = [&](NodeId parent) { return m_manifest[parent].relation == table.relation; };
                if ((table.kind == NodeKind::Seed || table.kind == NodeKind::Source)
                    && match.captured().endsWith(qs(table.relation)) && std::ranges::none_of(model.parents, isTheSame))
                    model.parents.push_back(id);
            }
        }
    }

    void readKeys()
    {
        for (const Fields& test : m_tests)
            addKeysOfTest(test, dependenciesOf(test), nodeWithId(test.text(u"attached_node")), m_manifest);
        for (const NodeId id : m_manifest.models())
            addKeysOfConstraints(m_fields[id], id, m_manifest);
    }

    const Fields& m_whole;
    Manifest m_manifest;
    IdVector<NodeId, Fields> m_fields;
    std::vector<Fields> m_tests;
    std::map<std::string, NodeId> m_ids;
};

}  // namespace

Manifest readManifest(std::string_view text, const std::string& path)
{
    const Fields whole(parseJsonFile(text, path), path, "");
    return ManifestReader(whole).read();
}

}  // namespace joinlens::dbt
