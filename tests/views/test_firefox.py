"""The main report in Firefox."""

import base64
import shutil

import pytest

from tests.views.firefox import firefox
from tests.views.pages import PROBE, pdf_text

TAB, ENTER, DOWN = "\ue004", "\ue007", "\ue015"


@pytest.mark.heavy
def test_firefox_draws_searches_tabs_and_prints(scores, report_of, tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox on the path")
    with firefox(program, tmp_path) as send:

        def value(expression):
            return send("ExecuteScript", script=f"return {expression}", args=[], sandbox=None)

        def press(*keys):
            strokes = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
            send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

        send("Navigate", url=report_of(scores).as_uri())
        value("new Promise((done) => setInterval(() => document.body.ariaBusy === 'false' && done(), 10))")
        stops = []
        while "copy-methods" not in stops:
            assert len(stops) < 60
            press(TAB)
            stops.append(
                value("(document.activeElement.closest('table')?.parentNode ?? document.activeElement).id")
            )
        assert stops.count("modules") == 1

        value("document.querySelector('#modules tbody tr').focus()")
        press(DOWN, ENTER)
        assert value("document.getElementById('branch').textContent") == f"Branch {scores.modules['node'][1]}"
        [cell] = value(f"({PROBE})(document.getElementById('figure'), [[0.55, 0.55]])")
        right = scores.clustering.matrix.loc[cell["title"], cell["Sample"]]
        assert float(cell["Value"]) == pytest.approx(right, abs=0.0051)

        press(*"/g77", ENTER)
        assert "gene=g77" in send("GetCurrentURL")
        printed = pdf_text(base64.b64decode(send("Print")))
    assert all(set_id in printed for set_id in scores.modules["set_id"])
    assert "Freudenberg et al. 2009" in printed
