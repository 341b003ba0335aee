#include "app/cli/arguments.h"

#include "app/cli/export_arguments.h"
#include "app/cli/option_values.h"
#include "model/base/text.h"
#include "model/dbt/project.h"
#include "model/import/data_files.h"
#include "model/project/dbt_document.h"

#include <QCommandLineParser>
#include <QFileInfo>
#include <QRegularExpression>
#include <fmt/core.h>

namespace joinlens {

namespace {

const std::map<QString, std::pair<Command, std::size_t>>& commands()
{
    static const std::map<QString, std::pair<Command, std::size_t>> withScriptCounts = {
        {"analyze", {Command::Analyze, 1}}, {"run", {Command::Run, 1}},         {"compare", {Command::Compare, 2}},
        {"replay", {Command::Replay, 1}},   {"export", {Command::Export, 1}},   {"examples", {Command::Examples, 0}},
        {"lessons", {Command::Lessons, 0}}, {"suggest", {Command::Suggest, 2}}, {"check", {Command::Check, 0}},
        {"mark", {Command::Mark, 0}},       {"handout", {Command::Handout, 1}},
    };
    return withScriptCounts;
}

std::optional<Encoding> encodingOption(const QCommandLineParser& parser)
{
    if (!parser.isSet("encoding"))
        return std::nullopt;
    const std::string name = parser.value("encoding").toStdString();
    std::optional<Encoding> encoding = encodingNamed(name);
    if (!encoding)
        throw UsageError("--encoding takes an IANA name such as Shift_JIS or windows-1251, not '" + name + "'");
    return encoding;
}

ImportOptions importOptions(const QCommandLineParser& parser)
{
    ImportOptions options;
    options.encoding = encodingOption(parser);
    options.separator =
        choice<char>(parser, "separator", {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"bar", '|'}});
    options.quoting = choice<Quoting>(parser, "quotes", {{"always", Quoting::Always}, {"never", Quoting::Never}});
    options.headerLine = amount(parser, "header-line", 0, INT_MAX);
    options.dateOrder =
        choice<DateOrder>(parser, "date-order", {{"dmy", DateOrder::DayFirst}, {"mdy", DateOrder::MonthFirst}});
    options.decimalMark = choice<char>(parser, "decimal-mark", {{"point", '.'}, {"comma", ','}});
    options.emptyIsNull = !parser.isSet("keep-empty");
    options.keepAll = parser.isSet("keep-all");
    return options;
}

std::vector<DataFile> dataFiles(const QCommandLineParser& parser)
{
    const ImportOptions options = importOptions(parser);
    std::vector<DataFile> files;
    for (const QString& value : parser.values("schema")) {
        for (const std::string& path : filesAt(value.toStdString(), {"sql", "sql.gz"}, false))
            appendOnce(files, DataFile{.path = path, .options = options, .schemaOnly = true});
    }
    for (const QString& value : parser.values("data")) {
        const qsizetype equals = QFileInfo::exists(value) ? -1 : value.indexOf('=');
        const std::vector<std::string> paths = filesAt(value.mid(equals + 1).toStdString(), dataSuffixes(), false);
        if (equals > 0 && paths.size() > 1)
            throw UsageError("--data NAME=PATH names one file, not a folder");
        for (const std::string& path : paths)
            appendOnce(files, DataFile{path, value.left(std::max<qsizetype>(equals, 0)).toStdString(), options});
    }
    return files;
}

void readOptions(const QCommandLineParser& parser, CommandLine& arguments)
{
    DocumentContent& options = arguments.options;
    std::map<std::string, Dialect> byName;
    for (const Dialect dialect : dialects())
        byName.emplace(dialect->name, dialect);
    if (const std::string named = parser.value("dialect").toStdString(); standardVariantNamed(named))
        byName.emplace(named, standardVariantNamed(named).value());
    options.dialect = choice(parser, "dialect", byName);
    options.files = dataFiles(parser);
    for (const QString& path : parser.values("model"))
        appendOnce(options.models, path.toStdString());
    for (const QString& setting : parser.values("set")) {
        const std::string name = setting.section('=', 0, 0).trimmed().toStdString();
        const QString value = setting.section('=', 1).trimmed().toLower();
        if (!options.settings.find(name))
            throw UsageError("there is no setting " + name + "; the main one is "
                             + std::string(kylin::allSettings[0].name));
        if (value != "true" && value != "false")
            throw UsageError(name + " takes true or false");
        arguments.settings[name] = value == "true";
    }
    options.events = parser.value("events").toStdString();
    options.generatedRows = !parser.isSet("no-generated-rows");
    arguments.scriptEncoding = encodingOption(parser).value_or(arguments.scriptEncoding);
    if (const std::optional<double> megabytes = amount(parser, "max-memory", 1, 1e9))
        arguments.maxMemory = static_cast<std::size_t>(*megabytes * (1 << 20));
    arguments.maxRows = amount(parser, "max-rows", 1, highestMaxRows);

    arguments.exercise = amount(parser, "exercise", 1, INT_MAX);
    arguments.timeout = amount(parser, "timeout", 0.001, 1e6);
    arguments.format =
        choice<Format>(parser, "format",
                       {{"text", Format::Text}, {"json", Format::Json}, {"csv", Format::Csv}, {"sarif", Format::Sarif}})
            .value_or(Format::Text);
    const double usualLimit = arguments.format == Format::Text && arguments.command != Command::Replay ? 10 : 1000;
    arguments.rowLimit = static_cast<std::size_t>(amount(parser, "limit", 0, highestMaxRows).value_or(usualLimit));
    arguments.failOnWarning = choice<bool>(parser, "fail-on", {{"warning", true}, {"error", false}}).value_or(false);
    arguments.raw = parser.isSet("raw");
    arguments.showsStatements = parser.isSet("statements");
    arguments.output = parser.value("output").toStdString();
}

// An error about such a word would quote it.
void refuseStrayPasswords(const QStringList& words)
{
    static const QRegularExpression login(R"(\w://[^/]*:.*@|\w://.*[?&]password=)");
    for (qsizetype i = 1; i < words.size(); ++i) {
        if (words[i].contains(login) && words[i - 1] != "--connect" && !words[i].startsWith("--connect="))
            throw UsageError("a URL with a password belongs after --connect");
    }
}

void readConnection(const QCommandLineParser& parser, CommandLine& arguments)
{
    if (!parser.isSet("connect"))
        return;
    Login login = parseUrl(parser.value("connect").toStdString());
    const Engine& engine = *login.address.engine;
    DocumentContent& options = arguments.options;
    if (options.dialect.value_or(engine.dialect) != engine.dialect || arguments.command == Command::Replay
        || !options.models.empty() || !options.events.empty())
        throw UsageError(fmt::format("with --connect, the dialect is {}", engine.dialect->name));
    options.connection = std::move(login.address);
    arguments.password =
        login.password.empty() ? qEnvironmentVariable("JOINLENS_PASSWORD").toStdString() : login.password;
}

// For the window and for `check`, a project's path alone says as much as --dbt does.
void readProject(const QCommandLineParser& parser, CommandLine& arguments)
{
    std::vector<std::string>& paths = arguments.scripts;
    arguments.dbt = parser.value("dbt").toStdString();
    const bool mayBeProject = arguments.dbt.empty() && paths.size() == 1 && dbt::isProjectPath(paths[0]);
    const bool takesProject = arguments.command == Command::Window || arguments.command == Command::Check;
    if (mayBeProject && takesProject)
        arguments.dbt = std::exchange(paths, {}).front();
    else if (mayBeProject && arguments.command != Command::Lessons && arguments.command != Command::Handout)
        throw UsageError(paths[0] + " is a dbt project; name one of its models, as in model:NAME --dbt " + paths[0]);
    for (const std::string& path : paths) {
        if (path.starts_with(modelPrefix) && arguments.dbt.empty() && !fileExists(path))
            throw UsageError(path + " needs --dbt PATH");
    }
    if (arguments.command == Command::Check && paths.empty() && arguments.dbt.empty())
        throw UsageError("check takes files, folders or --dbt PATH");
}

void checkOutput(const CommandLine& arguments)
{
    const Command command = arguments.command;
    const bool needsFile = command == Command::Export || command == Command::Handout;
    if (needsFile && arguments.output.empty())
        throw UsageError(command == Command::Export ? "export needs -o OUT" : "handout needs -o OUT");
    if (!needsFile && !arguments.output.empty() && command != Command::Replay && command != Command::Compare)
        throw UsageError("-o is only for export, compare, handout and replay");
    if (arguments.format == Format::Csv && command != Command::Run && command != Command::Mark)
        throw UsageError("--format csv is only for run and mark");
    if (arguments.format == Format::Sarif && command != Command::Check)
        throw UsageError("--format sarif is only for check");
}

void checkLessonOptions(const QCommandLineParser& parser, const CommandLine& arguments)
{
    if (arguments.exercise && arguments.command != Command::Mark)
        throw UsageError("--exercise is only for mark");
    if (arguments.command != Command::Mark && arguments.command != Command::Handout)
        return;
    for (const char* name : {"dialect", "data", "schema", "connect", "dbt", "model", "set", "events"}) {
        if (parser.isSet(name))
            throw UsageError(
                fmt::format("--{} does not apply, since a lesson brings its own tables and dialect", name));
    }
}

}  // namespace

void CommandLine::applyTo(DocumentContent& content) const
{
    content.dialect = options.dialect ? options.dialect : content.dialect;
    for (const DataFile& file : options.files)
        appendOnce(content.files, file);
    for (const std::string& model : options.models)
        appendOnce(content.models, model);
    for (const auto& [name, on] : settings)
        *content.settings.find(name) = on;
    content.events = options.events.empty() ? content.events : options.events;
    content.generatedRows = content.generatedRows && options.generatedRows;
    content.maxRows = maxRows.value_or(content.maxRows);
    content.connection = options.connection ? options.connection : content.connection;
}

CommandLine parseArguments(const QStringList& words)
{
    QCommandLineParser parser;
    for (const char* name : {"dialect", "model", "set", "events", "format", "limit", "timeout", "fail-on", "max-rows",
                             "max-memory", "dbt", "connect", "exercise"})
        parser.addOption({name, {}, "value"});
    for (const char* name :
         {"data", "schema", "encoding", "separator", "quotes", "header-line", "date-order", "decimal-mark"})
        parser.addOption({name, {}, "value"});
    for (const char* name : {"version", "no-generated-rows", "raw", "keep-empty", "keep-all", "statements"})
        parser.addOption(QCommandLineOption(name));
    addExportOptions(parser);
    parser.addOptions({{{"o", "output"}, {}, "path"}, QCommandLineOption(QStringList{"h", "help"})});
    refuseStrayPasswords(words);
    if (!parser.parse(words))
        throw UsageError(parser.errorText().toStdString());
    CommandLine arguments;
    if (parser.isSet("help") || parser.isSet("version")) {
        arguments.command = parser.isSet("help") ? Command::Help : Command::Version;
        return arguments;
    }
    QStringList positional = parser.positionalArguments();
    if (const auto command = commands().find(positional.value(0)); command != commands().end()) {
        arguments.command = command->second.first;
        positional.removeFirst();
        if (arguments.command == Command::Mark && positional.size() < 2)
            throw UsageError("mark takes a lesson, and then the answers' files or folders");
        if (static_cast<std::size_t>(positional.size()) != command->second.second
            && !contains(std::array{Command::Lessons, Command::Check, Command::Mark}, arguments.command))
            throw UsageError(
                command->first.toStdString() + " takes "
                + counted(command->second.second, arguments.command == Command::Suggest ? "table" : "file"));
    } else if (positional.size() > 1) {
        throw UsageError("there is no command '" + positional[0].toStdString() + "'");
    }
    for (const QString& script : std::as_const(positional))
        arguments.scripts.push_back(script.toStdString());
    readOptions(parser, arguments);
    readConnection(parser, arguments);
    readProject(parser, arguments);
    readExportOptions(parser, arguments);
    checkOutput(arguments);
    checkLessonOptions(parser, arguments);
    if (arguments.command == Command::Replay && arguments.options.dialect.value_or(ksqldbDialect()) != ksqldbDialect())
        throw UsageError("replay is only for the dialect ksqldb");
    if (arguments.command == Command::Replay)
        arguments.options.dialect = ksqldbDialect();
    return arguments;
}

std::string helpText()
{
    std::vector<std::string> dialectNames;
    for (const Dialect dialect : dialects())
        dialectNames.emplace_back(dialect->name);

    constexpr std::string_view text = R"(JoinLens shows what each join in a SQL query really does.

Usage:
  joinlens [FILE] [options]      open the window
  joinlens analyze FILE          what can be said without running the query
  joinlens run FILE              that, plus rows, counts, key tables and findings about the data
  joinlens check PATH...         findings only, for many scripts, folders of them, or a dbt project
  joinlens replay FILE [-o OUT]  ksqlDB: the records that come out, in order; OUT is a test runner's output.json
  joinlens compare FILE FILE     are the two scripts' last queries equivalent, and what differs on your rows?
                                 With -o OUT, also a before-and-after picture as .svg, .png or .pdf
  joinlens suggest TABLE TABLE   how might these two tables of --data or --schema join?
  joinlens export FILE -o OUT    a diagram as .svg, .png, .pdf, .mmd (Mermaid) or .html; a finding as a .sql script
  joinlens lessons [FILE...]     list the lessons, or check what these lessons claim
  joinlens mark LESSON PATH...   mark students' scripts, or folders of them, against the lesson's exercise
  joinlens handout LESSON -o OUT
                                 the whole lesson as one .html file, or a .pdf worksheet (with --paper)
  joinlens examples              list the examples

FILE is a .sql script, a .joinlens workspace, a .lesson, lesson:ID, example:ID, or - for standard input.
With --dbt it may be model:NAME, and check needs no PATH.

Options:
  --dialect {}  default: detected
  --data [NAME=]PATH             a CSV, TSV, xlsx, Parquet, JSON lines or SQLite file, a folder, or a dump; repeatable
  --connect URL                  count in that engine: postgresql://user@host:port/db, mysql://user@host:port/db,
                                 trino://user@host:port/catalog/schema (trinos:// for TLS), duckdb:FILE, or duckdb:
                                 for the --data files. A password comes from JOINLENS_PASSWORD, the engine's own
                                 files, or a prompt.
  --statements                   list on standard error every statement that was sent to the engine
  --schema PATH                  only the declarations of a script or a dump; repeatable
  --dbt PATH                     a dbt project's folder or manifest.json: its dialect, models, keys and seeds
  --model PATH                   a Kylin model as JSON or .sql, or a folder of JSON; repeatable
  --set NAME=VALUE               such as kylin.query.join-match-optimization-enabled=true
  --events PATH                  ksqlDB records, as in the test runner's input.json
  --format text|json|csv|sarif   default: text; csv is the last query's whole result, or the marks; sarif is for check
  --raw                          in csv, do not guard text that starts with = + - or @
  --limit N                      rows listed for each table (default: 10 in text, 1000 in JSON and for replay)
  --max-rows N                   most rows that one join may make (default 10000000)
  --max-memory MB                most that an evaluation may hold (default: half of what there is)
  --no-generated-rows            empty tables stay empty
  --timeout SECONDS              stop evaluating, and report an error (default for mark: 10 for each answer)
  --exercise N                   which exercise to mark (default: the last)
  --fail-on warning              warnings also give status 1
  --help, --version

Options for data files; without them, each is detected:
  --encoding NAME                such as Shift_JIS; also for a script that is not Unicode
  --separator comma|semicolon|tab|bar
  --quotes always|never          whether a quote at the start of a cell encloses it
  --header-line N                the line with the names; 0 if there is none
  --date-order dmy|mdy           for data in which 01/02/2024 could be either
  --decimal-mark point|comma     for data in which 1.234 could be either
  --keep-empty                   an empty text cell stays empty instead of NULL
  --keep-all                     skip no total, units or empty row, and trim no space

{}
Exit status: 0 fine; 1 an error in the report, no proof of equivalence, or an answer that is not right;
2 wrong usage, a bad file or no connection.
)";
    return fmt::format(text, joined(dialectNames, "|"), exportHelp());
}

}  // namespace joinlens
