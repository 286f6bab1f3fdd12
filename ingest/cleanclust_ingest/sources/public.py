"""Where each free file lies under its source's base address. Species are NCBI taxon ids."""

from cleanclust.errors import NotFound
from cleanclust_ingest.sources.download import Downloader
from cleanclust_ingest.species import HUMAN, known, species_name
from cleanclust_ingest.tabular.files import InputFile

_MOSTLY_CURATED = (HUMAN, 10090)
_JASPAR_GROUPS = {7227: "insects", 6239: "nematodes", 559292: "fungi", 4896: "fungi", 3702: "plants"}


def gene_info(downloader: Downloader, taxon: int) -> InputFile:
    """NCBI's gene table: the smallest file that is known to hold the species."""
    own = species.gene_info if (species := known(taxon)) else ""
    return _ncbi(downloader, f"gene/DATA/GENE_INFO/{own}" if own else "gene/DATA/gene_info.gz")


def gene_history(downloader: Downloader) -> InputFile:
    """The retired gene ids of all species."""
    return _ncbi(downloader, "gene/DATA/gene_history.gz")


def gene2go(downloader: Downloader) -> InputFile:
    """The GO annotations of all species."""
    return _ncbi(downloader, "gene/DATA/gene2go.gz")


def gene_orthologs(downloader: Downloader) -> InputFile:
    """NCBI's current ortholog pairs."""
    return _ncbi(downloader, "gene/DATA/gene_orthologs.gz")


def homologene(downloader: Downloader) -> InputFile:
    """HomoloGene's last build."""
    return _ncbi(downloader, "pub/HomoloGene/last-archive/homologene.data")


def go_ontology(downloader: Downloader) -> InputFile:
    """The current Gene Ontology, in OBO."""
    return downloader.get("GO", downloader.settings.go_url, "ontology/go-basic.obo")


def jaspar_matrices(downloader: Downloader, taxon: int) -> InputFile:
    """JASPAR's non-redundant core matrices for the species' taxonomic group, in TRANSFAC format."""
    if not (species := known(taxon)):
        raise _no_download(taxon, "matrices")
    group, year = _JASPAR_GROUPS.get(species.taxon, "vertebrates"), downloader.settings.jaspar_release
    path = f"download/data/{year}/CORE/JASPAR{year}_CORE_{group}_non-redundant_pfms_transfac.txt"
    return downloader.get("JASPAR", downloader.settings.jaspar_url, path)


def ucsc_promoters(downloader: Downloader, taxon: int) -> InputFile:
    """The 1 kb upstream of each RefSeq transcript, as FASTA."""
    return _ucsc(downloader, taxon, "promoters", "bigZips/upstream1000.fa.gz")


def ucsc_transcripts(downloader: Downloader, taxon: int) -> InputFile:
    """The table that names the gene of each RefSeq transcript. refGene lacks the predicted ones."""
    table = "refGene" if taxon in _MOSTLY_CURATED else "ncbiRefSeq"
    return _ucsc(downloader, taxon, "transcripts", f"database/{table}.txt.gz")


def _ncbi(downloader: Downloader, path: str) -> InputFile:
    return downloader.get("NCBI", downloader.settings.ncbi_url, path)


def _ucsc(downloader: Downloader, taxon: int, parameter: str, path: str) -> InputFile:
    species = known(taxon)
    if not (species and species.ucsc):
        raise _no_download(taxon, parameter)
    return downloader.get("UCSC", downloader.settings.ucsc_url, f"goldenPath/{species.ucsc}/{path}")


def _no_download(taxon: int, parameter: str) -> NotFound:
    return NotFound(
        f"No download of {parameter} is known for species {species_name(taxon)}. Give them as a file."
    )
