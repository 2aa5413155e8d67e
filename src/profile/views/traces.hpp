// Choosing what the page's charts of several runs and iterations draw.
#pragma once

#include "profile/analysis/node_models.hpp"
#include "profile/views/sheets.hpp"

namespace harrow::profile {

/// The nodes that have a positive weight, the heaviest first.
std::vector<NodeId> heaviest(const std::vector<double>& weight_of_node, std::size_t most);

/// Fills in the traces by run and by iteration.
void trace_runs(const UnitedTree& united, const Ensemble& runs, const Measure& measure,
                Traces& traces);

void trace_models(const NodeModeller& modeller, const std::vector<NodeId>& nodes,
                  const std::vector<NodeModel>& models, Traces& traces);

}  // namespace harrow::profile
