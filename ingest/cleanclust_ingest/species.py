"""Species by name or NCBI taxon id, and what the public sources call them."""

from dataclasses import dataclass

from cleanclust.errors import InvalidInput


@dataclass(frozen=True)
class Species:
    """A species that can be asked for by name. Any other is asked for by its taxon id."""

    taxon: int
    common: str
    scientific: str
    kegg: str
    ucsc: str = ""
    gene_info_folder: str = ""
    other_names: tuple[str, ...] = ()
    # Sources disagree on whether a microbe's genes belong to the species or to its reference strain.
    other_taxa: tuple[int, ...] = ()
    has_own_gene_info: bool = True

    @property
    def gene_info(self) -> str:
        """The smallest file under NCBI's GENE_INFO folder that holds the species: its own, or its group's."""
        name = self.scientific.replace(" ", "_") if self.has_own_gene_info else f"All_{self.gene_info_folder}"
        return f"{self.gene_info_folder}/{name}.gene_info.gz"


HUMAN = 9606
_MAMMALS, _VERTEBRATES, _INVERTEBRATES = "Mammalia", "Non-mammalian_vertebrates", "Invertebrates"

SPECIES = (
    Species(HUMAN, "human", "Homo sapiens", "hsa", "hg38", _MAMMALS),
    Species(10090, "mouse", "Mus musculus", "mmu", "mm39", _MAMMALS),
    Species(10116, "rat", "Rattus norvegicus", "rno", "rn7", _MAMMALS),
    Species(9598, "chimpanzee", "Pan troglodytes", "ptr", "panTro6", _MAMMALS, ("chimp",)),
    Species(
        9544,
        "macaque",
        "Macaca mulatta",
        "mcc",
        "rheMac10",
        _MAMMALS,
        ("rhesus", "rhesus macaque"),
        (),
        False,
    ),
    Species(9615, "dog", "Canis familiaris", "cfa", "canFam3", _MAMMALS, ("Canis lupus familiaris",)),
    Species(9913, "cow", "Bos taurus", "bta", "bosTau9", _MAMMALS, ("cattle",)),
    Species(9823, "pig", "Sus scrofa", "ssc", "susScr11", _MAMMALS),
    Species(9031, "chicken", "Gallus gallus", "gga", "galGal6", _VERTEBRATES),
    Species(8364, "frog", "Xenopus tropicalis", "xtr", "xenTro10", _VERTEBRATES),
    Species(7955, "zebrafish", "Danio rerio", "dre", "danRer11", _VERTEBRATES),
    Species(7227, "fly", "Drosophila melanogaster", "dme", "dm6", _INVERTEBRATES, ("fruit fly",)),
    Species(6239, "worm", "Caenorhabditis elegans", "cel", "ce11", _INVERTEBRATES),
    Species(559292, "yeast", "Saccharomyces cerevisiae", "sce", "", "Fungi", ("budding yeast",), (4932,)),
    Species(
        4896, "fission yeast", "Schizosaccharomyces pombe", "spo", "", "Fungi", ("pombe",), (284812,), False
    ),
    Species(3702, "arabidopsis", "Arabidopsis thaliana", "ath", "", "Plants"),
)


def _spelling(name: str) -> str:
    return " ".join(name.lower().replace("_", " ").replace(".", " ").split())


def _names(species: Species) -> tuple[str, ...]:
    genus, epithet = species.scientific.split()
    return species.common, species.scientific, f"{genus[0]} {epithet}", species.kegg, *species.other_names


_BY_TAXON = {taxon: species for species in SPECIES for taxon in (species.taxon, *species.other_taxa)}
_BY_NAME = {_spelling(name): species for species in SPECIES for name in _names(species)}


def known(taxon: int) -> Species | None:
    return _BY_TAXON.get(taxon)


def taxon_of(species: str | int) -> int:
    """The taxon id under which a species is stored, from its common name, scientific name or id."""
    name = _spelling(str(species))
    if name.isdecimal() and 0 < int(name[:12]) < 2**31:
        return found.taxon if (found := known(int(name))) else int(name)
    if name not in _BY_NAME:
        names = ", ".join(entry.common for entry in SPECIES)
        raise InvalidInput(f"species: {str(species)[:80]!r} is not an NCBI taxon id or one of {names}")
    return _BY_NAME[name].taxon


def taxa_of(taxon: int) -> tuple[int, ...]:
    """Every taxon id that files use for a species."""
    return (found.taxon, *found.other_taxa) if (found := known(taxon)) else (taxon,)


def species_name(taxon: int) -> str:
    """The common name, or else the taxon id as text. `taxon_of` reads either back."""
    return found.common if (found := known(taxon)) else str(taxon)
