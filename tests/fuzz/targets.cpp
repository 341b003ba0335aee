#include "tests/fuzz/targets.h"

#include "model/import/data_files.h"
#include "model/kylin/model_files.h"
#include "model/report/output.h"
#include "model/report/row_matching.h"
#include "model/report/session.h"
#include "model/workspace/lesson.h"
#include "model/workspace/workspace_file.h"

#include <QTemporaryDir>

#include <zip.h>

namespace joinlens::test {

namespace {

template <typename Work>
void unlessRefused(const Work& work)
{
    try {
        work();
    } catch (const FileError&) {
        return;
    } catch (const Interrupted&) {
        return;
    }
}

void report(Request request, const Inputs& inputs)
{
    Progress progress;
    // A fuzzer gains more from many inputs than from a long search for a counterexample.
    progress.limitTo(qEnvironmentVariableIsSet("JOINLENS_FUZZ_TARGET") ? 0.05 : 1);
    Engine engine(progress);
    request.maxRows = 2000;
    const Report whole = fullReport(request, inputs, engine);
    for (const bool replay : {false, true}) {
        jsonOf(whole, {"input", 5, replay});
        textOf(whole, {"input", 5, replay});
    }
    for (const QueryReport& query : whole.queries) {
        try {
            if (const std::optional<JoinId> join = mostTellingJoin(query))
                rowMatchingOf(engine, query, *join);
        } catch (const SqlError&) {
            continue;
        }
    }
}

Inputs withModels(std::vector<kylin::Model> models)
{
    Inputs inputs;
    inputs.models = std::make_shared<const std::vector<kylin::Model>>(std::move(models));
    return inputs;
}

void sql(std::string_view input)
{
    static const Inputs model =
        withModels(kylin::readModels({}, {"SELECT * FROM a LEFT JOIN b ON a.id = b.id JOIN c ON b.k = c.id"}).models);
    const std::string script = decode(std::string(input), detectEncoding(input));
    for (const Dialect dialect : {Dialect::Standard, Dialect::Ksqldb, Dialect::Kylin})
        unlessRefused([&] {
            report({.script = script, .dialect = dialect, .settings = {.optimization = true}},
                   dialect == Dialect::Kylin ? model : Inputs());
        });
}

void delimited(std::string_view input)
{
    unlessRefused([&] { importText(decode(std::string(input), detectEncoding(input)), {}, "input", Progress()); });
}

// Random bytes are no zip file, so the input is the parts of one, with a form feed between them.
void workbook(std::string_view input)
{
    static const QTemporaryDir folder;
    const std::string path = folder.filePath("input.xlsx").toStdString();
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const char* name : {"xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml", "xl/workbook.xml",
                             "xl/_rels/workbook.xml.rels"}) {
        const std::string_view part = input.substr(0, input.find('\f'));
        input.remove_prefix(std::min(part.size() + 1, input.size()));
        zip_set_file_compression(
            archive, zip_file_add(archive, name, zip_source_buffer(archive, part.data(), part.size(), 0), 0),
            ZIP_CM_STORE, 0);
    }
    zip_close(archive);
    unlessRefused([&] { importFile({path}, Progress()); });
}

void models(std::string_view input)
{
    unlessRefused([&] {
        kylin::tableFromJson(std::string(input), "input");
        report({.script = "SELECT COUNT(*) FROM f LEFT JOIN d ON f.d = d.id AND f.t < d.t WHERE d.x = 1; SELECT 1 FROM "
                          "f JOIN d ON f.d + 1 = d.id",
                .dialect = Dialect::Kylin,
                .settings = {true, true, true, true}},
               withModels(kylin::modelsFromJson(std::string(input), "input", {})));
    });
}

void events(std::string_view input)
{
    constexpr const char* script = R"(
        CREATE STREAM A (K INT KEY, T TIMESTAMP, S STRUCT<X DOUBLE, L ARRAY<DATE>>, M MAP<STRING, BOOLEAN>) WITH (KAFKA_TOPIC='a');
        CREATE STREAM B (K INT KEY, N BIGINT, D DECIMAL(4, 1)) WITH (KAFKA_TOPIC='b', VALUE_FORMAT='DELIMITED', TIMESTAMP='N');
        CREATE TABLE C (K INT PRIMARY KEY, J STRING PRIMARY KEY, F INT) WITH (KAFKA_TOPIC='c');
        CREATE TABLE D (K INT PRIMARY KEY, V TIME) WITH (KAFKA_TOPIC='d');
        CREATE STREAM W (K STRING KEY, V INT) WITH (KAFKA_TOPIC='w', WINDOW_TYPE='SESSION');
        CREATE STREAM J AS SELECT * FROM A FULL JOIN B WITHIN 5 SECONDS GRACE PERIOD 1 SECOND ON A.K = B.K LEFT JOIN D ON B.K = D.K;
        CREATE TABLE F AS SELECT * FROM C LEFT JOIN D ON C.F = D.K;
        CREATE TABLE G AS SELECT B_K, SUM(B_N) AS S FROM J WINDOW SESSION (2 SECONDS) GROUP BY B_K;)";
    unlessRefused([&] {
        Inputs inputs;
        inputs.events = std::make_shared<const ksqldb::EventFile>(ksqldb::eventsFromJson(input, "input"));
        report({.script = script, .dialect = Dialect::Ksqldb, .replaying = true}, inputs);
    });
}

void workspace(std::string_view input)
{
    unlessRefused([&] {
        const std::string saved = workspaceJson(workspaceFromJson(input, "input.joinlens"), "input.joinlens");
        if (workspaceJson(workspaceFromJson(saved, "input.joinlens"), "input.joinlens") != saved)
            throw std::logic_error("a workspace changes when it is saved again");
    });
}

void lesson(std::string_view input)
{
    unlessRefused([&] { parseLesson(input, "input"); });
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzzTargets()
{
    static const std::map<std::string, FuzzTarget> targets{
        {"sql", sql},       {"csv", delimited},       {"xlsx", workbook}, {"models", models},
        {"events", events}, {"workspace", workspace}, {"lesson", lesson}};
    return targets;
}

}  // namespace joinlens::test
