#pragma once

#include "app/window/document.h"

#include <QLockFile>
#include <QThreadPool>

namespace joinlens {

/// Keeps a copy of unsaved work, which only a crash leaves behind.
class Recovery : public QObject {
    Q_OBJECT

public:
    explicit Recovery(const Document& document);
    ~Recovery() override;

    /// Offers the work that crashed windows left, until `accept` takes one. What it was offered is then removed.
    void offerLeftovers(const std::function<bool(const DocumentFile&)>& accept);

private:
    void keep();

    const Document& m_document;
    QString m_path;
    QLockFile m_lock;
    QTimer m_pause;
    QThreadPool m_writer;
};

}  // namespace joinlens
