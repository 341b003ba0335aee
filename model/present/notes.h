#pragma once

#include "model/present/tree.h"

namespace joinlens {

/// Puts each of the query's notes on the node that it annotates.
void placeNotes(const QueryReport& query, Tree& tree);

/// Adds a note to the node or replaces its own, or with no text removes that.
std::vector<TextEdit> noteEdits(const QueryReport& query, const Tree& tree, int node, std::string text);

}  // namespace joinlens
