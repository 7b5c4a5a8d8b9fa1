"""What a Judge does on the hosted pages."""

import html
import re

from tests.table import Table


def text_of(answer):
    return html.unescape(answer.text)


def post(browser, form, **fields):
    return browser.post(f"home/{form}", data=fields, follow_redirects=True)


def start(browser, name):
    return post(browser, "new", name=name, game="faserip/case")


def upload(browser, data, to="home/import", name="laptop.karma"):
    return browser.post(to, files={"files": (name, data)}, follow_redirects=True)


def key_in(answer):
    """That of the campaign whose page it is."""
    return re.search(r"/([0-9a-f]{12})-judge/", str(answer.url))[1]


def do(browser, key, line):
    return browser.post(f"{key}-judge/do", data={"line": line}, headers={"X-Answer-Only": "1"})


def record(browser, key, *lines):
    for line in lines:
        answer = do(browser, key, line)
        assert answer.status_code == 200, answer.text


def download(browser, path, **which):
    answer = browser.get("home/download", params=which)
    assert answer.status_code == 200, answer.text
    path.write_bytes(answer.content)
    return Table(path)


def backups_of(browser, key):
    """What a form knows each by, the latest first."""
    return re.findall(rf'name="backup" value="({key}/[^"]+)"', browser.get("home/backups").text)


def replace(browser, **choice):
    seen = re.search(r'name="seen" value="([^"]*)"', browser.get("home/comparison", params=choice).text)[1]
    return post(browser, "replace", seen=seen, **choice)
