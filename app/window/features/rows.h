#pragma once

#include "app/window/feature.h"

#include <QString>

namespace joinlens {

/// The key table of the selected join, and the rows of the selected step or count.
class RowsFeature : public Feature {
public:
    explicit RowsFeature(const Workbench& bench);

private:
    void showKeyTable();
    void fetchRows();
    void captionRows();
    bool isSubqueryJoin(Step step) const;
    QString originOfRows() const;

    GridView* m_keyTable;
    GridView* m_rows;
};

}  // namespace joinlens
