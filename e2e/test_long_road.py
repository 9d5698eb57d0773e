from playwright.sync_api import expect

from e2e.browser import assert_accessible
from e2e.test_adventure import begin, current_run, press, step_badly


def test_a_run_opens_with_a_pick_and_its_score_is_the_best_of_the_next(site, page):
    page.goto(f"{site}/adventures/long-road")
    begin(page, "dot", 1)
    choices = page.locator("[name=choice]:enabled")
    expect(choices).to_have_count(4)
    offered = choices.all_inner_texts()
    page.reload()
    assert choices.all_inner_texts() == offered
    assert_accessible(page)

    press(page, "[name=choice]:has-text('in cash')")
    expect(page.locator("#sheet")).to_contain_text("Score 30")
    while not page.locator("[data-ending]").count():
        step_badly(page)
    score = current_run(page).score
    expect(page.locator(".final-score b")).to_have_text(str(score))
    assert_accessible(page)

    press(page, "text=Play again")
    begin(page, "latch", 2)
    page.reload()
    expect(page.locator("#sheet")).to_contain_text(f"best {score}")
