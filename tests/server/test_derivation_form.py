"""The form shows every key of a derivation, and loses none."""

from derivation_records import SOURCE, USER
from playwright.sync_api import expect

from server.steps import edit, press, save


def test_the_form_edits_types_parameters_and_derivations_in_place(served, page):
    source, user = served.record("NOTE-1", SOURCE), served.record("NOTE-2", USER)
    before = source.read_text()
    edit(page, served, "NOTE-1")
    kernel = page.locator('.kbe-card[data-name="k"]')
    expect(kernel.locator(".kbe-chip")).to_have_text(["lam×", "y×"])
    kernel.get_by_label("Expression").fill("exp(-(lam - y)**2)")
    lam = page.locator('.kbe-card[data-name="lam"]')
    lam.locator("summary").first.click()
    lam.get_by_label("Ranges over").click()
    page.get_by_role("option", name="positive integer", exact=True).click()
    save(page)
    assert source.read_text() == before.replace("**2/2)", "**2)").replace(
        "lam: positive", "lam: positive integer"
    )

    before = user.read_text()
    edit(page, served, "NOTE-2")
    claim = page.locator('.kbe-card[data-name="C1"]')
    lines = claim.get_by_label("Derivation")
    expect(lines).to_have_value("1/(1 + t) < 1\nkernel(t, t) == 1")
    lines.fill("1/(1 + t) < 1\nkernel(t, zz) == 1\n\nt > 0\n")
    expect(claim.locator(".kbe-lines .kbe-problem")).to_contain_text("'zz' is not declared")
    lines.fill("1/(1 + t) < 1\nkernel(t, t) == 1\n\nt > 0\n")
    claim.locator('.kbe-card[data-name="eps"]').get_by_label("Value", exact=True).fill("1/(2 + t)")
    press(claim.get_by_role("group", name="Where"), "Add value")
    added = claim.locator('.kbe-card[data-name="x1"]')
    added.get_by_label("Value", exact=True).fill("2*m")
    added.get_by_label("Name").fill("m")
    save(page)
    assert user.read_text() == (
        before.replace("== 1\n", "== 1\n          - t > 0\n")
        .replace("eps: 1/(1 + t)", "eps: 1/(2 + t)")
        .replace("{eta: 1/(1 + t)}", "{eta: 1/(1 + t), m: 2*m}")
    )
