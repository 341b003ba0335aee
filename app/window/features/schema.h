#pragma once

#include "app/window/feature.h"
#include "model/session/request.h"

#include <optional>

namespace joinlens {

class SchemaTree;

/// Looks up the connection's tables that are unfolded in Sources, and has a page for the rows of one.
class SchemaFeature : public Feature {
public:
    SchemaFeature(const Workbench& bench, SchemaTree& tree);

    void addWishes(Request& request) const;

private:
    void open(const ListedTable& table);
    void showRows();
    void close();

    SchemaTree& m_tree;
    GridView* m_rows;
    std::optional<ListedTable> m_open;
};

}  // namespace joinlens
