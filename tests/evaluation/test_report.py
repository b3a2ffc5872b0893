import copy

import lxml.html

from marianwrap.evaluation.report import render_report


def test_the_report_is_self_contained_and_users_text_stays_text(toy_run):
    results = copy.deepcopy(toy_run.results)
    hostile = '<script>alert(1)</script><img src="x">'
    results["examples"][0] |= {
        "source": f"big file {hostile}",
        "target": hostile,
        "reference": hostile,
        "match": {"score": 0.8, "source": f"old file {hostile}", "target": hostile},
        "source_terms": [(4, 8)],
    }
    page = lxml.html.fromstring(render_report(results))
    assert not page.xpath("//script | //link | //*[@src or @href]")
    example = page.xpath("//section")[0]
    assert example.xpath(".//mark[@class='differs']/text()") == ["big", "old"]
    assert "file" in example.xpath(".//mark[@class='term']/text()")
    assert example.text_content().count(hostile) == 5
    assert len(page.xpath("//svg")) == 3
    assert any("not in the memory" in caption for caption in page.xpath("//figcaption/text()"))
