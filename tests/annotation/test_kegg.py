import pytest

from cleanclust.errors import InvalidInput
from cleanclust_ingest.annotation.kegg import read_kegg
from cleanclust_ingest.tabular.files import InputFile
from tests.shared import shared

LIST = (
    "dme00010\tFirst - of two - Drosophila melanogaster (fruit fly)\n"
    "dme00020\tSecond, empty - Drosophila melanogaster (fruit fly)\n"
)
LINK = "".join(f"dme:Dmel_CG{number}\tpath:dme00010\n" for number in (1, 2, 3))
CONV = "dme:Dmel_CG1\tncbi-geneid:31\nncbi-geneid:32\tdme:Dmel_CG2\n"


def outside(*names):
    return [InputFile(shared(f"formats/kegg/{name}"), name) for name in names]


@pytest.fixture
def saved(tmp_path):
    def save(*texts):
        files = [InputFile(tmp_path / str(number), f"reply{number}") for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.path.write_text(text)
        return files

    return save


@pytest.mark.parametrize(
    ("code", "pathways", "rows", "genes", "cell_cycle"),
    [("hsa", 330, 29909, 7440, 124), ("mmu", 326, 31280, 8262, 123)],
)
def test_saved_replies(code, pathways, rows, genes, cell_cycle):
    tables = read_kegg(outside(f"pathways_{code}", f"gene2path_{code}"), code)
    assert (len(tables.sets), len(tables.members), tables.members.gene.nunique()) == (pathways, rows, genes)
    assert (tables.members.set_id == f"{code}04110").sum() == cell_cycle
    assert tables.sets.set_index("set_id").name[f"{code}04110"] == "Cell cycle"
    assert [note.code for note in tables.notes] == ["kegg_licence"]


def test_a_list_alone_is_refused():
    with pytest.raises(InvalidInput, match="link/pathway/cel"):
        read_kegg(outside("kegg_pathways.txt"))


def test_genes_become_entrez_ids_and_losses_are_listed(saved):
    tables = read_kegg(saved(CONV, LINK, LIST))
    assert tables.sets.name.tolist() == ["First - of two"]
    assert tables.members.gene.tolist() == ["31", "32"]
    assert [note.items for note in tables.notes[1:]] == [("Dmel_CG3",), ("dme00020",)]


@pytest.mark.parametrize(
    ("texts", "organism", "message"),
    [
        ([LINK], "hsa", "line 1: .*'dme', not 'hsa'"),
        ([LINK + "dme:Dmel_CG4\tpath:dme0"], "", "line 4: this is not a row"),
        ([LINK, CONV.splitlines()[0]], "", "2 of 3 linked genes have no Entrez id"),
        ([LINK, "Service unavailable\n"], "", "reply1: this is not KEGG's reply"),
    ],
)
def test_wrong_or_partial_replies_are_refused(saved, texts, organism, message):
    with pytest.raises(InvalidInput, match=message):
        read_kegg(saved(*texts), organism)
