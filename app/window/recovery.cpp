#include "app/window/recovery.h"

#include "model/project/workspace_file.h"
#include "model/types/json_values.h"
#include "views/widgets/threads.h"

#include <QDir>
#include <QJsonObject>
#include <QStandardPaths>
#include <QUuid>
#include <array>

namespace joinlens {

namespace {

QDir folder()
{
    return {QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery"};
}

// A workspace, with the file that the work belongs to.
std::string copyOf(const DocumentFile& document, const std::string& path)
{
    QJsonObject json = parseJson(workspaceJson(document, path)).toObject();
    json["original"] =
        QJsonObject{{"name", qs(document.name)},
                    {"path", document.path.empty() ? "" : QFileInfo(qs(document.path)).absoluteFilePath()},
                    {"encoding", qs(document.encoding.name)},
                    {"byte_order_mark", document.encoding.byteOrderMark},
                    {"fingerprint", qs(document.fingerprint)}};
    return jsonText(json);
}

// The first release wrote a place in its list of encodings.
Encoding encodingOf(const QJsonValue& original)
{
    if (original["encoding"].isString())
        return {encodingNamed(stringOf(original["encoding"])).value_or(Encoding()).name,
                original["byte_order_mark"].toBool()};
    const std::array<Encoding, 5> numbered = {
        {{}, {"UTF-8", true}, {"UTF-16LE", true}, {"UTF-16BE", true}, Encoding::windows1252()}};
    return numbered.at(std::clamp<int>(original["encoding"].toInt(), 0, numbered.size() - 1));
}

DocumentFile recovered(const std::string& path)
{
    const std::string text = readFile(path);
    DocumentFile document = workspaceFromJson(text, path);
    const QJsonValue original = parseJson(text)["original"];
    document.name = stringOf(original["name"]);
    document.path = stringOf(original["path"]);
    document.encoding = encodingOf(original);
    document.fingerprint = stringOf(original["fingerprint"]);
    return document;
}

}  // namespace

Recovery::Recovery(const Document& document)
    : m_document(document), m_path(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".joinlens")),
      m_lock(m_path + ".lock")
{
    m_writer.setMaxThreadCount(1);
    m_pause.setSingleShot(true);
    m_pause.setInterval(1000);
    connect(&m_pause, &QTimer::timeout, this, &Recovery::keep);
    connect(&document, &Document::titleChanged, this, [this] {
        if (!m_pause.isActive())
            m_pause.start();
    });
}

Recovery::~Recovery()
{
    m_writer.waitForDone();
    QFile::remove(m_path);
}

void Recovery::keep()
{
    m_writer.clear();
    startIn(m_writer, [this, unsaved = m_document.isModified() ? std::optional(m_document.file()) : std::nullopt] {
        try {
            if (!unsaved)
                QFile::remove(m_path);
            else if (folder().mkpath(".") && (m_lock.isLocked() || m_lock.tryLock()))
                writeFile(m_path.toStdString(), copyOf(*unsaved, m_path.toStdString()));
        } catch (const FileError& error) {
            qWarning("joinlens: unsaved work cannot be kept for recovery: %s", error.what());
        }
    });
}

void Recovery::offerLeftovers(const std::function<bool(const DocumentFile&)>& accept)
{
    for (const QFileInfo& copy : folder().entryInfoList({"*.joinlens"}, QDir::Files, QDir::Time)) {
        // The lock of a window that is still open holds, however old it is.
        QLockFile lock(copy.filePath() + ".lock");
        lock.setStaleLockTime(0);
        if (!lock.tryLock())
            continue;
        try {
            const bool taken = accept(recovered(copy.filePath().toStdString()));
            keep();
            m_writer.waitForDone();
            QFile::remove(copy.filePath());
            if (taken)
                return;
        } catch (const FileError& error) {
            qWarning("joinlens: %s", error.what());
        }
    }
}

}  // namespace joinlens
