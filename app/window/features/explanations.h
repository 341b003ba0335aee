#pragma once

#include "app/window/feature.h"

#include <string>

namespace joinlens {

class FindingsPanel;
class TracePanel;
class WhyPanel;

/// The pages that say in words what the joins do: Why, Findings and Trace.
class ExplanationsFeature : public Feature {
    Q_OBJECT

public:
    explicit ExplanationsFeature(const Workbench& bench);

    void revealFindings();

signals:
    void previewsRequested();
    void fileOptionsRequested(const std::string& path);

private:
    void showFindings();
    void showWitness(JoinId join);
    void trace(const GridRow& row, bool insist);

    WhyPanel* m_why;
    FindingsPanel* m_findings;
    TracePanel* m_trace;
    bool m_cameForward = false;  // Findings do so once for a document, when its data shows rows that are harmed.
};

}  // namespace joinlens
