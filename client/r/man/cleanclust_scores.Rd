% Made from the Python client by `make references`.
\encoding{UTF-8}
\name{cleanclust_scores}
\alias{cleanclust_scores}
\title{The members of Scores objects}
\description{
What \verb{clean} returns. A score is -log10 q.

A tree's \verb{node} is SciPy's: row i of the linkage makes node leaves + i. A partition's is the cluster's label where the labels are whole numbers from 0 up; others are numbered from 0 by their first rows.

It also has the members of \code{\link{cleanclust_result}}, \code{\link{cleanclust_stored}}.
}
\details{
\describe{
\item{\code{x$genes}}{By id, in the clustering's order: gene_id, symbol, clean, cwclean, and with permutations clean_p, clean_q, cwclean_p and cwclean_q. Those are joint; each is there for every collection too: clean_q_go.}
\item{\code{x$modules}}{The topmost clusters that survive pruning and pass the permutations, best first, each node once.

Columns: node, collection, size; the best set's set_id, name, overlap, q and score; module_q (with permutations), correlation (the mean over its pairs of genes), label, and core and genes as ids.}
\item{\code{x$module_traits}}{\verb{modules}, each with its strongest trait and its hazard ratio, where the dataset has those.

It adds trait, contrast, effect, r2 and trait_q, as \verb{traits} gives them; and outcome, hazard_ratio (per standard deviation), lower, upper, hazard_q and, up to 1,000 samples, p_random, as \verb{prognosis} does.}
\item{\code{x$module_notes}}{Why \verb{module_traits} lacks the traits or the hazard ratios of a dataset that seems to have them.}
\item{\code{x$nodes}}{Each cluster by collection: node, collection, size, tested (genes), score, pruned and module.}
\item{\code{x$terms(node)}}{One cluster's sets with q under the cutoff, best first, with the columns of \verb{enrich}.}
\item{\code{x$cluster(node)}}{The rows of \verb{genes} under any node.}
\item{\code{x$all_terms}}{\verb{terms} of every node, less their genes.}
\item{\code{x$numbered_terms}}{All terms in brief: node, overlap, p, score, and as rows of \verb{sets} their set and representative.}
\item{\code{x$sets}}{The sets that are enriched in any cluster: collection, set_id, name, url, size and leaves.}
\item{\code{x$members(row)}}{The leaves in one row of \verb{sets}, as positions in \verb{genes}.}
\item{\code{x$universes}}{By collection: its release, the genes in its universe, and its eligible sets.}
\item{\code{x$collections}}{As its name says.}
\item{\code{x$max_q}}{As its name says.}
\item{\code{x$nodes_are_labels}}{Whether a partition's clusters go by their labels.}
\item{\code{x$clustering}}{The tree or partition that was scored.}
}
}
