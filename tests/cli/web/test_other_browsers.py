"""Firefox, and WebKit, which is Safari's engine. Every other browser test uses Chromium."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.cli.web.test_pocket import pocket
from tests.cli.web.test_site import export

OFFLINE = {
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "services.settings.server": "data:,",
    "app.update.enabled": False,
}


def needed(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return str(found)


def program(*names):
    return needed(next(filter(None, map(shutil.which, names)), None), names[0])


@contextmanager
def firefox():
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in OFFLINE.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit(*arguments):
    from selenium import webdriver

    options = webdriver.WebKitGTKOptions()
    options.binary_location = needed(
        next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None), "MiniBrowser"
    )
    for argument in ("--automation", *arguments):
        options.add_argument(argument)
    executable = program("WebKitWebDriver")
    # It cannot run without a display. Xvfb picks a free one, and prints its number.
    with subprocess.Popen(
        [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE
    ) as xvfb:
        try:
            environment = {**os.environ, "DISPLAY": f":{int(xvfb.stdout.readline())}"}
            with webdriver.WebKitGTK(
                options, webdriver.WebKitGTKService(executable, env=environment)
            ) as driver:
                yield driver
        finally:
            xvfb.terminate()


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with request.param() as driver:
            driver.set_window_size(1200, 900)
            yield driver


def shows(driver, selector, text):
    from selenium.webdriver.support.wait import WebDriverWait

    script = "return document.querySelector(arguments[0])?.textContent.includes(arguments[1])"
    WebDriverWait(driver, 60, 0.1).until(
        lambda _: driver.execute_script(script, selector, text), f"{selector}: {text}"
    )


def press(driver, region, label):
    driver.find_element(
        "xpath", f"//*[@id='{region}']//button[starts-with(normalize-space(), '{label}')]"
    ).click()


def test_a_roll_is_made_from_the_table_and_anothers_entry_arrives(driver, served, evening):
    driver.get(served.link("Judge"))
    shows(driver, "#pulse", "Live")
    press(driver, "heroes", "Bo")
    shows(driver, "#step", "Agility")
    press(driver, "step", "Agility")
    shows(driver, "#result", "#14")
    assert evening("entry 14")["rolls"][0]["name"] == "Bo"
    evening("damage Ada 15")
    shows(driver, "#heroes", "65/80")
    driver.get("about:blank")


def test_an_exported_replay_steps_and_loads_its_parts(driver, evening, tmp_path):
    export(evening, tmp_path / "site", players=True)
    driver.get((tmp_path / "site" / "replay.html").as_uri() + "#at=4&name=%402")
    shows(driver, "#moment", "#4")
    assert (
        driver.execute_script("return getComputedStyle(document.querySelector('.banner .emblem')).clipPath")
        != "none"
    )
    for entry in (5, 6, 7, 8):
        press(driver, "timeline", "Next")
        shows(driver, "#moment", f"#{entry}")
    shows(driver, "#sheet", "530")


def test_a_pocket_sheet_plans_a_purchase(driver, evening):
    driver.get(pocket(evening).as_uri())
    shows(driver, "#left", "Planned: 0 Karma")
    driver.execute_script("document.querySelector('[data-trait=Reason] input').click()")
    shows(driver, "#slips-shown", "advance Ada Reason --to 7")


def test_webkit_prints_a_pocket_sheets_slips_without_javascript(evening, monkeypatch):
    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    # The page's own scripts are off. The driver needs its own.
    with webkit("--enable-javascript-markup=false") as driver:
        driver.get(pocket(evening).as_uri())
        assert "advance Ada Reason --to 7" in driver.find_element("css selector", ".printed").text
        assert not driver.find_element("id", "planner").is_displayed()
