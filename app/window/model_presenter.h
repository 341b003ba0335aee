#pragma once

#include "app/window/presenter.h"

namespace joinlens {

class Document;

/// Shows how the query matches the Kylin models, and lets models be written and settings be switched.
class ModelPresenter : public QObject {
    Q_OBJECT

public:
    ModelPresenter(const Panels& panels, Presenter& presenter, Document& document);

    /// The one that the user chose, or else the nearest. Null if there is none.
    const kylin::Match* chosenMatch() const;
    void writeModel();
    void modelFromQuery();

private:
    void showQuery();
    void showStep();
    void showEvidence();
    void edit(const std::string& sql, std::optional<std::size_t> written);

    const Panels& m_panels;
    Presenter& m_presenter;
    Document& m_document;
    std::optional<std::pair<std::string, std::size_t>> m_chosen;  // A model's name, and a context.
};

}  // namespace joinlens
