"""Every analysis has a form that gives what the client's call does, and a call that repeats its result."""

import html
import os
import re
import subprocess
import sys

import pandas as pd
import pytest
import requests
from werkzeug.datastructures import MultiDict

import cleanclust
from cleanclust.contract import job_methods
from cleanclust.web.forms.analyses import Analysis, analyses
from cleanclust.web.forms.form import Form
from cleanclust.web.repeating import form_values, python_call, r_call
from tests import small_lab
from tests.r_packages import need_r

OUTCOME = {"time": "time", "event": "event"}
# Each is both a form's fields and the keywords of the method. A value in braces is an earlier result.
STUDY = [
    ("subset", {"dataset": "one", "name": "some", "where": ["site in (a, b)", "time > 1"]}),
    ("combine", {"datasets": ["one", "two"], "name": "both"}),
    ("remove_batch", {"dataset": "one", "name": "adjusted", "batch": "site"}),
    ("score_samples", {"dataset": "one", "sets": ["blocks"], "name": "levels"}),
    ("name_outcome", {"dataset": "some", "outcome": "relapse", **OUTCOME}),
    ("overview", {"dataset": "one", "components": 3}),
    (
        "differential",
        {"dataset": "one", "by": "site", "reference": "a", "level": "b", "covariates": ["time"]},
    ),
    ("gsea", {"ranking": "{differential}", "sets": ["blocks"], "set_size": [10, 100]}),
    ("traits", {"scores": "levels", "columns": ["site"]}),
    ("prognosis", {"datasets": ["one", "two"], "genes": ["g1", "g30"], **OUTCOME}),
    ("select_genes", {"dataset": "one", "count": "10%"}),
    ("subtypes", {"dataset": "one", "k": "2", "count": "60", "method": "ward"}),
    ("survival", {"groups": "{subtypes}", "covariates": ["site"], **OUTCOME}),
    ("markers", {"groups": "{subtypes}", "top": 10}),
    ("validate", {"groups": "{subtypes}", "dataset": "two", "assign_only": True}),
    ("cluster", {"dataset": "one", "scale": False}),
    ("clean", {"clustering": "{cluster}", "sets": ["blocks"], "permutations": 20}),
    ("candidates", {"results": ["{clean}"]}),
    ("sweep", {"datasets": ["one"], "k": "2", "rankings": ["sd"], "counts": ["40"], "methods": ["ward"]}),
]


class Analyst:
    """Sends forms without a browser."""

    def __init__(self, site):
        self.url, self.session = site.url, requests.Session()
        self.session.trust_env, self.session.verify = False, str(site.store.with_name("cleanclust.crt"))
        self.session.headers["Referer"] = site.url
        self.send("/sign-in", token=site.tokens["admin"])

    def get(self, address):
        return self.session.get(self.url + address)

    def send(self, address, **fields):
        form = self.get(address).text
        assert all(f'"{name}"' in form or name.endswith(".key") for name in fields), address
        texts = {
            name: str(value).lower() if isinstance(value, bool) else value for name, value in fields.items()
        }
        csrf = re.search(r'name="csrf_token" value="([^"]+)', form)[1]
        return self.session.post(self.url + address, texts | {"csrf_token": csrf})


def test_every_job_has_a_form(site):
    analyst = Analyst(site)
    assert {one.kind for one in analyses()} == job_methods().keys()
    id = site.lab.result("figure 2").id
    for address in [*(f"/new/{kind}?of=small@1" for kind in job_methods()), f"/new/survival?like={id}"]:
        assert analyst.get(address).status_code == 200, address


@pytest.fixture(scope="module")
def study(site):
    """The ids of results that the forms made."""
    analyst, lab, made = Analyst(site), site.lab, {}
    for seed, name in enumerate(["one", "two"]):
        clinical = small_lab.clinical().assign(
            site=list("ab" * 20), time=lambda table, seed=seed: table.time + seed
        )
        values, clinical = small_lab.expression(seed + 5).add_prefix(name), clinical.add_prefix(name, axis=0)
        lab.import_dataset(name, values, species="human", clinical=clinical)
    for kind, options in STUDY:
        given = {name: _with_ids(value, made) for name, value in options.items()}
        lines = {name: "\n".join(given[name]) for name in ("genes", "where") if name in given}
        reply = analyst.send(f"/new/{kind}", **given | lines)
        assert reply.ok, (kind, re.findall(r'role="alert".*', reply.text))
        result = lab.job(lab.jobs()["id"].iloc[-1]).result()
        if kind == "name_outcome":
            given["name"] = given.pop("outcome")
        again = getattr(lab, kind)(**given)
        assert again.id == result.id, kind
        if isinstance(result, cleanclust.Result):
            made[kind] = result.id
        else:
            assert analyst.get(f"/datasets/{result.label}").ok
    analyst.send(
        f"/new/name_groups?of={made['subtypes']}",
        groups=made["subtypes"],
        names=["", "basal"],
        **{"names.key": [1, 2]},
    )
    made["name_groups"] = lab.job(lab.jobs()["id"].iloc[-1]).result().id
    made["by dataset"] = lab.prognosis(
        ["one", "two"], genes=["g1"], covariates={"two": ["site"]}, follow_up=60
    ).id
    made["by column"] = lab.survival("one", by="site", time="time", event="event").id
    made["all genes"] = lab.cluster("one", top=None, genes=[f"g{number}" for number in range(50)]).id
    # The calls must still use what their results were made from.
    lab.import_dataset("one", small_lab.expression(9), species="human")
    return made


def _with_ids(value, made):
    if isinstance(value, list):
        return [_with_ids(item, made) for item in value]
    return value.format_map(made) if isinstance(value, str) else value


@pytest.mark.slow
def test_each_result_has_its_pages_and_a_call_that_repeats_it(site, study):
    analyst = Analyst(site)
    assert set(site.lab.result(study["name_groups"]).labels) == {"1", "basal"}
    assert form_values(site.lab.result(study["sweep"]))["k"] == 2
    for kind, id in study.items():
        for page in ("", "/report.html", "/tables.xlsx"):
            assert analyst.get(f"/results/{id}{page}").ok, (kind, page)
        details = analyst.get(f"/results/{id}/details").text
        names = {"lab": site.lab}
        exec(html.unescape(re.search(r'(?s)<pre id="Python">.*?\n(result = .*?)</pre>', details)[1]), names)
        assert names["result"].id == id, kind


@pytest.mark.slow
def test_the_calls_run_in_r(site, study, tmp_path):
    need_r("cleanclust")
    calls = [f"{r_call(site.lab.result(id), str(site.store))}\ncat(result$id, '')" for id in study.values()]
    (tmp_path / "calls.R").write_text("\n".join(calls))
    variables = os.environ | {"RETICULATE_PYTHON": sys.executable}
    done = subprocess.run(
        ["Rscript", tmp_path / "calls.R"], capture_output=True, text=True, env=variables, check=False
    )
    assert done.stdout.split() == list(study.values()), done.stderr


def test_a_sweep_takes_a_k_for_one_dataset():
    sweep = Analysis("sweep")
    form = Form(sweep, MultiDict({"datasets": ["a", "b"], "k": "2", "k:b": "3", "k:gone": "4"}))
    assert [(one.dataset, one.k) for one in form.request().datasets] == [("a", "2"), ("b", "3")]


def test_a_call_asks_for_what_was_uploaded(site):
    labels = pd.Series(list("xy" * 20), small_lab.clinical().index)
    call = python_call(site.lab.survival("small", labels=labels), "lab.duckdb")
    assert '# Put your own file or table in place of "labels".' in call
    assert 'groups="small"' in call
