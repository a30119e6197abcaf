def test_a_plan_keeps_its_edges_and_supports_nothing(box):
    box.record(
        "NOTE-1",
        """
        title: One
        definitions: {D: A term.}
        results:
          A: {text: Planned., support: {by: plan, uses: D}}
          B: {text: Bare plan., support: {by: plan}}
          C: {text: From a plan., support: {by: proof, uses: A}}
          E: {text: Both., support: [{by: plan, uses: A}, {by: proof}]}
        """,
    )
    report = box.load().report
    assert [s.standing for s in report.statements.values()] == [
        "supported",
        "open",
        "open",
        "open",
        "supported",
    ]
    assert report.statements["NOTE-1/A"].standing_reason == "its argument is only planned"
    assert list(report.premises("NOTE-1/A")) == ["NOTE-1/D"]
    assert "by plan (it is no argument yet)" in box.kb("why", "NOTE-1/A")
