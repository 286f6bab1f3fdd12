# Made from the Python client by `make references`.

cc_add_clinical <- function(lab, dataset, clinical, ..., clinical_by_position = FALSE,
  replace = FALSE, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("add_clinical")
}

cc_backup <- function(lab, path) {
  call_lab("backup")
}

cc_candidates <- function(lab, results, ..., threshold = NULL, wait = TRUE, reuse = NULL,
  pin = NULL, request_id = NULL) {
  call_lab("candidates")
}

cc_changes <- function(lab, first, second = NULL, ..., species = NULL, pin = NULL) {
  call_lab("changes")
}

cc_check <- function(lab) {
  call_lab("check")
}

cc_clean <- function(lab, clustering, sets, ..., permutations = NULL, seed = NULL,
  cluster_size = NULL, set_size = NULL, max_q = NULL, background = NULL, universe = NULL,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("clean")
}

cc_close <- function(lab) {
  call_lab("close")
}

cc_cluster <- function(lab, dataset, ..., metric = NULL, method = NULL, scale = NULL,
  center = NULL, top, filter = NULL, unmapped = NULL, genes = NULL, k = NULL,
  starts = NULL, contexts = NULL, chains = NULL, sweeps = NULL, burn_in = NULL,
  seed = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("cluster")
}

cc_collections <- function(lab, ..., species = NULL) {
  call_lab("collections")
}

cc_combine <- function(lab, datasets, ..., name, column = NULL, standardise = FALSE,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("combine")
}

cc_compact <- function(lab) {
  call_lab("compact")
}

cc_compare <- function(lab, results, ..., threshold = NULL, wait = TRUE, reuse = NULL,
  pin = NULL, request_id = NULL) {
  call_lab("compare")
}

cc_create_token <- function(lab, name, ..., role = NULL) {
  call_lab("create_token")
}

cc_dataset <- function(lab, name) {
  call_lab("dataset")
}

cc_datasets <- function(lab) {
  call_lab("datasets")
}

cc_delete <- function(lab, what, ..., confirm = FALSE, species = NULL, family = NULL) {
  call_lab("delete")
}

cc_differential <- function(lab, dataset, ..., by = NULL, reference = NULL,
  covariates = NULL, level = NULL, labels = NULL, groups = NULL, categorical = NULL,
  patient = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("differential")
}

cc_enrich <- function(lab, genes, sets, ..., id_column = NULL, header = NULL,
  entrez = NULL, background = NULL, species = NULL, set_size = NULL, max_q = NULL,
  pin = NULL) {
  call_lab("enrich")
}

cc_enrich_many <- function(lab, lists, sets, ..., id_column = NULL, header = NULL,
  entrez = NULL, background = NULL, species = NULL, set_size = NULL, max_q = NULL,
  pin = NULL) {
  call_lab("enrich_many")
}

cc_export_gmt <- function(lab, collection, path, ..., symbols = FALSE, species = NULL,
  pin = NULL) {
  call_lab("export_gmt")
}

cc_gene <- function(lab, gene, ..., species = NULL) {
  call_lab("gene")
}

cc_gene_prognosis <- function(lab, gene, ..., species = NULL) {
  call_lab("gene_prognosis")
}

cc_gene_set <- function(lab, set_id, sets = NULL, ..., species = NULL) {
  call_lab("gene_set")
}

cc_gene_sets <- function(lab, collection, ..., symbols = FALSE, species = NULL,
  pin = NULL) {
  call_lab("gene_sets")
}

cc_gsea <- function(lab, ranking, sets, ..., species = NULL, column = NULL,
  id_column = NULL, repeats = NULL, set_size = NULL, seed = NULL, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("gsea")
}

cc_hand_over <- function(lab, what, to, ..., species = NULL, family = NULL) {
  call_lab("hand_over")
}

cc_import_clustering <- function(lab, dataset, ..., linkage = NULL, ids = NULL,
  labels = NULL, cdt = NULL, gtr = NULL, atr = NULL, species = NULL, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("import_clustering")
}

cc_import_dataset <- function(lab, name, expression, ..., species, clinical = NULL,
  probes = NULL, transform = NULL, floor = NULL, transpose = NULL,
  clinical_by_position = FALSE, samples = NULL, id_column = NULL, preview = FALSE,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("import_dataset")
}

cc_import_sets <- function(lab, name, sets, ..., species, layout = NULL, id_column = NULL,
  probes = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("import_sets")
}

cc_informative_genes <- function(lab, results, ..., label, top = NULL, threshold = NULL,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("informative_genes")
}

cc_ingest_all <- function(lab, ..., species = NULL, skip = c(), loaded = NULL) {
  call_lab("ingest_all")
}

cc_ingest_genes <- function(lab, gene_info = NULL, ..., history = NULL, species = NULL,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("ingest_genes")
}

cc_ingest_go <- function(lab, ontology = NULL, annotations = NULL, ..., species = NULL,
  evidence = NULL, exclude_evidence = NULL, regulates = NULL, name = NULL, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("ingest_go")
}

cc_ingest_homologene <- function(lab, file = NULL, ..., wait = TRUE, reuse = NULL,
  pin = NULL, request_id = NULL) {
  call_lab("ingest_homologene")
}

cc_ingest_kegg <- function(lab, replies = NULL, ..., species = NULL, organism = NULL,
  name = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("ingest_kegg")
}

cc_ingest_orthologs <- function(lab, file = NULL, ..., species = NULL, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("ingest_orthologs")
}

cc_ingest_transfac <- function(lab, matrices = NULL, promoters = NULL, ...,
  transcripts = NULL, species = NULL, max_genes = NULL, max_p = NULL, name = NULL,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("ingest_transfac")
}

cc_job <- function(lab, id) {
  call_lab("job")
}

cc_jobs <- function(lab, ..., active = FALSE) {
  call_lab("jobs")
}

cc_label <- function(lab, result, label) {
  call_lab("label")
}

cc_map_ids <- function(lab, ids, ..., id_column = NULL, header = NULL, species = NULL,
  pin = NULL) {
  call_lab("map_ids")
}

cc_markers <- function(lab, groups, ..., by = NULL, labels = NULL, top = NULL,
  direction = NULL, sets = NULL, max_q = NULL, wait = TRUE, reuse = NULL, pin = NULL,
  request_id = NULL) {
  call_lab("markers")
}

cc_name_groups <- function(lab, groups, names, ..., wait = TRUE, reuse = NULL, pin = NULL,
  request_id = NULL) {
  call_lab("name_groups")
}

cc_name_outcome <- function(lab, dataset, name, ..., time = NULL, event = NULL,
  unit = NULL, event_value = NULL, censored_value = NULL, patient = NULL,
  allow_missing_times = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("name_outcome")
}

cc_orthologs <- function(lab, ids = NULL, ..., source, target, one_to_one = FALSE,
  symbols = FALSE, id_column = NULL, header = NULL, pin = NULL) {
  call_lab("orthologs")
}

cc_overview <- function(lab, dataset, ..., top = NULL, components = NULL, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("overview")
}

cc_prognosis <- function(lab, datasets, ..., genes = NULL, sets = NULL, up = NULL,
  down = NULL, species = NULL, outcome = NULL, time = NULL, event = NULL,
  event_value = NULL, censored_value = NULL, patient = NULL, allow_missing_times = NULL,
  covariates = NULL, strata = NULL, follow_up = NULL, permutations = NULL, seed = NULL,
  wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("prognosis")
}

cc_rank_clusterings <- function(lab, datasets, ..., sets = NULL, methods = NULL, top,
  filter = NULL, unmapped = NULL, genes = NULL, permutations = NULL, seed = NULL,
  threshold = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("rank_clusterings")
}

cc_read_genes <- function(lab, genes, ..., id_column = NULL, header = NULL, entrez = NULL) {
  call_lab("read_genes")
}

cc_releases <- function(lab, name = NULL, ..., species = NULL) {
  call_lab("releases")
}

cc_remove_batch <- function(lab, dataset, ..., name, batch, keep = NULL, wait = TRUE,
  reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("remove_batch")
}

cc_renew_token <- function(lab, name) {
  call_lab("renew_token")
}

cc_result <- function(lab, id, ..., provides = NULL) {
  call_lab("result")
}

cc_results <- function(lab, kind = NULL, ..., dataset = NULL, by = NULL, since = NULL,
  until = NULL, search = NULL) {
  call_lab("results")
}

cc_revoke_token <- function(lab, name) {
  call_lab("revoke_token")
}

cc_score_samples <- function(lab, dataset, sets = NULL, ..., up = NULL, down = NULL,
  species = NULL, method = NULL, name = NULL, seed = NULL, wait = TRUE, reuse = NULL,
  pin = NULL, request_id = NULL) {
  call_lab("score_samples")
}

cc_search_sets <- function(lab, words = "", sets = NULL, ..., species = NULL, pin = NULL) {
  call_lab("search_sets")
}

cc_select_genes <- function(lab, dataset, ..., ranking = NULL, count = NULL, fdr = NULL,
  seed = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("select_genes")
}

cc_set_genes <- function(lab, collection, set_id, ..., species = NULL, pin = NULL) {
  call_lab("set_genes")
}

cc_sets_of <- function(lab, gene, sets = NULL, ..., species = NULL, pin = NULL) {
  call_lab("sets_of")
}

cc_status <- function(lab) {
  call_lab("status")
}

cc_subset <- function(lab, dataset, ..., name, where = NULL, samples = NULL,
  groups = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("subset")
}

cc_subtypes <- function(lab, dataset, ..., ranking = NULL, count = NULL, k = NULL,
  method = NULL, metric = NULL, fdr = NULL, gap_rule = NULL, stability = NULL,
  seed = NULL, wait = TRUE, reuse = NULL, pin = NULL, request_id = NULL) {
  call_lab("subtypes")
}

cc_survival <- function(lab, groups, ..., outcome = NULL, time = NULL, event = NULL,
  by = NULL, labels = NULL, event_value = NULL, censored_value = NULL, patient = NULL,
  allow_missing_times = NULL, covariates = NULL, reference = NULL, strata = NULL,
  follow_up = NULL, scores = NULL, wait = TRUE, reuse = NULL, pin = NULL,
  request_id = NULL) {
  call_lab("survival")
}

cc_sweep <- function(lab, datasets, ..., k = NULL, outcomes = NULL, patient = NULL,
  rankings = NULL, counts = NULL, methods = NULL, fdr = NULL, gap_rule = NULL,
  permutations = NULL, seed = NULL, wait = TRUE, reuse = NULL, pin = NULL,
  request_id = NULL) {
  call_lab("sweep")
}

cc_table_one <- function(lab, groups, ..., by = NULL, columns = NULL, categorical = NULL,
  patient = NULL) {
  call_lab("table_one")
}

cc_tokens <- function(lab) {
  call_lab("tokens")
}

cc_traits <- function(lab, scores, ..., columns = NULL, covariates = NULL,
  categorical = NULL, patient = NULL, wait = TRUE, reuse = NULL, pin = NULL,
  request_id = NULL) {
  call_lab("traits")
}

cc_unlabel <- function(lab, label) {
  call_lab("unlabel")
}

cc_validate <- function(lab, groups, dataset, ..., outcome = NULL, time = NULL,
  event = NULL, event_value = NULL, censored_value = NULL, patient = NULL,
  allow_missing_times = NULL, covariates = NULL, reference = NULL, assign_only = NULL,
  standardise = NULL, seed = NULL, wait = TRUE, reuse = NULL, pin = NULL,
  request_id = NULL) {
  call_lab("validate")
}
