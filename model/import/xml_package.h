#pragma once

#include "model/base/progress.h"

#include <QXmlStreamReader>

#include <memory>
#include <vector>

struct zip;

namespace joinlens {

/// A zip file of XML parts that name one another in relationships, as Office's files are. All throws `FileError`.
class XmlPackage {
public:
    struct Relationship {
        QString id;
        QString kind;  // The last word of its type, such as `worksheet`.
        QString part;
    };

    XmlPackage(const std::string& path, const Progress& progress);

    bool has(const QString& part) const;
    /// Of a part, or with an empty name of the whole package.
    std::vector<Relationship> relationshipsOf(const QString& part);
    /// Calls `onElement` at the start of each element that an earlier call has not read.
    void scan(const QString& part, const std::function<void(QXmlStreamReader&)>& onElement);

private:
    QByteArray unpack(const QString& part);
    void checkSize(std::uint64_t bytes) const;

    const std::string& m_path;
    const Progress& m_progress;
    std::unique_ptr<zip, void (*)(zip*)> m_zip;
    std::size_t m_unpacked = 0;
};

}  // namespace joinlens
